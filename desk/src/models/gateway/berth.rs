//! What is known of one model on one host.

use super::{HostLoad, lane::KEEP_LOADED};
use crate::models::{ModelError, host::Address};
use std::time::{Duration, Instant};

const SHORTEST_REST: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, Default)]
pub(super) struct Berth {
    pub running: usize,
    /// When the model's digest was last found to be the right one.
    pub vouched_at: Option<Instant>,
    answers: u64,
    answered_at: Option<Instant>,
    rest: Option<Rest>,
}

#[derive(Debug, Clone, Copy)]
struct Rest {
    failing_since: Instant,
    until: Instant,
}

impl Rest {
    /// As long as the host has been failing, so each rest is about twice the last, and a stall earns a long one at once.
    fn after(failing_since: Instant, now: Instant) -> Self {
        Self { failing_since, until: now + (now - failing_since).clamp(SHORTEST_REST, LONGEST_REST) }
    }
}

impl Berth {
    pub fn answer(&mut self) {
        (self.answered_at, self.rest) = (Some(Instant::now()), None);
        self.answers += 1;
    }

    pub fn fail(&mut self, error: &ModelError, began: Instant) {
        self.rest = Some(Rest::after(self.rest.map_or(began, |rest| rest.failing_since), Instant::now()));
        self.vouched_at = None;
        // An Ollama that went away comes back with no model loaded.
        if matches!(error, ModelError::Unreachable { .. }) {
            self.answered_at = None;
        }
    }

    pub fn has_failed(&self) -> bool {
        self.rest.is_some()
    }

    /// After its rest it gets one request at a time, until one succeeds.
    pub fn is_resting(&self, now: Instant) -> bool {
        self.rest.is_some_and(|rest| now < rest.until || self.running > 0)
    }

    pub fn is_loaded(&self) -> bool {
        self.answered_at.is_some_and(|at| at.elapsed() < KEEP_LOADED)
    }

    pub fn has_idled(&self, idle: Duration) -> bool {
        self.running == 0 && self.answered_at.map_or(self.has_failed(), |at| at.elapsed() >= idle)
    }

    pub fn load(&self, host: &Address) -> HostLoad {
        HostLoad { host: host.to_string(), running: self.running, answers: self.answers, has_failed: self.has_failed() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rest_is_as_long_as_the_failing_has_been_within_bounds() {
        let since = Instant::now();
        let rest_after = |seconds| {
            let now = since + Duration::from_secs(seconds);
            (Rest::after(since, now).until - now).as_secs()
        };
        assert_eq!([0, 30, 3_600].map(rest_after), [2, 30, 120]);
    }

    #[test]
    fn after_its_rest_a_host_gets_one_request_until_that_succeeds() {
        let mut berth = Berth::default();
        berth.fail(&ModelError::Missing { model: "writer".into() }, Instant::now());
        let until = berth.rest.unwrap().until;
        assert!(berth.is_resting(until - Duration::from_millis(1)) && !berth.is_resting(until));
        berth.running = 1;
        assert!(berth.is_resting(until));
        berth.answer();
        assert!(!berth.is_resting(Instant::now()));
    }
}
