//! What one clause states: its words and numbers, which of them are negated, and which it cannot do without.

use super::clauses::{Clause, is_verb, opens_condition};
use crate::words::{LEXICON, Measure, Part, Quantity, Role, Word};

/// Where a word or a number stands in its clause.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Place {
    pub negated: bool,
    pub in_condition: bool,
    /// `Before` or `After`.
    pub time: Option<Role>,
}

/// What leaving a phrase out does to the statement.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// It changes who or what the statement is about.
    Core,
    /// It drops an `if`, `unless`, `before` or `after`.
    Condition(Role),
    /// It only loses detail.
    Detail,
}

/// Words that belong together. Of a list, such as `bags, shoes or hats`, one entry is enough.
#[derive(Debug, Clone)]
pub(super) struct Phrase {
    pub entries: Vec<Vec<Word>>,
    pub need: Need,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Statement {
    pub words: Vec<(Word, Place)>,
    pub quantities: Vec<(Quantity, Place)>,
    pub phrases: Vec<Phrase>,
    /// The main verb is negated.
    pub negated: bool,
    /// The function words outside conditions. `Past` also stands for any form that tells of a deed.
    pub roles: Vec<Role>,
    /// `We` or `You` as the subject, with the meaning of its verb.
    pub actor: Option<(Role, String)>,
    pub antecedent: Vec<Word>,
}

/// A stretch of a clause that one negation covers.
struct Stretch<'a> {
    parts: &'a [Part],
    kind: StretchKind,
}

#[derive(Clone, Copy, PartialEq)]
enum StretchKind {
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
        let mut statement = Self {
            negated: negates(main()),
            roles: main().filter_map(Part::role).collect(),
            antecedent: clause.antecedent.iter().filter_map(Part::word).cloned().collect(),
            ..Self::default()
        };
        let says_only = clause.opening.iter().chain(&clause.body).any(|part| part.role() == Some(Role::Only));
        statement.roles.extend(says_only.then_some(Role::Only));
        let mut phrasing = Phrasing { verb_last, negated: statement.negated, ..Phrasing::default() };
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

    pub(super) fn measures(&self, measure: Measure) -> impl Iterator<Item = &Quantity> {
        self.quantities.iter().map(|(quantity, _)| quantity).filter(move |quantity| quantity.measure() == measure)
    }
}

fn negates<'a>(parts: impl IntoIterator<Item = &'a Part>) -> bool {
    let mut roles = parts.into_iter().filter_map(Part::role).peekable();
    let mut negated = false;
    let mut listing = false;
    // `not bags and not shoes` is one negation, said twice.
    while let Some(role) = roles.next() {
        negated ^= role == Role::Not && !(negated && listing);
        listing = matches!(role, Role::And | Role::Or) && roles.peek() == Some(&Role::Not);
    }
    negated
}

fn stretches(parts: &[Part], verb_last: bool) -> Vec<Stretch<'_>> {
    let mut found = Vec::new();
    let (mut start, mut kind) = (0, StretchKind::Main);
    for (at, part) in parts.iter().enumerate() {
        let counts_from = at > 0 && parts[at - 1].quantity().is_some() && part.role() == Some(Role::After);
        let (cut, next) = match (part, kind) {
            // A postposition makes a condition of the words before it.
            (Part::Grammar(role @ (Role::Before | Role::After | Role::Unless)), _) if verb_last => {
                let words = parts[start..at].iter().rev().take_while(|part| part.word().is_some()).count();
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
            is_done || (verb.ends_with("ing") && follows(Role::Be) && roles.contains(&Role::We))
        })
}

fn actor(parts: &[Part], verb_last: bool) -> Option<(Role, String)> {
    let at = parts.iter().position(|part| matches!(part.role(), Some(Role::We | Role::You)))?;
    let is_object = parts[..at].iter().any(|part| is_verb(part) || part.word().is_some_and(|_| !verb_last));
    let mut words = parts[at..].iter().filter_map(Part::word);
    let verb = if verb_last { words.next_back() } else { words.next() };
    Some((parts[at].role().filter(|_| !is_object)?, verb?.meaning.clone()))
}

/// Groups a clause's words into phrases.
#[derive(Default)]
struct Phrasing {
    verb_last: bool,
    negated: bool,
    past_subject: bool,
    /// The next word is the verb, which belongs to every entry of a list after it.
    verb_next: bool,
    phrases: Vec<Phrase>,
}

impl Phrasing {
    fn start(&mut self, need: Need) {
        self.phrases.push(Phrase { entries: vec![Vec::new()], need });
    }

    fn current(&mut self) -> &mut Phrase {
        if self.phrases.is_empty() {
            self.start(Need::Core);
        }
        let last = self.phrases.len() - 1;
        &mut self.phrases[last]
    }

    fn read(&mut self, stretch: &Stretch) {
        match stretch.kind {
            StretchKind::Condition(role) => self.start(Need::Condition(role)),
            StretchKind::Aside => self.start(Need::Detail),
            StretchKind::Main if self.current().need != Need::Core => self.start(Need::Core),
            StretchKind::Main | StretchKind::Relative => {}
        }
        let is_main = stretch.kind == StretchKind::Main;
        let mut in_detail = false;
        for (at, part) in stretch.parts.iter().enumerate() {
            match part {
                Part::Mark(',' | '(' | '/') | Part::Grammar(Role::Or | Role::Example) => {
                    self.current().entries.push(Vec::new());
                    in_detail = false;
                }
                Part::Grammar(Role::And) if is_main => self.current().entries.push(Vec::new()),
                Part::Word(word) if !in_detail => {
                    let has_object = stretch
                        .parts
                        .get(at + 1)
                        .is_some_and(|next| !matches!(next.role(), Some(Role::And | Role::Or)));
                    let is_the_verb =
                        is_main && !self.verb_last && (is_verb(part) || std::mem::take(&mut self.verb_next));
                    if is_the_verb && is_verb(part) {
                        self.start(Need::Core);
                    }
                    self.current().entries.last_mut().into_iter().for_each(|entry| entry.push(word.clone()));
                    if is_the_verb && has_object && !lists_verbs(&stretch.parts[at + 1..]) {
                        self.past_subject = true;
                        self.start(Need::Core);
                    }
                }
                Part::Grammar(Role::Link) if !is_main => in_detail = !self.verb_last,
                _ if !is_main => {}
                Part::Grammar(Role::Link) if self.verb_last => self.start(Need::Core),
                Part::Grammar(Role::Link) => {
                    let is_detail = !self.negated && (self.past_subject || !stretch.parts[at..].iter().any(is_verb));
                    self.start(if is_detail { Need::Detail } else { Need::Core });
                }
                Part::Grammar(Role::We | Role::You) => {
                    self.verb_next = !self.past_subject;
                    self.start(Need::Core);
                }
                Part::Grammar(role) if is_verb(part) => {
                    self.past_subject = true;
                    self.verb_next = *role != Role::Be && *role != Role::Have || self.negated;
                    self.start(Need::Core);
                }
                Part::Grammar(Role::Scope) | Part::Quantity(_) | Part::Mark(':') => self.start(Need::Core),
                _ => {}
            }
        }
    }
}

/// `cancel an order or change its address`: a word and an article after the `or` make a second verb.
fn lists_verbs(rest: &[Part]) -> bool {
    rest.windows(3).any(|three| {
        matches!(three, [Part::Grammar(Role::Or), Part::Word(_), Part::Grammar(Role::Filler | Role::Your | Role::It)])
    })
}
