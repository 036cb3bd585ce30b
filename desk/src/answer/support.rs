//! Whether one statement of a fact supports one statement of the writer's. Only what the fact says is allowed.

use super::{
    direction::direction,
    doers::doers,
    limits::{limits, lists},
    mood::{mood, no_deed},
    numbers::{basis, numbers},
    statement::{Place, Statement},
    wording::WORDING,
};
use crate::words::{Bound, LEXICON, Measure, Role, Word};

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
    #[error("it changes what a length of time measures")]
    Span,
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
    basis(claim, fact)?;
    mood(claim, fact)?;
    doers(claim, fact)?;
    lists(claim, fact)?;
    Ok(told)
}

/// How many of the claim's words and numbers the fact holds, to tell which statement the writer meant.
pub(super) fn overlap(claim: &Statement, fact: &Statement) -> usize {
    let numbers =
        claim.quantities.iter().filter(|(said, _)| fact.quantities.iter().any(|(given, _)| said.value == given.value));
    claim.words.iter().filter(|(word, _)| fact.says(&word.meaning)).count() + numbers.count()
}

fn words(claim: &Statement, fact: &Statement, heading: &[Word]) -> Result<(), Withheld> {
    let denies = |statement: &Statement| statement.words.iter().any(|(_, place)| place.denied && !place.leads);
    if denies(claim) && !denies(fact) {
        return Err(Withheld::Negation);
    }
    let mut shared = claim.quantities.len();
    for (word, place) in &claim.words {
        let given: Vec<&Place> =
            fact.words.iter().filter(|(given, _)| given.meaning == word.meaning).map(|(_, place)| place).collect();
        let is_context = heading.iter().chain(&fact.antecedent).any(|other| other.meaning == word.meaning);
        let is_slight = LEXICON.neutral.contains(&word.meaning)
            && !(place.in_condition && given.iter().any(|given| given.in_condition && !given.leads));
        if given.is_empty() && !is_idle(word, fact) {
            return Err(Withheld::Invented(word.written.clone()));
        }
        if is_slight || (given.is_empty() && (is_context || is_implied(word, claim, fact))) {
            continue;
        }
        if given.is_empty() {
            return Err(Withheld::Invented(word.written.clone()));
        }
        // `If a key does not work, we recut it` and `we recut a key if it does not work`.
        let has_moved = |given: &Place| given.in_condition != place.in_condition && (given.leads || place.leads);
        if !given.iter().any(|given| given.negates_as(place) || (has_moved(given) && denies(claim) == denies(fact))) {
            return Err(Withheld::Negation);
        }
        // `after it is opened` is `once it is opened`.
        let time = |place: &Place| {
            place.time.or((place.in_condition || LEXICON.is_past(&word.written)).then_some(Role::After))
        };
        if !given.iter().any(|given| given.time == place.time || time(given) == time(place) || has_moved(given)) {
            return Err(Withheld::Timing(word.written.clone()));
        }
        shared += 1;
    }
    // A neutral verb beside one telling word is enough: `We accept Visa`.
    let is_neutral = |word: &Word| LEXICON.neutral.contains(&word.meaning);
    shared +=
        usize::from(shared > 0 && claim.words.iter().any(|(word, _)| is_neutral(word) && fact.says(&word.meaning)));
    shared += usize::from(shared > 0 && claim.has(Role::Have) && fact.has(Role::Have));
    let offered = fact.words.iter().filter(|(word, _)| is_essential(word)).count() + fact.quantities.len();
    match (claim.negations == fact.negations, shared >= offered.min(2)) {
        (false, _) => Err(Withheld::Negation),
        (_, false) => Err(Withheld::Empty),
        _ => Ok(()),
    }
}

/// Some neutral words do add: a deposit given `back`, cash or a coupon that is `given`, a price for each as the `total`.
fn is_idle(word: &Word, fact: &Statement) -> bool {
    match word.meaning.as_str() {
        "back" => ["refund", "return", "credit", "cashback"].iter().any(|meaning| fact.says(meaning)),
        "give" => !accepts_a_tender(fact) && fact.deed.as_ref().is_none_or(|deed| deed.verb.meaning != "use"),
        "total" => fact.basis.per.is_none() && !fact.says("all") && !fact.says("extra"),
        _ => true,
    }
}

/// Words that the fact already says in other ways: a price is a cost, and refunds above a limit are large ones.
fn is_implied(word: &Word, claim: &Statement, fact: &Statement) -> bool {
    let money = |bound| fact.measures(Measure::Money).any(|sum| sum.bound == bound);
    let has_time = fact.measures(Measure::Duration).next().is_some();
    // Hindi's `lagta hai` and `lete hain` only close the clause.
    let is_light = claim.verb_last && claim.words.last().is_some_and(|(last, _)| last == word);
    match word.meaning.as_str() {
        "cost" => {
            money(None)
                || fact.words.last().is_some_and(|(last, _)| last.written == "extra")
                || (fact.says("pay") && claim.has(Role::Must))
        }
        "pay" => money(None) || accepts_a_tender(fact) || (fact.says("cost") && !fact.says("refund")),
        "larg" => money(Some(Bound::AtLeast)),
        "small" => money(Some(Bound::AtMost)),
        "minimum" => fact.quantities.iter().any(|(given, _)| given.bound == Some(Bound::AtLeast)),
        "take" => is_light || fact.says("accept") || (has_time && !fact.has(Role::May)),
        "keep" => fact.writes("stored"),
        "arriv" | "reach" => fact.writes("deliver"),
        "warranti" => has_time && fact.writes("covered"),
        "window" => has_time,
        "readi" => has_time && fact.says("take") && !claim.quantities.is_empty(),
        "deliv" => has_time && fact.says("arriv") && fact.says("order") && !fact.has(Role::Must),
        "last" => has_time && (fact.says("warranti") || fact.says("valid")),
        "allow" => fact.has(Role::May),
        "buy" => {
            fact.writes("purchas")
                || (fact.says("sell") && claim.has(Role::May) && !claim.has(Role::We) && !fact.has(Role::May))
        }
        "includ" => fact.has(Role::Have) || fact.says("warranti"),
        "extra" => fact.says("free") && claim.says("free"),
        "all" => match word.written.as_str() {
            "any" => claim.negated,
            _ => fact.basis.per.as_ref().is_some_and(|per| claim.says(per) || per == "item"),
        },
        _ => false,
    }
}

fn accepts_a_tender(fact: &Statement) -> bool {
    fact.says("accept") && fact.words.iter().any(|(word, _)| WORDING.tenders.means(word))
}

pub(super) fn is_essential(word: &Word) -> bool {
    let is_slight = LEXICON.neutral.contains(&word.meaning) || LEXICON.optional.contains(&word.meaning);
    !is_slight || ["taking", "giving", "id"].contains(&word.written.as_str())
}
