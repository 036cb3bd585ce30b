//! One page of the runs that match a filter.

use super::{Ending, MANY_STEPS, RunFilter, Trait, ending::SILENCE_MS, record::read_thumb};
use crate::{
    DeskError,
    clock::Clock,
    store::{
        Db, Row, Store, built,
        columns::{Columns, storable, word},
    },
};
use domain::{
    ids::{CustomerId, RunId},
    time::UnixMs,
    trace::{Outcome, Run, Source},
};
use sqlx::{QueryBuilder, Row as _};
use std::ops::Range;

const PAGE: usize = 25;

#[derive(Debug)]
pub struct Page {
    /// Newest first.
    pub runs: Vec<Listed>,
    /// The matches on this page and after it.
    pub total: u64,
}

#[derive(Debug)]
pub struct Listed {
    pub id: RunId,
    pub customer: CustomerId,
    pub customer_name: Option<String>,
    pub started_at: UnixMs,
    pub message: String,
    pub decided_by: Source,
    pub outcome: Outcome,
    pub total_ms: f64,
    pub steps: u32,
    pub call_errors: u64,
    pub withheld: u64,
    pub helpful: Option<bool>,
}

const LISTED: &str = "SELECT id, customer, started_at, decided_by, outcome, total_ms, steps, call_errors, withheld,
        helpful, (SELECT message FROM run_records WHERE run = runs.id) AS message,
        (SELECT name FROM customers WHERE customers.id = customer) AS customer_name
    FROM runs";

/// The count takes up where the page stopped, so that the two read each run once between them.
pub async fn list(store: &Store, clock: &Clock, filter: &RunFilter) -> Result<Page, DeskError> {
    let period = filter.days(store, clock).await?.instants(clock);
    let mut page = matching(LISTED, filter, &period, clock.now());
    page.push(" ORDER BY started_at DESC, id DESC LIMIT ").push(PAGE);
    let mut db = store.reader().acquire().await?;
    let runs = built(page, &db).fetch_all(&mut *db).await?.iter().map(read).collect::<Result<Vec<_>, _>>()?;

    let mut total = runs.len() as u64;
    if let Some(last) = runs.get(PAGE - 1) {
        let older = RunFilter { before: Some(last.id.clone()), ..filter.clone() };
        let count = matching("SELECT COUNT(*) FROM runs", &older, &period, clock.now());
        total += built(count, &db).fetch_one(&mut *db).await?.try_get::<i64, _>(0)? as u64;
    }
    Ok(Page { runs, total })
}

/// The run's own row, and those before and after it in its conversation.
pub async fn around(store: &Store, run: &Run) -> Result<[Option<Listed>; 3], DeskError> {
    let mut found = [None, None, None];
    for (slot, (side, order)) in found.iter_mut().zip([("<", "DESC"), ("=", "ASC"), (">", "ASC")]) {
        let sql = format!(
            "{LISTED} WHERE conversation = $1 AND (started_at, id) {side} ($2, $3)
             ORDER BY started_at {order}, id {order} LIMIT 1"
        );
        let query = sqlx::query(sqlx::AssertSqlSafe(sql)).bind(run.conversation.as_str());
        let row = query.bind(run.started_at.0).bind(run.id.as_str()).fetch_optional(store.reader()).await?;
        *slot = row.as_ref().map(read).transpose()?;
    }
    Ok(found)
}

