//! Which Ollama gets a request, and when. Ollama lets requests to a loaded model wait without limit, so the queues are
//! kept here: one for each model, in front of all hosts.

mod berth;
mod lane;
mod place;

pub use lane::{HostLoad, ModelLoad};
pub(super) use lane::{KEEP_ALIVE, Lane};
pub(super) use place::Place;

use super::{ModelError, OllamaHost, connection::Connection};
use berth::Berth;
use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use tokio::sync::Notify;

/// Work that the desk can do without is not worth a longer wait.
const OPTIONAL_WAIT: Duration = Duration::from_secs(5);

/// An index into [`Gateway::hosts`].
pub(super) type HostId = usize;
/// An index into [`Gateway::lanes`].
pub(super) type LaneId = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Essential,
    /// The desk has another way to answer.
    Optional,
}

pub(super) struct Gateway {
    pub hosts: Vec<Connection>,
    pub lanes: Vec<Lane>,
    /// By host, then by lane.
    berths: Mutex<Vec<Vec<Berth>>>,
    vacated: Notify,
}

impl Gateway {
    pub fn new(host: &OllamaHost, lanes: Vec<Lane>) -> Arc<Self> {
        let hosts: Vec<_> = host.addresses().iter().cloned().map(Connection::new).collect();
        let berths = Mutex::new(vec![vec![Berth::default(); lanes.len()]; hosts.len()]);
        Arc::new(Self { hosts, lanes, berths, vacated: Notify::new() })
    }

    /// Does `work` on the least busy host and, while it fails, on each of the others. The error is the first host's.
    pub async fn run<T, Work>(
        self: &Arc<Self>,
        lane: LaneId,
        need: Need,
        work: impl Fn(Place) -> Work,
    ) -> Result<T, ModelError>
    where
        Work: Future<Output = Result<T, ModelError>>,
    {
        let (mut untried, mut first_error) = (Vec::from_iter(0..self.hosts.len()), None);
        loop {
            let place = self.enter(lane, need, &untried).await?;
            untried.retain(|host| *host != place.host);
            match place.attempt(&work).await {
                Err(error) if error.may_be_the_hosts() => {
                    let first_error = first_error.get_or_insert(error);
                    if untried.is_empty() {
                        return Err(first_error.clone());
                    }
                }
                ended => return ended,
            }
        }
    }

    /// Asks the hosts in their order, resting ones last, until one answers. For questions that load no model.
    pub async fn ask<'a, T, Answer>(&'a self, question: impl Fn(&'a Connection) -> Answer) -> Result<T, ModelError>
    where
        Answer: Future<Output = Result<T, ModelError>>,
    {
        let mut order = Vec::from_iter(0..self.hosts.len());
        order.sort_by_cached_key(|&host| self.berths()[host].iter().all(Berth::has_failed));
        let mut first_error = None;
        for host in order {
            let began = Instant::now();
            match question(&self.hosts[host]).await {
                Ok(answer) => return Ok(answer),
                Err(error) => {
                    self.rest(host, None, &error, began);
                    first_error.get_or_insert(error);
                }
            }
        }
        Err(first_error.expect("there is at least one host"))
    }

    /// Waits, in order of arrival, for a place on one of the hosts `among`.
    pub async fn enter(self: &Arc<Self>, id: LaneId, need: Need, among: &[HostId]) -> Result<Place, ModelError> {
        let lane = &self.lanes[id];
        let (hosts, patience) = {
            let berths = self.berths();
            let usable = usable(&berths, id, among);
            (usable.len(), lane.patience(usable.iter().all(|&host| berths[host][id].is_loaded())))
        };
        let _waiting = lane.join(need, hosts)?;
        let place = async {
            let _front = lane.front.lock().await;
            loop {
                let vacated = self.vacated.notified();
                match self.take_place(id, among) {
                    Some(place) => return place,
                    None => vacated.await,
                }
            }
        };
        let patience = if need == Need::Optional { patience.min(OPTIONAL_WAIT) } else { patience };
        tokio::time::timeout(patience, place).await.map_err(|_| lane.turn_away())
    }

    /// The models that were in use on a host, or that failed there, and have not answered for `idle`.
    pub fn idle_for(&self, idle: Duration) -> Vec<(HostId, LaneId)> {
        let berths = self.berths();
        let all = (0..self.hosts.len()).flat_map(|host| (0..self.lanes.len()).map(move |lane| (host, lane)));
        all.filter(|&(host, lane)| berths[host][lane].has_idled(idle)).collect()
    }

    pub fn load(&self) -> Vec<ModelLoad> {
        let berths = self.berths();
        let on_hosts = |lane: LaneId| {
            let on_host = |(host, berths): (&Connection, &Vec<Berth>)| berths[lane].load(&host.address);
            self.hosts.iter().zip(berths.iter()).map(on_host).collect()
        };
        self.lanes.iter().enumerate().map(|(id, lane)| lane.load(on_hosts(id))).collect()
    }

    fn take_place(self: &Arc<Self>, lane: LaneId, among: &[HostId]) -> Option<Place> {
        let mut berths = self.berths();
        let vacant = usable(&berths, lane, among).into_iter();
        let vacant = vacant.filter(|&host| berths[host][lane].running < self.lanes[lane].places);
        // A host's models share its processors, so all their requests count.
        let host = vacant.min_by_key(|&host| berths[host].iter().map(|berth| berth.running).sum::<usize>())?;
        berths[host][lane].running += 1;
        Some(Place::new(self.clone(), host, lane, self.lanes[lane].patience(berths[host][lane].is_loaded())))
    }

    /// Rests the whole host if it is gone or silent, and otherwise only the model that failed.
    fn rest(&self, host: HostId, lane: Option<LaneId>, error: &ModelError, began: Instant) {
        let whole_host = matches!(error, ModelError::Unreachable { .. } | ModelError::Stalled { .. });
        let mut is_news = false;
        for (id, berth) in self.berths()[host].iter_mut().enumerate() {
            if whole_host || lane == Some(id) {
                is_news |= !berth.has_failed();
                berth.fail(error, began);
            }
        }
        // With one host the caller reports the error. With several, another host may hide it.
        if is_news && self.hosts.len() > 1 {
            tracing::warn!(host = %self.hosts[host].address, %error, "resting an Ollama host");
        }
    }

    fn berths(&self) -> MutexGuard<'_, Vec<Vec<Berth>>> {
        self.berths.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The hosts that are not resting. If all are, then all, since a try costs less than a message handed to staff.
fn usable(berths: &[Vec<Berth>], lane: LaneId, among: &[HostId]) -> Vec<HostId> {
    let now = Instant::now();
    let awake: Vec<_> = among.iter().copied().filter(|&host| !berths[host][lane].is_resting(now)).collect();
    if awake.is_empty() { among.to_vec() } else { awake }
}
