//! The paragraphs as the embedder sees them, and what their vectors say of a query.

use super::{examples::SearchExamples, themes::Blend};
use linear::{dot, mean_direction, ridge};
use std::sync::{Arc, OnceLock};

/// Questions with their answers, from no shop in particular. How the embedder scores them, matched and mismatched, sets
/// the scale for its cosines.
pub(super) const YARDSTICK: [(&str, &str); 6] = [
    ("When does the library shut?", "The reading rooms close at eight on weekdays."),
    ("Can I bring my dog on the train?", "Small pets travel in any carriage if they stay in a basket."),
    ("How do I reset my password?", "Choose the link under the sign-in form, and we mail you a new code."),
    ("Is breakfast part of the room rate?", "Every booking includes a morning meal in the hotel restaurant."),
    ("What if it rains on the day of the match?", "In bad weather the game moves to the following Sunday."),
    ("Where can I leave my car?", "Visitors may park behind the main building for two hours."),
];

/// A run of a paragraph's sentences.
pub(super) struct Passage {
    pub digest: String,
    pub vector: Arc<[f32]>,
}

pub(super) struct Embedded {
    /// For each entry.
    passages: Vec<Vec<Passage>>,
    /// For each entry, once a search has put it among its best.
    profiles: Vec<OnceLock<Profile>>,
    examples: Arc<SearchExamples>,
    unrelated: f32,
    related: f32,
}

/// What holds of a paragraph, whatever is asked.
struct Profile {
    whole: Vec<f32>,
    blend: Blend,
    appeal: f32,
}

/// A closer look at one of the best paragraphs. But for `agreement`, 1 is the gap between an unrelated text and an answer.
#[derive(Debug, Clone, Copy)]
pub(super) struct Likeness {
    /// The closeness of its first passage, which for a list is the line that leads in.
    pub opening: f32,
    /// How much of the query it accounts for that the other paragraphs do not.
    pub own_share: f32,
    /// On a theme.
    pub agreement: f32,
    /// Its closeness to the answers that such questions usually get.
    pub expected: f32,
    /// Its closeness to questions at large.
    pub appeal: f32,
}

impl Embedded {
    /// `yardstick` holds each of its questions, followed by the answer.
    pub(super) fn new(passages: Vec<Vec<Passage>>, yardstick: &[Passage], examples: Arc<SearchExamples>) -> Self {
        let count = YARDSTICK.len();
        let mean = |shift: usize| {
            let cosine = |at: usize| dot(&yardstick[2 * at].vector, &yardstick[2 * ((at + shift) % count) + 1].vector);
            (0..count).map(cosine).sum::<f32>() / count as f32
        };
        let (related, unrelated) = (mean(0), (1..count).map(mean).sum::<f32>() / (count - 1) as f32);
        Self { profiles: passages.iter().map(|_| OnceLock::new()).collect(), passages, examples, unrelated, related }
    }

    /// For each entry, by its best passage: about 0 when it has nothing to do with the query, and about 1 when it is as
    /// close as an answer.
    pub(super) fn closeness(&self, cosine: impl Fn(&Passage) -> f32) -> Vec<f32> {
        self.passages.iter().map(|own| self.scaled(own.iter().map(&cosine).fold(-1.0, f32::max))).collect()
    }

    pub(super) fn compare(&self, query: &[f32], entries: &[usize]) -> Vec<Likeness> {
        let profiles: Vec<&Profile> = entries.iter().map(|&entry| self.profile(entry)).collect();
        let closest = |&entry: &usize| {
            let cosines = self.passages[entry].iter().map(|own| (&own.vector[..], dot(&own.vector, query)));
            cosines.max_by(|one, other| one.1.total_cmp(&other.1)).map_or(&[][..], |(vector, _)| vector)
        };
        // The part of a vector that is the text's own, and not common to all texts.
        let own = 1.0 - self.unrelated;
        let shares = ridge(query, &entries.iter().map(closest).collect::<Vec<_>>(), own);
        let asked = self.examples.themes.of_question(query);
        let expected = self.examples.precedents.expected_answer(query);
        let trust = self.trust();
        let likeness = |((&entry, profile), share): ((&usize, &Profile), f32)| Likeness {
            opening: self.scaled(dot(&self.passages[entry][0].vector, query)),
            own_share: share * own / self.span(),
            agreement: trust * asked.agreement(&profile.blend),
            expected: trust * self.scaled(dot(&expected, &profile.whole)),
            appeal: trust * self.scaled(profile.appeal),
        };
        entries.iter().zip(profiles).zip(shares).map(likeness).collect()
    }

    /// From 0 to 1. An embedder that barely tells the yardstick apart learns nothing from the examples either.
    pub(super) fn trust(&self) -> f32 {
        ((self.related - self.unrelated) / self.span()).max(0.0)
    }

    fn profile(&self, entry: usize) -> &Profile {
        self.profiles[entry].get_or_init(|| {
            let whole = mean_direction(&self.passages[entry].iter().map(|own| &own.vector).collect::<Vec<_>>());
            let SearchExamples { themes, precedents } = &*self.examples;
            Profile { blend: themes.of_paragraph(&whole), appeal: precedents.appeal(&whole), whole }
        })
    }

    fn scaled(&self, cosine: f32) -> f32 {
        (cosine - self.unrelated) / self.span()
    }

    /// From an unrelated text's cosine to an answer's. An embedder that barely tells the yardstick apart must not have its
    /// noise magnified.
    fn span(&self) -> f32 {
        (self.related - self.unrelated).max((1.0 - self.unrelated) / 3.0).max(f32::EPSILON)
    }
}
