//! Durations in milliseconds, and what is said of many.

use anyhow::Result;
use std::time::Instant;

pub fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1_000.0
}

/// Sorted. With none, every figure is NaN, which meets no target.
pub struct Times(Vec<f64>);

impl FromIterator<f64> for Times {
    fn from_iter<I: IntoIterator<Item = f64>>(times: I) -> Self {
        let mut times = Vec::from_iter(times);
        times.sort_by(f64::total_cmp);
        Self(times)
    }
}

impl Times {
    /// Runs `work` once untimed, and then `repeats` times.
    pub async fn of<T>(repeats: usize, mut work: impl AsyncFnMut() -> Result<T>) -> Result<Self> {
        work().await?;
        let mut times = Vec::new();
        for _ in 0..repeats {
            let start = Instant::now();
            work().await?;
            times.push(ms_since(start));
        }
        Ok(times.into_iter().collect())
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    /// By nearest rank.
    pub fn percentile(&self, percent: usize) -> f64 {
        let rank = (self.0.len() * percent).div_ceil(100);
        self.0.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_turn_moves_the_mean_and_not_the_median() {
        let times = Times::from_iter([90.0, 1.0, 3.0, 2.0, 4.0]);
        assert_eq!((times.median(), times.mean(), times.percentile(95)), (3.0, 20.0, 90.0));
    }
}
