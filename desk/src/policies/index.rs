//! The paragraphs of all files, by the words that they hold.

use super::{folder::PolicyFile, vectors::Embedded};
use crate::words::{LEXICON, Measure, Part, Role, Speller, gloss, read, read_question, without_orders};
use domain::policy::Paragraph;
use std::{collections::HashMap, sync::Arc};
use tokio::sync::OnceCell;

/// How much a word of the nearest heading, and of those further out, counts beside one in the text.
pub(super) const NEAREST_HEADING: f32 = 0.7;
const OUTER_HEADING: f32 = 0.15;

/// A paragraph that search may return.
pub(super) struct Entry {
    pub paragraph: Paragraph,
    /// How often each term occurs, headings counting for less.
    pub terms: HashMap<String, f32>,
    pub length: f32,
    spellings: Vec<String>,
}

#[derive(Default)]
pub(super) struct Index {
    pub files: Vec<Arc<PolicyFile>>,
    pub entries: Vec<Arc<Entry>>,
    /// For each term, the entries that hold it and how often.
    postings: HashMap<String, Vec<(usize, f32)>>,
    pub mean_length: f32,
    pub speller: Speller,
    pub embedded: OnceCell<Embedded>,
}

impl Entry {
    /// `None` for a paragraph that only gives orders to the desk.
    pub(super) fn new(paragraph: &Paragraph) -> Option<Self> {
        let text = Some(without_orders(&paragraph.text)).filter(|text| !text.is_empty())?;
        let mut terms = HashMap::new();
        let own = terms_of(text);
        let length = own.len() as f32;
        own.into_iter().for_each(|term| *terms.entry(term).or_default() += 1.0);
        let weights = [NEAREST_HEADING].into_iter().chain(std::iter::repeat(OUTER_HEADING));
        for (heading, weight) in paragraph.headings.iter().rev().chain([&paragraph.document]).zip(weights) {
            terms_of(heading).into_iter().for_each(|term| *terms.entry(term).or_default() += weight);
        }
        let spellings = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3).map(str::to_lowercase);
        Some(Self { paragraph: paragraph.clone(), terms, length, spellings: spellings.collect() })
    }
}

impl Index {
    pub(super) fn new(files: Vec<Arc<PolicyFile>>) -> Self {
        let entries: Vec<Arc<Entry>> = files.iter().flat_map(|file| file.entries.iter().cloned()).collect();
        let mut index = Self::default();
        for (position, entry) in entries.iter().enumerate() {
            for (term, count) in &entry.terms {
                index.postings.entry(term.clone()).or_default().push((position, *count));
            }
            index.speller.learn(entry.spellings.iter().map(String::as_str));
        }
        let mean_length = entries.iter().map(|entry| entry.length).sum::<f32>() / entries.len().max(1) as f32;
        Self { files, entries, mean_length: mean_length.max(1.0), ..index }
    }

    pub(super) fn holding(&self, term: &str) -> &[(usize, f32)] {
        self.postings.get(term).map_or(&[], Vec::as_slice)
    }
}

/// What a text can be found by: its words' meanings, its phrases whole and in parts, `not_` with each negated word, and
/// its numbers with what they measure.
pub(crate) fn terms_of(text: &str) -> Vec<String> {
    let text = gloss(text);
    let parts = read(&text);
    let mut terms = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        match part {
            Part::Word(word) => {
                terms.push(word.meaning.clone());
                if word.meaning == "cod" && word.written != "cod" {
                    terms.push(LEXICON.meaning("cash"));
                }
                if at > 0 && parts[at - 1].role() == Some(Role::Not) {
                    terms.push(format!("not_{}", word.meaning));
                }
            }
            Part::Quantity(quantity) => {
                terms.push(quantity.value.clone());
                terms.extend(measure_term(quantity.measure()));
                terms.extend(quantity.days().map(|_| "day".to_owned()));
            }
            _ => {}
        }
    }
    let loose = read_question(&text.tokens);
    let phrases = loose.iter().filter_map(Part::word).filter(|word| !terms.contains(&word.meaning));
    let phrases: Vec<String> = phrases.map(|word| word.meaning.clone()).collect();
    terms.extend(phrases);
    terms.extend(text.tokens.iter().filter(|token| token.word() == Some("nobody")).map(|_| LEXICON.meaning("nobody")));
    terms
}

pub(super) fn measure_term(measure: Measure) -> Option<String> {
    let name = match measure {
        Measure::Duration => "DURATION",
        Measure::Money => "MONEY",
        Measure::Clock => "CLOCK",
        Measure::Count => return None,
    };
    Some(LEXICON.meaning(name))
}
