//! A number keeps its unit, its bound, its place, and what it is counted by and from.

use super::{statement::Statement, support::Withheld, wording::WORDING};
use crate::words::{Bound, LEXICON, Measure, Part, Quantity, Role};

/// What a clause's numbers are counted by and from.
#[derive(Debug, Clone, Default)]
pub(super) struct Basis {
    /// `kg`, in `₹100 per kg`.
    pub per: Option<String>,
    /// `delivery`, in `10 days of delivery`.
    since: Vec<String>,
}

impl Basis {
    pub(super) fn of(parts: &[Part], verb_last: bool) -> Self {
        let is_wait = |part: &Part| part.quantity().is_some_and(|wait| wait.measure() == Measure::Duration);
        let per = parts.iter().position(|part| part.word().is_some_and(|word| word.written == "per"));
        let per = per.and_then(|at| parts.get(at + 1)?.word()).map(|word| word.meaning.clone());
        let mut parts: Vec<&Part> = parts.iter().collect();
        if verb_last {
            parts.reverse();
        }
        let start =
            parts.windows(2).position(|two| is_wait(two[0]) && matches!(two[1].role(), Some(Role::Link | Role::After)));
        let since = start.map_or(&[][..], |at| &parts[at + 2..]).iter();
        let since =
            since.take_while(|part| part.word().is_some() || matches!(part.role(), Some(Role::Filler | Role::Your)));
        let since = since.filter_map(|part| part.word()).take(if verb_last { 1 } else { 3 });
        Self { per, since: since.map(|word| word.meaning.clone()).collect() }
    }
}

pub(super) fn basis(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    match (&claim.basis.per, &fact.basis.per) {
        (Some(said), given) if given.as_ref() != Some(said) => {
            let is_named = fact.says(said) && !LEXICON.neutral.contains(said) && !WORDING.periods.has(said);
            let is_each = fact.says("all") && (fact.says(said) || said == "item");
            if given.is_some() || !(is_named || is_each) {
                return Err(Withheld::Invented(format!("per {said}")));
            }
        }
        (None, Some(given)) if !claim.quantities.is_empty() && !claim.says(given) && !claim.says("all") => {
            return Err(Withheld::Dropped(format!("per {given}")));
        }
        _ => {}
    }
    if let Some(count) = fact.measures(Measure::Count).next()
        && claim.basis.per.is_some()
        && claim.quantities.is_empty()
    {
        return Err(Withheld::Dropped(count.to_string()));
    }
    // `3 instalments of ₹500` is not `₹500 in 3 instalments`.
    let kinds = |it: &Statement| it.quantities.iter().map(|(number, _)| number.measure()).collect::<Vec<_>>();
    if kinds(fact) == [Measure::Count, Measure::Money] && kinds(claim) == [Measure::Money, Measure::Count] {
        return Err(Withheld::Direction);
    }
    // A sum, a count or a discount for an item is not one for the order, nor the reverse.
    let is_counted =
        claim.says("discount") || claim.quantities.iter().any(|(said, _)| said.measure() != Measure::Duration);
    let trades = |said, given| claim.says(said) && !claim.says(given) && fact.says(given) && !fact.says(said);
    let drops_each = fact.says("all") && fact.says("item") && !claim.says("item") && claim.says("cost");
    if is_counted && (trades("order", "item") || trades("item", "order") || drops_each) {
        return Err(Withheld::Dropped(if fact.says("item") { "item" } else { "order" }.to_owned()));
    }
    // `order` is a neutral word, but `10 days of your order` is not `10 days of delivery`.
    let (said, given) = (&claim.basis.since, &fact.basis.since);
    let is_moved = said.first().is_some_and(|first| first == "order" && !given.contains(first))
        || (!said.is_empty() && !given.is_empty() && !claim.says(&given[0]) && !fact.says(&said[0]));
    if is_moved { Err(Withheld::Timing(said[0].clone())) } else { Ok(()) }
}

pub(super) fn numbers(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    let mut last = None;
    for (said, place) in &claim.quantities {
        let wrong = || Withheld::WrongNumber(said.to_string());
        // `one` and `ek` are often only articles.
        let is_article = said.value == "1" && said.unit.is_none() && said.bound.is_none() && said.from.is_none();
        if is_article && fact.measures(Measure::Count).next().is_none() {
            continue;
        }
        let at = fact.quantities.iter().position(|(given, _)| restates(said, given)).ok_or_else(wrong)?;
        let (given, given_place) = &fact.quantities[at];
        if !place.negates_as(given_place) {
            return Err(Withheld::Negation);
        }
        // The time that you have to ask is not the time that the shop takes.
        if said.measure() == Measure::Duration
            && given_place.in_condition
            && !place.in_condition
            && claim.has_conditions()
        {
            return Err(wrong());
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

pub(super) fn restates(said: &Quantity, given: &Quantity) -> bool {
    let is_wait = given.measure() == Measure::Duration;
    // `within 10 days` and `10 days` set the same limit, and so does `up to 7 days` for `5 to 7 days`.
    let same_bound =
        said.bound == given.bound || (is_wait && ![said.bound, given.bound].contains(&Some(Bound::AtLeast)));
    let same_start = said.from == given.from || (is_wait && said.from.is_none() && said.bound == Some(Bound::AtMost));
    let same_amount = (said.value == given.value && said.unit == given.unit)
        || (said.days().is_some() && said.days() == given.days());
    same_amount && same_bound && same_start
}
