//! How near a message is to anything that the router has seen.

use super::text::embedding_text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const STEPS: f32 = i8::MAX as f32;
/// Each costs a pass over all examples.
const HELD_BACK: usize = 300;
/// The share of held-back examples that count as too novel.
const NOVEL_SHARE: f32 = 0.01;

#[derive(Clone, Serialize, Deserialize)]
pub struct Seen {
    /// A byte to a number: a quarter of the memory, and quick to compare.
    embeddings: Vec<Vec<i8>>,
    letters: BTreeSet<char>,
}

impl Seen {
    /// From texts and their embeddings, which have unit length.
    pub fn new<'a>(examples: impl Iterator<Item = (&'a str, &'a [f32])>) -> Self {
        let mut seen = Self { embeddings: Vec::new(), letters: BTreeSet::new() };
        examples.for_each(|(text, embedding)| seen.add(text, embedding));
        seen
    }

    pub fn add(&mut self, text: &str, embedding: &[f32]) {
        self.embeddings.push(quantised(embedding));
        self.letters.extend(letters(text));
    }

    /// As they were added, but for rounding.
    pub fn embeddings(&self) -> impl Iterator<Item = Vec<f32>> {
        self.embeddings.iter().map(|steps| steps.iter().map(|&step| f32::from(step) / STEPS).collect())
    }

    /// The cosine to the nearest example, times the share of the text's letters that examples use. An embedder that
    /// cannot read a script gives all of it one vector, which may be that of an emoji among the examples.
    pub fn familiarity(&self, text: &str, embedding: &[f32]) -> f32 {
        let letters = letters(text);
        let foreign = letters.iter().filter(|letter| !self.letters.contains(letter)).count();
        nearest(&quantised(embedding), self.embeddings.iter()) * (1.0 - foreign as f32 / letters.len().max(1) as f32)
    }

    /// The familiarity that nearly all examples reach when each is held back from the rest.
    pub fn lowest_usual(&self) -> f32 {
        let all = &self.embeddings;
        let others = |held: usize| all[..held].iter().chain(&all[held + 1..]);
        let sample = (0..all.len()).step_by(all.len().div_ceil(HELD_BACK).max(1));
        let mut usual: Vec<f32> = sample.map(|held| nearest(&all[held], others(held))).collect();
        usual.sort_by(f32::total_cmp);
        usual.get((usual.len() as f32 * NOVEL_SHARE) as usize).copied().unwrap_or(f32::INFINITY)
    }
}

fn letters(text: &str) -> Vec<char> {
    embedding_text(text).chars().filter(|c| c.is_alphabetic()).collect()
}

fn quantised(embedding: &[f32]) -> Vec<i8> {
    embedding.iter().map(|value| (value * STEPS).round() as i8).collect()
}

fn nearest<'a>(embedding: &[i8], others: impl Iterator<Item = &'a Vec<i8>>) -> f32 {
    let closest = others.map(|other| whole_dot(embedding, other)).max().unwrap_or(0);
    (closest as f32 / (STEPS * STEPS)).min(1.0)
}

fn whole_dot(a: &[i8], b: &[i8]) -> i32 {
    // Cutting `b` to length lets the optimiser drop the bounds checks and use vector instructions.
    let (b, end) = (&b[..a.len()], a.len());
    let (mut sum, mut at) = (0, 0);
    while at < end {
        sum += a[at] as i32 * b[at] as i32;
        at += 1;
    }
    sum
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
