//! What one clause states: its words and numbers, which of them are negated, and which it cannot do without.

use super::{
    clauses::{Clause, is_verb, opens_condition},
    phrases::{Need, Phrase, Phrasing},
};
use crate::words::{LEXICON, Measure, Part, Quantity, Role, Word};

/// Where a word or a number stands in its clause.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Place {
    pub negated: bool,
    pub in_condition: bool,
    /// `Before` or `After`.
    pub time: Option<Role>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Statement {
    pub words: Vec<(Word, Place)>,
    pub quantities: Vec<(Quantity, Place)>,
    pub phrases: Vec<Phrase>,
    /// The main verb is negated.
    pub negated: bool,
    pub negations: usize,
    /// The function words outside conditions. `Past` also stands for any form that tells of a deed.
    pub roles: Vec<Role>,
    /// The function words inside conditions.
    pub in_conditions: Vec<Role>,
    /// The words and persons outside conditions, in a language whose word order tells who does what.
    pub sequence: Vec<Part>,
    /// `We` or `You` as the subject, with the meaning of its verb.
    pub actor: Option<(Role, String)>,
    pub antecedent: Vec<Word>,
    /// Meanings that a preposition joins, in their order: `Monday to Saturday`.
    pub joined: Vec<(String, String)>,
    /// It opens with `only`, which then limits the subject rather than a condition.
    pub only_the_subject: bool,
}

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

impl Statement {
    pub(super) fn new(clause: &Clause, verb_last: bool) -> Self {
        let stretches: Vec<Stretch> =
            [&clause.opening, &clause.body].into_iter().flat_map(|parts| stretches(parts, verb_last)).collect();
        let main =
            || stretches.iter().filter(|stretch| stretch.kind == StretchKind::Main).flat_map(|stretch| stretch.parts);
        let conditions = stretches.iter().filter(|stretch| matches!(stretch.kind, StretchKind::Condition(_)));
        let is_named = |part: &Part| part.word().is_some() || matches!(part.role(), Some(Role::We | Role::You));
        let mut statement = Self {
            negated: negations(main()) > 0,
            negations: negations(main()),
            roles: main().filter_map(Part::role).collect(),
            in_conditions: conditions.flat_map(|stretch| stretch.parts).filter_map(Part::role).collect(),
            sequence: clause
                .body
                .iter()
                .take_while(|part| !opens_condition(part))
                .filter(|part| !verb_last && is_named(part))
                .cloned()
                .collect(),
            antecedent: clause.antecedent.iter().filter_map(Part::word).cloned().collect(),
            joined: clause.body.windows(3).filter_map(joined).collect(),
            only_the_subject: matches!(
                clause.body[..],
                [Part::Grammar(Role::Only), Part::Word(_) | Part::Grammar(Role::Filler), ..]
            ),
            ..Self::default()
        };
        let says_only = clause.opening.iter().chain(&clause.body).any(|part| part.role() == Some(Role::Only));
        statement.roles.extend(says_only.then_some(Role::Only));
        let mut phrasing = Phrasing::new(verb_last, statement.negated);
        let mut read = 0;
        for stretch in &stretches {
            let place = match stretch.kind {
                StretchKind::Main => Place { negated: statement.negated, ..Place::default() },
                StretchKind::Relative => {
                    Place { negated: statement.negated != negates(stretch.parts), ..Place::default() }
                }
                StretchKind::Aside => Place { negated: true, ..Place::default() },
                StretchKind::Condition(role) => Place {
                    negated: negates(stretch.parts) != (role == Role::Unless),
                    in_condition: true,
                    time: matches!(role, Role::Before | Role::After).then_some(role),
                },
            };
            statement.words.extend(stretch.parts.iter().filter_map(Part::word).map(|word| (word.clone(), place)));
            statement
                .quantities
                .extend(stretch.parts.iter().filter_map(Part::quantity).map(|number| (number.clone(), place)));
            if read == clause.opening.len() {
                phrasing.start(Need::Core);
            }
            read += stretch.parts.len();
            phrasing.read(stretch);
            if stretch.kind == StretchKind::Main {
                statement.roles.extend(tells_of_a_deed(stretch.parts, verb_last).then_some(Role::Past));
                statement.actor = statement.actor.take().or_else(|| actor(stretch.parts, verb_last));
            }
        }
        Self { phrases: phrasing.phrases, ..statement }
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    pub(super) fn says(&self, meaning: &str) -> bool {
        self.words.iter().any(|(word, _)| word.meaning == meaning)
    }

    /// `You get a refund or credit`, as against `or` among the subjects, the cases (`for …`) or what one may do.
    pub(super) fn has_several_outcomes(&self) -> bool {
        let Some(at) = self.roles.iter().position(|role| *role == Role::Or) else { return false };
        let before = &self.roles[..at];
        let follows_the_verb = before.iter().any(|role| matches!(role, Role::We | Role::You | Role::Be | Role::Will));
        follows_the_verb && !before.contains(&Role::Scope) && !self.negated && !self.has(Role::May)
    }

    pub(super) fn measures(&self, measure: Measure) -> impl Iterator<Item = &Quantity> {
        self.quantities.iter().map(|(quantity, _)| quantity).filter(move |quantity| quantity.measure() == measure)
    }
}

fn joined(three: &[Part]) -> Option<(String, String)> {
    let [Part::Word(first), Part::Grammar(Role::Link), Part::Word(second)] = three else { return None };
    Some((first.meaning.clone(), second.meaning.clone()))
}

fn negates(parts: &[Part]) -> bool {
    negations(parts) % 2 == 1
}

/// `not bags and not shoes` is one negation, said twice.
fn negations<'a>(parts: impl IntoIterator<Item = &'a Part>) -> usize {
    let mut count = 0;
    let mut continues_a_list = false;
    for part in parts {
        count += usize::from(part.role() == Some(Role::Not) && !(continues_a_list && count > 0));
        continues_a_list = matches!(part.role(), Some(Role::And | Role::Or));
    }
    count
}