/// `|| ''` and `+ 0` keep the planner off the dashboard's indexes, whose order would scatter reads over the table.
fn matching(select: &str, filter: &RunFilter, period: &Range<UnixMs>, now: UnixMs) -> QueryBuilder<Db> {
    let silent_before = now.0 - SILENCE_MS;
    let mut since = period.start.0.max(filter.since.unwrap_or(i64::MIN));
    let mut until = period.end.0.min(filter.until.unwrap_or(i64::MAX));
    if filter.ending == Some(Ending::Silent) {
        until = until.min(silent_before);
    }
    if filter.with == Some(Trait::Active) {
        since = since.max(silent_before);
    }

    let mut sql = QueryBuilder::new(select);
    sql.push(" WHERE started_at >= ").push_bind(since);
    if let Some(id) = &filter.before {
        sql.push(" AND (started_at, id) < (SELECT started_at, id FROM runs WHERE id = ").push_bind(id.as_str());
        sql.push(") AND started_at + 0 < ").push_bind(until);
    } else {
        sql.push(" AND started_at < ").push_bind(until);
    }

    let words = [
        ("outcome || ''", word(&filter.outcome)),
        ("decided_by || ''", word(&filter.by)),
        ("intent", word(&filter.intent)),
        ("ending", word(&filter.ending)),
        ("unanswered", filter.question.as_deref().map(storable)),
    ];
    for (column, value) in words.into_iter().filter(|(_, value)| value.is_some()) {
        sql.push(format_args!(" AND {column} = ")).push_bind(value);
    }
    for (column, tool) in [("tools_called", filter.tool), ("tools_failed", filter.failed)] {
        if let Some(tool) = tool {
            sql.push(format_args!(" AND ({column} & {}) <> 0", tool.bit()));
        }
    }
    for (column, least) in [("outcome_ms", filter.outcome_ms), ("total_ms", filter.reply_ms)] {
        if let Some(least) = least {
            sql.push(format_args!(" AND {column} + 0 >= ")).push_bind(f64::from(least));
        }
    }
    if let Some(steps) = filter.steps {
        sql.push(if steps < MANY_STEPS { " AND steps = " } else { " AND steps >= " }).push_bind(i64::from(steps));
    }
    if let Some(wanted) = filter.with {
        sql.push(" AND ").push(condition(wanted));
    }
    if let Some(search) = filter.q.as_deref().map(|typed| storable(typed.trim())) {
        sql.push(" AND (id = ").push_bind(&search).push(" OR conversation = ").push_bind(&search).push(" OR (1 = 1");
        for word in search.to_lowercase().split_whitespace() {
            let literal = word.replace('!', "!!").replace('%', "!%").replace('_', "!_");
            sql.push(" AND searchable LIKE ").push_bind(format!("%{literal}%")).push(" ESCAPE '!'");
        }
        sql.push("))");
    }
    sql
}

fn condition(wanted: Trait) -> String {
    match wanted {
        Trait::ToReview => "(helpful = 0 OR call_errors > 0 OR unsure = 1) AND intent IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM corrections WHERE run = runs.id)"
            .to_owned(),
        Trait::ToolError => "call_errors > 0".to_owned(),
        Trait::Withheld => "withheld > 0".to_owned(),
        Trait::HandOver => "outcome || '' IN ('handed_over', 'failed')".to_owned(),
        Trait::ThumbsUp => "helpful = 1".to_owned(),
        Trait::ThumbsDown => "helpful = 0".to_owned(),
        Trait::Active => "ending = 'silent'".to_owned(),
        Trait::Resolved => {
            let resolved: Vec<String> = Ending::ALL.iter().filter(|end| end.is_resolved()).filter_map(word).collect();
            format!("ending || '' IN ('{}')", resolved.join("', '"))
        }
    }
}

fn read(row: &Row) -> Result<Listed, DeskError> {
    Ok(Listed {
        id: row.word("id")?,
        customer: row.word("customer")?,
        customer_name: row.try_get("customer_name")?,
        started_at: row.number("started_at")?,
        message: row.try_get("message")?,
        decided_by: row.word("decided_by")?,
        outcome: row.word("outcome")?,
        total_ms: row.try_get("total_ms")?,
        steps: row.number("steps")?,
        call_errors: row.number("call_errors")?,
        withheld: row.number("withheld")?,
        helpful: read_thumb(row)?,
    })
}
