//! A question as the terms that an answer should hold.

use super::{
    index::Index,
    query::query_among,
    terms::{measure_term, wording_of},
};
use crate::words::{Kind, LEXICON, Measure, Part, Role, gloss, is_a_word, read_question, sentences};
use domain::language::Language;
use std::collections::HashSet;

/// Search reads this many of a message's distinct words, which bounds its work.
const MAX_TERMS: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Term {
    pub meaning: String,
    pub kind: Kind,
    /// Several words with one strict meaning, such as `pay on arrival`, which seldom match by chance.
    pub is_phrase: bool,
    /// From a sentence that only leads up to the question.
    pub background: bool,
}

#[derive(Debug)]
pub(crate) struct Question {
    pub terms: Vec<Term>,
    /// Its distinct words as they were written.
    pub(super) wording: Vec<String>,
    pub(super) wants_yes_or_no: bool,
    /// It asks only what, how, why, where or which.
    pub(super) is_open: bool,
}

impl Term {
    /// The terms of a paragraph that meet this one, itself first.
    pub(crate) fn met_by(&self) -> impl Iterator<Item = &str> {
        [&self.meaning].into_iter().chain(LEXICON.suggests(&self.meaning)).map(String::as_str)
    }

    /// What the term counts for, before its rarity.
    pub(crate) fn weight(&self) -> f32 {
        let weight = match self.kind {
            Kind::Everyday => 0.35,
            Kind::Product => 0.85,
            Kind::Topic | Kind::Name => 1.0,
        };
        if self.background { weight * 0.7 } else { weight }
    }
}

impl Question {
    /// Also mends typos of the shop's own words.
    pub(super) fn new(query: &str, index: &Index) -> Self {
        let mut question = Self::parse(query, |typed| {
            let is_unknown = !is_a_word(typed) && index.holding(&LEXICON.meaning(typed)).is_empty();
            is_unknown.then(|| index.speller.correct(typed, |_| 0)).flatten()
        });
        question.terms.truncate(MAX_TERMS);
        let mut seen = HashSet::new();
        question.wording =
            wording_of(query).into_iter().filter(|word| seen.insert(word.clone())).take(MAX_TERMS).collect();
        question
    }

    /// `used` holds the terms of the paragraphs that it is put to.
    pub(crate) fn read(question: &str, language: &Language, used: &[String]) -> Self {
        Self::parse(&query_among(question, language, |meaning| used.iter().any(|term| term == meaning)), |_| None)
    }

    fn parse(query: &str, correct: impl Fn(&str) -> Option<String>) -> Self {
        let sentences: Vec<Vec<Part>> =
            sentences(query).iter().map(|text| read_question(&gloss(text).tokens)).collect();
        let any_asks = sentences.iter().any(|parts| asks(parts));
        let is_closed = |parts: &Vec<Part>| matches!(parts[..], [Part::Grammar(Role::Be | Role::May | Role::Will), ..]);
        let opens = |parts: &Vec<Part>| matches!(parts[..], [Part::Grammar(Role::Asking | Role::Which), ..]);
        let wants_yes_or_no = sentences.iter().any(is_closed);
        let mut question = Self {
            terms: Vec::new(),
            wording: Vec::new(),
            wants_yes_or_no,
            is_open: !wants_yes_or_no && sentences.iter().any(opens),
        };
        for parts in &sentences {
            let background = any_asks && !asks(parts);
            let mut add = |meaning: String, kind: Option<Kind>| {
                let kind = kind.unwrap_or_else(|| LEXICON.kind(&meaning));
                let mut words = parts.iter().filter_map(Part::word);
                let is_phrase = LEXICON.is_strict(&meaning)
                    && words.any(|word| word.meaning == meaning && word.written.contains(' '));
                question.add(Term { meaning, kind, is_phrase, background });
            };
            for part in parts {
                match part {
                    Part::Word(word) if LEXICON.kind(&word.meaning) == Kind::Name => match correct(&word.written) {
                        Some(mended) if LEXICON.role(&mended).is_some() => {}
                        Some(mended) => add(LEXICON.meaning(&mended), None),
                        // Too short to name anything: a stray particle, or what a typo left of one.
                        None if word.written.chars().count() < 3 => {}
                        None => add(word.meaning.clone(), None),
                    },
                    Part::Word(word) => {
                        add(word.meaning.clone(), None);
                        // A loose phrase, such as `delivery time`, is also about its words.
                        let within = word.written.split(' ').map(|word| LEXICON.meaning(word));
                        let is_loose = word.meaning.contains('_') && !LEXICON.is_strict(&word.meaning);
                        within
                            .filter(|word| is_loose && LEXICON.kind(word) == Kind::Topic)
                            .for_each(|word| add(word, None));
                    }
                    Part::Grammar(Role::Not)
                        if parts.iter().filter_map(Part::word).any(|word| word.meaning == "home") =>
                    {
                        add(LEXICON.meaning("nobody"), None)
                    }
                    Part::Quantity(quantity) => {
                        let terms = measure_term(quantity.measure()).into_iter().chain([quantity.value.clone()]);
                        terms.for_each(|term| add(term, Some(Kind::Everyday)));
                    }
                    _ => {}
                }
            }
            if let [Part::Grammar(Role::If), Part::Grammar(Role::Will | Role::Be | Role::May), ..] = parts[..] {
                measure_term(Measure::Duration).into_iter().for_each(|term| add(term, Some(Kind::Everyday)));
            }
        }
        question
    }

    fn add(&mut self, term: Term) {
        match self.terms.iter_mut().find(|known| known.meaning == term.meaning) {
            Some(known) => known.background &= term.background,
            None => self.terms.push(term),
        }
    }
}

fn asks(parts: &[Part]) -> bool {
    let opens_a_question = |role| matches!(role, Role::Asking | Role::Be | Role::May | Role::Will | Role::Which);
    parts.contains(&Part::Mark('?')) || parts.first().and_then(Part::role).is_some_and(opens_a_question)
}