fn stretches(parts: &[Part], verb_last: bool) -> Vec<Stretch<'_>> {
    let mut found = Vec::new();
    let (mut start, mut kind) = (0, StretchKind::Main);
    for (at, part) in parts.iter().enumerate() {
        let counts_from = at > 0 && parts[at - 1].quantity().is_some() && part.role() == Some(Role::After);
        let (cut, next) = match (part, kind) {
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
            (Part::Mark(',' | ')'), StretchKind::Relative | StretchKind::Aside) => (at, StretchKind::Main),
            (Part::Mark(',' | ')'), StretchKind::Condition(_)) if parts.get(at + 1).is_some_and(is_verb) => {
                (at, StretchKind::Main)
            }
            (_, StretchKind::Relative | StretchKind::Condition(Role::Unless))
                if resumes(&parts[..start], &parts[start..at], part) =>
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
        && stretch.last().is_some_and(|last| last.word().is_some() && !is_verb(last))
}

/// `we refunded it`, `has arrived`, `we are sending`: something done or under way, where a policy says what always holds.
fn tells_of_a_deed(parts: &[Part], verb_last: bool) -> bool {
    !verb_last
        && parts.iter().enumerate().any(|(at, part)| {
            let Some(word) = part.word() else { return false };
            let verb = word.written.split(' ').next().unwrap_or_default();
            let roles: Vec<Role> = parts[..at].iter().filter_map(Part::role).collect();
            let follows = |role| at > 0 && parts[at - 1].role() == Some(role);
            let is_passive = roles.contains(&Role::Be)
                || parts[..at].iter().filter_map(Part::word).any(|word| word.meaning == "get");
            let describes =
                parts.get(at + 1).is_some_and(|next| next.word().is_some()) || parts[at + 1..].iter().any(is_verb);
            let is_done =
                LEXICON.is_past(verb) && (follows(Role::We) || follows(Role::Have) || !(is_passive || describes));
            is_done || (verb.ends_with("ing") && follows(Role::Be) && !describes)
        })
}

fn actor(parts: &[Part], verb_last: bool) -> Option<(Role, String)> {
    let person = |part: &Part| match part.word().map(|word| word.written.as_str()) {
        Some("shop" | "store" | "seller") => Some(Role::We),
        Some("customer" | "buyer") => Some(Role::You),
        _ => part.role().filter(|role| matches!(role, Role::We | Role::You)),
    };
    let at = parts.iter().position(|part| person(part).is_some())?;
    let is_object = parts[..at].iter().any(|part| is_verb(part) || part.word().is_some_and(|_| !verb_last));
    let mut words = parts[at + 1..].iter().filter_map(Part::word);
    let verb = if verb_last { words.next_back() } else { words.next() };
    Some((person(&parts[at]).filter(|_| !is_object)?, verb?.meaning.clone()))
}
