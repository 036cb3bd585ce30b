//! How near a message is to anything that the router has seen.

use super::text::wording;
use linear::{Coarse, with_length};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Each costs a pass over all examples.
const HELD_BACK: usize = 300;
/// The share of held-back examples that count as too novel.
const NOVEL_SHARE: f32 = 0.01;

#[derive(Clone, Serialize, Deserialize)]
pub struct Seen {
    embeddings: Vec<Coarse>,
    letters: BTreeSet<char>,
}

impl Seen {
    pub fn new<'a>(examples: impl Iterator<Item = (&'a str, &'a [f32])>) -> Self {
        let mut seen = Self { embeddings: Vec::new(), letters: BTreeSet::new() };
        examples.for_each(|(text, embedding)| seen.add(text, embedding));
        seen
    }

    pub fn add(&mut self, text: &str, embedding: &[f32]) {
        self.embeddings.push(direction(embedding));
        self.letters.extend(letters(text));
    }

    /// In the order in which they were added.
    pub fn embeddings(&self) -> impl Iterator<Item = Vec<f32>> {
        self.embeddings.iter().map(Coarse::to_vec)
    }

    /// The cosine to the nearest example, times the share of the text's letters that examples use. An embedder that
    /// cannot read a script gives all of it one vector, which may be that of an emoji among the examples.
    pub fn familiarity(&self, text: &str, embedding: &[f32]) -> f32 {
        let letters = letters(text);
        let foreign = letters.iter().filter(|letter| !self.letters.contains(letter)).count();
        direction(embedding).nearest(&self.embeddings) * (1.0 - foreign as f32 / letters.len().max(1) as f32)
    }

    /// The familiarity that nearly all examples reach when each is held back from the rest.
    pub fn lowest_usual(&self) -> f32 {
        let all = &self.embeddings;
        let nearest_other = |held: usize| all[held].nearest(&all[..held]).max(all[held].nearest(&all[held + 1..]));
        let sample = (0..all.len()).step_by(all.len().div_ceil(HELD_BACK).max(1));
        let mut usual: Vec<f32> = sample.map(nearest_other).collect();
        usual.sort_by(f32::total_cmp);
        usual.get((usual.len() as f32 * NOVEL_SHARE) as usize).copied().unwrap_or(f32::INFINITY)
    }
}

fn direction(embedding: &[f32]) -> Coarse {
    Coarse::of(&with_length(embedding.to_vec(), 1.0))
}

fn letters(text: &str) -> Vec<char> {
    wording(text).chars().filter(|c| c.is_alphabetic()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_unlike_every_example_falls_below_the_usual() {
        let examples = [[1.0, 0.0, 0.0], [0.8, 0.6, 0.0], [0.6, 0.8, 0.0]];
        let seen = Seen::new(examples.iter().map(|example| ("ab", &example[..])));
        assert!((seen.lowest_usual() - 0.8).abs() < 0.01);
        assert!(seen.familiarity("Ba!", &[0.96, 0.28, 0.0]) > seen.lowest_usual());
        assert!(seen.familiarity("Ba!", &[0.0, 0.6, 0.8]) < seen.lowest_usual());
        assert!(seen.familiarity("என் a", &examples[0]) < seen.lowest_usual());
    }
}
