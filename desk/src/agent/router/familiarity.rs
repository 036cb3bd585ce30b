//! How near a message is to anything that the router has seen.

use serde::{Deserialize, Serialize};

const STEPS: f32 = i8::MAX as f32;
/// Each costs a pass over all examples.
const HELD_BACK: usize = 300;
/// The share of held-back examples that count as too novel.
const NOVEL_SHARE: f32 = 0.01;

/// The examples' embeddings, a byte to a number: a quarter of the memory, and quick to compare.
#[derive(Serialize, Deserialize)]
pub struct Seen(Vec<Vec<i8>>);

impl Seen {
    /// The embeddings have unit length.
    pub fn new<'a>(embeddings: impl Iterator<Item = &'a [f32]>) -> Self {
        Self(embeddings.map(quantised).collect())
    }

    /// The cosine to the nearest example.
    pub fn familiarity(&self, embedding: &[f32]) -> f32 {
        nearest(&quantised(embedding), self.0.iter())
    }

    /// The familiarity that nearly all examples reach when each is held back from the rest.
    pub fn lowest_usual(&self) -> f32 {
        let others = |held: usize| self.0[..held].iter().chain(&self.0[held + 1..]);
        let sample = (0..self.0.len()).step_by(self.0.len().div_ceil(HELD_BACK).max(1));
        let mut usual: Vec<f32> = sample.map(|held| nearest(&self.0[held], others(held))).collect();
        usual.sort_by(f32::total_cmp);
        usual.get((usual.len() as f32 * NOVEL_SHARE) as usize).copied().unwrap_or(f32::INFINITY)
    }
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
        let seen = Seen::new(examples.iter().map(|example| &example[..]));
        assert!((seen.lowest_usual() - 0.8).abs() < 0.01);
        assert!(seen.familiarity(&[0.96, 0.28, 0.0]) > seen.lowest_usual());
        assert!(seen.familiarity(&[0.0, 0.6, 0.8]) < seen.lowest_usual());
    }
}
