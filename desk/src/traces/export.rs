//! Every step as one JSON object, oldest run first.

use super::{
    Ending,
    record::{read, read_thumb},
};
use crate::{
    DeskError,
    store::{Row, Store, columns::Columns},
};
use domain::trace::{Run, StepKind};
use futures::Stream;
use serde_json::{Value, json};
use sqlx::Row as _;

/// Runs held in memory at once. No connection is held between pages, however slow the reader.
const PAGE: i64 = 100;

pub fn export(store: &Store) -> impl Stream<Item = Result<Value, DeskError>> + Send + use<> {
    let store = store.clone();
    async_stream::try_stream! {
        let mut after = (i64::MIN, String::new());
        loop {
            let rows = sqlx::query(
                "SELECT runs.*, message, reply, run_records.steps AS step_list
                 FROM runs JOIN run_records ON run = id
                 WHERE (started_at, id) > ($1, $2) ORDER BY started_at, id LIMIT $3",
            )
            .bind(after.0)
            .bind(&after.1)
            .bind(PAGE)
            .fetch_all(store.reader())
            .await?;
            if rows.is_empty() {
                break;
            }
            for row in &rows {
                let run = read(row)?;
                for line in lines(&store, &run, row).await? {
                    yield line;
                }
                after = (run.started_at.0, run.id.to_string());
            }
        }
    }
}

async fn lines(store: &Store, run: &Run, row: &Row) -> Result<Vec<Value>, DeskError> {
    let helpful = read_thumb(row)?;
    let mut lines: Vec<Value> = (run.steps.iter().enumerate())
        .map(|(index, step)| {
            json!({
                "run": run.id,
                "t": run.started_at.0 + step.start_ms as i64,
                "step": index,
                "tool": (step.kind == StepKind::Tool).then_some(&step.name),
                "args": step.args,
                "result": step.result,
                "error": step.error,
                "kind": step.kind,
                "name": step.name,
                "source": step.source,
                "start_ms": step.start_ms,
                "ms": step.ms,
                "tokens": step.tokens,
                "conversation": run.conversation,
                "customer": run.customer,
                "started_at": run.started_at,
                "language": run.language,
                "intent": run.intent,
                "decided_by": run.decided_by,
                "outcome": run.outcome,
                "outcome_ms": run.outcome_ms,
                "total_ms": run.total_ms,
                "helpful": helpful,
            })
        })
        .collect();

    // What is long, or must not be counted twice, stands on the run's first line alone.
    if let Some(first) = lines.first_mut() {
        first["message"] = json!(run.message);
        first["reply"] = json!(run.reply);
        first["unanswered"] = row.word("unanswered")?;
        if let Some(ending) = row.word::<Option<Ending>>("ending")? {
            first["ending"] = json!(ending);
            first["hand_overs"] = hand_overs(store, run).await?;
            first["refunds"] = refunds(store, run).await?;
        }
    }
    Ok(lines)
}

async fn hand_overs(store: &Store, run: &Run) -> Result<Value, DeskError> {
    let rows = sqlx::query("SELECT reason, opened_at FROM hand_overs WHERE conversation_id = $1 ORDER BY opened_at")
        .bind(run.conversation.as_str())
        .fetch_all(store.reader())
        .await?;
    rows.iter()
        .map(|row| Ok(json!({"reason": row.word::<Value>("reason")?, "t": row.try_get::<i64, _>("opened_at")?})))
        .collect()
}

async fn refunds(store: &Store, run: &Run) -> Result<Value, DeskError> {
    let rows = sqlx::query(
        "SELECT id, order_id, status, amount_minor, updated_at FROM refunds WHERE conversation_id = $1
         ORDER BY created_at",
    )
    .bind(run.conversation.as_str())
    .fetch_all(store.reader())
    .await?;
    rows.iter()
        .map(|row| {
            Ok(json!({
                "id": row.word::<Value>("id")?,
                "order_id": row.word::<Value>("order_id")?,
                "status": row.word::<Value>("status")?,
                "amount_minor": row.number::<Value>("amount_minor")?,
                "t": row.number::<Value>("updated_at")?,
            }))
        })
        .collect()
}
