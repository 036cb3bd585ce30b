//! Orders paragraphs by meaning and keywords together, and decides which of them answer.

use super::{
    index::Index,
    matches::Matches,
    question::Question,
    terms::terms_of,
    themes::LEAST_AGREEMENT,
    verdict::{self, Asking, Meaning},
};
use domain::policy::{Hit, Paragraph};
use std::collections::BTreeMap;

// What a full match of each kind adds to a score, where the closeness of a typical answer is 1.
const KEYWORDS: f32 = 1.25;
/// One shared word is mostly chance, and all of several seldom.
const EVERY_SUBJECT: f32 = 0.15;
/// An answer often lacks its question's words, which its neighbours then supply.
const CLOSENESS_OF_THE_FILE: f32 = 0.9;
/// Counted into each file's mean, or a paragraph alone in its file would count twice.
const USUAL_NEIGHBOURS: f32 = 2.0;
/// A section's opening states its rule, and gains if the heading is all that is asked.
const OPENS_THE_SECTION: f32 = 0.25;
/// The rule for sale items is not the answer to a question on items at large.
const ANOTHER_CASE: f32 = -0.4;
/// A paragraph that opens with a yes or a no was written for a question that takes one.
const VERDICT_WANTED: f32 = 0.3;
const VERDICT_UNWANTED: f32 = -0.8;
/// For each unit of agreement on a theme, of which a sure match has about five.
const THEME: f32 = 0.2;
/// Only the best so many by closeness and keywords are compared by theme, which bounds that work.
const CANDIDATES: usize = 24;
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
    let words = Matches::new(index, question);
    let for_a_verdict =
        VERDICT_WANTED * f32::from(question.wants_yes_or_no) + VERDICT_UNWANTED * f32::from(question.is_open);
    let mut scores = with_their_files(index, closeness);
    for (entry, score) in scores.iter_mut().enumerate() {
        *score += KEYWORDS * words.share(entry)
            + EVERY_SUBJECT * f32::from(words.holds_several_subjects(entry))
            + OPENS_THE_SECTION * f32::from(words.opens_named_section(entry) || words.states_the_rule_for_it(entry))
            + ANOTHER_CASE * f32::from(words.is_for_another_case(entry))
            + for_a_verdict * f32::from(index.entries[entry].is_verdict);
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
        let meaning = Meaning { closeness: closeness[entry], agreement: agreement(entry), lead: scores[entry] - field };
        verdict::answers(question, asking, &words, entry, meaning)
    };
    let adds_to_the_first = |entry: usize| {
        let is_beside = index.entries[first].paragraph.headings == index.entries[entry].paragraph.headings;
        let tells_more = words.telling().any(|found| found.is_in(entry) && !found.is_in(first));
        (words.opens_named_section(first) && words.opens_named_section(entry) && is_beside)
            || (scores[entry] >= scores[first] - RUNNER_UP && (is_beside || tells_more) && answers(entry))
    };
    let is_answered = answers(first);
    let hit = |&entry: &usize| Hit {
        paragraph: index.entries[entry].paragraph.clone(),
        score: scores[entry],
        answers: is_answered && (entry == first || adds_to_the_first(entry)),
    };
    order.iter().take(k).map(hit).collect()
}

fn with_their_files(index: &Index, mut closeness: &[f32]) -> Vec<f32> {
    let mut scores = Vec::with_capacity(closeness.len());
    let usual = closeness.iter().sum::<f32>() / closeness.len() as f32;
    for file in &index.files {
        let own = closeness.split_off(..file.entries.len()).unwrap_or_default();
        let mean = (own.iter().sum::<f32>() + USUAL_NEIGHBOURS * usual) / (own.len() as f32 + USUAL_NEIGHBOURS);
        scores.extend(own.iter().map(|closeness| closeness + CLOSENESS_OF_THE_FILE * mean));
    }
    scores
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

/// The paragraph that holds most of `keywords`, itself or in its section's heading, and `number` too.
pub(super) fn stating<'a>(index: &'a Index, keywords: &str, number: Option<&str>) -> Option<&'a Paragraph> {
    let keywords = terms_of(keywords);
    let mut held: BTreeMap<usize, (usize, f32)> = BTreeMap::new();
    for (entry, place) in keywords.iter().flat_map(|term| index.holding(term)).filter(|(_, place)| place.is_own()) {
        let (count, sum) = held.entry(*entry).or_default();
        *count += 1;
        *sum += index.strength(*entry, place, false);
    }
    // The number is strong evidence by itself.
    let needed = keywords.len() as f32 * if number.is_some() { 0.6 } else { 0.75 };
    let number = number.and_then(|number| terms_of(number).into_iter().next());
    let has_number = |entry: usize| number.iter().all(|number| index.holds(entry, number));
    let fitting = held.into_iter().rev().filter(|(entry, (count, _))| *count as f32 >= needed && has_number(*entry));
    let best = fitting.max_by(|(_, one), (_, other)| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
    best.map(|(entry, _)| &index.entries[entry].paragraph)
}
