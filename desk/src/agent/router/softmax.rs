//! Softmax regression over dense and sparse features, trained by stochastic gradient descent.

use super::features::{BUCKETS, Features, add_scaled, dot};
use serde::{Deserialize, Serialize};

/// Few passes at a falling rate are the only regularisation.
const EPOCHS: usize = 8;
const FIRST_RATE: f32 = 1.0;
/// An error smaller than this is not worth an update. Most are, after the first pass.
const NEGLIGIBLE: f32 = 0.003;
const SHUFFLE_SEED: u64 = 1;

/// A lesson is practised until it is this likely, which leaves a margin for other wordings of it.
const LEARNT: f32 = 0.995;
/// Steps of one size: those of plain descent would dwindle long before the margin is reached.
const PRACTICE_STEP: f32 = 0.1;
/// Lessons that contradict each other are never all learnt.
const MAX_PRACTICES: usize = 100;

/// A message and the index of its class.
pub type Row<'a> = (&'a Features, usize);

#[derive(Clone, Serialize, Deserialize)]
pub struct Softmax(Vec<Weights>);

#[derive(Clone, Serialize, Deserialize)]
struct Weights {
    bias: f32,
    embedding: Vec<f32>,
    grams: Vec<f32>,
}

impl Softmax {
    pub fn train(rows: &[Row<'_>], classes: usize, dimensions: usize) -> Self {
        let zero = Weights { bias: 0.0, embedding: vec![0.0; dimensions], grams: vec![0.0; BUCKETS] };
        let mut model = Self(vec![zero; classes]);
        let importance = importance(rows, classes);
        let mut rows = rows.to_vec();
        let mut random = fastrand::Rng::with_seed(SHUFFLE_SEED);
        let steps = EPOCHS * rows.len();
        for epoch in 0..EPOCHS {
            random.shuffle(&mut rows);
            for (step, &(features, class)) in (epoch * rows.len()..).zip(&rows) {
                let rate = FIRST_RATE * (1.0 - step as f32 / steps as f32);
                model.learn(features, class, rate * importance[class]);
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
        let scores: Vec<f32> = self.0.iter().map(|weights| weights.score(features)).collect();
        let highest = scores.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<f32> = scores.iter().map(|score| (score - highest).exp()).collect();
        let total: f32 = odds.iter().sum();
        odds.iter().map(|odds| odds / total).collect()
    }

    /// The likeliest class and its probability.
    pub fn best(&self, features: &Features) -> (usize, f32) {
        self.probabilities(features).into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    fn learn(&mut self, features: &Features, right_class: usize, rate: f32) {
        for (class, probability) in self.probabilities(features).into_iter().enumerate() {
            let error = f32::from(class == right_class) - probability;
            if error.abs() > NEGLIGIBLE {
                self.0[class].add(features, rate * error);
            }
        }
    }
}

/// How many examples a class has says little about how often customers send it, so small classes count for more.
fn importance(rows: &[Row<'_>], classes: usize) -> Vec<f32> {
    let even_share = rows.len() as f32 / classes as f32;
    let size = |class| rows.iter().filter(|row| row.1 == class).count().max(1) as f32;
    (0..classes).map(|class| (even_share / size(class)).sqrt()).collect()
}

// The loops are written as `features::dot` is, and for its reason.
impl Weights {
    fn score(&self, features: &Features) -> f32 {
        let mut score = self.bias + dot(&self.embedding, &features.embedding);
        let (weights, mut grams) = (self.grams.as_slice(), &*features.grams);
        while let [(bucket, value), rest @ ..] = grams {
            score += weights[*bucket as usize] * *value;
            grams = rest;
        }
        score
    }

    fn add(&mut self, features: &Features, factor: f32) {
        // Every example moves the bias, so it takes smaller steps.
        self.bias += 0.1 * factor;
        add_scaled(&mut self.embedding, &features.embedding, factor);
        let (weights, mut grams) = (self.grams.as_mut_slice(), &*features.grams);
        while let [(bucket, value), rest @ ..] = grams {
            weights[*bucket as usize] += factor * *value;
            grams = rest;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn features(embedding: f32, bucket: u16) -> Features {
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
