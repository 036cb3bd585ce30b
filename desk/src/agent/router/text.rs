//! The one normal form in which the router sees a message.

use crate::words::{Glossed, gloss, mended};
use domain::language::Language;
use unicode_normalization::UnicodeNormalization;

/// A long message states its problem at the start and its request at the end, so the middle is left out.
const CHARS_AT_EACH_END: usize = 350;

/// Stands for every number, so that no order number, sum or pin code pulls a message towards a label.
pub const ANY_NUMBER: &str = "123";

/// The text to embed for routing. Small embedders read only well-spelt English, so it is put into that.
pub fn embedding_text(text: &str) -> String {
    wording(&in_english(text).to_string())
}

/// `None` for a text that is in English already, or has no word with an English meaning.
pub fn translated(text: &str) -> Option<String> {
    let english = in_english(text);
    (english.language != Language::english() && !english.tokens.is_empty()).then(|| english.to_string())
}

/// The text word for word in English, with its typos mended.
pub(super) fn in_english(text: &str) -> Glossed {
    let glossed = gloss(&both_ends(text.trim()).collect::<String>());
    Glossed { tokens: mended(&glossed, |_| false), ..glossed }
}

/// Bounded in length, in lower case, without punctuation, and with all numbers alike.
pub fn wording(text: &str) -> String {
    let words = clauses(text).concat();
    // An embedder refuses an empty text.
    if words.is_empty() { "?".to_owned() } else { words.join(" ") }
}

/// The words of `wording`, grouped as the punctuation grouped them.
pub fn clauses(text: &str) -> Vec<Vec<String>> {
    let mut plain = String::new();
    let mut in_number = false;
    for c in both_ends(text.trim()).nfkc().flat_map(char::to_lowercase).filter(|c| !is_silent(*c)) {
        match c {
            _ if c.is_numeric() && in_number => {}
            _ if c.is_numeric() => plain.extend([" ", ANY_NUMBER, " "]),
            ',' | '.' | ';' | '!' | '?' | '।' | '\n' => plain.push('\n'),
            _ if is_separator(c) => plain.push(' '),
            _ => plain.push(c),
        }
        in_number = c.is_numeric();
    }
    plain.lines().map(|clause| clause.split_whitespace().map(str::to_owned).collect()).collect()
}

fn both_ends(text: &str) -> impl Iterator<Item = char> {
    let head_end = text.char_indices().nth(CHARS_AT_EACH_END).map_or(text.len(), |(at, _)| at);
    let tail_start = text.char_indices().nth_back(CHARS_AT_EACH_END).map_or(0, |(at, _)| at).max(head_end);
    let gap = (tail_start > head_end).then_some(' ');
    text[..head_end].chars().chain(gap).chain(text[tail_start..].chars())
}

/// Apostrophes, the nukta and invisible marks, which people type or leave out at will.
fn is_silent(c: char) -> bool {
    matches!(c, '\'' | '’' | '\u{93c}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{feff}')
}

fn is_separator(c: char) -> bool {
    c.is_ascii_punctuation() || c.is_control() || matches!(c, '॥' | '\u{2010}'..='\u{206f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_punctuation_and_digits_do_not_matter() {
        for text in ["Where's order #4471?", "WHERES ORDER ४४७१", " where’s\torder7 !!", "wheres ｏｒｄｅｒ ９０"]
        {
            assert_eq!(wording(text), "wheres order 123");
        }
    }

    #[test]
    fn a_long_message_keeps_its_start_and_its_end() {
        let text = wording(&format!("मेरा पार्सल {} refund it", "और फिर ".repeat(1100)));
        assert!(text.starts_with("मेरा पार्सल") && text.ends_with("refund it"));
        assert!(text.chars().count() <= 2 * CHARS_AT_EACH_END + 2);
    }

    #[test]
    fn a_message_that_just_fits_is_not_cut() {
        let text = "a".repeat(2 * CHARS_AT_EACH_END);
        assert_eq!(wording(&text), text);
    }

    #[test]
    fn hinglish_is_embedded_in_english_words_and_english_without_its_typos() {
        assert_eq!(embedding_text("Kharab earphones!"), "faulty earphones");
        assert_eq!(embedding_text("Can u refnd it?"), "can you refund it");
    }

    #[test]
    fn there_is_always_something_to_embed() {
        assert_eq!(wording("...\u{200b}"), "?");
    }
}
