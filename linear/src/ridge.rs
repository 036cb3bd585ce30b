//! Ridge regression of one vector on a few others.

use crate::{add_scaled, dot};

/// Enough for the weights to settle to about two places, which is all that a ranking needs.
const SWEEPS: usize = 16;

/// How much of each part best adds up to the target, where a weight costs `penalty` times its square. Parts that are
/// alike split their weight, and one that only echoes another gets little.
pub fn ridge(target: &[f32], parts: &[&[f32]], penalty: f32) -> Vec<f32> {
    let (mut weights, mut left) = (vec![0.0; parts.len()], target.to_vec());
    let stiffness: Vec<f32> = parts.iter().map(|part| (dot(part, part) + penalty).max(f32::EPSILON)).collect();
    for _ in 0..SWEEPS {
        for ((weight, part), stiffness) in weights.iter_mut().zip(parts).zip(&stiffness) {
            let step = (dot(part, &left) - penalty * *weight) / stiffness;
            *weight += step;
            add_scaled(&mut left, part, -step);
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_parts_split_their_weight_and_an_unrelated_one_gets_none() {
        let weights =
            ridge(&[1.0, 1.0, 0.0], &[&[1.0, 0.0, 0.0], &[1.0, 0.0, 0.0], &[0.0, 1.0, 0.0], &[0.0, 0.0, 1.0]], 1.0);
        let exact = [1.0 / 3.0, 1.0 / 3.0, 0.5, 0.0];
        assert!(std::iter::zip(&weights, exact).all(|(found, exact)| (found - exact).abs() < 1e-4), "{weights:?}");
    }
}
