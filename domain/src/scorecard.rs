//! Stored eval runs as the console shows them: one run, or two side by side.

use crate::runs::{Badge, Named, Select};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scorecard {
    /// Which run is shown, and which it is compared with.
    pub selects: Vec<Select>,
    pub by_kind: Table,
    pub measures: Table,
    /// `3 of 40 cases failed`
    pub verdict: String,
    pub failed: Vec<FailedCase>,
    pub history: Table,
    pub tuning: Option<Tuning>,
}

/// The last comparison of a tuned chooser with the shop's.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    pub about: String,
    pub verdict: Badge,
    pub parts: Vec<Table>,
    pub flipped: Table,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub title: String,
    pub headings: Vec<String>,
    pub rows: Vec<TableRow>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableRow {
    pub label: String,
    /// Where the label leads, as a query string.
    pub query: Option<String>,
    pub cells: Vec<Badge>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedCase {
    pub title: String,
    pub badges: Vec<Badge>,
    pub failures: Vec<String>,
    /// The messages of its first failed trial, each with its run's id.
    pub turns: Vec<Named>,
}
