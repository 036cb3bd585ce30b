//! The rules that need a sentence's prepositions and word order, which a statement does not keep.

use super::{direction::Bearings, spans::Spans, statement::Statement, support::Withheld, swaps::WordOrder};
use crate::words::Glossed;

pub(super) struct Framing {
    bearings: Bearings,
    spans: Spans,
    order: WordOrder,
}

impl Framing {
    pub(super) fn of(sentence: &Glossed) -> Self {
        Self { bearings: Bearings::of(sentence), spans: Spans::of(sentence), order: WordOrder::of(sentence) }
    }

    /// `claim` is a statement of this sentence, and `fact` the one of the `given` sentence that supports it.
    pub(super) fn keeps(&self, given: &Self, claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
        let is_turned = self.bearings.reverse(&given.bearings)
            || self.bearings.make_a_doer(claim, &given.bearings)
            || given.bearings.name_another_doer(claim, fact)
            || (claim.verb_last == fact.verb_last && self.order.swaps_two_words(&given.order));
        if is_turned {
            Err(Withheld::Direction)
        } else if let Some(case) = given.bearings.lost_case(claim, fact) {
            Err(Withheld::Dropped(case))
        } else if self.spans.change_sense(&given.spans, claim, fact) {
            Err(Withheld::Span)
        } else {
            Ok(())
        }
    }
}
