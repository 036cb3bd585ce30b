//! Sums and products of vectors. Where two differ in length, the longer one's end is left out.

use serde::{Deserialize, Serialize};
use std::iter::zip;

/// Separate sums, since the compiler may not reorder one sum of floats to use vector instructions.
const LANES: usize = 16;
const STEPS: f32 = i8::MAX as f32;

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let shared = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..shared].as_chunks::<LANES>(), b[..shared].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in zip(a, b) {
        zip(&mut sums, zip(a, b)).for_each(|(sum, (a, b))| *sum += a * b);
    }
    sums.iter().sum::<f32>() + zip(a_rest, b_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub fn add_scaled(sum: &mut [f32], vector: &[f32], factor: f32) {
    zip(sum, vector).for_each(|(sum, value)| *sum += factor * value);
}

/// Never zero, so it can be divided by.
pub fn length(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt().max(f32::EPSILON)
}

pub fn with_length(mut vector: Vec<f32>, wanted: f32) -> Vec<f32> {
    let factor = wanted / length(&vector);
    vector.iter_mut().for_each(|value| *value *= factor);
    vector
}

/// The vectors' mean, at unit length.
pub fn mean_direction(vectors: &[impl AsRef<[f32]>]) -> Vec<f32> {
    let mut sum = vec![0.0; vectors.first().map_or(0, |first| first.as_ref().len())];
    vectors.iter().for_each(|vector| add_scaled(&mut sum, vector.as_ref(), 1.0));
    with_length(sum, 1.0)
}

/// A vector of unit length with a byte to a number: a quarter of the memory, and quick to compare.
#[derive(Clone, Serialize, Deserialize)]
pub struct Coarse(Vec<i8>);

impl Coarse {
    pub fn of(vector: &[f32]) -> Self {
        Self(vector.iter().map(|value| (value * STEPS).round() as i8).collect())
    }

    /// As it was, but for rounding.
    pub fn to_vec(&self) -> Vec<f32> {
        self.0.iter().map(|&step| f32::from(step) / STEPS).collect()
    }

    /// The greatest cosine to any of the others, or 0 if there is none.
    pub fn nearest(&self, others: &[Self]) -> f32 {
        others.iter().map(|other| self.cosine(other)).reduce(f32::max).unwrap_or(0.0)
    }

    pub fn cosines(&self, others: &[Self]) -> Vec<f32> {
        others.iter().map(|other| self.cosine(other)).collect()
    }

    fn cosine(&self, other: &Self) -> f32 {
        let dot: i32 = zip(&self.0, &other.0).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        (dot as f32 / (STEPS * STEPS)).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_counts_every_number_whatever_the_length() {
        for size in [0, 3, LANES, 2 * LANES + 5] {
            let counting: Vec<f32> = (1..=size).map(|number| number as f32).collect();
            assert_eq!(dot(&counting, &[2.0; 64]), (size * (size + 1)) as f32);
        }
    }
}
