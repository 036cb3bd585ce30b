//! Orders paragraphs by meaning and keywords together, and decides which of them answer.

use super::{
    index::{Index, Occurrence},
    question::{Question, Term},
    terms::terms_of,
};
use crate::words::Kind;
use domain::policy::{Hit, Paragraph};
use std::collections::{BTreeMap, HashMap};

/// What a full match of each kind adds to a score, where the closeness of a typical answer is 1.
const IN_PARAGRAPH: f32 = 0.25;
const IN_ONE_SENTENCE: f32 = 0.5;
const IN_SECTION_HEADING: f32 = 0.55;
const SAME_PAIRS: f32 = 0.45;
const SAME_WORDS: f32 = 0.2;
/// A question that only names a section is best answered by its opening, which states the rule.
const OPENS_THE_SECTION: f32 = 0.4;
/// A whole file is named, rather than merely touched on, by a question of at most this many terms.
const MAX_BROAD_TERMS: usize = 2;
/// What a related word is worth when the policies also use the question's own.
const SECOND_BEST_WORD: f32 = 0.5;
/// The first paragraph that answers needs this share of the best score, and a further one this share of the first's.
const FIRST_ANSWER: f32 = 0.7;
const RUNNER_UP: f32 = 0.9;

/// Where one term of the question occurs.
struct Found<'a> {
    term: &'a Term,
    /// The term's own weight times its rarity.
    weight: f32,
    /// By entry: how well its best word meets the term, and where.
    places: HashMap<usize, (f32, Occurrence)>,
}

pub(super) fn rank(index: &Index, question: &Question, closeness: &[f32], k: usize) -> Vec<Hit> {
    let found: Vec<Found> = question.terms.iter().map(|term| Found::new(term, index)).collect();
    let present = || found.iter().filter(|found| !found.places.is_empty());
    // A question of common words alone cannot make a full match.
    let whole = present().map(|found| found.weight).sum::<f32>().max(index.rarity(1));
    let telling: Vec<&Found> = present().filter(|found| found.term.kind != Kind::Everyday).collect();
    let opens_named_section = |entry: usize| {
        let opens = |found: &&Found| found.places.get(&entry).is_some_and(|(_, place)| place.opens_section);
        let is_broad = found.len() <= MAX_BROAD_TERMS || index.entries[entry].section.is_some();
        is_broad && !telling.is_empty() && telling.iter().all(opens)
    };
    let mut scores = closeness.to_vec();
    for (entry, score) in scores.iter_mut().enumerate() {
        *score +=
            keywords(index, &found, entry) / whole + if opens_named_section(entry) { OPENS_THE_SECTION } else { 0.0 };
    }
    let (pairs, words): (Vec<_>, Vec<_>) = question.wording.iter().partition(|term| term.contains(' '));
    add_wording(index, &pairs, SAME_PAIRS, &mut scores);
    add_wording(index, &words, SAME_WORDS, &mut scores);
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
    let bar = FIRST_ANSWER * order.first().map_or(0.0, |&entry| scores[entry]);
    let adds_to = |first: usize, entry: usize| {
        let is_beside = index.entries[first].paragraph.headings == index.entries[entry].paragraph.headings;
        let tells_more = telling.iter().any(|found| found.is_in(entry) && !found.is_in(first));
        (opens_named_section(first) && opens_named_section(entry) && is_beside)
            || (scores[entry] >= RUNNER_UP * scores[first] && (is_beside || tells_more))
    };
    let mut first_answer = None;
    let hits = order.into_iter().take(k).map(|entry| {
        let is_wanted = scores[entry] >= bar && first_answer.is_none_or(|first| adds_to(first, entry));
        let answers = is_wanted && answers(&found, entry, closeness[entry]);
        first_answer = first_answer.or(answers.then_some(entry));
        Hit { paragraph: index.entries[entry].paragraph.clone(), score: scores[entry], answers }
    });
    hits.collect()
}

