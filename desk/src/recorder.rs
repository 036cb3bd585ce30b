//! Collects the steps of one run as they happen.

use domain::trace::{Source, Step, StepKind, Tokens};
use serde_json::Value;
use std::{
    fmt::Display,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

#[derive(Debug, Clone)]
pub struct Recorder {
    started: Instant,
    steps: Arc<Mutex<Vec<Step>>>,
}

/// A step under way. Dropping it unfinished records it as cancelled.
#[must_use]
pub struct OpenStep {
    recorder: Recorder,
    index: usize,
}

impl Default for Recorder {
    fn default() -> Self {
        Self::starting_at(Instant::now())
    }
}

impl Recorder {
    pub fn starting_at(started: Instant) -> Self {
        Self { started, steps: Arc::default() }
    }

    pub fn elapsed_ms(&self) -> f64 {
        self.started.elapsed().as_micros() as f64 / 1_000.0
    }

    pub fn begin(&self, kind: StepKind, name: impl Into<String>, source: Source, args: Value) -> OpenStep {
        let mut steps = self.lock();
        steps.push(Step {
            kind,
            name: name.into(),
            source,
            args,
            result: Value::Null,
            error: Some("cancelled".to_owned()),
            start_ms: self.elapsed_ms(),
            ms: 0.0,
            tokens: Tokens::default(),
        });
        OpenStep { recorder: self.clone(), index: steps.len() - 1 }
    }

    /// In the order in which they began.
    pub fn steps(&self) -> Vec<Step> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Step>> {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl OpenStep {
    pub fn tokens(self, tokens: Tokens) -> Self {
        self.recorder.lock()[self.index].tokens = tokens;
        self
    }

    /// Keeps a result beside a failure, such as the output that could not be used.
    pub fn result(self, result: Value) -> Self {
        self.recorder.lock()[self.index].result = result;
        self
    }

    pub fn finish(self, result: Value) {
        let step = self.result(result);
        step.recorder.lock()[step.index].error = None;
    }

    pub fn fail(self, error: impl Display) {
        self.recorder.lock()[self.index].error = Some(error.to_string());
    }
}

impl Drop for OpenStep {
    fn drop(&mut self) {
        let now_ms = self.recorder.elapsed_ms();
        let step = &mut self.recorder.lock()[self.index];
        step.ms = ((now_ms - step.start_ms) * 1_000.0).round() / 1_000.0;
    }
}
