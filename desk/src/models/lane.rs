//! One job's queue. Ollama lets requests to a loaded model wait without limit, so the limits are kept here.

use super::{ModelError, catalogue::Traits};
use ollama_rs::generation::parameters::{KeepAlive, TimeUnit};
use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use tokio::sync::{OnceCell, OwnedSemaphorePermit, Semaphore};

const KEEP_LOADED: Duration = Duration::from_secs(60 * 60);
pub(super) const KEEP_ALIVE: KeepAlive = KeepAlive::Until { time: KEEP_LOADED.as_secs(), unit: TimeUnit::Seconds };

pub(super) struct Lane {
    pub model: String,
    pub traits: OnceCell<Traits>,
    places: Arc<Semaphore>,
    timeout: Duration,
    timeout_when_cold: Duration,
    last_answer: Mutex<Option<Instant>>,
}

impl Lane {
    /// One request runs and one waits inside Ollama. Gigabytes of weights may have to come from a slow disk first.
    pub fn for_chat(model: &str, timeout: Duration) -> Self {
        Self::new(model, 2, timeout, timeout * 3)
    }

    /// Embedders are small, and load in a moment.
    pub fn for_embedding(model: &str, timeout: Duration) -> Self {
        Self::new(model, 4, timeout, timeout)
    }

    fn new(model: &str, places: usize, timeout: Duration, timeout_when_cold: Duration) -> Self {
        Self {
            model: model.to_owned(),
            traits: OnceCell::new(),
            places: Arc::new(Semaphore::new(places)),
            timeout,
            timeout_when_cold,
            last_answer: Mutex::new(None),
        }
    }

    /// How long the first byte may take: longer when the model may have to be loaded.
    pub fn patience(&self) -> Duration {
        let loaded = self.last_answer().is_some_and(|at| at.elapsed() < KEEP_LOADED);
        if loaded { self.timeout } else { self.timeout_when_cold }
    }

    pub async fn enter(&self) -> Result<OwnedSemaphorePermit, ModelError> {
        let patience = self.patience();
        let place = tokio::time::timeout(patience, self.places.clone().acquire_owned()).await;
        place
            .ok()
            .and_then(Result::ok)
            .ok_or_else(|| ModelError::Busy { model: self.model.clone(), seconds: patience.as_secs() })
    }

    /// Learns from a request whether the model is loaded. An Ollama that went away comes back with none.
    pub fn observe<T>(&self, result: &Result<T, ModelError>) {
        match result {
            Ok(_) => *self.last_answer() = Some(Instant::now()),
            Err(ModelError::Unreachable { .. }) => *self.last_answer() = None,
            Err(_) => {}
        }
    }

    fn last_answer(&self) -> MutexGuard<'_, Option<Instant>> {
        self.last_answer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
