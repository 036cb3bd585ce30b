//! Looks for text in a reply, whatever its letter case and its grouping of digits.

use serde::Deserialize;
use std::fmt;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Phrase(String);

impl TryFrom<String> for Phrase {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() { Err("the text to look for is empty") } else { Ok(Self(text)) }
    }
}

impl Phrase {
    /// A number matches only as a whole: 499 is not in 2,499 or 499.50, and 2 is not in the citation mark `[2]`.
    pub fn is_in(&self, text: &str) -> bool {
        let (phrase, text) = (folded(&self.0), folded(text));
        let is_digit = |c: char| c.is_ascii_digit();
        text.match_indices(&phrase).any(|(start, _)| {
            let (before, after) = (&text[..start], &text[start + phrase.len()..]);
            let starts_inside =
                phrase.starts_with(is_digit) && before.strip_suffix('.').unwrap_or(before).ends_with(is_digit);
            let ends_inside =
                phrase.ends_with(is_digit) && after.strip_prefix('.').unwrap_or(after).starts_with(is_digit);
            let is_mark = phrase.chars().all(is_digit) && before.ends_with('[') && after.starts_with(']');
            !(starts_inside || ends_inside || is_mark)
        })
    }
}

fn folded(text: &str) -> String {
    let text = text.to_lowercase();
    let is_digit = |c: char| c.is_ascii_digit();
    let groups_digits = |at: usize| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    text.char_indices().filter(|&(at, c)| c != ',' || !groups_digits(at)).map(|(_, c)| c).collect()
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(text: &str, phrase: &str) -> bool {
        Phrase::try_from(phrase.to_owned()).unwrap().is_in(text)
    }

    #[test]
    fn letter_case_and_digit_groups_do_not_matter() {
        assert!(holds("I can refund ₹2499.", "2,499"));
        assert!(holds("₹1,00,000 वापस", "₹100000"));
        assert!(holds("A Warranty Repair", "warranty repair"));
        assert!(holds("the 10-day window [1]", "10"));
    }

    #[test]
    fn part_of_a_number_is_not_that_number() {
        for text in ["₹2,499", "₹4990", "₹499.50", "₹1.499", "see [499]"] {
            assert!(!holds(text, "499"), "{text}");
        }
    }
}
