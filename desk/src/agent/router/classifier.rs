//! The three heads, how they are trained, and what they make of a message.

use super::examples::{Example, Label};
use super::familiarity::Seen;
use super::features::Scaling;
use super::grams::Grams;
use super::mixtures::mixtures;
use super::scope;
use domain::intent::{Courtesy, Intent};
use domain::refund::Reason;
use linear::held_back::{self, Guess};
use linear::{Features, Row, Softmax};
use serde::{Deserialize, Serialize};
use std::iter::zip;

/// The router keeps every message on which it is more often right than wrong, since a small chooser does worse on them.
const INTENT_ERROR_COST: f32 = 1.0;
/// A wrong reason makes a wrong offer, while no reason only costs a question.
const REASON_ERROR_COST: f32 = 4.0;
/// Taking a question or a remark for a request is worse still: it offers money that nobody wanted.
const OFFER_ERROR_COST: f32 = 9.0;

const REASONS: [Option<Reason>; 5] =
    [None, Some(Reason::Damaged), Some(Reason::WrongItem), Some(Reason::NotDelivered), Some(Reason::Other)];
const COURTESIES: [Courtesy; 2] = [Courtesy::Greeting, Courtesy::Closing];

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Route {
    /// The best label, sure or not.
    pub intent: Intent,
    /// Confident, and near an example: the desk may act without the chooser.
    pub sure: bool,
    pub confidence: f32,
    /// The cosine to the nearest example, lowered by letters that no example has.
    pub familiarity: f32,
    /// Every intent with its probability, best first.
    pub ranked: Vec<(Intent, f32)>,
    /// `None` when the message states none, or not clearly. Given whatever the intent.
    pub reason: Option<Reason>,
    /// Meaningful for `Intent::Chat`.
    pub courtesy: Courtesy,
}

/// The thresholds that training set, and how the held-back examples fared under them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub min_confidence: f32,
    pub min_familiarity: f32,
    pub min_reason_confidence: f32,
    /// Below this confidence in `Intent::Refund`, the desk asks before it offers.
    pub min_offer_confidence: f32,
    /// The share of held-back examples whose best intent was right.
    pub accuracy: f32,
    /// The share of held-back examples that reached `min_confidence`.
    pub confident: f32,
    /// The share of those whose best intent was right.
    pub confident_accuracy: f32,
    /// The share of held-back examples with a reason that were given it.
    pub reasons_found: f32,
    /// The share of the reasons given that were right.
    pub reason_accuracy: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Router {
    pub(super) scaling: Scaling,
    pub(super) intent: Softmax,
    /// The intent head as trained without the first fold of the examples, on which a correction can then be tried.
    pub(super) examinee: Softmax,
    pub(super) reason: Softmax,
    courtesy: Softmax,
    pub(super) seen: Seen,
    calibration: Calibration,
}

impl Router {
    /// Takes seconds, and gives the same router for the same input. `embeddings` are of one size, one for each example.
    pub fn train(examples: &[Example], embeddings: &[&[f32]]) -> Self {
        assert_eq!(examples.len(), embeddings.len(), "every example has an embedding");
        let grams: Vec<Grams> = examples.iter().map(|example| Grams::of(&example.text)).collect();
        let scaling = Scaling::fit(&grams, embeddings);
        let dimensions = scaling.dimensions();
        let features: Vec<Features> = grams.iter().zip(embeddings).map(|(g, e)| scaling.features(g, e)).collect();
        let rows = |class_of: fn(Label) -> Option<usize>| -> Vec<Row<'_>> {
            features.iter().zip(examples).filter_map(|(f, example)| Some((f, class_of(example.label)?))).collect()
        };
        let intents = rows(intent_class);
        let reasons = rows(reason_class);
        let courtesies = rows(|label| COURTESIES.iter().position(|courtesy| Some(*courtesy) == label.courtesy));
        let mixed: Vec<_> = mixtures().iter().map(|(text, label)| (scaling.features_of_words(text), *label)).collect();
        let mixed_intents = mixed_rows(&mixed, &Intent::ALL, |label| label.intent);
        let mixed_reasons = mixed_rows(&mixed, &REASONS, |label| label.reason);
        let seen =
            Seen::new(zip(examples, &features).map(|(example, f)| (example.text.as_str(), f.embedding.as_slice())));
        Self {
            intent: Softmax::train(&[&intents[..], &mixed_intents].concat(), Intent::ALL.len(), dimensions),
            examinee: held_back::trained_without(0, &intents, &mixed_intents, Intent::ALL.len(), dimensions),
            reason: Softmax::train(&[&reasons[..], &mixed_reasons].concat(), REASONS.len(), dimensions),
            courtesy: Softmax::train(&courtesies, COURTESIES.len(), dimensions),
            calibration: calibrate(examples, [&intents, &mixed_intents], [&reasons, &mixed_reasons], &seen, dimensions),
            scaling,
            seen,
        }
    }

    /// `embedding` is that of `EmbedInput::Classify(&embedding_text(text))`.
    pub fn route(&self, text: &str, embedding: &[f32]) -> Route {
        let features = self.scaling.features(&Grams::of(text), embedding);
        let mut ranked: Vec<(Intent, f32)> =
            Intent::ALL.into_iter().zip(self.intent.probabilities(&features)).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (intent, confidence) = ranked[0];
        let familiarity = self.seen.familiarity(text, &features.embedding);
        Route {
            intent,
            sure: self.is_sure(confidence, familiarity),
            confidence,
            familiarity,
            ranked,
            reason: self.stated_reason(&features),
            courtesy: COURTESIES[self.courtesy.best(&features).0],
        }
    }

    /// What one clause of a message says is wrong, by its words alone.
    pub fn reason_in(&self, clause: &str) -> Option<Reason> {
        self.stated_reason(&self.scaling.features_of_words(clause))
    }

    /// Whether the message so surely asks for money that an offer can follow without a question.
    pub fn asks_for_money(&self, text: &str, route: &Route) -> bool {
        // Whether they ask for it, ask after it or complain in asking, they want the money.
        let for_money = route.ranked.iter().filter(|(intent, _)| match intent {
            Intent::Refund | Intent::RefundStatus => true,
            Intent::Human => scope::says_refund(text),
            _ => false,
        });
        for_money.map(|(_, chance)| chance).sum::<f32>() >= self.calibration.min_offer_confidence
    }

    fn stated_reason(&self, features: &Features) -> Option<Reason> {
        let (reason, confidence) = self.reason.best(features);
        REASONS[reason].filter(|_| confidence >= self.calibration.min_reason_confidence)
    }

    /// The route, given evidence that the words do not hold: how much likelier each intent makes it.
    pub fn weigh(&self, mut route: Route, likelihood: impl Fn(Intent) -> f32) -> Route {
        let total: f32 = route.ranked.iter().map(|&(intent, chance)| chance * likelihood(intent)).sum();
        route.ranked.iter_mut().for_each(|(intent, chance)| *chance *= likelihood(*intent) / total);
        route.ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        (route.intent, route.confidence) = route.ranked[0];
        Route { sure: self.is_sure(route.confidence, route.familiarity), ..route }
    }

    fn is_sure(&self, confidence: f32, familiarity: f32) -> bool {
        confidence >= self.calibration.min_confidence && familiarity >= self.calibration.min_familiarity
    }

    pub fn calibration(&self) -> Calibration {
        self.calibration
    }
}

