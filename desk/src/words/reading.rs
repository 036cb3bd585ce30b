//! Reads English tokens as function words, content words and quantities.

use super::{
    glossary::Glossed,
    lexicon::{LEXICON, Role},
    quantity::{Bound, Quantity},
    tokens::Token,
};
use rust_stemmers::{Algorithm, Stemmer};

const MAX_PHRASE_WORDS: usize = 4;
/// These may stand inside a phrase: `send it back`, `changed my mind`.
const INSIDE_PHRASES: [&str; 10] = ["a", "an", "the", "my", "your", "their", "our", "it", "them", "this"];
/// The stemmer would make these one with another word: `instalment` with `installation`, `customer` with `custom`.
const NOT_STEMMED: [&str; 9] =
    ["alteration", "instalment", "installment", "customer", "customs", "manager", "generic", "organic", "department"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Part {
    Grammar(Role),
    Word(Word),
    Quantity(Quantity),
    Mark(char),
}

/// A content word, or a phrase that means one thing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Word {
    pub written: String,
    /// The same for all forms of the word and for its strict synonyms.
    pub meaning: String,
}

impl Part {
    pub(crate) fn word(&self) -> Option<&Word> {
        match self {
            Part::Word(word) => Some(word),
            _ => None,
        }
    }

    pub(crate) fn quantity(&self) -> Option<&Quantity> {
        match self {
            Part::Quantity(quantity) => Some(quantity),
            _ => None,
        }
    }

    pub(crate) fn mark(&self) -> Option<char> {
        match self {
            Part::Mark(mark) => Some(*mark),
            _ => None,
        }
    }

    pub(crate) fn role(&self) -> Option<Role> {
        match self {
            Part::Grammar(role) => Some(*role),
            _ => None,
        }
    }
}

/// Stems each word of a phrase that `_` joins.
pub(crate) fn stem(phrase: &str) -> String {
    let stemmer = Stemmer::create(Algorithm::English);
    let whole =
        |word: &str| NOT_STEMMED.into_iter().find(|whole| [Some(word), word.strip_suffix('s')].contains(&Some(whole)));
    phrase
        .split('_')
        .map(|word| whole(word).map_or_else(|| stemmer.stem(word), Into::into))
        .collect::<Vec<_>>()
        .join("_")
}

pub(crate) fn read(text: &Glossed) -> Vec<Part> {
    bind_bounds(parts(&text.tokens, false), text.verb_last)
}

/// Also reads the loose phrases of questions, such as `how long` and `not working`, as one word each.
pub(crate) fn read_question(tokens: &[Token]) -> Vec<Part> {
    parts(tokens, true)
}

fn parts(tokens: &[Token], loosely: bool) -> Vec<Part> {
    let stems: Vec<Option<String>> = tokens.iter().map(|token| token.word().map(stem)).collect();
    let mut parts = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let (part, length) = match (Quantity::at(&tokens[at..]), token) {
            (Some((quantity, length)), _) => (Part::Quantity(quantity), length),
            (None, Token::Mark(mark)) => (Part::Mark(*mark), 1),
            (None, _) => phrase(&tokens[at..], &stems[at..], loosely),
        };
        parts.push(part);
        at += length;
    }
    parts
}

/// The longest phrase at the start of `tokens`, or else the first word.
fn phrase(tokens: &[Token], stems: &[Option<String>], loosely: bool) -> (Part, usize) {
    let words: Vec<&str> = tokens.iter().take(MAX_PHRASE_WORDS + 1).map_while(Token::word).collect();
    let is_kept = |at: &usize| *at == 0 || !INSIDE_PHRASES.contains(&words[*at]);
    for length in (2..=words.len()).rev() {
        if let Some(role) = LEXICON.role(&words[..length].join("_")) {
            return (Part::Grammar(role), length);
        }
        let key: Vec<&str> = (0..length).filter(is_kept).filter_map(|at| stems[at].as_deref()).collect();
        if let Some(meaning) = is_kept(&(length - 1)).then(|| LEXICON.phrase(&key.join("_"), loosely)).flatten() {
            return (Part::Word(Word { written: words[..length].join(" "), meaning }), length);
        }
    }
    let word = || Part::Word(Word { written: words[0].to_owned(), meaning: LEXICON.meaning(words[0]) });
    (LEXICON.role(words[0]).map_or_else(word, Part::Grammar), 1)
}

/// Moves `above`, `within` or `or more` into the quantity beside it.
fn bind_bounds(parts: Vec<Part>, verb_last: bool) -> Vec<Part> {
    let mut bound_parts: Vec<Part> = Vec::new();
    let mut parts = parts.into_iter().peekable();
    while let Some(mut part) = parts.next() {
        if let Part::Quantity(quantity) = &mut part {
            let before = bound_parts.pop_if(|last| !verb_last && last.role().and_then(Bound::of).is_some());
            // `10 days after delivery` counts from delivery, whereas Hindi's `10 din ke baad` is later than 10 days.
            let follows = |role| verb_last || matches!(role, Role::AtMost | Role::AtLeast);
            let is_bound = |next: &Part| next.role().is_some_and(|role| follows(role) && Bound::of(role).is_some());
            let word = before.or_else(|| parts.next_if(is_bound));
            quantity.bound = word.and_then(|word| word.role()).and_then(Bound::of);
        }
        bound_parts.push(part);
    }
    bound_parts
}
