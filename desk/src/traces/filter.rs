//! Which runs to list. A filter is a query string, so that it lives in the page's address.

use super::{Ending, Period, Preset, ToolGroup};
use crate::{DeskError, clock::Clock, store::Store};
use domain::{
    ids::RunId,
    intent::Intent,
    time::Date,
    trace::{Outcome, Source},
};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

const MAX_QUERY_BYTES: usize = 4_000;
const MAX_SEARCH_WORDS: usize = 20;

/// Runs with this many steps or more are counted and listed together.
pub const MANY_STEPS: u32 = 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RunFilter {
    pub period: Option<Preset>,
    /// The first and the last day, which go before `period`.
    pub from: Option<Date>,
    pub to: Option<Date>,
    /// A slice of the period, in Unix milliseconds. `until` is outside it.
    pub since: Option<i64>,
    pub until: Option<i64>,
    /// Words that must all be in the customer's id, the message or the reply; or a run's or a conversation's id.
    pub q: Option<String>,
    pub outcome: Option<Outcome>,
    pub by: Option<Source>,
    pub intent: Option<Intent>,
    pub with: Option<Trait>,
    pub tool: Option<ToolGroup>,
    pub failed: Option<ToolGroup>,
    pub steps: Option<u32>,
    pub ending: Option<Ending>,
    pub question: Option<String>,
    /// At least this slow, in milliseconds.
    pub outcome_ms: Option<u32>,
    pub reply_ms: Option<u32>,
    /// The list goes on after this run.
    pub before: Option<RunId>,
}

/// Something that a run has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    /// Thumbs down, a tool error or an unsure router, and no correction yet.
    ToReview,
    ToolError,
    Withheld,
    HandOver,
    ThumbsUp,
    ThumbsDown,
    /// It is the latest run of a resolved conversation.
    Resolved,
    /// It is the latest run of a conversation that has been silent too briefly to have ended.
    Active,
}

impl Trait {
    pub const ALL: [Trait; 8] = [
        Self::ToReview,
        Self::ToolError,
        Self::Withheld,
        Self::HandOver,
        Self::ThumbsUp,
        Self::ThumbsDown,
        Self::Resolved,
        Self::Active,
    ];
}

impl RunFilter {
    /// The same period, with no other condition.
    pub fn period_only(&self) -> Self {
        Self { period: self.period, from: self.from, to: self.to, ..Self::default() }
    }

    pub async fn days(&self, store: &Store, clock: &Clock) -> Result<Period, DeskError> {
        let last = self.to.unwrap_or_else(|| clock.today());
        let first = match self.from {
            Some(first) => first,
            None => self.period.unwrap_or_default().first_day(last, store, clock).await?,
        };
        if first > last {
            return Err(DeskError::Invalid(format!("The period ends on {last}, before it begins on {first}.")));
        }
        Ok(Period { first, last })
    }

    /// The fields that are set, as they stand in the query string.
    pub fn fields(&self) -> Vec<(String, String)> {
        fields_of(&self.to_string())
    }
}

/// A form sends its blank fields too.
fn fields_of(query: &str) -> Vec<(String, String)> {
    let fields: Vec<(String, String)> = serde_urlencoded::from_str(query).unwrap_or_default();
    fields.into_iter().filter(|(_, value)| !value.trim().is_empty()).collect()
}

pub fn query_of(fields: &impl Serialize) -> String {
    serde_urlencoded::to_string(fields).expect("a filter has only plain fields")
}

impl FromStr for RunFilter {
    type Err = DeskError;

    fn from_str(query: &str) -> Result<Self, DeskError> {
        let invalid = |cause: &dyn fmt::Display| DeskError::Invalid(format!("The filter cannot be used: {cause}."));
        if query.len() > MAX_QUERY_BYTES {
            return Err(invalid(&"it is too long"));
        }
        let fields = fields_of(query.trim_start_matches('?'));
        for field in &fields {
            serde_urlencoded::from_str::<Self>(&query_of(&[field]))
                .map_err(|error| invalid(&format_args!("`{}` is wrong: {error}", field.0)))?;
        }
        let filter: Self = serde_urlencoded::from_str(&query_of(&fields)).map_err(|error| invalid(&error))?;
        if filter.q.as_ref().is_some_and(|search| search.split_whitespace().count() > MAX_SEARCH_WORDS) {
            return Err(invalid(&format_args!("a search has at most {MAX_SEARCH_WORDS} words")));
        }
        Ok(filter)
    }
}

impl fmt::Display for RunFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&query_of(self))
    }
}
