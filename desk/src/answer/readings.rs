//! What else a clause of a fact says, by logic alone.

use super::{
    clauses::{Clause, is_verb, opens_condition},
    support::Told,
};
use crate::words::{Part, Role};

/// Each with the most of the clause that it tells.
pub(super) fn readings(clause: &Clause) -> Vec<(Clause, Told)> {
    let mut found: Vec<_> = [(turned(clause), Told::Fully), (without_remark(clause), Told::Partly)].into();
    found.push((exception(clause), Told::Partly));
    found.into_iter().filter_map(|(reading, told)| Some((reading?, told))).collect()
}

fn find(parts: &[Part], role: Role) -> Option<usize> {
    parts.iter().position(|part| part.role() == Some(role))
}

/// `not … unless` is `only if`, and the other way round.
fn turned(clause: &Clause) -> Option<Clause> {
    let mut body = clause.body.clone();
    let condition = body.iter().position(opens_condition)?;
    let (not, only) = (find(&body[..condition], Role::Not), find(&body[..condition], Role::Only));
    match (body[condition].role()?, not, only) {
        (Role::Unless, Some(not), None) => {
            body.splice(condition..=condition, [Role::Only, Role::If].map(Part::Grammar));
            body.remove(not);
        }
        (Role::If, None, Some(only)) if only + 1 == condition => {
            body.splice(only..=condition, [Role::Not, Role::Unless].map(Part::Grammar));
        }
        (Role::After, None, Some(only)) if only + 1 == condition => {
            body.splice(only..=condition, [Role::Not, Role::Before].map(Part::Grammar));
        }
        _ => return None,
    }
    Some(Clause { body, ..clause.clone() })
}

/// What holds `except` for something does not hold for that.
fn exception(clause: &Clause) -> Option<Clause> {
    let mut body = clause.body.clone();
    let unless = find(&body, Role::Unless).filter(|&at| body[..at].iter().any(is_verb))?;
    if find(&body, Role::Not).is_some() || find(&body, Role::Must).is_some() {
        return None;
    }
    body.splice(unless..=unless, [Role::Not, Role::If].map(Part::Grammar));
    Some(Clause { body, ..clause.clone() })
}

/// A closing `, which …` adds a remark and limits nothing.
fn without_remark(clause: &Clause) -> Option<Clause> {
    let at = clause.body.windows(2).position(|two| two == [Part::Mark(','), Part::Grammar(Role::Which)])?;
    let body = &clause.body[..at];
    body.iter().any(is_verb).then(|| Clause { body: body.to_vec(), ..clause.clone() })
}
