//! Orders paragraphs by meaning and keywords together, and decides which of them answer.

use super::{
    found::Found,
    index::{Index, Occurrence},
    question::Question,
    terms::terms_of,
    themes::LEAST_AGREEMENT,
    verdict::{self, Asking, Meaning},
};
use crate::words::Kind;
use domain::policy::{Hit, Paragraph};
use std::collections::BTreeMap;

// What a full match of each kind adds to a score, where the closeness of a typical answer is 1.
const KEYWORDS: f32 = 1.25;
/// An answer often lacks its question's words, which its neighbours then supply.
const CLOSENESS_OF_THE_FILE: f32 = 0.9;
/// A section's opening states its rule, and gains if the heading is all that is asked.
const OPENS_THE_SECTION: f32 = 0.25;
/// For each unit of agreement on a theme, of which a sure match has about five.
const THEME: f32 = 0.2;
/// Only the best so many by closeness and keywords are compared by theme, which bounds that work.
const CANDIDATES: usize = 24;
/// A whole file is named, rather than merely touched on, by a question of at most this many terms.
const MAX_BROAD_TERMS: usize = 2;
/// A further paragraph that answers scores at most this much less than the first.
const RUNNER_UP: f32 = 0.25;
/// A paragraph's lead is measured from the mean of this many after the best.
const RIVALS: usize = 8;
/// How far behind the best a rival usually is. It stands in for those that a small shop lacks.
const USUAL_LEAD: f32 = 1.5;

pub(super) fn rank(
    index: &Index,
    question: &Question,
    asking: Asking,
    closeness: &[f32],
    agreement: impl Fn(usize) -> f32,
    k: usize,
) -> Vec<Hit> {
    let found: Vec<Found> = question.terms.iter().map(|term| Found::new(term, index)).collect();
    let telling: Vec<&Found> =
        found.iter().filter(|found| found.is_mentioned() && found.term.kind != Kind::Everyday).collect();
    let opens = |found: &Found, entry: usize| found.at(entry).is_some_and(|(_, place)| place.opens_section);
    // "Returns for electronics" names a section, and with the product the paragraph in it that is meant.
    let states_the_rule_for_it = |entry: usize| {
        let narrows = |found: &Found| found.term.kind == Kind::Product && found.is_in(entry) && !opens(found, entry);
        telling.iter().any(|found| narrows(found))
            && telling.iter().any(|found| opens(found, entry))
            && telling.iter().all(|found| opens(found, entry) || narrows(found))
    };
    let opens_named_section = |entry: usize| {
        let is_broad = || found.len() <= MAX_BROAD_TERMS || index.entries[entry].section.is_some();
        !telling.is_empty() && telling.iter().all(|found| opens(found, entry)) && is_broad()
    };
    // A question of common words alone cannot make a full match.
    let whole = found.iter().map(|found| found.weight).sum::<f32>().max(index.rarity(1));
    let mut scores = with_their_files(index, closeness);
    for (entry, score) in scores.iter_mut().enumerate() {
        *score += KEYWORDS * keywords(index, &found, entry) / whole
            + OPENS_THE_SECTION * f32::from(opens_named_section(entry) || states_the_rule_for_it(entry));
    }
    let mut order = best(&scores, k.max(CANDIDATES));
    for (place, &entry) in order.iter().enumerate() {
        // The rest stay behind the candidates, so that the first hits are the same for any `k`.
        scores[entry] += THEME * if place < CANDIDATES { agreement(entry) } else { LEAST_AGREEMENT };
    }
    order.sort_by(|one, other| scores[*other].total_cmp(&scores[*one]));
    let Some(&first) = order.first() else { return Vec::new() };
    let rival = |place: usize| order.get(place).map_or(scores[first] - USUAL_LEAD, |&entry| scores[entry]);
    let field = (1..=RIVALS).map(rival).sum::<f32>() / RIVALS as f32;
    let answers = |entry: usize| {
        (asking == Asking::OfTheShop && verdict::holds_it_all(&found, entry, opens_named_section(entry)))
            || verdict::answers(
                question,
                asking,
                &found,
                entry,
                Meaning { closeness: closeness[entry], agreement: agreement(entry), lead: scores[entry] - field },
            )
    };
    let adds_to_the_first = |entry: usize| {
        let is_beside = index.entries[first].paragraph.headings == index.entries[entry].paragraph.headings;
        let tells_more = telling.iter().any(|found| found.is_in(entry) && !found.is_in(first));
        (opens_named_section(first) && opens_named_section(entry) && is_beside)
            || (scores[entry] >= scores[first] - RUNNER_UP && (is_beside || tells_more) && answers(entry))
    };
    let hit = |&entry: &usize| Hit {
        paragraph: index.entries[entry].paragraph.clone(),
        score: scores[entry],
        answers: answers(first) && (entry == first || adds_to_the_first(entry)),
    };
    order.iter().take(k).map(hit).collect()
}

