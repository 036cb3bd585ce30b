//! Where each term of a question occurs.

use super::{
    index::{Index, Occurrence},
    question::Term,
};
use crate::words::Kind;

/// What a related word is worth when the policies also use the question's own.
const SECOND_BEST_WORD: f32 = 0.5;

pub(super) struct Found<'a> {
    pub term: &'a Term,
    /// The term's own weight times its rarity.
    pub weight: f32,
    /// How many paragraphs hold the term itself, or else a word for it.
    pub holders: usize,
    /// For each entry: how well its best word meets the term, and where. Empty when none does.
    places: Vec<Option<(f32, Occurrence)>>,
}

impl<'a> Found<'a> {
    pub(super) fn new(term: &'a Term, index: &Index) -> Self {
        let mut places: Vec<Option<(f32, Occurrence)>> = Vec::new();
        let is_used = index.holding(&term.meaning).iter().any(|(_, place)| place.count > 0);
        for other in term.met_by() {
            let fit = if other == term.meaning || !is_used { 1.0 } else { SECOND_BEST_WORD };
            for (entry, here) in index.holding(other) {
                places.resize(index.entries.len(), None);
                let (best, place) = places[*entry].get_or_insert((fit, *here));
                if here.is_own() && (!place.is_own() || fit > *best) {
                    (*best, *place) = (fit, *here);
                } else if fit == *best {
                    place.count = place.count.max(here.count);
                }
            }
        }
        let holders = places.iter().flatten().filter(|(fit, place)| *fit == 1.0 && place.is_own()).count();
        Self { term, weight: term.weight() * index.rarity(holders), holders, places }
    }

    pub(super) fn at(&self, entry: usize) -> Option<(f32, Occurrence)> {
        *self.places.get(entry)?
    }

    pub(super) fn is_in(&self, entry: usize) -> bool {
        self.at(entry).is_some()
    }

    /// It is in the heading of the section that the entry opens.
    pub(super) fn opens(&self, entry: usize) -> bool {
        self.at(entry).is_some_and(|(_, place)| place.opens_section)
    }

    pub(super) fn is_mentioned(&self) -> bool {
        !self.places.is_empty()
    }

    pub(super) fn is_subject(&self) -> bool {
        matches!(self.term.kind, Kind::Topic | Kind::Name)
    }
}