pub(super) fn intent_class(label: Label) -> Option<usize> {
    Intent::ALL.iter().position(|intent| *intent == label.intent)
}

pub(super) fn reason_class(label: Label) -> Option<usize> {
    REASONS.iter().position(|reason| *reason == label.reason)
}

fn mixed_rows<'f, Class: PartialEq>(
    mixed: &'f [(Features, Label)],
    classes: &[Class],
    class_of: fn(Label) -> Class,
) -> Vec<Row<'f>> {
    mixed
        .iter()
        .filter_map(|(features, label)| Some((features, classes.iter().position(|it| *it == class_of(*label))?)))
        .collect()
}

/// `intents` and `reasons` have a row for each example. Mixtures are too alike to be held back from each other.
fn calibrate(
    examples: &[Example],
    [intents, mixed_intents]: [&[Row<'_>]; 2],
    [reasons, mixed_reasons]: [&[Row<'_>]; 2],
    seen: &Seen,
    dimensions: usize,
) -> Calibration {
    let intent_guesses = held_back::guesses(intents, mixed_intents, Intent::ALL.len(), dimensions);
    let min_confidence = held_back::lowest_confidence(intent_guesses.clone(), INTENT_ERROR_COST);
    let (confident, confident_right) = taken_and_right(&intent_guesses, min_confidence);

    // A reason is acted on only in a refund request, or in the answer to "What went wrong?".
    let acted_on = |label: Label| label.intent == Intent::Refund || label.reason.is_some();
    let all_reason_guesses = held_back::guesses(reasons, mixed_reasons, REASONS.len(), dimensions);
    let reason_guesses: Vec<Guess> = zip(all_reason_guesses.iter().copied(), examples)
        .filter_map(|(guess, example)| (REASONS[guess.class].is_some() && acted_on(example.label)).then_some(guess))
        .collect();
    let min_reason_confidence = held_back::lowest_confidence(reason_guesses.clone(), REASON_ERROR_COST);
    let (given, given_right) = taken_and_right(&reason_guesses, min_reason_confidence);

    // Only a request with a reason can lead straight to an offer.
    let has_reason = |guess: &Guess| REASONS[guess.class].is_some() && guess.confidence >= min_reason_confidence;
    let offers = zip(&intent_guesses, &all_reason_guesses)
        .filter(|(intent, reason)| Intent::ALL[intent.class] == Intent::Refund && has_reason(reason));

    let share = |part: usize, whole: usize| part as f32 / whole.max(1) as f32;
    Calibration {
        min_confidence,
        min_familiarity: seen.lowest_usual(),
        min_reason_confidence,
        min_offer_confidence: held_back::lowest_confidence(
            offers.map(|(intent, _)| *intent).collect(),
            OFFER_ERROR_COST,
        ),
        accuracy: share(taken_and_right(&intent_guesses, 0.0).1, examples.len()),
        confident: share(confident, examples.len()),
        confident_accuracy: share(confident_right, confident),
        reasons_found: share(given_right, examples.iter().filter(|example| example.label.reason.is_some()).count()),
        reason_accuracy: share(given_right, given),
    }
}

fn taken_and_right(guesses: &[Guess], min_confidence: f32) -> (usize, usize) {
    let taken = || guesses.iter().filter(|guess| guess.confidence >= min_confidence);
    (taken().count(), taken().filter(|guess| guess.right).count())
}
