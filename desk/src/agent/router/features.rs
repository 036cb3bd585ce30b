//! Turns a message into the numbers that the classifier weighs: its embedding and its hashed n-grams.

use super::scope::{self, Word};
use super::sound::sound;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

pub const BUCKETS: usize = 1 << 16;
const CHAR_GRAMS: RangeInclusive<usize> = 2..=5;
/// Against the embedding and the other n-grams, which have unit length. Held-back examples favour it.
const WORDS_LENGTH: f32 = 1.4;

/// One message. Each part has a fixed length, so none drowns the others.
pub struct Features {
    pub embedding: Vec<f32>,
    /// Bucket and weight.
    pub grams: Box<[(u16, f32)]>,
}

/// The buckets of a text's n-grams, each once.
pub struct Grams {
    /// Runs of letters inside a word, most of which survive a misspelling or another ending.
    letters: Vec<u16>,
    /// Words and pairs of words, by their sound. Pairs carry "money back" and "what if".
    words: Vec<u16>,
    /// The negated and supposed words once more, so that they weigh as much in a long message as in a short one.
    marked: Vec<u16>,
}

impl Grams {
    pub fn of(text: &str) -> Self {
        let (mut letters, mut words, mut marked) = (Vec::new(), Vec::new(), Vec::new());
        let mut previous = Fnv::new('^');
        for Word { text: word, negated, supposed } in scope::words(text) {
            let mark = if negated { '-' } else { '+' };
            let heard = sound(&word);
            let hash_after = |start: Fnv| heard.chars().fold(start.push(mark), Fnv::push);
            let alone = hash_after(Fnv::new('w'));
            words.extend([alone.bucket(), hash_after(previous).bucket()]);
            marked.extend(negated.then(|| hash_after(Fnv::new('n')).bucket()));
            marked.extend(supposed.then(|| hash_after(Fnv::new('s')).bucket()));
            previous = alone;
            let padded: Vec<char> = format!(" {word} ").chars().collect();
            for start in 0..padded.len() {
                let mut hash = Fnv::new(mark);
                for (length, c) in (1..=*CHAR_GRAMS.end()).zip(&padded[start..]) {
                    hash = hash.push(*c);
                    if length >= *CHAR_GRAMS.start() {
                        letters.push(hash.bucket());
                    }
                }
            }
        }
        for buckets in [&mut letters, &mut words, &mut marked] {
            buckets.sort_unstable();
            buckets.dedup();
        }
        Self { letters, words, marked }
    }
}

/// FNV-1a. A cached router outlives the process, so the hash may not be seeded or change with the toolchain.
#[derive(Clone, Copy)]
struct Fnv(u32);

impl Fnv {
    fn new(kind: char) -> Self {
        Self(0x811c_9dc5).push(kind)
    }

    fn push(self, c: char) -> Self {
        Self((self.0 ^ c as u32).wrapping_mul(0x0100_0193))
    }

    fn bucket(self) -> u16 {
        (self.0 ^ (self.0 >> 16)) as u16
    }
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
        for bucket in grams.iter().flat_map(|grams| grams.letters.iter().chain(&grams.words).chain(&grams.marked)) {
            seen_in[usize::from(*bucket)] += 1.0;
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
        let parts = [(&grams.letters, 1.0), (&grams.words, WORDS_LENGTH), (&grams.marked, 1.0)];
        let grams = parts.into_iter().flat_map(|(buckets, length)| self.weighted(buckets, length)).collect();
        Features { embedding: with_length(centred, 1.0), grams }
    }

    /// For a text that has no embedding, such as a mixture or one clause of a message.
    pub fn features_of_words(&self, text: &str) -> Features {
        Features { embedding: Vec::new(), ..self.features(&Grams::of(text), &[]) }
    }

    fn weighted(&self, buckets: &[u16], length: f32) -> impl Iterator<Item = (u16, f32)> {
        let rarities = buckets.iter().map(|bucket| self.rarity[usize::from(*bucket)]).collect();
        buckets.iter().copied().zip(with_length(rarities, length))
    }
}

fn with_length(vector: Vec<f32>, wanted: f32) -> Vec<f32> {
    let mut scaled = vec![0.0; vector.len()];
    add_scaled(&mut scaled, &vector, wanted / length(&vector));
    scaled
}

/// Never zero, so it can be divided by.
fn length(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt().max(f32::EPSILON)
}

// Training spends its time in loops like these two. Unoptimised, as in tests, iterators are several times slower.

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (mut sum, mut at, end) = (0.0, 0, a.len().min(b.len()));
    while at < end {
        sum += a[at] * b[at];
        at += 1;
    }
    sum
}

pub fn add_scaled(sum: &mut [f32], vector: &[f32], factor: f32) {
    let (mut at, end) = (0, sum.len().min(vector.len()));
    while at < end {
        sum[at] += factor * vector[at];
        at += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shared(a: &str, b: &str) -> usize {
        let (a, b) = (Grams::of(a), Grams::of(b));
        a.letters.iter().filter(|bucket| b.letters.contains(bucket)).count()
    }

    #[test]
    fn a_misspelt_word_stays_nearer_its_spelling_than_another_word() {
        assert!(shared("replacment", "replacement") > 3 * shared("replacment", "recipe"));
    }

    #[test]
    fn word_order_shows() {
        assert_ne!(Grams::of("refund not replacement").words, Grams::of("replacement not refund").words);
    }

    #[test]
    fn an_embedding_of_the_wrong_size_or_without_numbers_counts_as_none() {
        let scaling = Scaling::fit(&[Grams::of("a"), Grams::of("b")], &[&[1.0, 0.0], &[0.0, 1.0]]);
        for embedding in [&[1.0][..], &[f32::NAN, 1.0], &[0.0, 0.0]] {
            assert_eq!(scaling.features(&Grams::of("a"), embedding).embedding, [0.0, 0.0]);
        }
    }
}
