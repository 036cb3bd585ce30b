//! The yes or no that an FAQ's answer opens with.

use super::{Token, gloss};

const MARKS: [char; 9] = [',', '.', '!', ';', ':', '-', '–', '—', '।'];
/// Hindi's yes may take two.
const MAX_WORDS: usize = 2;

/// What follows it, or `None` if the text opens otherwise, as `No returns are taken` and `No. 5 Park Road` do.
pub(crate) fn after_yes_or_no(text: &str) -> Option<&str> {
    let (opening, rest) = text.split_at(text.find(MARKS).unwrap_or(text.len()));
    let is_joined = rest.starts_with('-') && !opening.ends_with(' ');
    let is_a_number = rest.starts_with('.') && past_marks(rest).starts_with(|c: char| c.is_ascii_digit());
    match meaning(opening).filter(|_| !is_joined).as_deref() {
        Some("yes") => Some(past_marks(rest)),
        Some("no" | "not") if !is_a_number => Some(past_marks(rest)),
        // A yes needs no mark after it, since it can be nothing else.
        _ => {
            text.split_once(' ').filter(|(word, _)| word.eq_ignore_ascii_case("yes")).map(|(_, rest)| past_marks(rest))
        }
    }
}

/// The one English word that the text means.
fn meaning(text: &str) -> Option<String> {
    let glossed = (text.split_whitespace().count() <= MAX_WORDS).then(|| gloss(text))?;
    let [Token::Word(word)] = &glossed.tokens[..] else { return None };
    Some(word.clone())
}

/// A bullet on the next line stays.
fn past_marks(text: &str) -> &str {
    text.trim_start_matches(|c: char| c == ' ' || MARKS.contains(&c)).trim_start()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_yes_or_no_is_found_in_each_language() {
        for (text, rest) in [
            ("Yes, we wrap gifts.", "we wrap gifts."),
            ("NO. Sale items stay sold.", "Sale items stay sold."),
            ("Yes we wrap gifts, in paper.", "we wrap gifts, in paper."),
            ("Yes:\n- in paper", "- in paper"),
            ("Yes - in India.", "in India."),
            ("Haan, gift wrap milta hai.", "gift wrap milta hai."),
            ("जी हाँ, मिलता है।", "मिलता है।"),
            ("नहीं। शुल्क लगता है।", "शुल्क लगता है।"),
            ("No", ""),
        ] {
            assert_eq!(after_yes_or_no(text), Some(rest), "{text}");
        }
    }

    #[test]
    fn a_no_that_belongs_to_the_sentence_stays() {
        for text in [
            "No returns are taken, ever.",
            "No. 5 Park Road is our shop.",
            "No-cost EMI is offered.",
            "No fee.",
            "Yesterday's bread is cheap.",
        ] {
            assert_eq!(after_yes_or_no(text), None, "{text}");
        }
    }
}
