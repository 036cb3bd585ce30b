use super::{Gateway, HostId, LaneId};
use crate::models::{
    ModelError,
    connection::{Connection, Exchange},
};
use std::{
    ops::Deref,
    sync::Arc,
    time::{Duration, Instant},
};

/// `ollama pull` can replace a model while the desk runs.
const VOUCH_FOR: Duration = Duration::from_secs(5);

/// The right to one request to one model on one host. It is given back when the last clone goes.
#[derive(Clone)]
pub struct Place(Arc<Held>);

pub struct Held {
    pub(super) host: HostId,
    gateway: Arc<Gateway>,
    lane: LaneId,
    patience: Duration,
    taken_at: Instant,
}

impl Place {
    pub(super) fn new(gateway: Arc<Gateway>, host: HostId, lane: LaneId, patience: Duration) -> Self {
        Self(Arc::new(Held { host, gateway, lane, patience, taken_at: Instant::now() }))
    }

    /// Does `work` here, and learns from how it ends.
    pub async fn attempt<T, Work>(self, work: impl FnOnce(Place) -> Work) -> Result<T, ModelError>
    where
        Work: Future<Output = Result<T, ModelError>>,
    {
        let ended = work(self.clone()).await;
        match &ended {
            Ok(_) => self.gateway.berths()[self.host][self.lane].answer(),
            Err(error) => self.failed(error),
        }
        ended
    }
}

impl Held {
    pub fn connection(&self) -> &Connection {
        &self.gateway.hosts[self.host]
    }

    pub fn model(&self) -> &str {
        &self.gateway.lanes[self.lane].model
    }

    /// With the deadline for a first byte, which is longer when the model may have to be loaded.
    pub fn exchange(&self) -> Exchange {
        self.connection().about(self.model(), self.patience)
    }

    pub fn failed(&self, error: &ModelError) {
        if error.may_be_the_hosts() {
            self.gateway.rest(self.host, Some(self.lane), error, self.taken_at);
        }
    }

    /// Whether the model here was lately found to be the right build.
    pub fn is_vouched_for(&self) -> bool {
        self.gateway.berths()[self.host][self.lane].vouched_at.is_some_and(|at| at.elapsed() < VOUCH_FOR)
    }

    pub fn vouch(&self) {
        self.gateway.berths()[self.host][self.lane].vouched_at = Some(Instant::now());
    }
}

impl Deref for Place {
    type Target = Held;

    fn deref(&self) -> &Held {
        &self.0
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.gateway.berths()[self.host][self.lane].running -= 1;
        self.gateway.vacated.notify_waiters();
    }
}
