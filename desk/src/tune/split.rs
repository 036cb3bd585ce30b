//! Picks the training and held-out messages, so that no wording, or near-copy of one, is in both.

use super::seed::Seed;
use crate::agent::router::wording;
use domain::{intent::Intent, language::Language};
use std::collections::HashMap;

/// Two messages are near-copies when this much of their runs of three letters is shared.
const NEAR_COPY: f32 = 0.6;

/// Refunds have the most to get right, and the two kinds that need no tool are told apart by the router alone.
fn percent(intent: Intent) -> usize {
    match intent {
        Intent::Refund => 27,
        Intent::Policy | Intent::Human => 16,
        Intent::OffTopic => 12,
        Intent::OrderStatus | Intent::RefundStatus => 10,
        Intent::Chat => 9,
    }
}

pub(super) struct Split {
    pub training: Vec<Seed>,
    pub held_out: Vec<Seed>,
}

/// Every correction is trained on. The counts are of shipped examples, rounded up for each intent.
pub(super) fn split(corrections: Vec<Seed>, mut shipped: Vec<Seed>, training: usize, held_out: usize) -> Split {
    shipped.sort_by_cached_key(|seed| seed.dice().u64(..));
    let mut taken = Wordings::default();
    corrections.iter().for_each(|seed| taken.add(seed));
    let held_out = pick(&shipped, held_out, &taken);
    // A shipped example near a correction may be the very label that staff overruled.
    held_out.iter().for_each(|seed| taken.add(seed));
    // A base model knows English best, so a message in another language is twice as likely to be trained on.
    shipped.sort_by_cached_key(|seed| seed.dice().u64(..) >> u8::from(seed.example.language != Language::english()));
    Split { training: [corrections, pick(&shipped, training, &taken)].concat(), held_out }
}

fn pick(seeds: &[Seed], count: usize, taken: &Wordings) -> Vec<Seed> {
    let of_intent = |intent: Intent| {
        let free =
            seeds.iter().filter(move |seed| seed.example.label.intent == intent && !taken.has_near_copy_of(seed));
        free.take(count.saturating_mul(percent(intent)).div_ceil(100)).cloned()
    };
    Intent::ALL.into_iter().flat_map(of_intent).collect()
}

type Trigram = [char; 3];

#[derive(Default)]
struct Wordings {
    sizes: Vec<usize>,
    holders: HashMap<Trigram, Vec<usize>>,
}

impl Wordings {
    fn add(&mut self, seed: &Seed) {
        let trigrams = trigrams(seed);
        trigrams.iter().for_each(|&trigram| self.holders.entry(trigram).or_default().push(self.sizes.len()));
        self.sizes.push(trigrams.len());
    }

    fn has_near_copy_of(&self, seed: &Seed) -> bool {
        let (trigrams, mut shared) = (trigrams(seed), vec![0; self.sizes.len()]);
        trigrams.iter().filter_map(|trigram| self.holders.get(trigram)).flatten().for_each(|&at| shared[at] += 1);
        let is_near =
            |(&shared, &size): (&usize, &usize)| shared as f32 >= NEAR_COPY * (size + trigrams.len() - shared) as f32;
        shared.iter().zip(&self.sizes).any(is_near)
    }
}

/// Case, punctuation and the value of a number make no difference.
fn trigrams(seed: &Seed) -> Vec<Trigram> {
    let letters: Vec<char> = format!(" {} ", wording(&seed.example.text)).chars().collect();
    let mut trigrams: Vec<Trigram> = letters.array_windows().copied().collect();
    trigrams.sort_unstable();
    trigrams.dedup();
    trigrams
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::router::{Example, shipped_examples};
    use std::collections::HashSet;

    fn seed(text: &str) -> Seed {
        Seed::shipped(Example { text: text.to_owned(), ..shipped_examples().swap_remove(0) })
    }

    #[test]
    fn a_typo_a_number_or_a_please_makes_no_new_wording() {
        let mut wordings = Wordings::default();
        wordings.add(&seed("where is my order 4471"));
        for copy in ["Where is my order #9?", "were is my order 4471", "where is my order 12 please"] {
            assert!(wordings.has_near_copy_of(&seed(copy)), "{copy}");
        }
        assert!(!wordings.has_near_copy_of(&seed("has order 4471 been sent")));
    }

    #[test]
    fn no_held_out_message_is_near_a_trained_one_or_a_correction() {
        let shipped: Vec<Seed> = shipped_examples().into_iter().map(Seed::shipped).collect();
        let corrected = split(Vec::new(), shipped.clone(), 0, 60).held_out.swap_remove(0);
        let parts = split(vec![corrected.clone()], shipped, 600, 60);
        assert!(parts.training.len() > 600 && parts.held_out.len() >= 60 && parts.training.contains(&corrected));
        let sets =
            |seeds: &[Seed]| seeds.iter().map(|it| HashSet::from_iter(trigrams(it))).collect::<Vec<HashSet<_>>>();
        let trained = sets(&parts.training);
        for held in sets(&parts.held_out) {
            let likeness = |other| held.intersection(other).count() as f32 / held.union(other).count() as f32;
            assert!(trained.iter().all(|other| likeness(other) < NEAR_COPY));
        }
    }
}
