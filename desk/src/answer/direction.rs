//! The fact's own words can run the other way: who pays whom, what goes where, and which comes first.

use super::{
    doers::is_active,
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
    /// The words that `to`, `from` or `by` ties to a number just before it.
    cases: Vec<String>,
    /// The words after `our` or `your` and before `us` or `you`, and whether that is the shop.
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
    /// Of the postpositions of Hindi, the glosses keep only `from` apart.
    pub(super) fn of(text: &Glossed) -> Self {
        let mut bearings = Self::default();
        let owned = text.tokens.windows(2).filter_map(|two| match (two[0].word()?, two[1].word()?) {
            (owner @ ("our" | "your"), thing) => Some((owner == "our", LEXICON.meaning(thing))),
            (verb, object @ ("us" | "you")) if WORDING.actions.has(verb) => {
                Some((object == "us", format!("{verb} whom")))
            }
            _ => None,
        });
        bearings.owned = owned.collect();
        if text.verb_last {
            let words = || text.tokens.iter().filter_map(Token::word);
            let sources =
                text.tokens.windows(2).filter(|two| two[1].word() == Some("from")).filter_map(|two| two[0].word());
            bearings.marked = sources.map(|source| (Bearing::From, LEXICON.meaning(source))).collect();
            bearings.meanings = words().map(|word| LEXICON.meaning(word)).collect();
            return bearings;
        }
        bearings.cases = cases(&text.tokens);
        // What one thing is exchanged `for` is what it turns into.
        let trades = text.tokens.iter().filter_map(Token::word).any(|word| WORDING.trades.has_meaning_of(word));
        let mut open = None;
        for token in &text.tokens {
            match token {
                Token::Word(word) if word == "to" || word == "into" || (trades && word == "for") => {
                    open = Some(Bearing::To)
                }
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
        claim.sequence.windows(2).any(|two| {
            let [Part::Word(doer), Part::Word(verb)] = two else { return false };
            let receiver = (Bearing::To, LEXICON.meaning(&doer.written));
            let hands_over = is_essential(verb) || ["give", "pay"].contains(&verb.meaning.as_str());
            let is_turned = fact.marked.contains(&receiver) && !self.marked.contains(&receiver);
            is_turned && hands_over && is_active(verb) && claim.deed.as_ref().is_none_or(|deed| deed.verb == *verb)
        })
    }

    /// `we set the dates`, for `dates are set by the publisher`.
    pub(super) fn name_another_doer(&self, claim: &Statement, fact: &Statement) -> bool {
        let is_dropped = |doer: &str| fact.says(doer) && !claim.says(doer);
        claim.actor.as_ref().is_some_and(|(_, verb)| verb != "get" && fact.says(verb))
            && self.marked.iter().any(|(bearing, doer)| *bearing == Bearing::By && is_dropped(WORDING.same.of(doer)))
    }

    /// Whom or where a number is for: `10% off to students`, `we deliver to the islands in 15 days`.
    pub(super) fn lost_case(&self, claim: &Statement, fact: &Statement) -> Option<String> {
        claim.quantities.first()?;
        let is_for_some = ["deliv", "dispatch", "discount"].iter().any(|meaning| fact.says(meaning));
        let places = self.marked.iter().filter(|(bearing, _)| is_for_some && *bearing == Bearing::To);
        let cases: Vec<&str> =
            places.map(|(_, place)| place).chain(&self.cases).map(|case| WORDING.same.of(case)).collect();
        let mut words = fact.words.iter().map(|(word, _)| word);
        let lost = words
            .find(|word| cases.contains(&word.meaning.as_str()) && is_essential(word) && !claim.says(&word.meaning));
        lost.map(|word| word.written.clone())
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

fn cases(tokens: &[Token]) -> Vec<String> {
    let is_article = |word: &&str| matches!(LEXICON.role(word), Some(Role::Filler | Role::Your));
    let after_numbers = tokens.split(|token| matches!(token, Token::Number(_))).skip(1);
    let case = |rest: &[Token]| {
        let mut words = rest.iter().map_while(Token::word).skip_while(|word| LEXICON.role(word).is_none());
        let preposition = words.next().filter(|word| ["to", "from", "by", "via"].contains(word))?;
        let case = words.find(|word| !is_article(word))?;
        // `7 days from delivery` only says when the count starts.
        let starts_a_count = preposition == "from"
            && rest.iter().take(2).filter_map(Token::word).any(|unit| WORDING.periods.has(unit.trim_end_matches('s')));
        (!starts_a_count).then(|| LEXICON.meaning(case))
    };
    after_numbers.filter_map(case).collect()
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
