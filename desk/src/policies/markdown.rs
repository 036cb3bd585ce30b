//! A Markdown file as paragraphs with ids.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use domain::policy::{Document, Paragraph};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;

pub(super) const MAX_PARAGRAPHS: usize = 20_000;
pub(super) const MAX_PARAGRAPH_CHARS: usize = 20_000;
/// A heading is copied to each paragraph under it, and a column's name to each row, so both are cut short.
const MAX_LABEL_CHARS: usize = 300;

pub(super) fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0.into_owned()
}

/// One spelling of line ends and accents, with no control characters and nothing on blank lines.
pub(super) fn tidy(markdown: &str) -> String {
    let text = markdown.replace("\r\n", "\n").replace('\r', "\n");
    let text: String = text.nfc().filter(|&c| c != '\u{feff}' && (!c.is_control() || c == '\n' || c == '\t')).collect();
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// It stops just past the limits on paragraphs, which are for the caller to enforce.
pub(super) fn parse(stem: &str, markdown: String) -> Document {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut reader = Reader::default();
    Parser::new_ext(&markdown, options).for_each(|event| reader.take(event));
    let paragraphs = reader.blocks.into_iter().enumerate().map(|(position, (headings, text))| Paragraph {
        id: format!("{stem}-{position}"),
        document: stem.to_owned(),
        headings,
        text,
    });
    let paragraphs = paragraphs.collect();
    Document { stem: stem.to_owned(), title: reader.title.unwrap_or_else(|| stem.to_owned()), markdown, paragraphs }
}

#[derive(Default)]
struct Reader {
    title: Option<String>,
    headings: Vec<(HeadingLevel, String)>,
    blocks: Vec<(Vec<String>, String)>,
    text: String,
    /// The last block is a paragraph, with no heading or rule since.
    after_paragraph: bool,
    /// For each open list, the number of its next item.
    lists: Vec<Option<u64>>,
    items: Vec<String>,
    /// Blank lines stand between the open list's items.
    loose: bool,
    columns: Vec<String>,
    cells: Vec<String>,
    table_chars: usize,
}

impl Reader {
    fn take(&mut self, event: Event) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) => self.text.push_str(&text.replace('\n', " ")),
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.text.push('\n'),
            Event::SoftBreak | Event::HardBreak => self.text.push(if self.text.ends_with(':') { '\n' } else { ' ' }),
            Event::Rule => self.after_paragraph = false,
            Event::Start(Tag::List(first)) => self.lists.push(first),
            Event::Start(Tag::Item) => self.start_item(),
            Event::Start(Tag::Paragraph) if self.lists.len() == 1 => self.loose = true,
            Event::End(end) => self.end(end),
            _ => {}
        }
    }

    fn start_item(&mut self) {
        let marker = match self.lists.last_mut() {
            Some(Some(number)) => format!("\n{}. ", std::mem::replace(number, *number + 1)),
            _ => "\n- ".to_owned(),
        };
        self.text.push_str(&marker);
    }

    fn end(&mut self, end: TagEnd) {
        match end {
            TagEnd::Item if self.lists.len() == 1 => {
                let item = self.finished_text();
                self.items.push(item);
            }
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.end_list();
                }
            }
            TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::Heading(_) if !self.lists.is_empty() => self.text.push(' '),
            _ if !self.lists.is_empty() => {}
            TagEnd::Heading(level) => {
                let heading = label(&self.finished_text());
                self.title.get_or_insert_with(|| heading.clone());
                self.headings.retain(|(outer, _)| *outer < level);
                self.headings.push((level, heading));
                self.after_paragraph = false;
            }
            TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::HtmlBlock => {
                if end == TagEnd::HtmlBlock {
                    self.text = without_tags(&self.text);
                }
                let text = self.finished_text();
                self.after_paragraph = self.push(text);
            }
            TagEnd::MetadataBlock(_) => self.text.clear(),
            TagEnd::TableCell => {
                let cell = self.finished_text();
                self.cells.push(cell);
            }
            TagEnd::TableHead => self.columns = self.cells.drain(..).map(|cell| label(&cell)).collect(),
            TagEnd::TableRow if self.table_chars > MAX_PARAGRAPH_CHARS => self.cells.clear(),
            TagEnd::TableRow => {
                let cells = std::iter::zip(&self.columns, self.cells.drain(..)).filter(|(_, cell)| !cell.is_empty());
                let cells: Vec<String> = cells.map(|(column, cell)| format!("{column}: {cell}")).collect();
                let row = format!("- {}", cells.join(", "));
                self.table_chars += row.chars().count();
                self.items.push(row);
            }
            TagEnd::Table => {
                self.table_chars = 0;
                self.end_list();
            }
            _ => {}
        }
    }

    /// A list joins the paragraph that introduces it. Items that stand apart, with no colon before them, are
    /// paragraphs of their own.
    fn end_list(&mut self) {
        let (items, loose) = (std::mem::take(&mut self.items), std::mem::take(&mut self.loose));
        let after_paragraph = std::mem::take(&mut self.after_paragraph);
        match self.blocks.last_mut() {
            Some((_, text)) if after_paragraph && (!loose || text.ends_with(':')) => {
                *text = format!("{text}\n{}", items.join("\n"));
            }
            _ if loose => {
                for item in items {
                    self.push(item.split_once(' ').unwrap_or_default().1.to_owned());
                }
            }
            _ => drop(self.push(items.join("\n"))),
        }
    }

    fn push(&mut self, text: String) -> bool {
        let has_words = text.contains(char::is_alphanumeric);
        if has_words && self.blocks.len() <= MAX_PARAGRAPHS {
            self.blocks.push((self.headings.iter().map(|(_, heading)| heading.clone()).collect(), text));
        }
        has_words
    }

    fn finished_text(&mut self) -> String {
        let text = std::mem::take(&mut self.text);
        let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

fn label(text: &str) -> String {
    text.chars().take(MAX_LABEL_CHARS).collect()
}

/// What a browser would show of raw HTML.
fn without_tags(html: &str) -> String {
    let mut text = String::new();
    let mut rest = html;
    while let Some((shown, tag)) = rest.split_once('<') {
        text.extend([shown, " "]);
        let closers = [("!--", "-->"), ("script", "</script>"), ("style", "</style>")];
        let closer = closers.into_iter().find(|(opener, _)| tag.starts_with(opener)).map_or(">", |(_, closer)| closer);
        rest = tag.split_once(closer).unwrap_or_default().1;
    }
    text + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(markdown: &str) -> Vec<String> {
        parse("terms", tidy(markdown)).paragraphs.into_iter().map(|paragraph| paragraph.text).collect()
    }

    #[test]
    fn headings_are_context_and_take_no_id() {
        let document =
            parse("terms", tidy("# Terms\n## Old\n### Gone\n## Paying\nBy *card*\nor [UPI](x).\n\nNo cash."));
        let [first, second] = &document.paragraphs[..] else { panic!("{document:?}") };
        assert_eq!((&*first.id, &*first.text, &*second.id), ("terms-0", "By card or UPI.", "terms-1"));
        assert_eq!((&*document.title, &second.headings), ("Terms", &vec!["Terms".to_owned(), "Paying".to_owned()]));
    }

    #[test]
    fn a_list_stays_with_the_line_that_introduces_it() {
        assert_eq!(
            texts("We take\n\n* cards\n  * Visa\n* UPI\n\nThanks."),
            ["We take\n- cards\n- Visa\n- UPI", "Thanks."]
        );
        assert_eq!(texts("To return:\n\n1. Pack it.\n\n2. Post it."), ["To return:\n1. Pack it.\n2. Post it."]);
    }

    #[test]
    fn spaced_bullets_with_no_introduction_are_paragraphs() {
        assert_eq!(
            texts("Welcome.\n\n- We ship daily.\n\n- We take cards."),
            ["Welcome.", "We ship daily.", "We take cards."]
        );
    }

    #[test]
    fn each_row_of_a_table_names_its_columns() {
        let table = "|Zone|Fee|\n|-|-|\n|North|₹40|\n|South|₹60|";
        assert_eq!(texts(table), ["- Zone: North, Fee: ₹40\n- Zone: South, Fee: ₹60"]);
    }

    #[test]
    fn front_matter_comments_and_tags_are_not_text() {
        let markdown = "---\ndraft: no\n---\n\n<!-- a > b -->\n\n<p>We ship <b>daily</b></p>\n\n<script>x()</script>";
        assert_eq!(texts(markdown), ["We ship daily"]);
    }
}
