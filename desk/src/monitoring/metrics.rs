//! What this process has done since it started. Every label takes its values from a short fixed list.

use crate::{store::columns::word, traces::ToolGroup};
use domain::trace::{Run, Step, StepKind};
use prometheus_client::{
    metrics::{counter::Counter, family::Family, histogram::Histogram},
    registry::Registry,
};
use serde::Serialize;
use std::{sync::OnceLock, time::Duration};

const BUCKET_SECONDS: [f64; 13] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0];

pub(super) type Labels<const N: usize> = [(&'static str, String); N];
type Watcher = Box<dyn Fn(&Run) + Send + Sync>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    Customer,
    Address,
}

pub struct Monitor {
    runs: Family<Labels<2>, Counter>,
    outcome_seconds: Histogram,
    run_seconds: Histogram,
    steps: Family<Labels<2>, Counter>,
    step_seconds: Family<Labels<1>, Histogram>,
    tokens: Family<Labels<2>, Counter>,
    requests: Family<Labels<2>, Counter>,
    request_seconds: Histogram,
    refusals: Family<Labels<1>, Counter>,
    watcher: OnceLock<Watcher>,
}

impl Default for Monitor {
    fn default() -> Self {
        Self {
            runs: Family::default(),
            outcome_seconds: seconds(),
            run_seconds: seconds(),
            steps: Family::default(),
            step_seconds: Family::new_with_constructor(seconds as fn() -> Histogram),
            tokens: Family::default(),
            requests: Family::default(),
            request_seconds: seconds(),
            refusals: Family::default(),
            watcher: OnceLock::new(),
        }
    }
}

impl Monitor {
    /// Hands each run to `watcher`, which must not wait for anything. A desk keeps its first watcher.
    pub fn watch_runs(&self, watcher: impl Fn(&Run) + Send + Sync + 'static) {
        _ = self.watcher.set(Box::new(watcher));
    }

    /// `route` is the pattern that matched, never the path itself.
    pub fn count_request(&self, route: &str, status: u16, took: Duration) {
        self.requests.get_or_create(&[("route", route.to_owned()), ("status", status.to_string())]).inc();
        self.request_seconds.observe(took.as_secs_f64());
    }

    pub fn count_refusal(&self, limit: Limit) {
        self.refusals.get_or_create(&[label("limit", limit)]).inc();
    }

    pub(super) fn count_run(&self, run: &Run) {
        self.runs.get_or_create(&[label("outcome", run.outcome), label("decided_by", run.decided_by)]).inc();
        self.outcome_seconds.observe(run.outcome_ms / 1_000.0);
        self.run_seconds.observe(run.total_ms / 1_000.0);
        run.steps.iter().for_each(|step| self.count_step(step));
        if let Some(watcher) = self.watcher.get() {
            watcher(run);
        }
    }

    fn count_step(&self, step: &Step) {
        let name = match step.kind {
            StepKind::Tool => label("step", ToolGroup::named(&step.name)),
            kind => label("step", kind),
        };
        self.steps.get_or_create(&[name.clone(), ("failed", step.error.is_some().to_string())]).inc();
        self.step_seconds.get_or_create(&[name]).observe(step.ms / 1_000.0);
        if matches!(step.kind, StepKind::Choose | StepKind::Write) {
            for (kind, count) in [("input", step.tokens.prompt), ("output", step.tokens.completion)] {
                self.tokens.get_or_create(&[("model", step.name.clone()), label("type", kind)]).inc_by(count.into());
            }
        }
    }

    pub(super) fn register(&self, registry: &mut Registry) {
        registry.register("runs", "Messages and button presses that were answered", self.runs.clone());
        registry.register("outcome_seconds", "From a message to its first answer", self.outcome_seconds.clone());
        registry.register("run_seconds", "From a message to the end of its reply", self.run_seconds.clone());
        registry.register("steps", "The steps of runs, with each tool by name", self.steps.clone());
        registry.register("step_seconds", "The time that each kind of step took", self.step_seconds.clone());
        registry.register("model_tokens", "Tokens that the chooser and the writer used", self.tokens.clone());
        registry.register("http_requests", "HTTP requests", self.requests.clone());
        registry.register("http_request_seconds", "From a request to its status line", self.request_seconds.clone());
        registry.register("rate_limited", "Messages and requests refused for their rate", self.refusals.clone());
    }
}

fn seconds() -> Histogram {
    Histogram::new(BUCKET_SECONDS)
}

fn label(name: &'static str, variant: impl Serialize) -> (&'static str, String) {
    (name, word(&variant).unwrap_or_default())
}
