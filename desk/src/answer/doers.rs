//! Who does what: the shop or the customer, the doer or the one done to, and which way money goes.

use super::{
    clauses::is_verb,
    ellipsis::{is_participle, is_preposition},
    statement::Statement,
    support::{Withheld, is_essential},
    wording::WORDING,
};
use crate::words::{LEXICON, Measure, Part, Role, Word};

/// A clause's main verb, with the last word of its subject.
#[derive(Debug, Clone)]
pub(super) struct Deed {
    pub subject: Option<Word>,
    pub verb: Word,
    pub passive: bool,
}

impl Deed {
    pub(super) fn of(parts: &[Part]) -> Option<Self> {
        let start = parts.iter().position(is_verb)?;
        let subject = parts[..start].iter().take_while(|part| !is_preposition(part)).filter_map(Part::word);
        let group = parts[start..].iter().take_while(|part| !matches!(part.role(), Some(Role::Have | Role::Filler)));
        let verb = group
            .take_while(|part| !is_preposition(part) || part.role() == Some(Role::Link))
            .find(|part| part.word().is_some())?;
        Some(Self { subject: subject.last().cloned(), passive: is_participle(verb), verb: verb.word()?.clone() })
    }
}

pub(super) fn is_active(verb: &Word) -> bool {
    WORDING.actions.has(&verb.written) || verb.written.strip_suffix('s').is_some_and(|base| WORDING.actions.has(base))
}

/// `We` or `You` as the doer, with the meaning of its verb.
pub(super) fn actor(parts: &[Part], verb_last: bool) -> Option<(Role, String)> {
    let agent = parts.iter().enumerate().find_map(|(at, part)| {
        let who = match part.word()?.written.as_str() {
            "ourselves" => Role::We,
            "yourself" => Role::You,
            _ => return None,
        };
        Some((who, parts[..at].iter().rev().find_map(Part::word)?.meaning.clone()))
    });
    let person = |part: &Part| match part.word().map(|word| word.written.as_str()) {
        Some("shop" | "store" | "seller" | "company") => Some(Role::We),
        _ => part.role().filter(|role| matches!(role, Role::We | Role::You)),
    };
    let subject = || {
        let at = parts.iter().position(|part| person(part).is_some())?;
        let is_object = parts[..at].iter().any(|part| is_verb(part) || part.word().is_some_and(|_| !verb_last));
        let is_place = parts[at].word().is_some() && parts.get(at + 1).is_some_and(is_preposition);
        let mut words = parts[at + 1..].iter().filter_map(Part::word);
        let verb = if verb_last { words.next_back() } else { words.next() };
        Some((person(&parts[at]).filter(|_| !is_object && !is_place)?, verb?.meaning.clone()))
    };
    subject().or(agent)
}

pub(super) fn actors(parts: &[Part], verb_last: bool) -> Vec<(Role, String)> {
    let is_subject = |at: &usize| {
        matches!(parts[*at].role(), Some(Role::We | Role::You))
            && parts.get(at + 1).is_some_and(|next| next.word().is_some() || is_verb(next))
            && (*at == 0 || !is_preposition(&parts[at - 1]))
    };
    let later = (0..parts.len()).filter(|_| !verb_last).filter(is_subject).filter_map(|at| actor(&parts[at..], false));
    actor(parts, verb_last).into_iter().chain(later).collect()
}

pub(super) fn doers(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    if turns_the_voice(claim, fact) || turns_the_money(claim, fact) {
        Err(Withheld::Direction)
    } else if swaps_actor(claim, fact) || swaps_any_actor(claim, fact) {
        Err(Withheld::Mood)
    } else {
        Ok(())
    }
}

/// `sellers pay`, where `sellers are paid`; `fitters pay`, where `fitters charge`.
fn turns_the_voice(claim: &Statement, fact: &Statement) -> bool {
    let Some(said @ Deed { subject: Some(subject), .. }) = &claim.deed else { return false };
    let is_subject = |word: &Word| word.meaning == subject.meaning;
    let charges =
        |two: &[(Word, _)]| is_subject(&two[0].0) && ["charge", "charges"].contains(&two[1].0.written.as_str());
    let is_done_to = fact.deed.as_ref().is_some_and(|given| {
        given.passive && given.verb.meaning == said.verb.meaning && given.subject.as_ref().is_some_and(is_subject)
    });
    is_active(&said.verb)
        && ((is_done_to && !WORDING.either_voice.means(&said.verb))
            || (said.verb.meaning == "pay" && fact.words.windows(2).any(charges)))
}

pub(super) fn names_a_payout(statement: &Statement) -> bool {
    statement.words.iter().any(|(word, _)| WORDING.payouts.means(word))
}

