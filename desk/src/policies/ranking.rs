//! Orders paragraphs by meaning and keywords together, and decides which of them answer.

use super::{
    embedded::Likeness,
    index::Index,
    matches::Matches,
    question::Question,
    verdict::{self, Asking, Meaning},
};
use domain::policy::Hit;
use std::collections::HashMap;

// What a full match of each kind adds to a score. They were fitted to the development shops that docs/policies.md names.
/// An answer often lacks its question's words, which its neighbours then supply.
const CLOSENESS_NEARBY: f32 = 1.25;
const KEYWORDS: f32 = 1.0;
/// Added to that, as far as the embedding is in doubt.
const KEYWORDS_IN_DOUBT: f32 = 0.55;
const ECHO: f32 = 0.6;
/// One shared word is mostly chance, and all of several seldom.
const EVERY_SUBJECT: f32 = 0.2;
/// A section's opening states its rule, and gains if the heading is all that is asked.
const OPENS_THE_SECTION: f32 = 0.25;
/// The rule for sale items is not the answer to a question on items at large.
const ANOTHER_CASE: f32 = -0.9;
/// A paragraph that opens with a yes or a no was written for a question that takes one.
const VERDICT_WANTED: f32 = 0.25;
const VERDICT_UNWANTED: f32 = -0.7;
// The same for each part of a `Likeness`.
const OPENING: f32 = 0.4;
const OWN_SHARE: f32 = 1.3;
// One model wrote the examples and those shops, which flatters the examples, so these three are 70% of their fit.
const AGREEMENT: f32 = 0.2;
const EXPECTED: f32 = 1.05;
const APPEAL: f32 = -0.75;

/// What a neighbour counts for, against the one a step nearer.
const FADE: f32 = 0.7;
/// Only the best so many by closeness and keywords get a closer look, which bounds that work.
const CANDIDATES: usize = 24;
/// A further paragraph that answers scores at most this much less than the first.
const RUNNER_UP: f32 = 0.25;
/// A paragraph's lead is measured from the mean of this many after the best.
const RIVALS: usize = 8;
/// How far behind the best a rival usually is. It stands in for those that a small shop lacks.
const USUAL_LEAD: f32 = 1.5;

/// `doubt`, from 0 to 1, is how little the query's embedding can be relied on.
pub(super) fn rank(
    index: &Index,
    question: &Question,
    asking: Asking,
    closeness: &[f32],
    compare: impl FnOnce(&[usize]) -> Vec<Likeness>,
    doubt: f32,
    k: usize,
) -> Vec<Hit> {
    let words = Matches::new(index, question);
    let for_a_verdict =
        VERDICT_WANTED * f32::from(question.wants_yes_or_no) + VERDICT_UNWANTED * f32::from(question.is_open);
    let keywords = KEYWORDS + doubt * KEYWORDS_IN_DOUBT;
    let nearby = nearby(index.files.iter().map(|file| file.entries.len()), closeness);
    let score = |entry: usize| {
        closeness[entry]
            + CLOSENESS_NEARBY * nearby[entry]
            + keywords * words.share(entry)
            + ECHO * words.echo[entry]
            + EVERY_SUBJECT * f32::from(words.holds_several_subjects(entry))
            + OPENS_THE_SECTION * f32::from(words.opens_named_section(entry) || words.states_the_rule_for_it(entry))
            + ANOTHER_CASE * f32::from(words.is_for_another_case(entry))
            + for_a_verdict * f32::from(index.entries[entry].is_verdict)
    };
    let mut scores: Vec<f32> = (0..closeness.len()).map(score).collect();
    let mut order = best(&scores, k.max(CANDIDATES));
    let candidates = &order[..order.len().min(CANDIDATES)];
    let likeness: HashMap<usize, Likeness> = candidates.iter().copied().zip(compare(candidates)).collect();
    // The closer look takes the place of closeness. The rest stay behind, so that the first hits are the same for any `k`.
    let change = |entry: usize| likeness.get(&entry).map(|likeness| worth(likeness) - closeness[entry]);
    let least = candidates.iter().filter_map(|&entry| change(entry)).fold(f32::MAX, f32::min);
    order.iter().for_each(|&entry| scores[entry] += change(entry).unwrap_or(least));
    order.sort_by(|one, other| scores[*other].total_cmp(&scores[*one]));
    let Some(&first) = order.first() else { return Vec::new() };
    let rival = |place: usize| order.get(place).map_or(scores[first] - USUAL_LEAD, |&entry| scores[entry]);
    let field = (1..=RIVALS).map(rival).sum::<f32>() / RIVALS as f32;
    let answers = |entry: usize| {
        let meaning = |likeness: &Likeness| Meaning {
            closeness: closeness[entry],
            agreement: likeness.agreement,
            lead: scores[entry] - field,
        };
        likeness
            .get(&entry)
            .is_some_and(|likeness| verdict::answers(question, asking, &words, entry, meaning(likeness)))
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

fn worth(likeness: &Likeness) -> f32 {
    let Likeness { opening, own_share, agreement, expected, appeal } = likeness;
    OPENING * opening + OWN_SHARE * own_share + AGREEMENT * agreement + EXPECTED * expected + APPEAL * appeal
}

/// For each entry: the mean closeness of the others in its file, of which the nearer count for more.
fn nearby(file_lengths: impl IntoIterator<Item = usize>, mut closeness: &[f32]) -> Vec<f32> {
    let usual = closeness.iter().sum::<f32>() / closeness.len() as f32;
    // The faded sum and count of those that were passed.
    let passed = |(sum, count): &mut (f32, f32), next: &f32| {
        let before = (*sum, *count);
        (*sum, *count) = (FADE * (*sum + next), FADE * (*count + 1.0));
        Some(before)
    };
    let mut means = Vec::with_capacity(closeness.len());
    for length in file_lengths {
        let own = closeness.split_off(..length).unwrap_or_default();
        let below: Vec<(f32, f32)> = own.iter().rev().scan((0.0, 0.0), passed).collect();
        let sides = own.iter().scan((0.0, 0.0), passed).zip(below.into_iter().rev());
        // One usual neighbour is counted in, for a paragraph that has no other.
        means.extend(sides.map(|(above, below)| (above.0 + below.0 + usual) / (above.1 + below.1 + 1.0)));
    }
    means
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_neighbour_counts_by_how_near_it_is_and_only_in_its_own_file() {
        let means = nearby([4, 1], &[1.0, 0.0, 0.0, 0.0, 0.0]);
        assert!(means[1] > means[2] && means[2] > means[3] && means[3] > means[0], "{means:?}");
        assert_eq!(means[4], 0.2);
    }
}
