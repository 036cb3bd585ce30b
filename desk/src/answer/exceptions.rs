//! A sentence may add `except X` or `unless X` where its fact rules X out in a sentence of its own.

use super::{
    clauses::Clause,
    limits::missing_from,
    statement::Statement,
    stretches::{StretchKind, stretches},
    support::is_essential,
};
use crate::words::{LEXICON, Part, Role};

/// `Engraved rings cannot be resized` makes the exception in `rings can be resized unless they are engraved`.
pub(super) fn excepts(fact: &Statement, claim: &Statement) -> bool {
    let excepted = || claim.words.iter().filter(|(_, place)| place.in_condition && place.denied);
    let is_plain = |statement: &Statement| !statement.in_conditions.contains(&Role::Not);
    let is_named = |meaning: &String| LEXICON.neutral.contains(meaning) || fact.says(meaning);
    fact.negated
        && !claim.negated
        && is_plain(claim)
        && fact.quantities.is_empty()
        && claim.quantities.iter().all(|(_, place)| !place.denied)
        && fact.words.iter().all(|(_, place)| !place.denied)
        && excepted().any(|(word, _)| fact.says(&word.meaning))
        && claim.words.iter().any(|(word, place)| !place.in_condition && is_essential(word) && fact.says(&word.meaning))
        && excepted().all(|(word, _)| is_named(&word.meaning))
        && fact.phrases.iter().all(|phrase| missing_from(phrase, claim, fact).is_none())
}

pub(super) fn without_exception(clause: &Clause, verb_last: bool) -> Clause {
    let kept = |parts: &[Part]| {
        let stretches = stretches(parts, verb_last).into_iter();
        let kept = stretches.filter(|stretch| stretch.kind != StretchKind::Condition(Role::Unless));
        kept.flat_map(|stretch| stretch.parts.to_vec()).collect()
    };
    Clause { opening: kept(&clause.opening), body: kept(&clause.body), antecedent: clause.antecedent.clone() }
}
