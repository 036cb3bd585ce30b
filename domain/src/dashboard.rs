//! The dashboard as it is drawn. Each `query` is the query string that lists the runs behind a number.

use crate::{
    policy_page::Flag,
    runs::{Named, Tone},
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dashboard {
    /// The name of the chosen one of `periods`, or its dates.
    pub period: String,
    /// Ready-made periods, as query strings.
    pub periods: Vec<Named>,
    /// The first and the last day, as a date field holds them.
    pub from: String,
    pub to: String,
    pub runs: u64,
    /// In a demo shop that has sample conversations left to run.
    pub filling: Option<Filling>,
    pub warnings: Vec<Flag>,
    pub tiles: Vec<Tile>,
    pub charts: Vec<Chart>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    pub label: String,
    pub value: String,
    pub note: String,
    pub query: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chart {
    pub title: String,
    /// What it counts, or what to say in its place when it has no marks.
    pub note: String,
    /// Upright columns, or else bars that lie on their side.
    pub upright: bool,
    pub unit: String,
    /// The value axis, evenly spaced from zero.
    pub ticks: Vec<String>,
    /// The headings of its table form. The first also names the other axis.
    pub headings: Vec<String>,
    pub marks: Vec<Mark>,
}

/// One bar, and one row of the table form.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub label: String,
    /// A column's name on the axis, where there is room for one.
    pub tick: String,
    pub value: String,
    /// Its length, as a percentage of the axis.
    pub size: String,
    pub tone: Tone,
    /// Its whole row of the table, as one sentence.
    pub hover: String,
    /// A cell for each heading after the first.
    pub cells: Vec<String>,
    pub query: String,
}

/// How far the demo has come with its sample conversations.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filling {
    pub done: u32,
    pub total: u32,
}
