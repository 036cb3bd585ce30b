//! What a question's words, taken together, say of each paragraph.

use super::{found::Found, index::Index, question::Question};
use crate::words::Kind;

/// A whole file is named, rather than merely touched on, by a question of at most this many terms.
const MAX_BROAD_TERMS: usize = 2;

pub(super) struct Matches<'a> {
    index: &'a Index,
    pub found: Vec<Found<'a>>,
    /// What a full match would weigh.
    whole: f32,
    /// For each entry: BM25 over the words as they were written, as a share of the whole question.
    pub echo: Vec<f32>,
}

impl<'a> Matches<'a> {
    pub(super) fn new(index: &'a Index, question: &'a Question) -> Self {
        let found: Vec<Found> = question.terms.iter().map(|term| Found::new(term, index)).collect();
        // A question of common words alone cannot make a full match.
        let whole = found.iter().map(|found| found.weight).sum::<f32>().max(index.rarity(1));
        Self { index, found, whole, echo: echo(index, &question.wording) }
    }

    /// BM25 over meanings, as a share of the whole question.
    pub(super) fn share(&self, entry: usize) -> f32 {
        let met = self.found.iter().filter_map(|found| Some((found, found.at(entry)?)));
        met.map(|(found, (fit, place))| found.weight * fit * self.index.strength(entry, &place, found.holders == 1))
            .sum::<f32>()
            / self.whole
    }

    /// The terms that tell one paragraph from another.
    pub(super) fn telling(&self) -> impl Iterator<Item = &Found<'a>> {
        self.found.iter().filter(|found| found.is_mentioned() && found.term.kind != Kind::Everyday)
    }

    pub(super) fn opens_named_section(&self, entry: usize) -> bool {
        self.telling().all(|found| found.opens(entry))
            && self.telling().next().is_some()
            && (self.found.len() <= MAX_BROAD_TERMS || self.index.entries[entry].section.is_some())
    }

    /// "Returns for electronics" names a section, and with the product the paragraph in it that is meant.
    pub(super) fn states_the_rule_for_it(&self, entry: usize) -> bool {
        let narrows = |found: &Found| found.term.kind == Kind::Product && found.is_in(entry) && !found.opens(entry);
        self.telling().all(|found| found.opens(entry) || narrows(found))
            && self.telling().any(narrows)
            && self.telling().any(|found| found.opens(entry))
    }

    pub(super) fn is_for_another_case(&self, entry: usize) -> bool {
        let is_asked = |case: &String| self.found.iter().any(|found| found.term.met_by().any(|met| met == case));
        self.index.entries[entry].special_case.as_ref().is_some_and(|case| !is_asked(case))
    }

    /// The question has several subjects, and the paragraph holds them all.
    pub(super) fn holds_several_subjects(&self, entry: usize) -> bool {
        self.subjects().all(|found| found.is_in(entry)) && self.subjects().count() > 1
    }

    pub(super) fn subjects(&self) -> impl Iterator<Item = &Found<'a>> {
        self.found.iter().filter(|found| found.is_subject())
    }

    pub(super) fn products(&self) -> impl Iterator<Item = &Found<'a>> {
        self.found.iter().filter(|found| found.term.kind == Kind::Product)
    }

    /// A paragraph on any item is about a lamp as well.
    pub(super) fn lacks_a_product(&self, entry: usize) -> bool {
        self.products().any(|found| !found.is_in(entry)) && !self.index.holds(entry, "item")
    }
}

fn echo(index: &Index, wording: &[String]) -> Vec<f32> {
    let holders: Vec<_> = wording.iter().map(|word| index.holding(word)).collect();
    let whole = holders.iter().map(|holders| index.rarity(holders.len())).sum::<f32>().max(index.rarity(1));
    let mut shares = vec![0.0; index.entries.len()];
    for holders in holders {
        let weight = index.rarity(holders.len()) / whole;
        holders.iter().for_each(|(entry, place)| shares[*entry] += weight * index.strength(*entry, place, false));
    }
    shares
}
