//! Thresholds, set from how a head does on examples that it was not trained on.

use super::softmax::{Row, Softmax};

const FOLDS: usize = 4;

/// What a head made of an example that was held back from it.
#[derive(Debug, Clone, Copy)]
pub struct Guess {
    pub class: usize,
    pub confidence: f32,
    pub right: bool,
}

/// Holds back each row once, by cross-validation. The guesses are in the order of the rows.
pub fn guesses(rows: &[Row<'_>], classes: usize, dimensions: usize) -> Vec<Guess> {
    let mut guesses = vec![Guess { class: 0, confidence: 0.0, right: false }; rows.len()];
    for fold in 0..FOLDS {
        let kept: Vec<Row<'_>> = (0..rows.len()).filter(|at| at % FOLDS != fold).map(|at| rows[at]).collect();
        let model = Softmax::train(&kept, classes, dimensions);
        for at in (fold..rows.len()).step_by(FOLDS) {
            let (class, confidence) = model.best(rows[at].0);
            guesses[at] = Guess { class, confidence, right: class == rows[at].1 };
        }
    }
    guesses
}

/// The lowest confidence from which on the guesses were right as often as `accuracy` asks. Infinite if there is none.
pub fn lowest_confidence(mut guesses: Vec<Guess>, accuracy: f32) -> f32 {
    guesses.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    let (mut lowest, mut right) = (f32::INFINITY, 0_u32);
    for (taken, guess) in (1_u32..).zip(&guesses) {
        right += u32::from(guess.right);
        if right as f32 >= accuracy * taken as f32 {
            lowest = guess.confidence;
        }
    }
    lowest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::router::features::Features;

    fn made(guesses: &[(f32, bool)]) -> Vec<Guess> {
        guesses.iter().map(|&(confidence, right)| Guess { class: 0, confidence, right }).collect()
    }

    #[test]
    fn the_threshold_takes_as_much_as_the_accuracy_allows() {
        let guesses = made(&[(0.4, false), (0.9, true), (0.8, false), (0.7, true), (0.6, true), (0.5, false)]);
        assert_eq!(lowest_confidence(guesses.clone(), 0.75), 0.6);
        assert_eq!(lowest_confidence(guesses, 1.0), 0.9);
    }

    #[test]
    fn a_head_that_is_never_right_enough_is_never_sure() {
        assert_eq!(lowest_confidence(made(&[(0.99, false), (0.9, true)]), 0.9), f32::INFINITY);
    }

    #[test]
    fn a_held_back_row_cannot_be_learnt_by_heart() {
        let unrelated: Vec<Features> =
            (0..90).map(|bucket| Features { embedding: vec![], grams: vec![(bucket, 1.0)] }).collect();
        let rows: Vec<Row<'_>> = unrelated.iter().zip((0..3).cycle()).collect();
        assert!(guesses(&rows, 3, 0).iter().filter(|guess| guess.right).count() <= 45);
    }
}
