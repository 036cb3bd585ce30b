use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use std::{
    hash::{BuildHasher, Hash, RandomState},
    num::NonZeroU32,
};

/// Allows each key a minute's worth at once, and from then on an even rate.
///
/// Keys are hashed onto 65,536 counters, so its memory is bounded however many come. Two keys seldom share a counter,
/// and the hash is seeded afresh in each process, so nobody can aim at another's.
pub struct Limiter {
    counters: Option<DefaultKeyedRateLimiter<u16>>,
    hasher: RandomState,
}

/// Whole seconds, rounded up, as the `Retry-After` header has them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RetryAfter {
    pub seconds: u64,
}

impl Limiter {
    /// Zero allows everything.
    pub fn per_minute(count: u32) -> Self {
        let counters = NonZeroU32::new(count).map(|count| RateLimiter::keyed(Quota::per_minute(count)));
        Self { counters, hasher: RandomState::new() }
    }

    pub fn admit(&self, key: impl Hash) -> Result<(), RetryAfter> {
        let Some(counters) = &self.counters else { return Ok(()) };
        counters.check_key(&(self.hasher.hash_one(key) as u16)).map_err(|refused| {
            let wait = refused.wait_time_from(counters.clock().now());
            RetryAfter { seconds: wait.as_secs() + 1 }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minutes_worth_is_admitted_at_once_and_zero_means_no_limit() {
        let admitted = |limit| {
            let limiter = Limiter::per_minute(limit);
            (0..10).filter(|_| limiter.admit("priya").is_ok()).count()
        };
        assert_eq!([1, 3, 0].map(admitted), [1, 3, 10]);
    }

    #[test]
    fn any_number_of_keys_takes_a_bounded_number_of_counters() {
        let limiter = Limiter::per_minute(600);
        assert!((0..100_000).all(|key| limiter.admit(key).is_ok()));
        assert!(limiter.counters.unwrap().len() <= 65_536);
    }
}
