//! Whether one statement of a fact supports one statement of the writer's. Only what the fact says is allowed.

use super::{
    direction::direction,
    phrases::{Need, Phrase},
    statement::{Place, Statement},
};
use crate::words::{Bound, LEXICON, Measure, Quantity, Role, Word};

/// Why a sentence is not shown. The trace keeps these words.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(super) enum Withheld {
    #[error("it is unfinished")]
    Unfinished,
    #[error("it states nothing")]
    Empty,
    #[error("it repeats what was said")]
    Repeats,
    #[error("it cites [{0}], which is not a fact")]
    NoSuchFact(String),
    #[error("it cites [{0}], which supports none of it")]
    IdleCitation(u32),
    #[error("\"{0}\" is not in what the fact says of this")]
    Invented(String),
    #[error("the fact does not give \"{0}\" for this")]
    WrongNumber(String),
    #[error("it negates what the fact affirms, or the reverse")]
    Negation,
    #[error("it changes when \"{0}\" applies")]
    Timing(String),
    #[error("it leaves out \"{0}\", which limits the fact")]
    Dropped(String),
    #[error("it turns round a range, a comparison or who does what")]
    Direction,
    #[error("it claims or promises an action")]
    Action,
    #[error("it changes who may or must do this")]
    Mood,
    #[error("the fact does not settle the question with this yes or no")]
    Verdict,
    #[error("it is in another language than its fact, and the embedder cannot vouch for it")]
    Language,
}

/// How much of the fact's statement a supported claim tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Told {
    Partly,
    /// With all its numbers and conditions.
    Fully,
}

/// `heading` holds the words that the fact's heading adds to each of its statements.
pub(super) fn support(claim: &Statement, fact: &Statement, heading: &[Word]) -> Result<Told, Withheld> {
    no_deed(claim, fact)?;
    numbers(claim, fact)?;
    words(claim, fact, heading)?;
    direction(claim, fact)?;
    let told = limits(claim, fact)?;
    mood(claim, fact)?;
    lists(claim, fact)?;
    Ok(told)
}

/// How many of the claim's words and numbers the fact holds, to tell which statement the writer meant.
pub(super) fn overlap(claim: &Statement, fact: &Statement) -> usize {
    let numbers =
        claim.quantities.iter().filter(|(said, _)| fact.quantities.iter().any(|(given, _)| said.value == given.value));
    claim.words.iter().filter(|(word, _)| fact.says(&word.meaning)).count() + numbers.count()
}

fn no_deed(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    let adds = |role| claim.has(role) && !fact.has(role);
    if adds(Role::Past) || adds(Role::Speaker) { Err(Withheld::Action) } else { Ok(()) }
}

fn numbers(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    let mut last = None;
    for (said, place) in &claim.quantities {
        let wrong = || Withheld::WrongNumber(said.to_string());
        let at = fact.quantities.iter().position(|(given, _)| restates(said, given)).ok_or_else(wrong)?;
        let (given, given_place) = &fact.quantities[at];
        if place.negated != given_place.negated {
            return Err(Withheld::Negation);
        }
        // Two numbers of one kind in one statement are told apart only by their bounds or their order.
        let rivals = fact.measures(given.measure()).filter(|other| other.bound == given.bound).count();
        let keeps_rivals = claim.measures(given.measure()).count() >= rivals && last.is_none_or(|last| last <= at);
        if rivals > 1 && !keeps_rivals {
            return Err(wrong());
        }
        last = Some(at).filter(|_| rivals > 1).or(last);
    }
    Ok(())
}

fn restates(said: &Quantity, given: &Quantity) -> bool {
    let is_wait = given.measure() == Measure::Duration;
    // `within 10 days` and `10 days` set the same limit, and so does `up to 7 days` for `5 to 7 days`.
    let same_bound =
        said.bound == given.bound || (is_wait && ![said.bound, given.bound].contains(&Some(Bound::AtLeast)));
    let same_start = said.from == given.from || (is_wait && said.from.is_none() && said.bound == Some(Bound::AtMost));
    let same_amount = (said.value == given.value && said.unit == given.unit)
        || (said.days().is_some() && said.days() == given.days());
    same_amount && same_bound && same_start
}

