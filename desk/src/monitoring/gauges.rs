//! A scrape: the counts so far, and how the models and the inbox stand at this moment.

use super::metrics::Labels;
use crate::{Desk, DeskError, Staff, access::fingerprint, models::ModelLoad};
use prometheus_client::{
    encoding::prometheus_text,
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};
use std::time::Duration;

const TOKEN: &str = "CARTWISE_METRICS_TOKEN";
const MIN_TOKEN_CHARS: usize = 16;
/// The other metrics matter most when the database is in trouble.
const INBOX_WITHIN: Duration = Duration::from_secs(2);

/// The secret that a scraper shows.
#[derive(Clone)]
pub struct ScrapeToken(String);

impl ScrapeToken {
    /// `None` keeps the metrics from everyone.
    pub fn from_env() -> Result<Option<Self>, DeskError> {
        match std::env::var(TOKEN).unwrap_or_default().trim() {
            "" => Ok(None),
            token if token.len() >= MIN_TOKEN_CHARS => Ok(Some(Self(fingerprint(token)))),
            _ => Err(DeskError::Setup(format!(
                "{TOKEN} needs {MIN_TOKEN_CHARS} characters or more, as from `openssl rand -hex 32`"
            ))),
        }
    }

    /// Compares hashes, so the time taken tells nothing of the token.
    pub fn matches(&self, shown: &str) -> bool {
        fingerprint(shown) == self.0
    }
}

impl Desk {
    /// In Prometheus's text format.
    pub async fn metrics(&self) -> String {
        let mut registry = Registry::with_prefix("cartwise");
        self.monitor.register(&mut registry);
        register_models(&mut registry, &self.models.queues());
        if let Ok(Ok(counts)) = tokio::time::timeout(INBOX_WITHIN, self.inbox_counts(&Staff::new("Metrics"))).await {
            let inbox = Family::<Labels<1>, Gauge>::default();
            for (kind, count) in
                [("approvals", counts.approvals), ("hand_overs", counts.hand_overs), ("payouts", counts.payouts)]
            {
                inbox.get_or_create(&[("kind", kind.to_owned())]).set(count.into());
            }
            registry.register("inbox_waiting", "What waits for staff in the whole shop", inbox);
        }
        let mut text = String::new();
        prometheus_text::encode(&mut text, &registry).expect("a string takes any text");
        text
    }
}

fn register_models(registry: &mut Registry, queues: &[ModelLoad]) {
    let (waiting, turned_away) = (Family::<Labels<1>, Gauge>::default(), Family::<Labels<1>, Counter>::default());
    let (up, running) = (Family::<Labels<2>, Gauge>::default(), Family::<Labels<2>, Gauge>::default());
    let answers = Family::<Labels<2>, Counter>::default();
    for queue in queues {
        let model = [("model", queue.model.clone())];
        waiting.get_or_create(&model).set(queue.waiting as i64);
        turned_away.get_or_create(&model).inc_by(queue.turned_away);
        for on_host in &queue.hosts {
            let labels = [model[0].clone(), ("host", on_host.host.clone())];
            up.get_or_create(&labels).set((!on_host.has_failed).into());
            running.get_or_create(&labels).set(on_host.running as i64);
            answers.get_or_create(&labels).inc_by(on_host.answers);
        }
    }
    registry.register("model_waiting", "Requests in a model's queue", waiting);
    registry.register("model_turned_away", "Requests that found a model's queue too long", turned_away);
    registry.register("model_up", "0 if the last request to this model on this host failed", up);
    registry.register("model_running", "Requests that a host is working on", running);
    registry.register("model_answers", "Requests that a host answered", answers);
}
