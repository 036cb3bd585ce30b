//! Cuts a sentence into clauses that each stand alone, with the subject and the conditions that they share filled in.

use super::{
    ellipsis::{filled, is_participle, is_preposition, is_second_verb, measure, shared_ending, subject},
    plain::{instructs, with_its_doer},
};
use crate::words::{LEXICON, Part, Role, Word};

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
    let mut rest = parts.to_vec();
    loop {
        let joiner = rest.iter().take_while(|part| joins(part) || part.role() == Some(Role::Filler)).count();
        let joiner: Vec<Role> = rest.drain(..joiner).filter_map(|part| part.role()).collect();
        if rest.is_empty() {
            return found;
        }
        let opening: Vec<Part> = rest.drain(..opening_length(&rest, verb_last)).collect();
        let is_continued = opening.is_empty() && found.last().is_some_and(|last| is_second_verb(&last.body, &rest));
        let is_gapped = opening.is_empty() && !found.is_empty() && !rest.iter().any(is_verb);
        // In `refunds go to your card and take 5 days`, `take` gives no instruction.
        let shares_subject = joiner == [Role::And]
            && opening.is_empty()
            && rest.first().is_some_and(is_verb)
            && found.last().is_some_and(|last| !last.body.first().is_some_and(is_person));
        if !verb_last && !is_continued && !is_gapped && !shares_subject {
            rest.drain(..rest.iter().take_while(|part| part.role() == Some(Role::Filler)).count());
            rest = with_its_doer(&rest);
        }
        let body: Vec<Part> = rest.drain(..body_length(&rest, verb_last)).collect();
        let mut clause = Clause { opening, body, antecedent: Vec::new() };
        if let Some(earlier) = found.last_mut() {
            if verb_last {
                earlier.body.extend_from_slice(shared_ending(&earlier.body, &clause.body));
                clause.body.extend_from_slice(shared_ending(&clause.body, &earlier.body));
            }
            // A condition that a comma sets off at the end holds for both halves.
            let closing = clause.body.windows(2).position(|two| two == [Part::Mark(','), Part::Grammar(Role::If)]);
            if let Some(at) = closing.filter(|_| joiner.contains(&Role::And)) {
                earlier.body.extend_from_slice(&clause.body[at..]);
            }
            clause.follow(earlier, &joiner, verb_last);
        } else if let Some(earlier) = before.filter(|_| !clause.opening.iter().any(opens_condition)) {
            // After a condition, `it` may stand for something in that.
            clause.point_back(earlier, verb_last);
            if !verb_last && matches!(clause.body[..], [.., Part::Grammar(Role::May), Part::Grammar(Role::Not)]) {
                clause.body = filled(&earlier.body, &clause.body).unwrap_or(clause.body);
            }
        }
        found.push(clause);
    }
}

impl Clause {
    /// Puts the earlier subject in place of an opening `it`, if there is one.
    fn point_back(&mut self, earlier: &Self, verb_last: bool) -> bool {
        let points_back = matches!(&self.body[..], [Part::Grammar(Role::It), next, ..] if verb_last || is_verb(next));
        if points_back {
            self.body = [subject(&earlier.body), &self.body[1..]].concat();
            // With an opening of its own it tells of another case, and takes over nothing but the subject.
            if self.opening.is_empty() {
                self.antecedent = earlier.body.clone();
            }
        }
        // `We ship them in a bag` may name what `they` are.
        let object = self.body.iter().position(|part| part.role() == Some(Role::It)).filter(|&at| at > 1);
        if object
            .is_some_and(|at| self.opening.is_empty() && self.body[..at].iter().filter_map(Part::word).count() == 1)
        {
            self.antecedent = subject(&earlier.body).to_vec();
        }
        points_back
    }