fn with_their_files(index: &Index, mut closeness: &[f32]) -> Vec<f32> {
    let mut scores = Vec::with_capacity(closeness.len());
    for file in &index.files {
        let own = closeness.split_off(..file.entries.len()).unwrap_or_default();
        let mean = own.iter().sum::<f32>() / own.len() as f32;
        scores.extend(own.iter().map(|closeness| closeness + CLOSENESS_OF_THE_FILE * mean));
    }
    scores
}

/// BM25, over meanings rather than words.
fn keywords(index: &Index, found: &[Found], entry: usize) -> f32 {
    let met = found.iter().filter_map(|found| Some((found.weight, found.at(entry)?)));
    met.map(|(weight, (fit, place))| weight * fit * strength(index, entry, &place)).sum()
}

/// The entries with the highest scores, best first.
fn best(scores: &[f32], count: usize) -> Vec<usize> {
    let by_score = |one: &usize, other: &usize| scores[*other].total_cmp(&scores[*one]).then(one.cmp(other));
    let mut order: Vec<usize> = (0..scores.len()).collect();
    if count < order.len() {
        order.select_nth_unstable_by(count, by_score);
        order.truncate(count);
    }
    order.sort_unstable_by(by_score);
    order
}

/// BM25's term frequency. A heading counts as most of one mention.
fn strength(index: &Index, entry: usize, place: &Occurrence) -> f32 {
    let count = f32::from(place.count) + if place.in_section { 0.7 } else { 0.1 };
    let length = 0.25 + 0.75 * index.entries[entry].length / index.mean_length;
    count * 2.2 / (count + 1.2 * length)
}

/// The paragraph that holds most of `keywords`, itself or in its section's heading, and `number` too.
pub(super) fn stating<'a>(index: &'a Index, keywords: &str, number: Option<&str>) -> Option<&'a Paragraph> {
    let keywords = terms_of(keywords);
    let mut held: BTreeMap<usize, (usize, f32)> = BTreeMap::new();
    for (entry, place) in keywords.iter().flat_map(|term| index.holding(term)).filter(|(_, place)| place.is_own()) {
        let (count, sum) = held.entry(*entry).or_default();
        *count += 1;
        *sum += strength(index, *entry, place);
    }
    // The number is strong evidence by itself.
    let needed = keywords.len() as f32 * if number.is_some() { 0.6 } else { 0.75 };
    let number = number.and_then(|number| terms_of(number).into_iter().next());
    let has_number =
        |entry: usize| number.iter().all(|number| index.holding(number).iter().any(|(other, _)| *other == entry));
    let fitting = held.into_iter().rev().filter(|(entry, (count, _))| *count as f32 >= needed && has_number(*entry));
    let best = fitting.max_by(|(_, one), (_, other)| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
    best.map(|(entry, _)| &index.entries[entry].paragraph)
}
