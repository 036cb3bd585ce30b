//! Softmax regression over dense and sparse features, trained by stochastic gradient descent.

use crate::{add_scaled, dot};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use std::iter::zip;

pub const BUCKETS: usize = 1 << 18;

const EPOCHS: usize = 20;
const FIRST_RATE: f32 = 0.7;
/// Each step hides this share of a message's n-grams, and as often its embedding, so that none is relied on alone.
const HIDDEN: f32 = 0.25;
/// An error smaller than this is not worth an update. Most are, after the first pass.
const NEGLIGIBLE: f32 = 0.003;
const SHUFFLE_SEED: u64 = 1;

/// A lesson is practised until it is this likely, which leaves a margin for other wordings of it.
const LEARNT: f32 = 0.995;
/// Steps of one size: those of plain descent would dwindle long before the margin is reached.
const PRACTICE_STEP: f32 = 0.1;
/// Lessons that contradict each other are never all learnt.
const MAX_PRACTICES: usize = 100;

/// One message.
pub struct Features {
    /// Empty for a message that has none.
    pub embedding: Vec<f32>,
    /// Bucket and weight.
    pub grams: Box<[(u32, f32)]>,
}

impl Features {
    fn thinned(&self, random: &mut Rng) -> Self {
        let embedding = if random.f32() < HIDDEN { Vec::new() } else { self.embedding.clone() };
        let kept = self.grams.iter().filter(|_| random.f32() >= HIDDEN);
        Self { embedding, grams: kept.map(|&(bucket, value)| (bucket, value / (1.0 - HIDDEN))).collect() }
    }
}

/// A message and the index of its class.
pub type Row<'a> = (&'a Features, usize);

#[derive(Clone, Serialize, Deserialize)]
pub struct Softmax {
    /// By class, as is `embedding`.
    bias: Vec<f32>,
    embedding: Vec<Vec<f32>>,
    /// A bucket's weights for all classes stand together, so that one fetch from memory gets them.
    grams: Vec<f32>,
}

impl Softmax {
    pub fn train(rows: &[Row<'_>], classes: usize, dimensions: usize) -> Self {
        let (bias, embedding) = (vec![0.0; classes], vec![vec![0.0; dimensions]; classes]);
        let mut model = Self { bias, embedding, grams: vec![0.0; BUCKETS * classes] };
        let importance = importance(rows, classes);
        let mut rows = rows.to_vec();
        let mut random = Rng::with_seed(SHUFFLE_SEED);
        let steps = EPOCHS * rows.len();
        for epoch in 0..EPOCHS {
            random.shuffle(&mut rows);
            for (step, &(features, class)) in (epoch * rows.len()..).zip(&rows) {
                let rate = FIRST_RATE * (1.0 - step as f32 / steps as f32);
                model.learn(&features.thinned(&mut random), class, rate * importance[class]);
            }
        }
        model
    }

    /// A copy, changed just enough to be sure of each lesson's class.
    pub fn taught(&self, lessons: &[(Features, usize)]) -> Self {
        let mut model = self.clone();
        for _ in 0..MAX_PRACTICES {
            let mut all_learnt = true;
            for (features, class) in lessons {
                let chance = model.probabilities(features)[*class];
                if chance < LEARNT {
                    model.learn(features, *class, PRACTICE_STEP / (1.0 - chance));
                    all_learnt = false;
                }
            }
            if all_learnt {
                break;
            }
        }
        model
    }

    /// By class; they sum to one.
    pub fn probabilities(&self, features: &Features) -> Vec<f32> {
        let mut scores: Vec<f32> =
            zip(&self.bias, &self.embedding).map(|(bias, weights)| bias + dot(weights, &features.embedding)).collect();
        for &(bucket, value) in &features.grams {
            add_scaled(&mut scores, &self.grams[bucket as usize * self.bias.len()..], value);
        }
        probabilities(&scores)
    }

    /// The likeliest class and its probability.
    pub fn best(&self, features: &Features) -> (usize, f32) {
        self.probabilities(features).into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    fn learn(&mut self, features: &Features, right_class: usize, rate: f32) {
        let mut errors = self.probabilities(features);
        errors[right_class] -= 1.0;
        if errors[right_class].abs() <= NEGLIGIBLE {
            return;
        }
        // Every example moves the bias, so it takes smaller steps.
        add_scaled(&mut self.bias, &errors, -0.1 * rate);
        zip(&mut self.embedding, &errors)
            .for_each(|(weights, error)| add_scaled(weights, &features.embedding, -rate * error));
        for &(bucket, value) in &features.grams {
            add_scaled(&mut self.grams[bucket as usize * errors.len()..], &errors, -rate * value);
        }
    }
}

/// From log-odds.
pub fn probabilities(scores: &[f32]) -> Vec<f32> {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f32> = scores.iter().map(|score| (score - highest).exp()).collect();
    let total: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

/// How many examples a class has says little about how often customers send it, so small classes count for more.
fn importance(rows: &[Row<'_>], classes: usize) -> Vec<f32> {
    let even_share = rows.len() as f32 / classes as f32;
    let size = |class| rows.iter().filter(|row| row.1 == class).count().max(1) as f32;
    (0..classes).map(|class| (even_share / size(class)).sqrt()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn features(embedding: f32, bucket: u32) -> Features {
        Features { embedding: vec![embedding], grams: [(bucket, 1.0)].into() }
    }

    #[test]
    fn it_learns_from_the_embedding_and_from_the_n_grams() {
        let (up, down, word) = (features(1.0, 1), features(-1.0, 1), features(0.0, 2));
        let model = Softmax::train(&[(&up, 0), (&down, 1), (&word, 2)], 3, 1);
        assert_eq!([&up, &down, &word].map(|features| model.best(features).0), [0, 1, 2]);
        assert!((model.probabilities(&up).iter().sum::<f32>() - 1.0).abs() < 1e-5);
    }

    #[test]
    fn examples_that_disagree_leave_it_unsure() {
        let same = features(1.0, 1);
        let rows: Vec<Row<'_>> = (0..200).map(|at| (&same, at % 2)).collect();
        assert!(Softmax::train(&rows, 2, 1).best(&same).1 < 0.65);
    }
}