/// Whether a stated sum goes to the customer, where the words tell.
fn goes_to_the_customer(statement: &Statement) -> Option<bool> {
    statement.measures(Measure::Money).find(|sum| sum.bound.is_none())?;
    let hands_over = statement.says("pay") || statement.says("give");
    match &statement.actor {
        Some((Role::We, verb)) if verb == "pay" => Some(true),
        _ if names_a_payout(statement) => None,
        Some((Role::We, verb)) if verb == "give" && !statement.names_a_price => Some(true),
        _ if statement.says("cost") || (hands_over && statement.has(Role::Must)) => Some(false),
        _ if statement.says("get") && !statement.names_a_price => Some(true),
        _ => statement.says("pay").then_some(false),
    }
}

fn turns_the_money(claim: &Statement, fact: &Statement) -> bool {
    match (goes_to_the_customer(claim), goes_to_the_customer(fact)) {
        (Some(said), Some(given)) => said != given,
        (Some(true), None) => !names_a_payout(fact) && !fact.says("give"),
        _ => false,
    }
}

/// `if you cancel`, for `if we cancel`; `after you inspect it`, for `after it is inspected`.
fn swaps_any_actor(claim: &Statement, fact: &Statement) -> bool {
    // Either side may cancel, so `if it is cancelled` names neither.
    let is_open = |verb: &str| {
        verb == "cancel" && fact.words.iter().any(|(word, place)| word.meaning == verb && place.in_condition)
    };
    let mut added = claim.actors.iter().filter(|said| !fact.actors.contains(said));
    let is_the_shops = |who: Role, verb: &str| {
        who == Role::You
            && fact
                .words
                .iter()
                .any(|(word, place)| word.meaning == verb && place.in_condition && WORDING.shops_do.means(word))
    };
    added.any(|(who, verb)| {
        is_open(verb) || is_the_shops(*who, verb) || fact.actors.iter().any(|(_, given)| given == verb)
    })
}

fn swaps_actor(claim: &Statement, fact: &Statement) -> bool {
    let is_paid_out = fact.deed.as_ref().is_some_and(|deed| {
        deed.passive && deed.subject.as_ref().is_some_and(|subject| WORDING.payouts.means(subject))
    });
    // `You may refuse it if the brand opens it`, where the brand may refuse.
    let takes_over = |verb: &String| {
        let Some(Deed { subject: Some(doer), verb: given, passive: false }) = &fact.deed else { return false };
        let leads = claim.words.iter().any(|(word, place)| word.meaning == doer.meaning && place.leads);
        leads
            && !fact.has(Role::Be)
            && given.meaning == *verb
            && is_essential(given)
            && is_essential(doer)
            && given.written != "free"
    };
    match (&claim.actor, &fact.actor) {
        (Some((_, verb)), None) if takes_over(verb) => true,
        (Some((who, verb)), Some((other, given))) if who == other => {
            // `get` and `give` may each be added, but not traded for one another.
            let (gets, gives) = (|verb: &str| verb == "get", |verb: &str| ["give", "pay"].contains(&verb));
            (gets(verb) && gives(given)) || (gives(verb) && gets(given))
        }
        (Some((who, verb)), Some((_, given))) => {
            let is_light = |verb: &String| verb == "give" || verb == "pay";
            verb == given || (is_light(verb) && is_light(given)) || (*who == Role::We && verb == "pay")
        }
        (Some((Role::You, verb)), None) => {
            let drops_agent =
                ["supervisor", "courier", "team"].into_iter().any(|agent| fact.says(agent) && !claim.says(agent));
            // What the fact says is simply done, rather than may or must be, is not the customer's doing.
            let is_open = fact.has(Role::May) || fact.has(Role::Must) || fact.has(Role::You) || fact.negated;
            let is_light = verb != "give" && (LEXICON.neutral.contains(verb) || LEXICON.optional.contains(verb));
            let is_anothers = !is_open && !is_light && !WORDING.customers_do.has_meaning_of(verb);
            let is_due = |deed: &Deed| deed.subject.as_ref().is_some_and(|subject| WORDING.dues.means(subject));
            let is_no_due = is_paid_out
                || (!is_open
                    && fact.writes("paid")
                    && fact.deed.as_ref().is_some_and(|deed| deed.passive && !is_due(deed)));
            fact.says(verb) && (drops_agent || is_anothers || (verb == "pay" && is_no_due))
        }
        // A duty that names nobody is the customer's.
        (Some((_, verb)), None) => {
            let is_duty = fact.has(Role::Must) && fact.says(verb) && !fact.negated;
            // In `write to us`, the shop is not the one who writes.
            let is_receiver = fact.has(Role::We)
                && fact.words.iter().any(|(word, _)| word.meaning == *verb && WORDING.actions.has(&word.written));
            is_duty || is_receiver || ((verb == "pay" || (verb == "give" && fact.says("cost"))) && !is_paid_out)
        }
        (None, Some((Role::You, verb))) => {
            verb == "respons" || (verb == "pay" && fact.quantities.is_empty() && !claim.verb_last)
        }
        (None, _) => false,
    }
}
