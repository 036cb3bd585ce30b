//! What a sentence may leave out of its fact.

use super::{
    numbers::restates,
    phrases::{Need, Phrase},
    statement::Statement,
    support::{Told, Withheld, is_essential},
    wording::WORDING,
};
use crate::words::{Bound, Measure, Role, Word};

/// The claim may lose detail, but nothing that keeps the fact from being wider than it is.
pub(super) fn limits(claim: &Statement, fact: &Statement) -> Result<Told, Withheld> {
    // `No charge for delivery` is not `no delivery`.
    let is_about_cost = |statement: &Statement| statement.says("cost") || statement.says("pay");
    if fact.negated && is_about_cost(fact) && !is_about_cost(claim) {
        return Err(Withheld::Dropped("cost".to_owned()));
    }
    // Nor is what costs nothing extra free.
    let is_a_service = claim.deed.as_ref().is_some_and(|deed| deed.verb.meaning != "free" && is_essential(&deed.verb))
        || claim.actor.as_ref().is_some_and(|(who, verb)| *who == Role::We && verb != "give");
    if fact.writes("no_extra") && claim.says("free") && !claim.writes("no_") && !is_a_service {
        return Err(Withheld::Dropped("extra".to_owned()));
    }
    if let Some((kind, _)) =
        fact.kinds.iter().find(|(kind, noun)| claim.says(&noun.meaning) && !claim.says(&kind.meaning))
    {
        return Err(Withheld::Dropped(kind.written.clone()));
    }
    let mut told = Told::Fully;
    let is_specific =
        !claim.quantities.is_empty() || claim.words.iter().filter(|(word, _)| is_essential(word)).count() >= 3;
    for phrase in &fact.phrases {
        let Some(missing) = missing_from(phrase, claim, fact) else { continue };
        match phrase.need {
            // What is free `to Delhi` is not free.
            Need::Detail if is_specific && (!claim.says("free") || !claim.quantities.is_empty()) => {}
            _ if is_a_motive(phrase) => {}
            Need::Condition(Role::Before) if fact.has(Role::Must) => {}
            _ => return Err(Withheld::Dropped(missing.written.clone())),
        }
    }
    for (given, place) in &fact.quantities {
        if claim.quantities.iter().any(|(said, _)| restates(said, given)) {
            continue;
        }
        let is_sized = claim.says(if given.bound == Some(Bound::AtLeast) { "larg" } else { "small" });
        let is_limit = given.bound.is_some() || (given.measure() == Measure::Duration && claim.says("free"));
        // `92% of the rate` is not the rate, whereas `10% discount` is a discount.
        let is_share =
            given.measure() == Measure::Count && given.unit.is_some() && !claim.says("discount") && !claim.says("cost");
        if !is_sized && (is_limit || is_share || place.in_condition || place.negated) {
            return Err(Withheld::Dropped(given.to_string()));
        }
        told = Told::Partly;
    }
    Ok(told)
}

/// `for hygiene reasons` says why, whereas `for medical reasons` may say when.
fn is_a_motive(phrase: &Phrase) -> bool {
    matches!(&phrase.entries.concat()[..], [motive, noun] if WORDING.motives.means(motive) && noun.meaning == "reason")
}

/// A word of the phrase, unless the claim keeps one of its entries whole.
pub(super) fn missing_from<'a>(phrase: &'a Phrase, claim: &Statement, fact: &Statement) -> Option<&'a Word> {
    // What the fact states outright cannot be kept as a mere condition, nor trade places with one.
    let is_only_a_condition = |word: &Word| {
        let mut places = fact.words.iter().filter(|(given, _)| given.meaning == word.meaning).peekable();
        places.peek().is_some() && places.all(|(_, place)| place.in_condition)
    };
    let trades = claim.words.iter().any(|(word, place)| !place.in_condition && is_only_a_condition(word));
    let is_outright = phrase.need == Need::Core && (!phrase.narrows || trades);
    let is_kept = |word: &Word| {
        is_understood(word, claim, fact)
            || claim
                .words
                .iter()
                .any(|(said, place)| said.meaning == word.meaning && !(place.in_condition && is_outright))
    };
    let (entries, slight): (Vec<_>, Vec<_>) = phrase.entries.iter().partition(|entry| entry.iter().any(is_essential));
    if slight.iter().any(|entry| entry.len() > 1 && entry.iter().all(is_kept)) {
        return None;
    }
    // To name its subject is not to keep `once your friend orders`.
    if let (Need::Condition(_), [words]) = (phrase.need, &phrase.entries[..])
        && let [_, verb] = &words[..]
        && verb.written.ends_with('s')
        && !claim.has_conditions()
        && !is_kept(verb)
    {
        return Some(verb);
    }
    // A condition counts however slight its words: `after it is issued`.
    if entries.is_empty() && matches!(phrase.need, Need::Condition(_)) {
        let mut words = slight.into_iter().flatten();
        return words.clone().next_back().filter(|_| !words.any(is_kept));
    }
    let entries = entries.into_iter();
    let is_missing = |word: &&Word| is_essential(word) && !is_kept(word);
    let missing: Option<Vec<&Word>> =
        entries.map(|entry| entry.iter().chain(phrase.shared_with(entry)).find(is_missing)).collect();
    missing?.first().copied()
}