fn words(claim: &Statement, fact: &Statement, heading: &[Word]) -> Result<(), Withheld> {
    let mut shared = claim.quantities.len();
    for (word, place) in &claim.words {
        let given: Vec<&Place> =
            fact.words.iter().filter(|(given, _)| given.meaning == word.meaning).map(|(_, place)| place).collect();
        let is_context = heading.iter().chain(&fact.antecedent).any(|other| other.meaning == word.meaning);
        if LEXICON.neutral.contains(&word.meaning) || (given.is_empty() && (is_context || is_implied(word, fact))) {
            continue;
        }
        if given.is_empty() {
            return Err(Withheld::Invented(word.written.clone()));
        }
        if !given.iter().any(|given| given.negated == place.negated) {
            return Err(Withheld::Negation);
        }
        if !given.iter().any(|given| given.time == place.time) {
            return Err(Withheld::Timing(word.written.clone()));
        }
        shared += 1;
    }
    // A neutral verb beside one telling word is enough: `We accept Visa`.
    let is_neutral = |word: &Word| LEXICON.neutral.contains(&word.meaning);
    shared +=
        usize::from(shared > 0 && claim.words.iter().any(|(word, _)| is_neutral(word) && fact.says(&word.meaning)));
    let offered = fact.words.iter().filter(|(word, _)| is_essential(word)).count() + fact.quantities.len();
    match (claim.negations == fact.negations, shared >= offered.min(2)) {
        (false, _) => Err(Withheld::Negation),
        (_, false) => Err(Withheld::Empty),
        _ => Ok(()),
    }
}

/// Words that a number of the fact already says: a price is a cost, and refunds above a limit are large ones.
fn is_implied(word: &Word, fact: &Statement) -> bool {
    let money = |bound| fact.measures(Measure::Money).any(|sum| sum.bound == bound);
    let has_time = fact.measures(Measure::Duration).next().is_some();
    match word.meaning.as_str() {
        "cost" | "pay" => money(None) && (fact.says("cost") || fact.says("pay")),
        "larg" => money(Some(Bound::AtLeast)),
        "small" => money(Some(Bound::AtMost)),
        "take" => has_time && !fact.has(Role::May),
        "window" => has_time,
        _ => false,
    }
}

fn is_essential(word: &Word) -> bool {
    !LEXICON.neutral.contains(&word.meaning) && !LEXICON.optional.contains(&word.meaning)
}

/// The claim may lose detail, but nothing that keeps the fact from being wider than it is.
fn limits(claim: &Statement, fact: &Statement) -> Result<Told, Withheld> {
    // `No charge for delivery` is not `no delivery`.
    let is_about_cost = |statement: &Statement| statement.says("cost") || statement.says("pay");
    if fact.negated && is_about_cost(fact) && !is_about_cost(claim) {
        return Err(Withheld::Dropped("cost".to_owned()));
    }
    let mut told = Told::Fully;
    // A claim that gives one condition implies that it is enough.
    let has_time_limit = claim.measures(Measure::Duration).next().is_some()
        && !claim.in_conditions.contains(&Role::If)
        && fact.measures(Measure::Duration).any(|wait| wait.bound == Some(Bound::AtMost));
    let is_specific =
        !claim.quantities.is_empty() || claim.words.iter().filter(|(word, _)| is_essential(word)).count() >= 3;
    for phrase in &fact.phrases {
        let Some(missing) = missing_from(phrase, claim) else { continue };
        match phrase.need {
            Need::Detail if is_specific => {}
            Need::Condition(Role::Before) if fact.has(Role::Must) => {}
            // The time limit is still true, and the rest is quoted after it.
            Need::Condition(Role::If) if has_time_limit && !fact.negated && !fact.has(Role::Only) => {
                told = Told::Partly
            }
            _ => return Err(Withheld::Dropped(missing.written.clone())),
        }
    }
    for (given, place) in &fact.quantities {
        if claim.quantities.iter().any(|(said, _)| restates(said, given)) {
            continue;
        }
        let is_sized = claim.says(if given.bound == Some(Bound::AtLeast) { "larg" } else { "small" });
        let is_threshold = given.bound.is_some() && given.measure() != Measure::Duration;
        if !is_sized && (is_threshold || place.in_condition || place.negated || given.bound == Some(Bound::AtLeast)) {
            return Err(Withheld::Dropped(given.to_string()));
        }
        told = Told::Partly;
    }
    Ok(told)
}

