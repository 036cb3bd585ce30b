//! One model's queue.

use super::Need;
use crate::models::{ModelError, catalogue::Traits};
use ollama_rs::generation::parameters::{KeepAlive, TimeUnit};
use std::{
    sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    time::Duration,
};
use tokio::sync::{Mutex, OnceCell};

pub(super) const KEEP_LOADED: Duration = Duration::from_secs(60 * 60);
pub const KEEP_ALIVE: KeepAlive = KeepAlive::Until { time: KEEP_LOADED.as_secs(), unit: TimeUnit::Seconds };
/// With this many waiting for each host, the queue is too long for work that the desk can do without.
const LONG_QUEUE: usize = 2;

pub struct Lane {
    pub model: String,
    pub traits: OnceCell<Traits>,
    /// Requests at a time on each host.
    pub(super) places: usize,
    /// Held by the request whose turn is next. It is a fair lock.
    pub(super) front: Mutex<()>,
    /// The most that may wait, for each host.
    capacity: usize,
    waiting: AtomicUsize,
    turned_away: AtomicU64,
    timeout: Duration,
    timeout_when_cold: Duration,
}

/// A model's queue at this moment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModelLoad {
    pub model: String,
    pub waiting: usize,
    /// Requests that found the queue too long, since the process started.
    pub turned_away: u64,
    pub hosts: Vec<HostLoad>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HostLoad {
    pub host: String,
    pub running: usize,
    /// Since the process started.
    pub answers: u64,
    /// Its last request failed.
    pub has_failed: bool,
}

/// Counts a request as waiting for as long as it lives.
pub(super) struct Waiting<'a>(&'a AtomicUsize);

impl Lane {
    /// One request runs and one waits inside Ollama. Gigabytes of weights may have to come from a slow disk first.
    pub fn for_chat(model: &str, timeout: Duration) -> Self {
        Self { places: 2, capacity: 64, timeout_when_cold: timeout * 3, ..Self::for_embedding(model, timeout) }
    }

    /// Embedders are small and quick, and every message needs one.
    pub fn for_embedding(model: &str, timeout: Duration) -> Self {
        Self {
            model: model.to_owned(),
            traits: OnceCell::new(),
            places: 4,
            front: Mutex::new(()),
            capacity: 2_048,
            waiting: AtomicUsize::new(0),
            turned_away: AtomicU64::new(0),
            timeout,
            timeout_when_cold: timeout,
        }
    }

    /// How long the first byte may take.
    pub(super) fn patience(&self, is_loaded: bool) -> Duration {
        if is_loaded { self.timeout } else { self.timeout_when_cold }
    }

    pub(super) fn join(&self, need: Need, hosts: usize) -> Result<Waiting<'_>, ModelError> {
        let most = hosts * if need == Need::Optional { LONG_QUEUE } else { self.capacity };
        let (ahead, waiting) = (self.waiting.fetch_add(1, Relaxed), Waiting(&self.waiting));
        if ahead < most { Ok(waiting) } else { Err(self.turn_away()) }
    }

    pub(super) fn turn_away(&self) -> ModelError {
        self.turned_away.fetch_add(1, Relaxed);
        ModelError::Busy { model: self.model.clone() }
    }

    pub(super) fn load(&self, hosts: Vec<HostLoad>) -> ModelLoad {
        let (waiting, turned_away) = (self.waiting.load(Relaxed), self.turned_away.load(Relaxed));
        ModelLoad { model: self.model.clone(), waiting, turned_away, hosts }
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}
