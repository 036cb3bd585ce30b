//! Thresholds, set from how a head does on examples that it was not trained on.

use crate::{Row, Softmax};

const FOLDS: usize = 4;

/// What a head made of an example that was held back from it.
#[derive(Debug, Clone, Copy)]
pub struct Guess {
    pub class: usize,
    pub confidence: f32,
    pub right: bool,
}

pub fn is_held_back(at: usize, fold: usize) -> bool {
    at % FOLDS == fold
}

pub fn trained_without(fold: usize, rows: &[Row<'_>], extra: &[Row<'_>], classes: usize, dimensions: usize) -> Softmax {
    let kept: Vec<Row<'_>> = (0..rows.len()).filter(|&at| !is_held_back(at, fold)).map(|at| rows[at]).collect();
    Softmax::train(&[&kept, extra].concat(), classes, dimensions)
}

/// Holds back each row once, by cross-validation. The guesses are in the order of the rows. `extra` rows
/// are always trained on.
pub fn guesses(rows: &[Row<'_>], extra: &[Row<'_>], classes: usize, dimensions: usize) -> Vec<Guess> {
    let mut guesses = vec![Guess { class: 0, confidence: 0.0, right: false }; rows.len()];
    for fold in 0..FOLDS {
        let model = trained_without(fold, rows, extra, classes, dimensions);
        for at in (fold..rows.len()).step_by(FOLDS) {
            let (class, confidence) = model.best(rows[at].0);
            guesses[at] = Guess { class, confidence, right: class == rows[at].1 };
        }
    }
    guesses
}

/// The threshold that would have paid best, when a right guess gains 1, a wrong one loses `error_cost`, and one below
/// the threshold does neither. Infinite if no threshold pays.
pub fn lowest_confidence(mut guesses: Vec<Guess>, error_cost: f32) -> f32 {
    guesses.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    let (mut lowest, mut gain, mut best_gain) = (f32::INFINITY, 0.0, 0.0);
    for guess in guesses {
        gain += if guess.right { 1.0 } else { -error_cost };
        if gain > best_gain {
            (lowest, best_gain) = (guess.confidence, gain);
        }
    }
    lowest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Features;

    fn made(guesses: &[(f32, bool)]) -> Vec<Guess> {
        guesses.iter().map(|&(confidence, right)| Guess { class: 0, confidence, right }).collect()
    }

    #[test]
    fn dearer_errors_raise_the_threshold() {
        let guesses = made(&[(0.4, false), (0.9, true), (0.8, false), (0.7, true), (0.6, true), (0.5, false)]);
        assert_eq!(lowest_confidence(guesses.clone(), 1.0), 0.6);
        assert_eq!(lowest_confidence(guesses, 3.0), 0.9);
    }

    #[test]
    fn a_head_that_is_wrong_as_often_as_right_is_never_sure() {
        assert_eq!(lowest_confidence(made(&[(0.99, false), (0.9, true)]), 1.0), f32::INFINITY);
    }

    #[test]
    fn a_held_back_row_cannot_be_learnt_by_heart() {
        let unrelated: Vec<Features> =
            (0..90).map(|bucket| Features { embedding: vec![], grams: [(bucket, 1.0)].into() }).collect();
        let rows: Vec<Row<'_>> = unrelated.iter().zip((0..3).cycle()).collect();
        assert!(guesses(&rows, &[], 3, 0).iter().filter(|guess| guess.right).count() <= 45);
    }
}
