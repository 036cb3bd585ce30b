//! Single questions with the answer that each got. Within one theme they tell a why from a how or a when.

use super::examples::{Exchange, log_odds};
use linear::{Coarse, add_scaled, probabilities};
use serde::{Deserialize, Serialize};

/// A precedent with less of the chance than this adds nothing that shows.
const LEAST_CHANCE: f32 = 1e-4;
/// Against the scale. Softer, so that fitting many questions counts, as well as fitting one.
const SHARPNESS_OF_APPEAL: f32 = 0.7;

#[derive(Serialize, Deserialize)]
pub(super) struct Precedents {
    questions: Vec<Coarse>,
    answers: Vec<Coarse>,
    /// The log-odds for a whole unit of cosine.
    scale: f32,
}

impl Precedents {
    pub(super) fn new(precedents: &[Exchange], scale: f32) -> Self {
        let coarse = |precedent: &Exchange| (Coarse::of(&precedent.question), Coarse::of(&precedent.answer));
        let (questions, answers) = precedents.iter().map(coarse).unzip();
        Self { questions, answers, scale }
    }

    /// The mean of the answers that such questions got.
    pub(super) fn expected_answer(&self, question: &[f32]) -> Vec<f32> {
        let chances = probabilities(&log_odds(question, &self.questions, self.scale));
        let mut expected = vec![0.0; question.len()];
        for (answer, chance) in self.answers.iter().zip(chances).filter(|(_, chance)| *chance > LEAST_CHANCE) {
            add_scaled(&mut expected, &answer.to_vec(), chance);
        }
        expected
    }

    /// How close a paragraph is to questions at large, as a soft maximum of its cosines to them. One that touches on
    /// everything is close to many that it does not answer.
    pub(super) fn appeal(&self, paragraph: &[f32]) -> f32 {
        let scale = SHARPNESS_OF_APPEAL * self.scale;
        let log_odds = log_odds(paragraph, &self.questions, scale);
        let highest = log_odds.iter().copied().fold(f32::MIN, f32::max);
        let mean = log_odds.iter().map(|odds| (odds - highest).exp()).sum::<f32>() / log_odds.len() as f32;
        (highest + mean.ln()) / scale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis(axis: usize) -> Vec<f32> {
        (0..6).map(|at| f32::from(at == axis)).collect()
    }

    fn precedents(asked: &[usize]) -> Precedents {
        let exchange = |&at: &usize| Exchange { question: axis(at), answer: axis(at + 3) };
        Precedents::new(&asked.iter().map(exchange).collect::<Vec<_>>(), 20.0)
    }

    #[test]
    fn a_question_expects_the_answer_that_its_like_got() {
        let expected = precedents(&[0, 1, 2]).expected_answer(&axis(1));
        assert_eq!(expected.iter().map(|value| value.round()).collect::<Vec<_>>(), axis(4));
    }

    #[test]
    fn a_paragraph_that_is_close_to_more_questions_has_more_appeal() {
        let precedents = precedents(&[0, 0, 0, 1]);
        assert!([2, 1, 0].map(|at| precedents.appeal(&axis(at))).is_sorted_by(|less, more| less < more));
    }
}
