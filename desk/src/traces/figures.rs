//! The dashboard's numbers for one period.
//!
//! Each query is one pass over an index that holds all that it reads. `started_at + 0` keeps the planner on that
//! index: the one by time would have to visit the table and sort.

use super::{Ending, MANY_STEPS, Period, ToolGroup, ending::SILENCE_MS};
use crate::{
    DeskError,
    clock::Clock,
    store::{
        Connection, Query, Row, Store,
        columns::{Columns, word},
    },
};
use domain::{
    money::Money,
    time::UnixMs,
    trace::{Outcome, Source},
};
use sqlx::Row as _;
use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

const QUESTIONS_SHOWN: i64 = 10;

#[derive(Debug, Default, PartialEq)]
pub struct Figures {
    pub all: Work,
    pub by_source: HashMap<Source, Work>,
    pub by_outcome: HashMap<Outcome, u64>,
    /// Runs by their number of steps, up to `MANY_STEPS`.
    pub by_steps: BTreeMap<u32, u64>,
    pub by_tool: BTreeMap<ToolGroup, Calls>,
    pub over_time: Vec<Slice>,
    pub time_to_reply: Option<Timing>,
    pub checked: u64,
    pub withheld: u64,
    /// Conversations whose latest run is in the period. Those that fell silent only just now are `active` instead.
    pub by_ending: BTreeMap<Ending, u64>,
    pub active: u64,
    pub hand_overs: u64,
    pub refunds: u64,
    pub refunded: Money,
    /// Most frequent first.
    pub unanswered: Vec<Question>,
}

impl Figures {
    pub fn conversations(&self) -> u64 {
        self.by_ending.values().sum::<u64>() + self.active
    }
}

/// What a set of runs took.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Work {
    pub runs: u64,
    pub steps: u64,
    pub calls: Calls,
    pub time_to_outcome: Option<Timing>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Calls {
    pub made: u64,
    pub errors: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    pub median_ms: f64,
    pub p95_ms: f64,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Slice {
    pub during: Range<UnixMs>,
    pub runs: u64,
    pub calls: Calls,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Question {
    /// What its askings have in common.
    pub key: String,
    pub as_typed: String,
    pub times: u64,
}

pub async fn figures(store: &Store, clock: &Clock, period: Period) -> Result<Figures, DeskError> {
    // One snapshot, so that the numbers agree with each other while runs go on arriving.
    let mut snapshot = store.reader().begin().await?;
    let mut counter = Counter { db: &mut snapshot, during: period.instants(clock), figures: Figures::default() };
    counter.shapes().await?;
    counter.timings().await?;
    counter.tools().await?;
    counter.over_time(period.slices(clock)).await?;
    counter.endings(clock.now()).await?;
    counter.ledger().await?;
    counter.unanswered().await?;
    Ok(counter.figures)
}

struct Counter<'a> {
    db: &'a mut Connection,
    during: Range<UnixMs>,
    figures: Figures,
}

impl Counter<'_> {
    async fn shapes(&mut self) -> Result<(), DeskError> {
        let sql = "SELECT decided_by, outcome, steps, COUNT(*) AS runs, CAST(SUM(calls) AS BIGINT) AS calls,
                CAST(SUM(call_errors) AS BIGINT) AS errors, CAST(SUM(checked) AS BIGINT) AS checked,
                CAST(SUM(withheld) AS BIGINT) AS withheld
            FROM runs WHERE started_at + 0 >= $1 AND started_at + 0 < $2 GROUP BY decided_by, outcome, steps";
        let figures = &mut self.figures;
        for row in within(&self.during, sql).fetch_all(&mut *self.db).await? {
            let (runs, steps, calls) = (sum(&row, "runs")?, row.number::<u32>("steps")?, calls(&row)?);
            for work in [&mut figures.all, figures.by_source.entry(row.word("decided_by")?).or_default()] {
                work.runs += runs;
                work.steps += runs * u64::from(steps);
                work.calls.made += calls.made;
                work.calls.errors += calls.errors;
            }
            *figures.by_outcome.entry(row.word("outcome")?).or_default() += runs;
            *figures.by_steps.entry(steps.min(MANY_STEPS)).or_default() += runs;
            figures.checked += sum(&row, "checked")?;
            figures.withheld += sum(&row, "withheld")?;
        }
        Ok(())
    }

    async fn timings(&mut self) -> Result<(), DeskError> {
        let Self { db, during, figures } = self;
        let runs = figures.all.runs;
        let mut ranking = Ranking { db, during, column: "total_ms", source: None, runs };
        figures.time_to_reply = ranking.timing().await?;
        ranking.column = "outcome_ms";
        figures.all.time_to_outcome = ranking.timing().await?;
        for (source, work) in &mut figures.by_source {
            (ranking.source, ranking.runs) = (Some(*source), work.runs);
            work.time_to_outcome = ranking.timing().await?;
        }
        Ok(())
    }

    async fn tools(&mut self) -> Result<(), DeskError> {
        let sql = "SELECT CAST(SUM(calls) AS BIGINT) AS calls, CAST(SUM(errors) AS BIGINT) AS errors
            FROM run_tools WHERE tool = $3 AND started_at >= $1 AND started_at < $2";
        for tool in ToolGroup::all() {
            let calls = calls(&within(&self.during, sql).bind(word(&tool)).fetch_one(&mut *self.db).await?)?;
            self.figures.by_tool.extend((calls.made > 0).then_some((tool, calls)));
        }
        Ok(())
    }

    async fn over_time(&mut self, slices: Vec<Range<UnixMs>>) -> Result<(), DeskError> {
        let sql = "SELECT COUNT(*) AS runs, CAST(SUM(calls) AS BIGINT) AS calls,
                CAST(SUM(call_errors) AS BIGINT) AS errors
            FROM runs WHERE started_at >= $1 AND started_at < $2";
        for during in slices {
            let row = within(&during, sql).fetch_one(&mut *self.db).await?;
            self.figures.over_time.push(Slice { during, runs: sum(&row, "runs")?, calls: calls(&row)? });
        }
        Ok(())
    }

    async fn endings(&mut self, now: UnixMs) -> Result<(), DeskError> {
        let sql = "SELECT COUNT(*) AS runs FROM runs WHERE ending = $3 AND started_at >= $1 AND started_at < $2";
        let silent_before = UnixMs(now.0 - SILENCE_MS).clamp(self.during.start, self.during.end);
        for ending in Ending::ALL {
            let end = if ending == Ending::Silent { silent_before } else { self.during.end };
            let row = within(&(self.during.start..end), sql).bind(word(&ending)).fetch_one(&mut *self.db).await?;
            let runs = sum(&row, "runs")?;
            self.figures.by_ending.extend((runs > 0).then_some((ending, runs)));
        }
        let recent = within(&(silent_before..self.during.end), sql).bind(word(&Ending::Silent));
        self.figures.active = sum(&recent.fetch_one(&mut *self.db).await?, "runs")?;
        Ok(())
    }

    async fn ledger(&mut self) -> Result<(), DeskError> {
        let sql = "SELECT COUNT(*) AS refunds, CAST(COALESCE(SUM(amount_minor), 0) AS BIGINT) AS refunded,
                (SELECT COUNT(*) FROM hand_overs WHERE opened_at >= $1 AND opened_at < $2) AS hand_overs
            FROM refunds WHERE status = 'issued' AND origin <> 'elsewhere' AND updated_at >= $1 AND updated_at < $2";
        let row = within(&self.during, sql).fetch_one(&mut *self.db).await?;
        self.figures.refunds = sum(&row, "refunds")?;
        self.figures.refunded = row.number("refunded")?;
        self.figures.hand_overs = sum(&row, "hand_overs")?;
        Ok(())
    }

    async fn unanswered(&mut self) -> Result<(), DeskError> {
        let sql = "SELECT unanswered, times, message FROM run_records JOIN (
                SELECT unanswered, COUNT(*) AS times, MAX(id) AS latest FROM runs
                WHERE unanswered IS NOT NULL AND started_at + 0 >= $1 AND started_at + 0 < $2
                GROUP BY unanswered ORDER BY times DESC, latest DESC LIMIT $3
            ) AS frequent ON run = latest ORDER BY times DESC, latest DESC";
        for row in within(&self.during, sql).bind(QUESTIONS_SHOWN).fetch_all(&mut *self.db).await? {
            self.figures.unanswered.push(Question {
                key: row.try_get("unanswered")?,
                as_typed: row.try_get("message")?,
                times: sum(&row, "times")?,
            });
        }
        Ok(())
    }
}

