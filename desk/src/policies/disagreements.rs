//! Finds return windows and approval limits in the policies that differ from the settings, which alone decide.

use crate::words::{Bound, LEXICON, Measure, Part, Quantity, Role, gloss, read, sentences, without_orders};
use domain::{
    policy::{Disagreement, Paragraph},
    rules::Rules,
};

/// Days beside these words count something else, such as the wait for the money or for the courier.
const OTHER_CLOCKS: &str =
    "take process credit pickup reach issue warranty repair cancel exchange replace inspect report";

pub(super) fn find(paragraph: &Paragraph, rules: &Rules) -> Vec<Disagreement> {
    let parts_of = |text: &str| read(&gloss(text));
    let heading = parts_of(paragraph.headings.last().unwrap_or(&paragraph.document));
    let mut introduction = Vec::new();
    let mut found = Vec::new();
    for text in sentences(without_orders(&paragraph.text)) {
        let parts = parts_of(text);
        let sentence = [introduction.as_slice(), &parts].concat();
        let sums = parts.iter().filter_map(Part::quantity).filter(|sum| sum.measure() == Measure::Money).count();
        for (quantity, near) in stretches(&parts) {
            let difference = window(quantity, near, &sentence, &heading, rules)
                .or_else(|| limit(quantity, if sums > 1 { near } else { &sentence }, rules));
            found.extend(difference.map(|(setting, policy_says, setting_says)| Disagreement {
                paragraph_id: paragraph.id.clone(),
                setting,
                policy_says,
                setting_says,
            }));
        }
        if text.ends_with(':') {
            introduction = parts;
        }
    }
    found.dedup();
    found
}

/// Each quantity with the words that belong to it: `10 days for electronics`, `and 30 days for the rest`.
fn stretches(parts: &[Part]) -> Vec<(&Quantity, &[Part])> {
    let quantities: Vec<(usize, &Quantity)> =
        parts.iter().enumerate().filter_map(|(at, part)| Some((at, part.quantity()?))).collect();
    let separates =
        |at: &usize| matches!(parts[*at], Part::Mark(',' | ';') | Part::Grammar(Role::And | Role::But | Role::Or));
    let cuts = quantities.windows(2).map(|pair| (pair[0].0..pair[1].0).find(separates).unwrap_or(pair[1].0));
    let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([parts.len()]).collect();
    std::iter::zip(quantities, cuts.windows(2)).map(|((_, quantity), cut)| (quantity, &parts[cut[0]..cut[1]])).collect()
}

fn mentions(parts: &[Part], words: &str) -> bool {
    let meanings: Vec<String> = words.split(' ').map(|word| LEXICON.meaning(word)).collect();
    parts.iter().filter_map(Part::word).any(|word| meanings.contains(&word.meaning))
}

type Difference = (String, String, String);

fn window(
    quantity: &Quantity,
    near: &[Part],
    sentence: &[Part],
    heading: &[Part],
    rules: &Rules,
) -> Option<Difference> {
    let days = quantity.days().filter(|days| *days > 0)?;
    let asks_for_refund = mentions(sentence, "refund") && mentions(sentence, "ask window");
    let is_listed = mentions(heading, "return") && near.contains(&Part::Mark(':'));
    let is_about_money = mentions(near, "refund")
        && !asks_for_refund
        && quantity.bound == Some(Bound::AtMost)
        && near.iter().find_map(Part::word).is_some_and(|first| first.meaning == "refund");
    let counts_something_else = mentions(near, OTHER_CLOCKS)
        && !mentions(near, "window")
        && !(mentions(near, "return") && mentions(near, "deliver") && quantity.bound.is_some());
    if !(mentions(sentence, "return") || asks_for_refund || is_listed) || counts_something_else || is_about_money {
        return None;
    }
    let category = |parts| rules.category_window_days.iter().find(|(category, _)| names(parts, category));
    let (setting, allowed) = match category(near).or_else(|| category(heading).filter(|_| !mentions(near, "else"))) {
        Some((category, allowed)) => (format!("category_window_days.{category}"), *allowed),
        None => ("window_days".to_owned(), rules.window_days),
    };
    (days != allowed).then(|| (setting, format!("{days} days"), format!("{allowed} days")))
}

/// Whether the words name a category or one of its products, other than as an exception.
fn names(parts: &[Part], category: &str) -> bool {
    let category: Vec<String> =
        read(&gloss(category)).iter().filter_map(Part::word).map(|word| word.meaning.clone()).collect();
    let before_exceptions = parts.split(|part| part.role() == Some(Role::Unless)).next().unwrap_or_default();
    let is_named = |wanted: &String| {
        before_exceptions.iter().enumerate().any(|(at, part)| {
            let negated = at > 0 && parts[at - 1].role() == Some(Role::Not);
            !negated
                && part
                    .word()
                    .is_some_and(|word| word.meaning == *wanted || LEXICON.suggests(&word.meaning).contains(wanted))
        })
    };
    !category.is_empty() && category.iter().all(is_named)
}

fn limit(quantity: &Quantity, sentence: &[Part], rules: &Rules) -> Option<Difference> {
    let is_limit = quantity.measure() == Measure::Money && quantity.bound.is_some() && quantity.from.is_none();
    // A sum over a period is the customer's or the day's limit.
    let over_a_period =
        sentence.iter().filter_map(Part::quantity).any(|other| other.days().is_some_and(|days| days > 7))
            || mentions(sentence, "daily month year");
    if !is_limit
        || over_a_period
        || !mentions(sentence, "refund")
        || !mentions(sentence, "approve supervisor review automatically")
    {
        return None;
    }
    let stated = rules.currency.parse(&quantity.value).ok().filter(|stated| *stated != rules.approval_limit)?;
    Some(("approval_limit".to_owned(), rules.currency.format(stated), rules.currency.format(rules.approval_limit)))
}
