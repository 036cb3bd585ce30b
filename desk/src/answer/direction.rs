//! The fact's own words can run the other way: who pays whom, what goes where, and which comes first.

use super::{
    statement::Statement,
    support::{Withheld, is_essential},
    wording::WORDING,
};
use crate::words::{Glossed, LEXICON, Part, Role, Token};

/// A sentence's words, and those of them that follow `to`, `from`, `than` or `by`.
#[derive(Debug, Default)]
pub(super) struct Bearings {
    meanings: Vec<String>,
    marked: Vec<(Bearing, String)>,
    /// The words after `our` or `your`, and whether they are ours.
    owned: Vec<(bool, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Bearing {
    To,
    From,
    Than,
    /// The doer of a passive.
    By,
}

impl Bearings {
    /// Empty for a language with postpositions, whose glosses do not keep these words apart.
    pub(super) fn of(text: &Glossed) -> Self {
        let mut bearings = Self::default();
        let owned = text.tokens.windows(2).filter_map(|two| match (two[0].word()?, two[1].word()?) {
            (owner @ ("our" | "your"), thing) => Some((owner == "our", LEXICON.meaning(thing))),
            _ => None,
        });
        bearings.owned = owned.collect();
        let mut open = None;
        for token in text.tokens.iter().filter(|_| !text.verb_last) {
            match token {
                Token::Word(word) if word == "to" || word == "into" => open = Some(Bearing::To),
                Token::Word(word) if word == "from" => open = Some(Bearing::From),
                Token::Word(word) if word == "than" => open = Some(Bearing::Than),
                Token::Word(word) if word == "by" => open = Some(Bearing::By),
                Token::Word(word) if open == Some(Bearing::By) && WORDING.means.has(word) => open = None,
                Token::Word(word) if matches!(LEXICON.role(word), Some(Role::Filler | Role::Your)) => {}
                Token::Word(word) if LEXICON.role(word).is_none() => {
                    bearings.marked.extend(open.take().map(|bearing| (bearing, LEXICON.meaning(word))));
                    bearings.meanings.push(LEXICON.meaning(word));
                }
                _ => open = None,
            }
        }
        bearings
    }

    /// `the driver must report it`, for `it must be reported to the driver`.
    pub(super) fn make_a_doer(&self, claim: &Statement, fact: &Self) -> bool {
        let Some(deed) = claim.deed.as_ref().filter(|deed| deed.is_active() && is_essential(&deed.verb)) else {
            return false;
        };
        let receiver = deed.subject.as_ref().map(|subject| (Bearing::To, LEXICON.meaning(&subject.written)));
        receiver.is_some_and(|receiver| fact.marked.contains(&receiver) && !self.marked.contains(&receiver))
    }

    /// `we set the dates`, for `dates are set by the publisher`.
    pub(super) fn name_another_doer(&self, claim: &Statement, fact: &Statement) -> bool {
        let is_dropped = |doer: &str| fact.says(doer) && !claim.says(doer);
        claim.actor.as_ref().is_some_and(|(_, verb)| verb != "get" && fact.says(verb))
            && self.marked.iter().any(|(bearing, doer)| *bearing == Bearing::By && is_dropped(WORDING.same.of(doer)))
    }

    /// `we deliver in 15 days`, for `we deliver to the islands in 15 days`.
    pub(super) fn name_a_lost_destination(&self, claim: &Statement, fact: &Statement) -> bool {
        let is_dropped = |place: &str| fact.says(place) && !claim.says(place) && !LEXICON.neutral.contains(place);
        let places = || self.marked.iter().filter(|(bearing, _)| *bearing == Bearing::To);
        !claim.quantities.is_empty()
            && (fact.says("deliv") || fact.says("dispatch"))
            && places().any(|(_, place)| is_dropped(WORDING.same.of(place)))
    }

    /// `from Singapore` for `to Singapore`, `vouchers into points` for the reverse, or `your workshop` for `ours`.
    pub(super) fn reverse(&self, fact: &Self) -> bool {
        let mut added = self.marked.iter().filter(|pair| !fact.marked.contains(pair));
        let changes_hands =
            |owned: &(bool, String)| !fact.owned.contains(owned) && fact.owned.contains(&(!owned.0, owned.1.clone()));
        self.owned.iter().any(changes_hands)
            || added.any(|(bearing, word)| {
                let mut lost = fact.marked.iter().filter(|pair| !self.marked.contains(pair));
                lost.any(|(given, other)| match given == bearing {
                    true => fact.meanings.contains(word) && self.meanings.contains(other),
                    false => other == word,
                })
            })
    }
}

pub(super) fn direction(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    let is_reversed = |(first, second): &(String, String)| {
        !fact.joined.contains(&(first.clone(), second.clone()))
            && fact.joined.contains(&(second.clone(), first.clone()))
    };
    let turns = |given, other| fact.has(given) && !claim.has(given) && (claim.has(other) || fact.negated);
    let compares_otherwise = turns(Role::AtLeast, Role::AtMost) || turns(Role::AtMost, Role::AtLeast);
    let is_timed = |statement: &Statement, role| statement.words.iter().any(|(_, place)| place.time == Some(role));
    let retimes = |given, other| is_timed(fact, given) && is_timed(claim, other) && !is_timed(fact, other);
    let is_turned = compares_otherwise
        || retimes(Role::Before, Role::After)
        || retimes(Role::After, Role::Before)
        || claim.joined.iter().any(is_reversed)
        || changes_sides(claim, fact)
        || is_done_to_the_doer(claim, fact);
    if is_turned { Err(Withheld::Direction) } else { Ok(()) }
}

/// Two words trade sides of a third, with no change of voice to explain it: `you call the courier`.
fn changes_sides(claim: &Statement, fact: &Statement) -> bool {
    let places = shared_places(claim, fact);
    let is_crossed = |&(said, given): &(usize, usize)| {
        places.iter().any(|other| other.0 < said && other.1 > given)
            && places.iter().any(|other| other.0 > said && other.1 < given)
    };
    let is_list = fact.has(Role::And) || fact.has(Role::Or);
    let voice = |statement: &Statement| {
        let mut words = statement.sequence.iter().filter_map(Part::word);
        (statement.has(Role::Be), words.any(|word| LEXICON.is_past(&word.written)))
    };
    let passive = |statement: &Statement| statement.deed.as_ref().map(|deed| deed.passive);
    let changes_voice = passive(claim).zip(passive(fact)).is_some_and(|(said, given)| said != given);
    !changes_voice && voice(claim) == voice(fact) && !is_list && places.iter().any(is_crossed)
}

/// `accounts are paid`, where `accounts pay`. Goods that `ship` do mean that they are shipped.
fn is_done_to_the_doer(claim: &Statement, fact: &Statement) -> bool {
    let places = shared_places(claim, fact);
    let is_turned = |&(said, given): &(usize, usize)| match (&claim.sequence[said], &fact.sequence[given]) {
        (Part::Word(passive), Part::Word(active)) => {
            LEXICON.is_past(&passive.written)
                && !LEXICON.is_past(&active.written)
                && !active.written.ends_with("ing")
                && !WORDING.either_voice.means(active)
                && places.iter().any(|other| other.0 < said && other.1 + 1 == given)
        }
        _ => false,
    };
    claim.has(Role::Be) && !fact.has(Role::Be) && !fact.has(Role::Have) && places.iter().any(is_turned)
}

/// For each word or person that both name, its place in the claim and in the fact.
fn shared_places(claim: &Statement, fact: &Statement) -> Vec<(usize, usize)> {
    let is_same = |said: &Part, given: &Part| match (said, given) {
        (Part::Word(said), Part::Word(given)) => said.meaning == given.meaning,
        _ => said == given,
    };
    let only = |part: &Part, parts: &[Part]| {
        let mut found = parts.iter().enumerate().filter(|(_, other)| is_same(part, other));
        found.next().filter(|_| found.next().is_none()).map(|(at, _)| at)
    };
    claim.sequence.iter().filter_map(|part| only(part, &claim.sequence).zip(only(part, &fact.sequence))).collect()
}
