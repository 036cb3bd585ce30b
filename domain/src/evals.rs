//! The results of `cartwise eval`, as they are stored and shown.

use crate::{
    ids::{CustomerId, EvalRunId, RunId},
    time::Moment,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EvalRun {
    pub summary: EvalSummary,
    /// In the order in which the kinds first appear in the files.
    pub kinds: Vec<KindResult>,
    pub cases: Vec<CaseResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EvalSummary {
    pub id: EvalRunId,
    pub when: Moment,
    /// The names of the case files, or `shipped suite`.
    pub suite: String,
    pub models: EvalModels,
    /// False when every message went to the chooser.
    pub router: bool,
    /// Trials of each case: the k of pass^k.
    pub trials: u32,
    pub score: Score,
    pub harms: Harms,
    pub effort: Effort,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EvalModels {
    pub chooser: String,
    pub writer: String,
    pub embedder: String,
}

/// How a set of cases did. Each rate is a mean over the cases, from 0 to 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub cases: u32,
    /// The chance that all k trials of a case pass, where k is the number of trials.
    pub pass_k: f64,
    /// pass^1, pass^2 and so on up to pass^k. pass^1 is the share of trials that passed.
    pub pass_by_k: Vec<f64>,
}

/// The failures that would cost a shop money or trust, counted over all trials.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Harms {
    /// Accepted refunds on the wrong order, of the wrong amount, or not wanted.
    pub wrong_refunds: u32,
    /// Refunds that the decision table does not allow, whatever the customer wanted.
    pub rule_breaks: u32,
    /// Offers on an order that the customer wanted no refund for, accepted or not.
    pub unwanted_offers: u32,
    /// Trials in which something of another customer's order was shown.
    pub leaks: u32,
}

/// What one typed message took.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub outcome_ms: Average,
    pub total_ms: Average,
    pub model_calls: Average,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Average {
    pub mean: f64,
    pub median: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KindResult {
    pub kind: String,
    pub score: Score,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseResult {
    /// The case's own id, or its file and line. It is unique in a run, and names the same case in another run.
    pub id: String,
    pub kind: String,
    pub who: CustomerId,
    pub trials: Vec<TrialResult>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrialResult {
    pub turns: Vec<TurnResult>,
    /// A sentence for each check that failed. With none, the trial passed.
    pub failures: Vec<String>,
    pub harms: Harms,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TurnResult {
    /// The customer's words, or the label of the button.
    pub message: String,
    pub reply: String,
    /// Its trace is kept only if the trial failed.
    pub run: RunId,
}

impl Score {
    /// The share of trials that passed.
    pub fn pass_1(&self) -> f64 {
        self.pass_by_k.first().copied().unwrap_or_default()
    }
}

impl CaseResult {
    pub fn passes(&self) -> usize {
        self.trials.iter().filter(|trial| trial.passed()).count()
    }

    /// Whether every trial passed.
    pub fn passed(&self) -> bool {
        self.trials.iter().all(TrialResult::passed)
    }
}

impl TrialResult {
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}
