//! Stored eval runs, and the traces of their failed trials.

use crate::{
    Desk, DeskError, Staff,
    store::{Store, columns::Columns},
};
use domain::{
    evals::{EvalRun, EvalSummary},
    ids::{EvalRunId, RunId},
    trace::Run,
};
use serde_json::to_string;

pub(super) async fn save(store: &Store, run: &EvalRun, traces: &[Run]) -> Result<(), DeskError> {
    let mut tx = store.write().await?;
    sqlx::query("INSERT INTO eval_runs (id, at, summary, kinds, cases) VALUES ($1, $2, $3, $4, $5)")
        .bind(run.summary.id.as_str())
        .bind(run.summary.when.at.0)
        .bind(to_string(&run.summary)?)
        .bind(to_string(&run.kinds)?)
        .bind(to_string(&run.cases)?)
        .execute(&mut *tx)
        .await?;
    for trace in traces {
        sqlx::query("INSERT INTO eval_traces (run_id, eval_run_id, trace) VALUES ($1, $2, $3)")
            .bind(trace.id.as_str())
            .bind(run.summary.id.as_str())
            .bind(to_string(trace)?)
            .execute(&mut *tx)
            .await?;
    }
    Ok(tx.commit().await?)
}

impl Desk {
    /// Newest first.
    pub async fn eval_runs(&self, _: &Staff) -> Result<Vec<EvalSummary>, DeskError> {
        let query = sqlx::query("SELECT summary FROM eval_runs ORDER BY at DESC, id DESC");
        query.fetch_all(self.store().reader()).await?.iter().map(|row| row.json("summary")).collect()
    }

    pub async fn eval_run(&self, _: &Staff, id: &EvalRunId) -> Result<EvalRun, DeskError> {
        let query = sqlx::query("SELECT summary, kinds, cases FROM eval_runs WHERE id = $1").bind(id.as_str());
        let row = query.fetch_optional(self.store().reader()).await?;
        let row = row.ok_or_else(|| DeskError::NotFound("There is no such eval run.".to_owned()))?;
        Ok(EvalRun { summary: row.json("summary")?, kinds: row.json("kinds")?, cases: row.json("cases")? })
    }

    /// Only a failed trial's runs are kept.
    pub async fn eval_trace(&self, _: &Staff, id: &RunId) -> Result<Option<Run>, DeskError> {
        let query = sqlx::query("SELECT trace FROM eval_traces WHERE run_id = $1").bind(id.as_str());
        query.fetch_optional(self.store().reader()).await?.map(|row| row.json("trace")).transpose()
    }
}