impl<'a> Found<'a> {
    fn new(term: &'a Term, index: &Index) -> Self {
        let mut places: HashMap<usize, (f32, Occurrence)> = HashMap::new();
        let is_used = index.holding(&term.meaning).iter().any(|(_, place)| place.count > 0);
        for other in term.met_by() {
            let fit = if other == term.meaning || !is_used { 1.0 } else { SECOND_BEST_WORD };
            for (entry, here) in index.holding(other) {
                let (best, place) = places.entry(*entry).or_insert((fit, *here));
                if here.is_own() && (!place.is_own() || fit > *best) {
                    (*best, *place) = (fit, *here);
                } else if fit == *best {
                    place.sentences |= here.sentences;
                    place.count = place.count.max(here.count);
                }
            }
        }
        let holders = places.values().filter(|(fit, place)| *fit == 1.0 && place.is_own()).count();
        Self { term, weight: term.weight() * index.rarity(holders), places }
    }

    fn is_in(&self, entry: usize) -> bool {
        self.places.contains_key(&entry)
    }
}

fn keywords(index: &Index, found: &[Found], entry: usize) -> f32 {
    let (mut in_paragraph, mut in_section, mut by_sentence) = (0.0, 0.0, [0.0; 16]);
    for found in found {
        let Some((fit, place)) = found.places.get(&entry) else { continue };
        let weight = found.weight * fit;
        in_paragraph += weight * strength(index, entry, place);
        in_section += if place.in_section { weight } else { 0.0 };
        for (position, sum) in by_sentence.iter_mut().enumerate() {
            *sum += if place.in_section || place.sentences & (1 << position) != 0 { weight } else { 0.0 };
        }
    }
    IN_PARAGRAPH * in_paragraph
        + IN_ONE_SENTENCE * by_sentence.into_iter().fold(0.0, f32::max)
        + IN_SECTION_HEADING * in_section
}

fn add_wording(index: &Index, terms: &[&String], weight: f32, scores: &mut [f32]) {
    let held = || terms.iter().map(|term| index.holding(term)).filter(|held| !held.is_empty());
    let whole = held().map(|held| index.rarity(held.len())).sum::<f32>().max(index.rarity(1));
    for held in held() {
        let share = index.rarity(held.len()) / whole;
        held.iter().for_each(|(entry, place)| scores[*entry] += weight * share * strength(index, *entry, place));
    }
}

/// BM25's term frequency. A heading counts as most of one mention.
fn strength(index: &Index, entry: usize, place: &Occurrence) -> f32 {
    let count = f32::from(place.count) + if place.in_section { 0.7 } else { 0.1 };
    let length = 0.5 + 0.5 * index.entries[entry].length / index.mean_length;
    count * 2.2 / (count + 1.2 * length)
}

/// Closeness alone cannot tell: `Do you ship to Nepal?` is close to every paragraph on shipping. So the paragraph must
/// also hold what the question is about.
fn answers(found: &[Found], entry: usize, closeness: f32) -> bool {
    let is_subject = |found: &&Found| matches!(found.term.kind, Kind::Topic | Kind::Name);
    let (met, unmet): (Vec<&Found>, Vec<&Found>) =
        found.iter().filter(is_subject).partition(|found| found.is_in(entry));
    let counts = |found: &&Found| found.is_in(entry) || (found.term.kind != Kind::Everyday && !found.places.is_empty());
    let weigh = |wanted: &dyn Fn(&&Found) -> bool| found.iter().filter(wanted).map(|found| found.weight).sum::<f32>();
    let coverage = weigh(&|found| found.is_in(entry)) / weigh(&counts).max(f32::EPSILON);
    if met.is_empty() {
        return unmet.is_empty() && closeness >= 1.0 && coverage >= 0.75;
    }
    // A subject that the policies never mention is most likely the point of the question. It is excused only beside many
    // that are met, or beside two when the paragraph is closer than a typical answer even so.
    let strangers = unmet.iter().filter(|found| !found.term.background && found.places.is_empty());
    let (names, topics): (Vec<&&Found>, Vec<_>) = strangers.partition(|found| found.term.kind == Kind::Name);
    let is_close = met.len() > 1 && closeness >= 1.25;
    let is_untranslated = met.len() > 1 && names.iter().any(|found| !found.term.meaning.is_ascii());
    let excused = met.len() / 3 + usize::from(is_untranslated || (is_close && (topics.is_empty() || closeness >= 1.6)));
    let holds_it_all = unmet.is_empty() && (met.len() > 1 || met[0].term.is_phrase);
    let holds_enough = coverage + closeness >= 1.15 && coverage >= if closeness >= 1.25 { 0.3 } else { 0.4 };
    holds_it_all || (holds_enough && names.len() + topics.len() <= excused)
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
