//! Turns a message into the numbers that the classifier weighs. Each part has a fixed length, so none drowns the others.

use super::grams::Grams;
use linear::{BUCKETS, Features, add_scaled, length, with_length};
use serde::{Deserialize, Serialize};

/// Against the n-grams' lengths. Held-back examples favour it.
const EMBEDDING_LENGTH: f32 = 0.8;

/// The embedding as the classifier takes it.
pub fn at_weight(embedding: Vec<f32>) -> Vec<f32> {
    with_length(embedding, EMBEDDING_LENGTH)
}

/// What the examples say about the features, before any label is looked at.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scaling {
    /// Embedders differ in how much all their vectors share. Without the mean they can be treated alike.
    mean: Vec<f32>,
    /// Inverse document frequency, by bucket.
    rarity: Vec<f32>,
}

impl Scaling {
    pub fn fit(grams: &[Grams], embeddings: &[&[f32]]) -> Self {
        let count = embeddings.len() as f32;
        let mut mean = vec![0.0; embeddings.first().map_or(0, |first| first.len())];
        for embedding in embeddings {
            add_scaled(&mut mean, embedding, 1.0 / (count * length(embedding)));
        }
        let mut seen_in = vec![0.0_f32; BUCKETS];
        for bucket in grams.iter().flat_map(|grams| grams.0.iter().flat_map(|(buckets, _)| buckets)) {
            seen_in[*bucket as usize] += 1.0;
        }
        Self { mean, rarity: seen_in.into_iter().map(|seen| 1.0 + ((count + 1.0) / (seen + 1.0)).ln()).collect() }
    }

    pub fn dimensions(&self) -> usize {
        self.mean.len()
    }

    /// An embedding that cannot be the embedder's counts as all zeros, which is near no example.
    pub fn features(&self, grams: &Grams, embedding: &[f32]) -> Features {
        let mut centred = vec![0.0; self.dimensions()];
        let size = length(embedding);
        if embedding.len() == self.dimensions() && size.is_finite() && size > f32::EPSILON {
            add_scaled(&mut centred, embedding, 1.0 / size);
            add_scaled(&mut centred, &self.mean, -1.0);
        }
        let grams = grams.0.iter().flat_map(|(buckets, length)| self.weighted(buckets, *length)).collect();
        Features { embedding: at_weight(centred), grams }
    }

    /// For a text that has no embedding, such as a mixture or one clause of a message.
    pub fn features_of_words(&self, text: &str) -> Features {
        Features { embedding: Vec::new(), ..self.features(&Grams::of(text), &[]) }
    }

    fn weighted(&self, buckets: &[u32], length: f32) -> impl Iterator<Item = (u32, f32)> {
        let rarities = buckets.iter().map(|bucket| self.rarity[*bucket as usize]).collect();
        buckets.iter().copied().zip(with_length(rarities, length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_embedding_of_the_wrong_size_or_without_numbers_counts_as_none() {
        let scaling = Scaling::fit(&[Grams::of("a"), Grams::of("b")], &[&[1.0, 0.0], &[0.0, 1.0]]);
        for embedding in [&[1.0][..], &[f32::NAN, 1.0], &[0.0, 0.0]] {
            assert_eq!(scaling.features(&Grams::of("a"), embedding).embedding, [0.0, 0.0]);
        }
    }
}
