//! Marks the words that a negation or an "if" covers. A linear model cannot work that out, and would read "no refund,
//! replace it" as it reads "no replacement, refund it". What a marked word means is still learnt from the examples.

use super::text::{ANY_NUMBER, clauses};
use crate::words::sound;

/// English negates what follows, and Hindi what came before.
const BEFORE_THEIR_WORDS: [&str; 14] = [
    "no", "not", "never", "nothing", "dont", "doesnt", "didnt", "isnt", "wasnt", "wont", "without", "instead", "than",
    "nor",
];
const AFTER_THEIR_WORDS: [&str; 8] = ["nahi", "nahin", "nhi", "nai", "mat", "नहीं", "नही", "मत"];
/// A negation passes over these to reach its subject, as in "not asking for a refund". In "not working refund" it stops.
const PASSED_OVER: [&str; 27] = [
    "a", "an", "the", "any", "my", "your", "for", "to", "of", "it", "me", "is", "are", "was", "were", "has", "be",
    "been", "really", "even", "want", "need", "asking", "looking", "after", "give", "money",
];
/// As in "paise wapas nahi".
const REACH_BACK: usize = 2;
/// They start a new clause, also where nobody typed a comma.
const TURNS: [&str; 5] = ["but", "just", "so", "lekin", "लेकिन"];
const SUPPOSING: [&str; 7] = ["if", "suppose", "agar", "maan", "अगर", "यदि", "मान"];

pub struct Word {
    pub text: String,
    pub negated: bool,
    pub supposed: bool,
}

/// The message's words in their normal form. In English, "mat" negates nothing.
pub fn words(text: &str, is_english: bool) -> Vec<Word> {
    let clauses = clauses(text);
    // In "order no 4471", "no" is no negation.
    let goes_on =
        |word: &String, next: &String| !(TURNS.contains(&next.as_str()) || word == "no" && next == ANY_NUMBER);
    let parts = clauses.iter().flat_map(|clause| clause.chunk_by(goes_on));
    let word = |part: &[String], at: usize| Word {
        text: part[at].clone(),
        negated: follows_a_negation(part, at) || (!is_english && precedes_a_negation(part, at)),
        supposed: part[..=at].iter().any(|word| SUPPOSING.contains(&word.as_str())),
    };
    parts.flat_map(|part| (0..part.len()).map(move |at| word(part, at))).collect()
}

/// The text has the word itself, under no negation and no "if".
pub fn says_refund(text: &str) -> bool {
    words(text, false).iter().any(|word| !word.negated && !word.supposed && sound(&word.text) == sound("refund"))
}

fn follows_a_negation(clause: &[String], at: usize) -> bool {
    let before = clause[..at].iter().rfind(|word| !PASSED_OVER.contains(&word.as_str()));
    before.is_some_and(|word| BEFORE_THEIR_WORDS.contains(&word.as_str()))
}

fn precedes_a_negation(clause: &[String], at: usize) -> bool {
    clause[at + 1..].iter().take(REACH_BACK).any(|word| AFTER_THEIR_WORDS.contains(&word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn negated(text: &str) -> Vec<String> {
        words(text, false).into_iter().filter(|word| word.negated).map(|word| word.text).collect()
    }

    #[test]
    fn a_negation_ends_with_its_clause() {
        assert_eq!(negated("No refund, replace it"), ["refund"]);
        assert_eq!(negated("I don't want money just fix it"), ["want", "money"]);
    }

    #[test]
    fn a_negation_ends_with_its_subject_where_nobody_typed_a_comma() {
        assert_eq!(negated("charger not working refund"), ["working"]);
        assert_eq!(negated("not asking for a refund send another"), ["asking", "for", "a", "refund"]);
    }

    #[test]
    fn hindi_negates_the_words_before() {
        assert_eq!(negated("mujhe paise wapas nahi chahiye"), ["paise", "wapas"]);
        assert_eq!(negated("बदल दो। रिफंड नहीं"), ["रिफंड"]);
    }

    #[test]
    fn a_mat_in_an_english_message_negates_nothing() {
        assert!(words("is the yoga mat thick", true).iter().all(|word| !word.negated));
    }

    #[test]
    fn an_if_covers_the_rest_of_its_clause() {
        let supposed: Vec<bool> = words("what if it breaks? tell me", true).iter().map(|word| word.supposed).collect();
        assert_eq!(supposed, [false, true, true, true, false, false]);
    }

    #[test]
    fn a_refund_that_is_negated_or_supposed_is_not_said() {
        let texts = ["सीधे रिफंड भेजो", "no refund, replace it", "refund nahi chahiye", "if I ask for a refund"];
        assert_eq!(texts.map(says_refund), [true, false, false, false]);
    }

    #[test]
    fn the_no_of_an_order_number_negates_nothing() {
        assert_eq!(negated("order no 4471 broken refund it"), [""; 0]);
    }
}
