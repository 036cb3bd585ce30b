//! Text as words: what search and the sentence check both know of English, Hindi and Hinglish.

mod glossary;
mod lexicon;
mod mending;
mod orders;
mod quantity;
mod reading;
mod sentences;
mod sound;
mod spelling;
mod tokens;
mod yes_or_no;

pub(crate) use glossary::{Glossary, Glossed, gloss, gloss_as, gloss_english, glossary_bytes};
pub(crate) use lexicon::{Kind, LEXICON, Role};
pub(crate) use mending::{is_a_word, mended};
pub(crate) use orders::without_orders;
pub(crate) use quantity::{Bound, Measure, Quantity};
pub(crate) use reading::{Part, Word, read, read_question, stem};
pub(crate) use sentences::{first_sentence_end, sentences};
pub(crate) use sound::{sound, sounds_borrowed_from};
pub(crate) use spelling::Speller;
pub(crate) use tokens::{Token, normalised, spaced, tokens};
pub(crate) use yes_or_no::after_yes_or_no;
