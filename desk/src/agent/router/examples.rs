//! The labelled messages that ship inside the binary. `router-examples/README.md` describes the files.

use domain::intent::{Courtesy, Intent};
use domain::language::Language;
use domain::refund::Reason;
use include_dir::{Dir, File, include_dir};

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/router-examples");

#[derive(Debug, Clone, PartialEq)]
pub struct Example {
    pub text: String,
    pub language: Language,
    pub label: Label,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Label {
    pub intent: Intent,
    /// What the message says went wrong with an order, if it says so.
    pub reason: Option<Reason>,
    /// Only for `Intent::Chat`.
    pub courtesy: Option<Courtesy>,
}

impl Label {
    /// Reads a file's stem: `policy`, `refund.damaged`, `chat.greeting`.
    fn parse(stem: &str) -> Option<Self> {
        let (intent, detail) = stem.split_once('.').unwrap_or((stem, ""));
        let intent = Intent::ALL.into_iter().find(|known| known.as_str() == intent)?;
        let (reason, courtesy) = match (intent, detail) {
            (Intent::Chat, "greeting") => (None, Some(Courtesy::Greeting)),
            (Intent::Chat, "closing") => (None, Some(Courtesy::Closing)),
            (Intent::Chat, _) => return None,
            (_, "") => (None, None),
            _ => (Some(Reason::ALL.into_iter().find(|known| known.as_str() == detail)?), None),
        };
        Some(Self { intent, reason, courtesy })
    }
}

/// Every shipped example, always in the same order.
pub fn shipped_examples() -> Vec<Example> {
    files().flat_map(|file| read(file).unwrap_or_else(|| panic!("{:?} is not an example file", file.path()))).collect()
}

/// The names and contents of the example files, which key a router trained on them.
pub(super) fn shipped_bytes() -> impl Iterator<Item = &'static [u8]> {
    files().chain(phrase_files()).flat_map(|file| [file.path().as_os_str().as_encoded_bytes(), file.contents()])
}

pub(super) fn phrase_files() -> impl Iterator<Item = &'static File<'static>> {
    FOLDER.dirs().flat_map(Dir::files).filter(|file| file.path().ends_with("phrases.toml"))
}

fn files() -> impl Iterator<Item = &'static File<'static>> {
    FOLDER.dirs().flat_map(Dir::files).filter(|file| file.path().extension().is_some_and(|ending| ending == "txt"))
}

fn read(file: &File<'_>) -> Option<Vec<Example>> {
    let language = Language::new(file.path().parent()?.to_str()?);
    let label = Label::parse(file.path().file_stem()?.to_str()?)?;
    let (contents, ..) = encoding_rs::UTF_8.decode(file.contents());
    let lines = contents.lines().map(str::trim);
    let messages = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
    Some(messages.map(|text| Example { text: text.to_owned(), language: language.clone(), label }).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::router::wording;
    use std::collections::HashMap;

    #[test]
    fn a_file_gives_its_language_and_label_to_each_line() {
        let file = File::new(
            "hi-Latn/refund.wrong_item.txt",
            "\u{feff}// Colours\r\ngalat rang\r\n \r\n#12 galat\r\n".as_bytes(),
        );
        let examples = read(&file).unwrap();
        assert_eq!(examples.iter().map(|example| &example.text).collect::<Vec<_>>(), ["galat rang", "#12 galat"]);
        assert_eq!(examples[0].language.tag(), "hi-Latn");
        assert_eq!(
            examples[0].label,
            Label { intent: Intent::Refund, reason: Some(Reason::WrongItem), courtesy: None }
        );
    }

    #[test]
    fn a_mistyped_file_name_is_no_label() {
        for stem in ["refunds", "refund.broken", "chat", "chat.damaged", "policy.greeting"] {
            assert_eq!(Label::parse(stem), None, "{stem}");
        }
    }

    /// A repeat would be both trained on and held back, and flatter the thresholds.
    #[test]
    fn no_example_repeats_another() {
        let mut seen = HashMap::new();
        let repeats: Vec<String> = shipped_examples()
            .into_iter()
            .filter_map(|example| seen.insert(wording(&example.text), example.text))
            .collect();
        assert_eq!(repeats, [""; 0]);
    }

    #[test]
    fn every_intent_has_examples_in_every_language() {
        let examples = shipped_examples();
        for tag in ["en", "hi", "hi-Latn"] {
            for intent in Intent::ALL {
                let found = examples.iter().any(|e| e.language.tag() == tag && e.label.intent == intent);
                assert!(found, "no {intent:?} in {tag}");
            }
        }
    }
}
