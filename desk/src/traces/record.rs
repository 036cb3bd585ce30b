//! Writing a run down, and reading it back.

use super::{ToolGroup, ending, review_ending};
use crate::{
    DeskError,
    store::{
        Connection, Row, Store,
        columns::{Columns, storable, word},
    },
};
use domain::{
    ids::{ConversationId, RunId},
    trace::{Outcome, Run, StepKind},
};
use sqlx::Row as _;
use std::collections::BTreeMap;
use unicode_segmentation::UnicodeSegmentation;

/// Questions that agree in this many characters are the same question.
const QUESTION_CHARS: usize = 120;

#[derive(Default)]
struct Tally {
    calls: i64,
    errors: i64,
}

/// Saving the same run again changes nothing.
pub async fn save(db: &mut Connection, run: &Run) -> Result<(), DeskError> {
    let mut tools = BTreeMap::<ToolGroup, Tally>::new();
    for call in run.calls() {
        let tally = tools.entry(ToolGroup::named(&call.name)).or_default();
        tally.calls += 1;
        tally.errors += i64::from(call.error.is_some());
    }
    let checks = || run.steps.iter().filter(|step| step.kind == StepKind::Check);
    let searchable = format!("{}\n{}\n{}", run.customer, run.message, run.reply).to_lowercase();

    let inserted = sqlx::query(
        "INSERT INTO runs (id, conversation, customer, started_at, language, intent, decided_by, outcome, outcome_ms,
             total_ms, steps, calls, call_errors, tools_called, tools_failed, checked, withheld, thanks, unanswered,
             searchable, unsure)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21)
         ON CONFLICT (id) DO NOTHING",
    )
    .bind(run.id.as_str())
    .bind(run.conversation.as_str())
    .bind(run.customer.as_str())
    .bind(run.started_at.0)
    .bind(run.language.tag())
    .bind(word(&run.intent))
    .bind(word(&run.decided_by))
    .bind(word(&run.outcome))
    .bind(run.outcome_ms)
    .bind(run.total_ms)
    .bind(run.steps.len() as i64)
    .bind(tools.values().map(|tally| tally.calls).sum::<i64>())
    .bind(tools.values().map(|tally| tally.errors).sum::<i64>())
    .bind(tools.keys().map(|tool| tool.bit()).sum::<i64>())
    .bind(tools.iter().filter(|(_, tally)| tally.errors > 0).map(|(tool, _)| tool.bit()).sum::<i64>())
    .bind(checks().count() as i64)
    .bind(checks().filter(|check| check.error.is_some()).count() as i64)
    .bind(i64::from(ending::is_thanks(run)))
    .bind(unanswered_question(run))
    .bind(storable(&searchable))
    .bind(i64::from(run.steps.iter().any(|step| step.kind == StepKind::Route && step.result["sure"] == false)))
    .execute(&mut *db)
    .await?;
    if inserted.rows_affected() == 0 {
        return Ok(());
    }

    sqlx::query("INSERT INTO run_records (run, message, reply, steps) VALUES ($1, $2, $3, $4)")
        .bind(run.id.as_str())
        .bind(&run.message)
        .bind(storable(&run.reply))
        .bind(serde_json::to_string(&run.steps)?)
        .execute(&mut *db)
        .await?;
    for (tool, tally) in &tools {
        sqlx::query("INSERT INTO run_tools (run, tool, started_at, calls, errors) VALUES ($1, $2, $3, $4, $5)")
            .bind(run.id.as_str())
            .bind(word(tool))
            .bind(run.started_at.0)
            .bind(tally.calls)
            .bind(tally.errors)
            .execute(&mut *db)
            .await?;
    }
    review_ending(db, &run.conversation).await
}

/// Records a thumb, in place of any earlier one. False when the conversation has no such run.
pub async fn rate(
    db: &mut Connection,
    run: &RunId,
    conversation: &ConversationId,
    helpful: bool,
) -> Result<bool, DeskError> {
    let rated = sqlx::query("UPDATE runs SET helpful = $1 WHERE id = $2 AND conversation = $3")
        .bind(i64::from(helpful))
        .bind(run.as_str())
        .bind(conversation.as_str())
        .execute(&mut *db)
        .await?;
    review_ending(db, conversation).await?;
    Ok(rated.rows_affected() > 0)
}

pub async fn load(store: &Store, id: &RunId) -> Result<Option<Run>, DeskError> {
    let row = sqlx::query(
        "SELECT runs.*, message, reply, run_records.steps AS step_list
         FROM runs JOIN run_records ON run = id WHERE id = $1",
    )
    .bind(id.as_str())
    .fetch_optional(store.reader())
    .await?;
    row.as_ref().map(read).transpose()
}

pub(super) fn read(row: &Row) -> Result<Run, DeskError> {
    Ok(Run {
        id: row.word("id")?,
        conversation: row.word("conversation")?,
        customer: row.word("customer")?,
        started_at: row.number("started_at")?,
        message: row.try_get("message")?,
        reply: row.try_get("reply")?,
        language: row.word("language")?,
        intent: row.word("intent")?,
        decided_by: row.word("decided_by")?,
        outcome: row.word("outcome")?,
        outcome_ms: row.try_get("outcome_ms")?,
        total_ms: row.try_get("total_ms")?,
        steps: row.json("step_list")?,
    })
}

pub(super) fn read_thumb(row: &Row) -> Result<Option<bool>, DeskError> {
    Ok(row.number::<Option<i64>>("helpful")?.map(|helpful| helpful != 0))
}

fn unanswered_question(run: &Run) -> Option<String> {
    (run.outcome == Outcome::Unanswered).then(|| {
        let words = run.message.to_lowercase().unicode_words().collect::<Vec<_>>().join(" ");
        if words.is_empty() { &run.message } else { &words }.chars().take(QUESTION_CHARS).collect()
    })
}
