//! Orders paragraphs by meaning and keywords together, and decides which of them answer.

use super::{
    index::{Index, NEAREST_HEADING, terms_of},
    question::{Question, Term},
};
use crate::words::Kind;
use domain::policy::{Hit, Paragraph};
use std::collections::HashMap;

/// BM25's usual constants: how fast repeats of a word stop counting, and how much a paragraph's length does.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.4;
/// The weight of a full keyword match, where the closeness of a typical answer is 1.
const KEYWORDS: f32 = 1.5;
/// A further paragraph answers only with this share of the best one's score.
const RUNNER_UP: f32 = 0.85;

/// Where one term of the question occurs.
struct Found<'a> {
    term: &'a Term,
    /// The term's own weight times its rarity.
    weight: f32,
    /// How often, by entry.
    counts: HashMap<usize, f32>,
}

pub(super) fn rank(index: &Index, question: &Question, closeness: &[f32], k: usize) -> Vec<Hit> {
    let found: Vec<Found> = question.terms.iter().map(|term| Found::new(term, index)).collect();
    let present: f32 = found.iter().filter(|found| !found.counts.is_empty()).map(|found| found.weight).sum();
    let mut scores = closeness.to_vec();
    for found in &found {
        for (&entry, &count) in &found.counts {
            scores[entry] += KEYWORDS * found.weight / present.max(1.0) * saturated(index, entry, count);
        }
    }
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
    let best = order.first().map_or(0.0, |&entry| scores[entry]);
    let hits = order.into_iter().take(k).map(|entry| Hit {
        paragraph: index.entries[entry].paragraph.clone(),
        score: scores[entry] / (1.0 + KEYWORDS),
        answers: scores[entry] >= RUNNER_UP * best && answers(&found, entry, closeness[entry]),
    });
    hits.collect()
}

impl<'a> Found<'a> {
    fn new(term: &'a Term, index: &Index) -> Self {
        let mut counts = HashMap::new();
        for (other, fit) in term.met_by() {
            for &(entry, count) in index.holding(other) {
                let best: &mut f32 = counts.entry(entry).or_default();
                *best = best.max(fit * count);
            }
        }
        let holders = counts.values().map(|count| count.min(1.0)).sum::<f32>().max(1.0);
        let rarity = (1.0 + (index.entries.len() as f32 - holders + 0.5) / (holders + 0.5)).ln();
        Self { term, weight: term.weight() * rarity, counts }
    }

    fn is_in(&self, entry: usize) -> bool {
        self.counts.contains_key(&entry)
    }
}

fn saturated(index: &Index, entry: usize, count: f32) -> f32 {
    let length = 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * index.entries[entry].length / index.mean_length;
    count * (1.0 + SATURATION) / (count + SATURATION * length)
}

/// Closeness alone cannot tell: `Do you ship to Nepal?` is close to every paragraph on shipping. So the paragraph must
/// also hold what the question is about.
fn answers(found: &[Found], entry: usize, closeness: f32) -> bool {
    let subjects = || found.iter().filter(|found| matches!(found.term.kind, Kind::Topic | Kind::Name));
    let met = subjects().filter(|found| found.is_in(entry)).count();
    let strangers = subjects()
        .filter(|found| !found.term.background && !found.is_in(entry))
        .filter(|found| found.term.kind == Kind::Name || found.counts.is_empty())
        .count();
    let counted = || {
        found.iter().filter(|found| found.term.kind != Kind::Everyday && !found.counts.is_empty() || found.is_in(entry))
    };
    let whole: f32 = counted().map(|found| found.weight).sum();
    let coverage =
        counted().filter(|found| found.is_in(entry)).map(|found| found.weight).sum::<f32>() / whole.max(f32::EPSILON);
    if subjects().next().is_none() {
        return closeness >= 1.0 && coverage >= 0.75;
    }
    met > 0 && met >= 3 * strangers && coverage >= 0.4 && coverage + closeness >= 1.1
}

/// The paragraph that holds most of `keywords`, itself or in its own heading, and `number` too.
pub(super) fn stating<'a>(index: &'a Index, keywords: &str, number: Option<&str>) -> Option<&'a Paragraph> {
    let keywords = terms_of(keywords);
    let number = number.and_then(|number| terms_of(number).into_iter().next());
    // The number is strong evidence by itself.
    let needed = keywords.len() as f32 * if number.is_some() { 0.6 } else { 0.75 };
    let scored = index.entries.iter().enumerate().filter_map(|(at, entry)| {
        let counts =
            keywords.iter().filter_map(|term| entry.terms.get(term)).filter(|count| **count >= NEAREST_HEADING);
        let strengths: Vec<f32> = counts.map(|count| saturated(index, at, *count)).collect();
        let fits =
            strengths.len() as f32 >= needed.max(1.0) && number.iter().all(|number| entry.terms.contains_key(number));
        fits.then(|| (strengths.len(), strengths.iter().sum::<f32>(), &entry.paragraph))
    });
    scored.max_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1))).map(|(_, _, paragraph)| paragraph)
}