    /// Takes what it shares from the clause before it in its sentence.
    fn follow(&mut self, earlier: &Self, joiner: &[Role], verb_last: bool) {
        let shares_opening = self.opening.is_empty() && !self.body.iter().any(opens_condition);
        let is_result = matches!(self.body[..], [Part::Grammar(Role::We | Role::It), Part::Grammar(Role::Will), ..]);
        if !self.point_back(earlier, verb_last) {
            let body = &self.body;
            let lacks_subject = body.first().is_some_and(|first| is_verb(first) || first.quantity().is_some())
                && !body.get(1).is_some_and(is_verb_of_a_quantity(body));
            let in_full = if verb_last { None } else { filled(&earlier.body, body) };
            let with_subject = || lacks_subject.then(|| [subject(&earlier.body), body].concat());
            if let Some(body) = in_full.or_else(with_subject) {
                self.body = body;
            }
        }
        if shares_opening {
            self.opening = earlier.opening.clone();
        }
        let is_modal = |part: &Part| matches!(part.role(), Some(Role::May | Role::Must));
        let instructs = matches!(&earlier.body[..], [Part::Grammar(Role::You), modal, ..] if is_modal(modal));
        if instructs && is_result && joiner.contains(&Role::And) {
            // `Send a photo and we will replace it` holds only if you do.
            self.opening.push(Part::Grammar(Role::If));
            self.opening.extend(earlier.body.iter().filter(|part| !is_modal(part)).cloned());
        } else if joiner.contains(&Role::Or) && earlier.body.contains(&Part::Grammar(Role::Must)) {
            // `It must be back by 6 pm, or a fee applies` holds only otherwise.
            let other = Word { written: "or".to_owned(), meaning: LEXICON.meaning("other") };
            self.opening.extend([Part::Grammar(Role::Scope), Part::Word(other)]);
        }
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

/// `deposit confirms the booking`: between a singular and an article, a word in -s is a verb.
fn has_unlisted_verb(three: &[Part]) -> bool {
    matches!(three, [Part::Word(noun), Part::Word(verb), Part::Grammar(Role::Filler | Role::Your)]
        if !noun.written.ends_with('s') && verb.written.ends_with('s'))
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
    // `After 10 days, …`
    if !verb_last && matches!(parts, [Part::Quantity(limit), Part::Mark(','), ..] if limit.bound.is_some()) {
        return 2;
    }
    if !first.is_some_and(opens) {
        return 0;
    }
    let comma = (1..parts.len()).find(|&at| {
        let lists_more = parts[at + 1..].iter().find(|part| joins(part) || is_verb(part) || is_person(part));
        let courtesies = parts[at + 1..].iter().take_while(|part| part.role() == Some(Role::Filler)).count();
        let instructs = instructs(&parts[at + 1 + courtesies..]);
        parts[at] == Part::Mark(',')
            && !matches!(parts.get(at + 1).and_then(Part::role), Some(Role::But | Role::And))
            && (verb_last || instructs || !matches!(lists_more.and_then(Part::role), Some(Role::And | Role::Or)))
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
                || (!verb_last && parts.windows(3).any(has_unlisted_verb))
        };
        let measures = |parts: &[Part]| parts.iter().filter_map(measure).collect::<Vec<_>>();
        let rivals = measures(right).iter().any(|measure| measures(left).contains(measure));
        let both_state = match verb_last {
            true => left.last().is_some_and(|last| is_verb(last) || last.role() == Some(Role::Not)) && states(rest),
            false => (states(left) || (left.last() == Some(&Part::Mark(',')) && is_subject(right))) && states(right),
        };
        let in_condition = !verb_last && left.iter().any(opens_condition);
        match &parts[at] {
            Part::Mark(';' | '.') => true,
            Part::Mark(':') if states(left) && right.len() > 4 => true,
            Part::Grammar(Role::But) => !in_condition || left.last() == Some(&Part::Mark(',')),
            Part::Grammar(Role::And | Role::Or) if in_condition => rivals,
            // A verb with details of its own shares none of the next one's.
            Part::Grammar(Role::And) if !verb_last && is_second_verb(left, rest) && !both_state => {
                let mut details = left.iter().skip_while(|part| !is_participle(part) && !is_person(part));
                details.any(|part| is_preposition(part) || part.quantity().is_some())
                    && !rest.iter().any(opens_condition)
            }
            part => joins(part) && (both_state || rivals),
        }
    };
    (1..parts.len()).find(ends_clause).unwrap_or(parts.len())
}
