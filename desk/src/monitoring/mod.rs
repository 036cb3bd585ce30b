//! What an operator's tools learn of a running desk. None of it names a customer or holds their words.

mod gauges;
mod metrics;
mod readiness;

pub use gauges::ScrapeToken;
pub use metrics::{Limit, Monitor};
pub use prometheus_client::encoding::prometheus_text::CONTENT_TYPE as METRICS_CONTENT_TYPE;
pub use readiness::Readiness;

use crate::{Desk, store::columns::word};
use domain::trace::Run;

impl Desk {
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// Call it once the run has been committed.
    pub(crate) fn run_ended(&self, run: &Run) {
        tracing::info!(
            run = %run.id,
            conversation = %run.conversation,
            intent = word(&run.intent),
            decided_by = word(&run.decided_by),
            outcome = word(&run.outcome),
            outcome_ms = run.outcome_ms,
            total_ms = run.total_ms,
            model_calls = run.model_calls(),
            "a run ended"
        );
        self.monitor.count_run(run);
    }
}
