//! The paragraphs of all files, by the terms that they hold.

use super::{
    embedded::Embedded,
    folder::PolicyFile,
    terms::{special_case, terms_of, wording_of},
};
use crate::words::{Speller, after_yes_or_no, sentences, without_orders};
use domain::{
    policy::{Disagreement, Paragraph},
    rules::Rules,
};
use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};
use tokio::sync::{Mutex, OnceCell};

/// A paragraph that search may return.
pub(super) struct Entry {
    pub paragraph: Paragraph,
    /// How many bytes of its text come before any order to the desk.
    stated: usize,
    /// The nearest heading, unless that only repeats the file's name, which says little of one paragraph.
    pub section: Option<String>,
    length: f32,
    /// The meaning of the word that limits it to some items or orders.
    pub special_case: Option<String>,
    /// It opens with a yes or a no, as an FAQ's answer does.
    pub is_verdict: bool,
    terms: Vec<(u64, Occurrence)>,
}

/// Where a term stands in one paragraph. With no count and no heading, it is in an outer heading or the file's name.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Occurrence {
    pub count: u16,
    pub in_section: bool,
    /// It is in the nearest heading, and the paragraph is one of the first two under that.
    pub opens_section: bool,
}

#[derive(Default)]
pub(super) struct Index {
    pub files: Vec<Arc<PolicyFile>>,
    pub entries: Vec<Arc<Entry>>,
    /// By a term's hash, the entries that hold it.
    postings: HashMap<u64, Vec<(usize, Occurrence)>>,
    mean_length: f32,
    pub speller: Speller,
    pub embedded: OnceCell<Embedded>,
    /// With the rules last asked about. Finding them reads every sentence, and the dashboard shows them.
    pub disagreements: Mutex<Option<(Rules, Vec<Disagreement>)>>,
}

impl Entry {
    /// `None` for a paragraph that only gives orders to the desk.
    pub(super) fn new(paragraphs: &[Paragraph], at: usize) -> Option<Self> {
        let paragraph = &paragraphs[at];
        let is_opening = at < 2 || paragraphs[at - 2].headings != paragraph.headings;
        let text = Some(without_orders(&paragraph.text)).filter(|text| !text.is_empty())?;
        let mut terms: HashMap<u64, Occurrence> = HashMap::new();
        let meanings: Vec<String> = sentences(text).into_iter().flat_map(terms_of).collect();
        let length = meanings.len() as f32;
        for term in meanings.into_iter().chain(wording_of(text)) {
            let occurrence = terms.entry(hash(&term)).or_default();
            occurrence.count = occurrence.count.saturating_add(1);
        }
        let file_name = terms_of(&paragraph.document);
        let section = paragraph.headings.last().filter(|heading| terms_of(heading) != file_name);
        for heading in paragraph.headings.iter().chain([&paragraph.document]) {
            for term in terms_of(heading) {
                let occurrence = terms.entry(hash(&term)).or_default();
                occurrence.in_section |= section == Some(heading);
                occurrence.opens_section |= is_opening && section.is_none_or(|section| section == heading);
            }
        }
        let special_case = special_case(text);
        let is_verdict = after_yes_or_no(text).is_some();
        let (stated, section, terms) = (text.len(), section.cloned(), terms.into_iter().collect());
        Some(Self { paragraph: paragraph.clone(), stated, section, length, special_case, is_verdict, terms })
    }

    pub(super) fn text(&self) -> &str {
        &self.paragraph.text[..self.stated]
    }
}

impl Occurrence {
    /// It is in the paragraph or its section's heading.
    pub(super) fn is_own(&self) -> bool {
        self.count > 0 || self.in_section
    }
}

impl Index {
    pub(super) fn new(files: Vec<Arc<PolicyFile>>) -> Self {
        let entries: Vec<Arc<Entry>> = files.iter().flat_map(|file| file.entries.iter().cloned()).collect();
        let mut index = Self::default();
        for (position, entry) in entries.iter().enumerate() {
            for (term, occurrence) in &entry.terms {
                index.postings.entry(*term).or_default().push((position, *occurrence));
            }
            index.speller.learn(entry.text().to_lowercase().split(|c: char| !c.is_alphabetic()));
        }
        let mean_length = entries.iter().map(|entry| entry.length).sum::<f32>() / entries.len().max(1) as f32;
        Self { files, entries, mean_length: mean_length.max(1.0), ..index }
    }

    pub(super) fn holding(&self, term: &str) -> &[(usize, Occurrence)] {
        self.postings.get(&hash(term)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn holds(&self, entry: usize, term: &str) -> bool {
        self.holding(term).binary_search_by_key(&entry, |(holder, _)| *holder).is_ok()
    }

    /// BM25's term frequency. A heading counts as most of one mention. A long list holds many words by chance, but a
    /// word that no other paragraph has must still find it.
    pub(super) fn strength(&self, entry: usize, place: &Occurrence, is_only_there: bool) -> f32 {
        let count = f32::from(place.count) + if place.in_section { 0.7 } else { 0.1 };
        let relative = self.entries[entry].length / self.mean_length;
        let length = 0.25 + 0.75 * if is_only_there { relative.min(1.0) } else { relative };
        count * 2.2 / (count + 1.2 * length)
    }

    /// BM25's weight for a term that this many paragraphs hold.
    pub(super) fn rarity(&self, holders: usize) -> f32 {
        let holders = holders.max(1) as f32;
        (1.0 + (self.entries.len() as f32 - holders + 0.5) / (holders + 0.5)).ln()
    }
}

fn hash(term: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    term.hash(&mut hasher);
    hasher.finish()
}
