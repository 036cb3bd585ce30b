//! Hashed words and trigrams: texts that share spelling are close, and the same text always has the same vector.

const DIMENSIONS: usize = 256;
/// Vectors and routers are cached under this, so change it together with [`embed`].
pub const DIGEST: &str = "stand-in-words-and-trigrams-1";

pub fn embed(text: &str) -> Vec<f32> {
    let mut vector = vec![0.0; DIMENSIONS];
    let mut add = |feature: &[char], weight: f32| {
        let hash = fnv1a(feature);
        vector[(hash >> 32) as usize % DIMENSIONS] += if hash >> 63 == 0 { weight } else { -weight };
    };
    // Gives a text without words a direction too.
    add(&[], 0.01);
    for word in text.to_lowercase().split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()) {
        if !word.is_empty() {
            let marked: Vec<char> = format!("^{word}$").chars().collect();
            add(&marked, 1.0);
            marked.windows(3).for_each(|trigram| add(trigram, 0.5));
        }
    }
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    vector.iter().map(|x| x / length).collect()
}

fn fnv1a(feature: &[char]) -> u64 {
    let hash =
        feature.iter().fold(0xcbf2_9ce4_8422_2325, |hash, c| (hash ^ u64::from(*c)).wrapping_mul(0x100_0000_01b3));
    // FNV leaves the high bits of a short input poorly mixed.
    hash.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
