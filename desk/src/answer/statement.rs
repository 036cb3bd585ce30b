//! What one clause states: its words and numbers, which of them are negated, and which it cannot do without.

use super::{
    clauses::{Clause, is_verb, opens_condition},
    doers::{Deed, actor, actors},
    ellipsis::is_preposition,
    numbers::Basis,
    phrases::{Need, Phrase, Phrasing},
    stretches::{Stretch, StretchKind, negates, negations, stretches},
    wording::WORDING,
};
use crate::words::{LEXICON, Measure, Part, Quantity, Role, Word};

/// Where a word or a number stands in its clause.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Place {
    pub negated: bool,
    pub in_condition: bool,
    /// A condition or an aside negates it, whatever the main verb does.
    pub denied: bool,
    /// It is the subject of a condition, which the main clause may name instead.
    pub leads: bool,
    /// `Before` or `After`.
    pub time: Option<Role>,
}

impl Place {
    fn of(stretch: &Stretch, negated: bool) -> Self {
        let denied = negates(stretch.parts);
        match stretch.kind {
            StretchKind::Main => Self { negated, ..Self::default() },
            StretchKind::Relative => Self { negated: negated != denied, denied, ..Self::default() },
            StretchKind::Aside => Self { negated: true, denied: true, ..Self::default() },
            StretchKind::Condition(role) => {
                let denied = denied != (role == Role::Unless);
                let time = matches!(role, Role::Before | Role::After).then_some(role);
                Self { negated: denied, denied, in_condition: true, leads: false, time }
            }
        }
    }

    /// The main verb's negation does not reach into a condition.
    pub(super) fn negates_as(&self, other: &Self) -> bool {
        self.denied == other.denied && (self.in_condition != other.in_condition || self.negated == other.negated)
    }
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
    /// The same, for every verb of the clause.
    pub actors: Vec<(Role, String)>,
    pub antecedent: Vec<Word>,
    /// Meanings that a preposition joins, in their order: `Monday to Saturday`.
    pub joined: Vec<(String, String)>,
    /// A slight word that here tells one kind from another, with its noun: `standard shipping`, `courier fee`.
    pub kinds: Vec<(Word, Word)>,
    /// It opens with `only`, which then limits the subject rather than a condition.
    pub only_the_subject: bool,
    /// It opens with `your`, so it tells of this customer's case.
    pub is_personal: bool,
    /// It has a `your` that is not in a detail, as it is in `to your account`.
    pub owns: bool,
    /// A sum stands with a preposition, as a price does: `for ₹300`.
    pub names_a_price: bool,
    pub deed: Option<Deed>,
    /// The meanings before the main verb.
    pub subject: Vec<String>,
    pub basis: Basis,
    pub verb_last: bool,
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
            kinds: kinds(&clause.body),
            only_the_subject: matches!(
                clause.body[..],
                [Part::Grammar(Role::Only), Part::Word(_) | Part::Grammar(Role::Filler), ..]
            ),
            is_personal: clause.body.first().and_then(Part::role) == Some(Role::Your),
            owns: clause
                .body
                .windows(2)
                .any(|two| two[1].role() == Some(Role::Your) && (verb_last || !is_preposition(&two[0]))),
            names_a_price: clause.opening.windows(2).chain(clause.body.windows(2)).any(|two| {
                let (preposition, sum) = if verb_last { (&two[1], &two[0]) } else { (&two[0], &two[1]) };
                is_preposition(preposition) && sum.quantity().is_some_and(|sum| sum.measure() == Measure::Money)
            }),
            deed: Deed::of(&main().cloned().collect::<Vec<_>>()).filter(|_| !verb_last),
            subject: main()
                .take_while(|part| !is_verb(part))
                .filter_map(Part::word)
                .map(|word| word.meaning.clone())
                .collect(),
            basis: Basis::of(&[&clause.opening[..], &clause.body].concat(), verb_last),
            verb_last,
            ..Self::default()
        };
        let says_only = clause.opening.iter().chain(&clause.body).any(|part| part.role() == Some(Role::Only));
        statement.roles.extend(says_only.then_some(Role::Only));
        let mut phrasing = Phrasing::new(verb_last, statement.negated);
        let mut read = 0;
        for stretch in &stretches {
            let place = Place::of(stretch, statement.negated);
            let verb = stretch.parts.iter().position(is_verb).filter(|_| place.in_condition).unwrap_or(0);
            let words = stretch.parts.iter().enumerate().filter_map(|(at, part)| Some((at, part.word()?.clone())));
            statement.words.extend(words.map(|(at, word)| (word, Place { leads: at < verb && !verb_last, ..place })));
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
            statement.actors.extend(actors(stretch.parts, verb_last));
        }
        Self { phrases: phrasing.phrases, ..statement }
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    pub(super) fn adds(&self, role: Role, fact: &Self) -> bool {
        self.has(role) && !fact.has(role)
    }

    pub(super) fn says(&self, meaning: &str) -> bool {
        self.words.iter().any(|(word, _)| word.meaning == meaning)
    }

    /// Whether a word begins so, as written.
    pub(super) fn writes(&self, start: &str) -> bool {
        self.words.iter().any(|(word, _)| word.written.starts_with(start))
    }

    pub(super) fn has_conditions(&self) -> bool {
        !self.in_conditions.is_empty()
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

fn kinds(parts: &[Part]) -> Vec<(Word, Word)> {
    let kind = |at: usize| {
        let (kind, noun) = (parts[at - 1].word()?, parts[at].word()?);
        let follows_a_verb = at > 1 && is_verb(&parts[at - 2]);
        let describes = WORDING.kinds.has(&kind.written) && !is_verb(&parts[at]) && !follows_a_verb;
        describes.then(|| (kind.clone(), noun.clone()))
    };
    (1..parts.len()).filter_map(kind).collect()
}

/// `we refunded it`, `has arrived`, `we are sending`: done or under way, where a policy says what always holds.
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
            // `We ship prints rolled in a tube`: the clause has its verb already.
            let has_doer = at > 2 && matches!(roles.first(), Some(Role::We | Role::You));
            let has_verb = has_doer || parts[..at].iter().any(|part| part.word().is_some() && is_verb(part));
            let follows_an_object = has_verb && parts[at - 1].word().is_some();
            let describes = describes || (follows_an_object && LEXICON.is_past(verb));
            let is_done =
                LEXICON.is_past(verb) && (follows(Role::We) || follows(Role::Have) || !(is_passive || describes));
            is_done || (verb.ends_with("ing") && follows(Role::Be) && !describes)
        })
}
