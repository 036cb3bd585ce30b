//! The yes or no that an FAQ's answer opens with.

use super::{Token, gloss};

const MARKS: [char; 9] = [',', '.', '!', ';', ':', '-', '–', '—', '।'];
/// Hindi's yes may take two.
const MAX_WORDS: usize = 2;

/// What follows it, or `None` if the text opens otherwise, as `No returns are taken` and `No. 5 Park Road` do.
pub(crate) fn after_yes_or_no(text: &str) -> Option<&str> {
    let (opening, rest) = text.split_at(text.find(MARKS).unwrap_or(text.len()));
    let after = rest.trim_start_matches(|c: char| c.is_whitespace() || MARKS.contains(&c));
    let is_joined = rest.starts_with('-') && !opening.ends_with(' ');
    let is_a_number = rest.starts_with('.') && after.starts_with(|c: char| c.is_ascii_digit());
    if opening.split_whitespace().count() > MAX_WORDS || is_joined {
        return None;
    }
    let [Token::Word(word)] = &gloss(opening).tokens[..] else { return None };
    (word == "yes" || (["no", "not"].contains(&word.as_str()) && !is_a_number)).then_some(after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_yes_or_no_is_found_in_each_language() {
        for (text, rest) in [
            ("Yes, we wrap gifts.", "we wrap gifts."),
            ("NO. Sale items stay sold.", "Sale items stay sold."),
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
        for text in
            ["No returns are taken, ever.", "No. 5 Park Road is our shop.", "No-cost EMI is offered.", "No fee."]
        {
            assert_eq!(after_yes_or_no(text), None, "{text}");
        }
    }
}