/// The claim says it in other words: what is `covered` is under warranty, and what is sent you `get`.
fn is_understood(word: &Word, claim: &Statement, fact: &Statement) -> bool {
    let you_get = claim.actor.as_ref().is_some_and(|(who, verb)| *who == Role::You && verb == "get");
    let is_timed = claim.measures(Measure::Duration).next().is_some();
    match word.meaning.as_str() {
        "warranti" => claim.writes("covered"),
        "buy" => claim.writes("purchas"),
        "minimum" => claim.quantities.iter().any(|(said, _)| said.bound == Some(Bound::AtLeast)),
        "readi" => claim.says("take") && is_timed,
        "refund" | "return" => you_get && claim.says("back"),
        "sell" => claim.says("avail") || claim.says("come") || (claim.says("buy") && claim.has(Role::May)),
        "deliv" => (word.written == "delivered" || is_timed) && (claim.says("arriv") || claim.says("reach")),
        "keep" => claim.writes("stored"),
        "includ" => you_get || claim.says("appli") || claim.has(Role::Have) || claim.says("warranti"),
        // An `extra charge` is a charge, but an `extra key` is not every key.
        "extra" => fact
            .words
            .windows(2)
            .any(|two| two[0].0 == *word && two[1].0.meaning == "cost" && two[1].0.written != "price"),
        "send" => claim.says("email") || claim.says("sms") || you_get,
        _ => false,
    }
}

/// What is all needed does not become a choice, nor one of several outcomes the only one.
pub(super) fn lists(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    let loosens_needs = claim.adds(Role::Or, fact)
        && fact.has(Role::And)
        && (fact.has(Role::Must) || !(claim.negated || claim.has(Role::May)));
    let loosens_conditions = claim.in_conditions.contains(&Role::Or)
        && fact.in_conditions.contains(&Role::And)
        && !fact.in_conditions.contains(&Role::Or);
    if loosens_needs || loosens_conditions || splits_an_entry(claim, fact) {
        Err(Withheld::Invented("or".to_owned()))
    } else if claim.adds(Role::And, fact) && fact.has(Role::Or) && !fact.negated {
        Err(Withheld::Invented("and".to_owned()))
    } else if claim.adds(Role::Example, fact)
        && !claim.quantities.is_empty()
        && (fact.has(Role::And) || claim.measures(Measure::Money).next().is_some())
        && !fact.says("includ")
    {
        Err(Withheld::Invented("including".to_owned()))
    } else if fact.has_several_outcomes() && !claim.has(Role::Or) {
        Err(Withheld::Dropped("or".to_owned()))
    } else {
        Ok(())
    }
}

/// `water or damage`, for `water damage`.
fn splits_an_entry(claim: &Statement, fact: &Statement) -> bool {
    let is_one_thing = |first: &Word, second: &Word| {
        let mut pairs = fact.phrases.iter().flat_map(|phrase| &phrase.entries).flat_map(|entry| entry.windows(2));
        pairs.any(|two| two[0].meaning == first.meaning && two[1].meaning == second.meaning)
    };
    let mut neighbours = claim.phrases.iter().flat_map(|phrase| phrase.entries.windows(2));
    claim.has(Role::Or)
        && neighbours.any(|two| two[0].last().zip(two[1].first()).is_some_and(|(one, next)| is_one_thing(one, next)))
}
