//! Cuts a clause into its main part, its conditions and its asides.

use super::{
    clauses::{is_verb, opens_condition},
    ellipsis::{is_participle, measure},
};
use crate::words::{Measure, Part, Role};

/// A stretch of a clause that one negation covers.
pub(super) struct Stretch<'a> {
    pub parts: &'a [Part],
    pub kind: StretchKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StretchKind {
    Main,
    /// `that never arrived`, which narrows the word before it.
    Relative,
    /// `with no extra charge`
    Aside,
    Condition(Role),
}

pub(super) fn negates(parts: &[Part]) -> bool {
    negations(parts) % 2 == 1
}

/// `not bags and not shoes` is one negation, said twice.
pub(super) fn negations<'a>(parts: impl IntoIterator<Item = &'a Part>) -> usize {
    let mut count = 0;
    let mut continues_a_list = false;
    for part in parts {
        count += usize::from(part.role() == Some(Role::Not) && !(continues_a_list && count > 0));
        continues_a_list = matches!(part.role(), Some(Role::And | Role::Or));
    }
    count
}

pub(super) fn stretches(parts: &[Part], verb_last: bool) -> Vec<Stretch<'_>> {
    let mut found = Vec::new();
    let (mut start, mut kind) = (0, StretchKind::Main);
    for (at, part) in parts.iter().enumerate() {
        let counts_from =
            at > 0 && measure(&parts[at - 1]) == Some(Measure::Duration) && part.role() == Some(Role::After);
        let (cut, next) = match (part, kind) {
            // `except in case of illness` is one condition.
            (Part::Grammar(Role::If), StretchKind::Condition(Role::Unless)) if at == start + 1 => continue,
            // A postposition makes a condition of the words before it.
            (Part::Grammar(role @ (Role::Before | Role::After | Role::Unless)), _) if verb_last => {
                let words = usize::from(at > start && parts[at - 1].word().is_some());
                found.push(Stretch { parts: &parts[start..at - words], kind });
                found.push(Stretch { parts: &parts[at - words..=at], kind: StretchKind::Condition(*role) });
                start = at + 1;
                continue;
            }
            (Part::Grammar(role), _) if opens_condition(part) && !counts_from => (at, StretchKind::Condition(*role)),
            (Part::Grammar(Role::Which), StretchKind::Main) if follows_a_noun(&parts[..at]) => {
                (at, StretchKind::Relative)
            }
            (Part::Grammar(Role::Not), StretchKind::Main)
                if !verb_last && at > 0 && parts[at - 1].role() == Some(Role::Scope) =>
            {
                (at, StretchKind::Aside)
            }
            // `Clothes not collected in time are donated.`
            (Part::Grammar(Role::Not), StretchKind::Main)
                if !verb_last
                    && at > 0
                    && parts[..at].iter().all(|part| part.word().is_some() && !is_verb(part))
                    && parts[at..].iter().any(is_verb)
                    && parts.get(at + 1).is_some_and(is_participle) =>
            {
                (at, StretchKind::Relative)
            }
            (Part::Mark(',' | ')'), StretchKind::Relative | StretchKind::Aside) => (at, StretchKind::Main),
            (Part::Mark(','), StretchKind::Condition(Role::Before | Role::After))
                if parts.get(at + 1).and_then(Part::role) == Some(Role::Scope) =>
            {
                (at, StretchKind::Main)
            }
            (Part::Mark(',' | ')'), StretchKind::Condition(_)) if parts.get(at + 1).is_some_and(is_verb) => {
                (at, StretchKind::Main)
            }
            (_, StretchKind::Relative | StretchKind::Condition(Role::Unless))
                if resumes(&parts[..start], &parts[start..at], part) =>
            {
                (at, StretchKind::Main)
            }
            // `Bookings cancelled after noon are not refunded.`
            (_, StretchKind::Condition(Role::Before | Role::After))
                if resumes(&parts[..start], &parts[start..at], part)
                    && !parts[at..].iter().skip_while(|part| is_verb(part)).any(is_verb) =>
            {
                (at, StretchKind::Main)
            }
            _ => continue,
        };
        found.push(Stretch { parts: &parts[start..cut], kind });
        (start, kind) = (cut, next);
    }
    found.push(Stretch { parts: &parts[start..], kind });
    found.retain(|stretch| !stretch.parts.is_empty());
    found
}

/// `that` after `note` or `says` brings in the statement itself.
fn follows_a_noun(before: &[Part]) -> bool {
    !before.last().and_then(Part::word).is_some_and(|word| ["note", "say", "state"].contains(&word.meaning.as_str()))
}

/// In `items that never arrived are refunded`, the main clause takes up again at `are`.
fn resumes(before: &[Part], stretch: &[Part], part: &Part) -> bool {
    !before.is_empty()
        && !before.iter().any(|part| is_verb(part) || matches!(part.role(), Some(Role::We | Role::You)))
        && is_verb(part)
        && stretch.last().is_some_and(|last| last.quantity().is_some() || (last.word().is_some() && !is_verb(last)))
}
