//! The record of a run: everything that the desk did to answer one message or button.

use crate::{
    ids::{ConversationId, CustomerId, RunId},
    intent::Intent,
    language::Language,
    time::UnixMs,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: RunId,
    pub conversation: ConversationId,
    pub customer: CustomerId,
    pub started_at: UnixMs,
    /// The customer's words, or the label of the button.
    pub message: String,
    pub reply: String,
    pub language: Language,
    /// The classifier's best label, also when the chooser took over. A button has none.
    pub intent: Option<Intent>,
    pub decided_by: Source,
    pub outcome: Outcome,
    /// From receiving the message to the first card or sentence that answers it.
    pub outcome_ms: f64,
    pub total_ms: f64,
    pub steps: Vec<Step>,
}

/// Who decided on a run, or on one tool call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Code alone: a button, a typed yes, or an order that the message names.
    Code,
    Router,
    Chooser,
    /// The customer's own assistant.
    Mcp,
}

/// How a run ended for the customer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Offered,
    /// The customer said yes or no to an offer.
    OfferAnswered,
    Refused,
    /// The desk asked for something that was missing.
    Asked,
    /// An order's or a refund's status.
    Status,
    Answered,
    /// No paragraph answers the question.
    Unanswered,
    HandedOver,
    Courtesy,
    OffTopic,
    /// A model or the desk itself failed, and the message went to staff.
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// Loads the customer's profile and finds order numbers, items and sums in the message.
    Read,
    Embed,
    Route,
    /// One call to the chooser model.
    Choose,
    Tool,
    /// One call to the writer model.
    Write,
    /// One sentence of the writer's. Its `error` is the reason for withholding it.
    Check,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub kind: StepKind,
    /// The tool's name, the model's name, or the kind's own.
    pub name: String,
    pub source: Source,
    pub args: Value,
    pub result: Value,
    pub error: Option<String>,
    /// From the start of the run.
    pub start_ms: f64,
    pub ms: f64,
    pub tokens: Tokens,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tokens {
    pub prompt: u32,
    pub completion: u32,
}

impl Run {
    pub fn calls(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.kind == StepKind::Tool)
    }

    /// Calls to the chooser and the writer. Embeddings generate nothing, and do not count.
    pub fn model_calls(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step.kind, StepKind::Choose | StepKind::Write)).count()
    }
}
