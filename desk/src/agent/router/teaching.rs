//! Teaches a trained router the shop's corrections. It goes on from the trained weights, so it takes a moment.

use super::classifier::{Router, intent_class, reason_class};
use super::examples::{Example, Label, shipped_examples};
use super::features::at_weight;
use super::grams::Grams;
use domain::intent::Intent;
use linear::{Features, Softmax, held_back::is_held_back};

/// Any change of weights tips a few of the held-back examples that lie on a boundary.
const NOISE: f32 = 0.005;
/// Small falls may not add up past this.
const MAX_FALL_IN_ALL: f32 = 0.015;

#[derive(Debug, Clone)]
pub struct Lesson {
    pub example: Example,
    pub embedding: Vec<f32>,
}

/// Held-back accuracy with no lessons, and before and after a change to them. Each intent counts alike, or harm to one
/// with few examples would not show.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Exam {
    pub untaught: f32,
    pub before: f32,
    pub after: f32,
}

impl Exam {
    pub fn passed(self) -> bool {
        let Self { untaught, before, after } = self;
        after >= before || after >= f32::max(before - NOISE, untaught - MAX_FALL_IN_ALL)
    }
}

/// These are for the router that was trained on the shipped examples, and has had no lessons.
impl Router {
    pub fn examine(&self, before: &[Lesson], after: &[Lesson]) -> Exam {
        let heads = [&[], before, after].map(|lessons| self.teach(&self.examinee, lessons.iter(), intent_class));
        let examples = shipped_examples().into_iter().zip(self.seen.embeddings()).enumerate();
        let (mut right, mut held_back) = ([[0_u16; Intent::ALL.len()]; 3], [0_u16; Intent::ALL.len()]);
        for (_, (example, embedding)) in examples.filter(|(at, _)| is_held_back(*at, 0)) {
            let features =
                Features { embedding: at_weight(embedding), ..self.scaling.features_of_words(&example.text) };
            let Some(class) = intent_class(example.label) else { continue };
            held_back[class] += 1;
            for (right, head) in right.iter_mut().zip(&heads) {
                right[class] += u16::from(head.best(&features).0 == class);
            }
        }
        let recall = |(right, held_back): (u16, u16)| f32::from(right) / f32::from(held_back);
        let mean = |right: [u16; _]| std::iter::zip(right, held_back).map(recall).sum::<f32>() / held_back.len() as f32;
        let [untaught, before, after] = right.map(mean);
        Exam { untaught, before, after }
    }

    pub fn taught(&self, lessons: &[Lesson]) -> Self {
        let mut router = self.clone();
        router.intent = self.teach(&self.intent, lessons.iter(), intent_class);
        // Staff give a reason only for a refund.
        let refunds = lessons.iter().filter(|lesson| lesson.example.label.intent == Intent::Refund);
        router.reason = self.teach(&self.reason, refunds, reason_class);
        lessons.iter().for_each(|lesson| router.seen.add(&lesson.example.text, &self.features_of(lesson).embedding));
        router
    }

    fn teach<'l>(
        &self,
        head: &Softmax,
        lessons: impl Iterator<Item = &'l Lesson>,
        class: fn(Label) -> Option<usize>,
    ) -> Softmax {
        head.taught(&Vec::from_iter(lessons.filter_map(|it| Some((self.features_of(it), class(it.example.label)?)))))
    }

    fn features_of(&self, lesson: &Lesson) -> Features {
        self.scaling.features(&Grams::of(&lesson.example.text), &lesson.embedding)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_falls_pass_until_they_add_up() {
        let passes = |before, after| Exam { untaught: 0.83, before, after }.passed();
        assert!(passes(0.83, 0.826) && passes(0.81, 0.81));
        assert!(!passes(0.83, 0.824) && !passes(0.816, 0.814));
    }
}
