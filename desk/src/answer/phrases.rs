//! The phrases of a statement, and what leaving each one out would do.

use super::{
    clauses::is_verb,
    stretches::{Stretch, StretchKind},
    support::is_essential,
};
use crate::words::{Measure, Part, Role, Word};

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
    /// It picks out the cases, as a subject or a `for …` does, so a condition can stand for it.
    pub narrows: bool,
}

impl Phrase {
    /// The words that may also describe this entry: `unopened`, in `unopened strips and bottles`.
    pub(super) fn shared_with(&self, entry: &[Word]) -> &[Word] {
        let is_plural = |word: &Word| word.written.ends_with('s');
        match (entry, self.entries.first().and_then(|first| first.split_last())) {
            ([alone], Some((noun, before))) if is_plural(alone) && is_plural(noun) => before,
            _ => &[],
        }
    }
}

/// Groups a clause's words into phrases.
#[derive(Default)]
pub(super) struct Phrasing {
    verb_last: bool,
    negated: bool,
    past_subject: bool,
    /// The next word is the verb, which belongs to every entry of a list after it.
    verb_next: bool,
    pub phrases: Vec<Phrase>,
}

impl Phrasing {
    pub(super) fn new(verb_last: bool, negated: bool) -> Self {
        Self { verb_last, negated, ..Self::default() }
    }

    pub(super) fn start(&mut self, need: Need) {
        self.phrases.push(Phrase { entries: vec![Vec::new()], need, narrows: !self.past_subject });
    }

    fn current(&mut self) -> &mut Phrase {
        if self.phrases.is_empty() {
            self.start(Need::Core);
        }
        let last = self.phrases.len() - 1;
        &mut self.phrases[last]
    }

    pub(super) fn read(&mut self, stretch: &Stretch) {
        match stretch.kind {
            StretchKind::Condition(role) => self.start(Need::Condition(role)),
            StretchKind::Aside => self.start(if self.negated { Need::Core } else { Need::Detail }),
            StretchKind::Main if self.current().need != Need::Core => self.start(Need::Core),
            StretchKind::Relative => self.current().narrows = true,
            StretchKind::Main => {}
        }
        let is_main = stretch.kind == StretchKind::Main;
        let mut in_detail = false;
        for (at, part) in stretch.parts.iter().enumerate() {
            match part {
                // With no `and` or `or` to come it is no list: `full, unopened boxes`, `in full, less any damage`.
                Part::Mark(',') if !goes_on_listing(stretch.parts, at) => {
                    if is_main && self.past_subject {
                        self.start(Need::Core);
                    }
                }
                Part::Mark(',' | '(' | '/') | Part::Grammar(Role::Or | Role::Example) => {
                    self.current().entries.push(Vec::new());
                    in_detail = false;
                }
                Part::Grammar(Role::And) if is_main => self.current().entries.push(Vec::new()),
                // In `delivery ke 15 din`, the word before the postposition only says when the count starts.
                Part::Word(_) if self.verb_last && starts_a_count(&stretch.parts[at + 1..]) => {}
                Part::Word(word) if !in_detail => {
                    let has_object = stretch
                        .parts
                        .get(at + 1)
                        .is_some_and(|next| !matches!(next.role(), Some(Role::And | Role::Or)));
                    let is_the_verb =
                        is_main && !self.verb_last && (std::mem::take(&mut self.verb_next) || is_verb(part));
                    if is_the_verb && is_verb(part) {
                        self.past_subject = true;
                        self.start(Need::Core);
                    }
                    self.current().entries.last_mut().into_iter().for_each(|entry| entry.push(word.clone()));
                    if is_the_verb && has_object && !lists_verbs(&stretch.parts[at + 1..]) {
                        self.past_subject = true;
                        self.start(Need::Core);
                    }
                }
                Part::Grammar(Role::Link) if !is_main => {
                    in_detail = !self.verb_last
                        && at > 0
                        && stretch.parts[at - 1].word().is_none_or(is_essential)
                        && self.current().entries.iter().flatten().any(is_essential)
                }
                _ if !is_main => {}
                Part::Grammar(Role::Link) if self.verb_last => self.start(Need::Core),
                // Of `can be booked online or by phone`, either way will do.
                Part::Grammar(Role::Link)
                    if stretch.parts[..at].contains(&Part::Grammar(Role::May))
                        && stretch.parts[at - 1].role() == Some(Role::Or) => {}
                Part::Grammar(Role::Link) => {
                    // `₹90 to ship` is no price of the thing itself.
                    let is_priced =
                        at > 0 && stretch.parts[at - 1].quantity().is_some_and(|sum| sum.measure() == Measure::Money);
                    let is_detail =
                        !self.negated && !is_priced && (self.past_subject || !stretch.parts[at..].iter().any(is_verb));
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
                Part::Grammar(Role::Scope) => {
                    self.start(Need::Core);
                    self.current().narrows = true;
                }
                // `a bag and a 1-year warranty`: the number opens an entry of the list.
                Part::Quantity(_)
                    if self.past_subject && matches!(&self.current().entries[..], [_, .., last] if last.is_empty()) => {
                }
                Part::Quantity(_) | Part::Mark(':') => self.start(Need::Core),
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

fn goes_on_listing(parts: &[Part], comma: usize) -> bool {
    let lists = |part: &Part| matches!(part.role(), Some(Role::And | Role::Or | Role::Example));
    parts[comma..].iter().take_while(|part| !is_verb(part)).any(lists)
}

fn starts_a_count(rest: &[Part]) -> bool {
    matches!(rest, [Part::Grammar(Role::Link), Part::Quantity(wait), ..] if wait.measure() == Measure::Duration)
}
