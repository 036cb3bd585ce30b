//! Cuts a sentence into clauses that each stand alone, with the subject and the conditions that they share filled in.

use crate::words::{LEXICON, Part, Role};

/// One clause. `opening` is a condition or a `for ...` that came before the subject.
#[derive(Debug, Clone, Default)]
pub(super) struct Clause {
    pub opening: Vec<Part>,
    pub body: Vec<Part>,
    /// The clause that an opening `it` points back to.
    pub antecedent: Vec<Part>,
}

/// `before` is the last clause of the sentence before.
pub(super) fn clauses(parts: &[Part], verb_last: bool, before: Option<&Clause>) -> Vec<Clause> {
    let mut found: Vec<Clause> = Vec::new();
    let mut rest = parts;
    loop {
        rest = &rest[rest.iter().take_while(|part| joins(part) || part.role() == Some(Role::Filler)).count()..];
        if rest.is_empty() {
            return found;
        }
        let (opening, after) = rest.split_at(opening_length(rest, verb_last));
        let (body, after) = after.split_at(body_length(after, verb_last));
        rest = after;
        let mut clause = Clause { opening: opening.to_vec(), body: body.to_vec(), antecedent: Vec::new() };
        let points_back = matches!(body, [Part::Grammar(Role::It), next, ..] if verb_last || is_verb(next));
        let lacks_subject = body.first().is_some_and(|first| is_verb(first) || first.quantity().is_some());
        // After a condition, `it` may stand for something in that.
        let points_further = points_back && !opening.iter().any(opens_condition);
        if let Some(earlier) = found.last().or(before.filter(|_| points_further)) {
            if points_back || (lacks_subject && !body.get(1).is_some_and(is_verb_of_a_quantity(body))) {
                clause.body = [earlier.subject(), &body[usize::from(points_back)..]].concat();
            }
            // With an opening of its own it tells of another case, and takes over nothing but the subject.
            if points_back && opening.is_empty() {
                clause.antecedent = earlier.body.clone();
            }
            if opening.is_empty() && !found.is_empty() && !body.iter().any(opens_condition) {
                clause.opening = earlier.opening.clone();
            }
        }
        found.push(clause);
    }
}

impl Clause {
    fn subject(&self) -> &[Part] {
        let ends = |part: &Part| {
            is_verb(part)
                || part.role() == Some(Role::Not)
                || part.quantity().is_some_and(|quantity| quantity.bound.is_none())
        };
        &self.body[..self.body.iter().position(ends).unwrap_or(0)]
    }
}

/// In `and ₹60 is charged` the quantity is the subject.
fn is_verb_of_a_quantity(body: &[Part]) -> impl Fn(&Part) -> bool {
    let starts_with_quantity = body.first().is_some_and(|first| first.quantity().is_some());
    move |second| starts_with_quantity && is_verb(second)
}

pub(super) fn is_verb(part: &Part) -> bool {
    match part {
        Part::Grammar(role) => matches!(role, Role::Be | Role::Have | Role::May | Role::Must | Role::Will | Role::Past),
        Part::Word(word) => LEXICON.verbs.contains(&word.written),
        _ => false,
    }
}

pub(super) fn opens_condition(part: &Part) -> bool {
    matches!(part.role(), Some(Role::If | Role::Unless | Role::Before | Role::After))
}

fn is_person(part: &Part) -> bool {
    matches!(part.role(), Some(Role::We | Role::You | Role::Speaker))
}

fn is_subject(parts: &[Part]) -> bool {
    matches!(parts, [Part::Grammar(Role::It), next, ..] if is_verb(next)) || parts.first().is_some_and(is_person)
}

fn joins(part: &Part) -> bool {
    matches!(
        part,
        Part::Mark(',' | ';' | ':' | '.' | '!' | '-' | '—') | Part::Grammar(Role::And | Role::Or | Role::But)
    )
}

fn opening_length(parts: &[Part], verb_last: bool) -> usize {
    let first = parts.iter().find(|part| part.role() != Some(Role::Only));
    let opens = |part: &Part| {
        if verb_last {
            part.role() == Some(Role::If)
        } else {
            opens_condition(part) || part.role() == Some(Role::Scope)
        }
    };
    if !first.is_some_and(opens) {
        return 0;
    }
    let comma = (1..parts.len()).find(|&at| {
        let lists_more = parts[at + 1..].iter().find(|part| joins(part) || is_verb(part) || is_person(part));
        parts[at] == Part::Mark(',')
            && parts.get(at + 1).and_then(Part::role) != Some(Role::But)
            && (verb_last || !matches!(lists_more.and_then(Part::role), Some(Role::And | Role::Or)))
    });
    let unmarked = || {
        (2..parts.len()).find(|&at| match verb_last {
            true => parts[at - 1].role().is_some() && is_verb(&parts[at - 1]) && !is_verb(&parts[at]),
            false => is_subject(&parts[at..]) && parts[at - 1].role().is_none(),
        })
    };
    comma.map(|at| at + 1).or_else(unmarked).unwrap_or(0)
}

fn body_length(parts: &[Part], verb_last: bool) -> usize {
    let ends_clause = |&at: &usize| {
        let (left, rest) = (&parts[..at], &parts[at + 1..]);
        let rest = &rest[rest.iter().take_while(|part| joins(part)).count()..];
        let stops =
            |part: &Part| joins(part) || (!verb_last && (opens_condition(part) || part.role() == Some(Role::Which)));
        let right = &rest[..rest.iter().position(stops).unwrap_or(rest.len())];
        let states = |parts: &[Part]| {
            parts.iter().any(|part| is_verb(part) || part.role() == Some(Role::Not))
                || parts.first().is_some_and(is_person)
        };
        let measures = |parts: &[Part]| {
            parts.iter().filter_map(Part::quantity).map(|quantity| quantity.measure()).collect::<Vec<_>>()
        };
        let rivals = measures(right).iter().any(|measure| measures(left).contains(measure));
        let both_state = match verb_last {
            true => left.last().is_some_and(is_verb) && rest.iter().any(is_verb),
            false => states(left) && states(right),
        };
        let in_condition = !verb_last && left.iter().any(opens_condition);
        match &parts[at] {
            Part::Mark(';' | '.') => true,
            Part::Mark(':') if states(left) && right.len() > 4 => true,
            Part::Grammar(Role::But) => !in_condition || left.last() == Some(&Part::Mark(',')),
            Part::Grammar(Role::And | Role::Or) if in_condition => rivals,
            part => joins(part) && (both_state || rivals),
        }
    };
    (1..parts.len()).find(ends_clause).unwrap_or(parts.len())
}
