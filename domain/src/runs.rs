//! Runs as the console shows them. The server words and measures everything, so that the client stays small.

use crate::ids::{ConversationId, RunId};
use serde::{Deserialize, Serialize};

/// The colour of a badge or a bar. The words beside it always say the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    #[default]
    Plain,
    Quiet,
    Good,
    Warn,
    Bad,
}

impl Tone {
    /// Its class in the style sheet.
    pub fn class(self) -> &'static str {
        match self {
            Self::Plain => "accent",
            Self::Quiet => "neutral",
            Self::Good => "success",
            Self::Warn => "warning",
            Self::Bad => "danger",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Badge {
    pub label: String,
    pub tone: Tone,
}

impl Badge {
    pub fn new(label: impl Into<String>, tone: Tone) -> Self {
        Self { label: label.into(), tone }
    }
}

/// A text with its label, or a form's field with its name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Named {
    pub name: String,
    pub value: String,
}

impl Named {
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

/// A drop-down of the filter form.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Select {
    pub key: String,
    pub label: String,
    pub options: Vec<Named>,
    pub chosen: String,
}

/// One page of the runs that match a filter, newest first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunList {
    pub total: u64,
    /// `1,204 runs`
    pub summary: String,
    pub search: String,
    pub selects: Vec<Select>,
    /// The filter's other fields, which the form carries along.
    pub carried: Vec<Named>,
    /// Each condition in words, with the query string that lacks it.
    pub conditions: Vec<Named>,
    pub rows: Vec<RunRow>,
    /// Links to other pages of the list, as query strings.
    pub pages: Vec<Named>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunRow {
    pub id: RunId,
    pub when: String,
    pub customer: String,
    pub message: String,
    /// The outcome, then whatever went wrong.
    pub badges: Vec<Badge>,
    pub decided_by: String,
    pub steps: u32,
    pub took: String,
}

/// One run, step by step.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunView {
    pub id: RunId,
    /// `None` for an eval's run, whose shop is gone.
    pub conversation: Option<ConversationId>,
    pub message: String,
    pub reply: String,
    pub language: String,
    pub badges: Vec<Badge>,
    pub facts: Vec<Named>,
    /// The waterfall's time axis, evenly spaced from zero.
    pub ticks: Vec<String>,
    /// Where on that axis the customer first saw an answer: `12.5%`.
    pub outcome_at: String,
    pub steps: Vec<StepView>,
    /// The runs before and after it in its conversation, by id.
    pub neighbours: Vec<Named>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepView {
    pub kind: String,
    pub title: String,
    /// What the step was about, in one line.
    pub gist: String,
    pub took: String,
    pub tokens: String,
    /// Its bar on the time axis, as percentages.
    pub starts_at: String,
    pub width: String,
    /// Why it failed or was withheld.
    pub problem: Option<Named>,
    pub facts: Vec<Named>,
    /// Prompts, arguments and results.
    pub texts: Vec<Named>,
    pub hits: Vec<HitView>,
}

/// A paragraph that a search found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HitView {
    pub id: String,
    pub document: String,
    pub heading: String,
    pub text: String,
    pub score: String,
    pub answers: bool,
}

/// What staff can say should have happened in a run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CorrectionForm {
    pub selects: Vec<Select>,
    pub amount: String,
    pub corrected: bool,
    pub notice: Option<Badge>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum CorrectionAction {
    /// The form's fields, as a query string.
    Save(String),
    MakeEvalCase,
    Withdraw,
}
