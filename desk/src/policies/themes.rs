//! Subjects that shoppers ask any shop about, each known by many wordings and several answers.

use super::examples::{Exchange, log_odds};
use linear::{Coarse, dot, mean_direction, probabilities};
use serde::{Deserialize, Serialize};

/// The log-odds between two themes whose cosines to a text differ by one standard deviation.
const SHARPNESS: f32 = 3.0;
/// Below this, two texts are simply unrelated.
const LEAST_AGREEMENT: f32 = -8.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Themes {
    /// For each theme, the mean of its questions.
    asked: Vec<Coarse>,
    /// The mean of that and of its answers, since a real answer often echoes its question.
    answered: Vec<Coarse>,
    /// The log-odds for a whole unit of cosine. Embedders differ in how widely they spread texts.
    pub scale: f32,
}

/// The chance of each theme, for one text.
pub(super) struct Blend(Vec<f32>);

impl Themes {
    pub(super) fn new(themes: &[Exchange]) -> Self {
        let asked: Vec<Coarse> = themes.iter().map(|theme| Coarse::of(&theme.question)).collect();
        let answered = themes.iter().map(|theme| Coarse::of(&mean_direction(&[&theme.question, &theme.answer])));
        let spread = asked.iter().map(|theme| deviation(&theme.cosines(&asked))).sum::<f32>() / asked.len() as f32;
        Self { answered: answered.collect(), asked, scale: SHARPNESS / spread.max(f32::EPSILON) }
    }

    pub(super) fn of_question(&self, vector: &[f32]) -> Blend {
        Blend(probabilities(&log_odds(vector, &self.asked, self.scale)))
    }

    pub(super) fn of_paragraph(&self, vector: &[f32]) -> Blend {
        Blend(probabilities(&log_odds(vector, &self.answered, self.scale)))
    }
}

impl Blend {
    /// The log of how much likelier than by chance the two texts are on one theme.
    pub(super) fn agreement(&self, other: &Self) -> f32 {
        (dot(&self.0, &other.0) * self.0.len() as f32).ln().max(LEAST_AGREEMENT)
    }
}

fn deviation(values: &[f32]) -> f32 {
    let count = values.len() as f32;
    (dot(values, values) / count - (values.iter().sum::<f32>() / count).powi(2)).max(0.0).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_agrees_with_the_usual_answer_to_it_though_the_two_are_not_close() {
        let axis = |axis: usize| (0..4).map(|at| f32::from(at == axis)).collect::<Vec<f32>>();
        let themes = Themes::new(&[0, 1].map(|at| Exchange { question: axis(at), answer: axis(at + 2) }));
        let question = themes.of_question(&axis(0));
        assert!(question.agreement(&themes.of_paragraph(&axis(2))) > 0.5);
        assert!(question.agreement(&themes.of_paragraph(&axis(3))) < -2.0);
    }
}