/// A period's runs in the order of one of their times.
struct Ranking<'a> {
    db: &'a mut Connection,
    during: &'a Range<UnixMs>,
    column: &'static str,
    source: Option<Source>,
    runs: u64,
}

impl Ranking<'_> {
    async fn timing(&mut self) -> Result<Option<Timing>, DeskError> {
        if self.runs == 0 {
            return Ok(None);
        }
        Ok(Some(Timing { median_ms: self.percentile(0.5).await?, p95_ms: self.percentile(0.95).await? }))
    }

    /// Exact, and interpolated between the two nearest ranks like SQL's `percentile_cont`.
    async fn percentile(&mut self, share: f64) -> Result<f64, DeskError> {
        let rank = share * (self.runs - 1) as f64;
        let (below, above) = (rank.floor() as i64, rank.ceil() as i64);
        // Walk in from the nearer end. The chooser's runs gather at the slow one.
        let from_slowest = share > 0.5 || self.source == Some(Source::Chooser);
        let (order, skipped) = if from_slowest { ("DESC", self.runs as i64 - 1 - above) } else { ("ASC", below) };
        let sql = format!(
            "SELECT {column} FROM runs
             WHERE started_at + 0 >= $1 AND started_at + 0 < $2 AND ($3 IS NULL OR decided_by = $3)
             ORDER BY {column} {order} LIMIT $4 OFFSET $5",
            column = self.column
        );
        let query = within(self.during, sqlx::AssertSqlSafe(sql)).bind(word(&self.source));
        let rows = query.bind(above - below + 1).bind(skipped).fetch_all(&mut *self.db).await?;
        let nearest = rows.iter().map(|row| row.try_get(0)).collect::<Result<Vec<f64>, _>>()?;
        let low = nearest.iter().copied().fold(f64::INFINITY, f64::min);
        let high = nearest.iter().copied().fold(low, f64::max);
        Ok(low + (high - low) * rank.fract())
    }
}

fn within(during: &Range<UnixMs>, sql: impl sqlx::SqlSafeStr) -> Query<'static> {
    sqlx::query(sql).bind(during.start.0).bind(during.end.0)
}

/// SQL's sum of no rows is NULL.
fn sum(row: &Row, column: &str) -> Result<u64, DeskError> {
    Ok(row.number::<Option<u64>>(column)?.unwrap_or(0))
}

fn calls(row: &Row) -> Result<Calls, DeskError> {
    Ok(Calls { made: sum(row, "calls")?, errors: sum(row, "errors")? })
}