/// A word of the phrase, unless the claim keeps one of its entries whole.
fn missing_from<'a>(phrase: &'a Phrase, claim: &Statement) -> Option<&'a Word> {
    // What the fact states outright cannot be kept as a mere condition.
    let is_kept = |word: &Word| {
        claim
            .words
            .iter()
            .any(|(said, place)| said.meaning == word.meaning && !(place.in_condition && phrase.need == Need::Core))
    };
    let (entries, slight): (Vec<_>, Vec<_>) = phrase.entries.iter().partition(|entry| entry.iter().any(is_essential));
    if slight.iter().any(|entry| entry.len() > 1 && entry.iter().all(is_kept)) {
        return None;
    }
    let entries = entries.into_iter();
    let is_missing = |word: &&Word| is_essential(word) && !is_kept(word);
    let missing: Option<Vec<&Word>> =
        entries.map(|entry| entry.iter().chain(phrase.shared_with(entry)).find(is_missing)).collect();
    missing?.first().copied()
}

/// What is all needed does not become a choice, nor one of several outcomes the only one.
fn lists(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    let adds = |role| claim.has(role) && !fact.has(role);
    let loosens_needs = adds(Role::Or) && fact.has(Role::And) && fact.has(Role::Must);
    let loosens_conditions = claim.in_conditions.contains(&Role::Or)
        && fact.in_conditions.contains(&Role::And)
        && !fact.in_conditions.contains(&Role::Or);
    if loosens_needs || loosens_conditions {
        Err(Withheld::Invented("or".to_owned()))
    } else if adds(Role::And) && fact.has(Role::Or) && !fact.negated {
        Err(Withheld::Invented("and".to_owned()))
    } else if fact.has_several_outcomes() && !claim.has(Role::Or) {
        Err(Withheld::Dropped("or".to_owned()))
    } else {
        Ok(())
    }
}

fn mood(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    let adds = |role| claim.has(role) && !fact.has(role);
    let drops = |role| fact.has(role) && !claim.has(role);
    let is_general = !claim.quantities.is_empty() || claim.words.iter().any(|(_, place)| place.in_condition);
    let is_modal = claim.has(Role::May) || claim.has(Role::Must) || claim.negated;
    let promises = adds(Role::Will) && !claim.negated && (!is_general || drops(Role::May) || drops(Role::Must));
    let is_surer = fact.says("usual") && !claim.says("usual") && (adds(Role::Will) || adds(Role::Your));
    if promises || is_surer || (adds(Role::Your) && !is_general && !is_modal) {
        return Err(Withheld::Action);
    }
    if adds(Role::Only) || (claim.only_the_subject && !fact.only_the_subject) {
        return Err(Withheld::Invented("only".to_owned()));
    }
    let has_limit = !claim.quantities.is_empty() && !claim.has(Role::Your);
    let hardens = drops(Role::May) && !fact.negated && (claim.has(Role::Must) || !has_limit);
    let drops_agent = ["supervisor", "courier", "team"].into_iter().any(|agent| fact.says(agent) && !claim.says(agent));
    let swaps_actor = match (&claim.actor, &fact.actor) {
        (Some((who, verb)), Some((other, given))) => who != other && verb == given,
        (Some((Role::You, verb)), None) => {
            // What the fact says is simply done, rather than may or must be, is not the customer's doing.
            let is_open = fact.has(Role::May) || fact.has(Role::Must) || fact.has(Role::You) || fact.negated;
            let is_anothers = !is_open && !LEXICON.neutral.contains(verb) && !LEXICON.optional.contains(verb);
            fact.says(verb) && (drops_agent || is_anothers)
        }
        (Some((_, verb)), None) => verb == "pay",
        (None, _) => false,
    };
    if hardens || swaps_actor || (drops(Role::Must) && !claim.has(Role::Only)) { Err(Withheld::Mood) } else { Ok(()) }
}
