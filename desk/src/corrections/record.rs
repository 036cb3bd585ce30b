//! A correction, and its row.

use crate::{
    DeskError,
    agent::router::{Example, Label, wording},
    store::{
        Row, Store,
        columns::{Columns, word},
    },
};
use domain::{
    ids::{OrderId, RunId},
    intent::Intent,
    language::Language,
    money::Money,
    refund::Reason,
    time::UnixMs,
};
use sqlx::Row as _;
use std::collections::HashSet;

/// An intent names a tool, and the rest are that tool's arguments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Correction {
    pub intent: Intent,
    pub order: Option<OrderId>,
    pub reason: Option<Reason>,
    pub amount: Option<Money>,
}

impl Correction {
    pub fn of_intent(intent: Intent) -> Self {
        Self { intent, order: None, reason: None, amount: None }
    }

    /// Without the arguments that the intent's tool does not take.
    pub(super) fn for_its_tool(self) -> Self {
        match self.intent {
            Intent::Refund => self,
            Intent::OrderStatus | Intent::RefundStatus => Self { order: self.order, ..Self::of_intent(self.intent) },
            intent => Self::of_intent(intent),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Corrected {
    pub run: RunId,
    pub message: String,
    pub language: Language,
    pub refund_under_way: bool,
    pub correction: Correction,
    pub learnt: bool,
    pub staff: String,
    pub at: UnixMs,
}

pub(super) struct Embedding {
    pub embedder: String,
    pub vector: Vec<f32>,
}

impl Corrected {
    pub fn example(&self) -> Example {
        let label = Label { intent: self.correction.intent, reason: self.correction.reason, courtesy: None };
        Example { text: self.message.clone(), language: self.language.clone(), label }
    }

    pub(super) async fn save(&self, store: &Store, embedding: &Embedding) -> Result<(), DeskError> {
        let mut tx = store.write().await?;
        sqlx::query(DELETE).bind(self.run.as_str()).execute(&mut *tx).await?;
        sqlx::query(
            "INSERT INTO corrections (run, intent, reason, order_id, amount_minor, refund_under_way, learnt, staff, at,
                 embedder, embedding)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
        )
        .bind(self.run.as_str())
        .bind(word(&self.correction.intent))
        .bind(word(&self.correction.reason))
        .bind(word(&self.correction.order))
        .bind(self.correction.amount.map(Money::minor))
        .bind(i64::from(self.refund_under_way))
        .bind(i64::from(self.learnt))
        .bind(&self.staff)
        .bind(self.at.0)
        .bind(&embedding.embedder)
        .bind(embedding.bytes())
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }
}

impl Embedding {
    fn bytes(&self) -> Vec<u8> {
        self.vector.iter().flat_map(|value| value.to_le_bytes()).collect()
    }

    pub async fn update(&self, store: &Store, run: &RunId) -> Result<(), DeskError> {
        let mut tx = store.write().await?;
        let query = sqlx::query("UPDATE corrections SET embedder = $2, embedding = $3 WHERE run = $1");
        query.bind(run.as_str()).bind(&self.embedder).bind(self.bytes()).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}

const DELETE: &str = "DELETE FROM corrections WHERE run = $1";
const SELECT: &str = "SELECT c.*, r.language, m.message
    FROM corrections c JOIN runs r ON r.id = c.run JOIN run_records m ON m.run = c.run";

pub(super) async fn delete(store: &Store, run: &RunId) -> Result<(), DeskError> {
    let mut tx = store.write().await?;
    sqlx::query(DELETE).bind(run.as_str()).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}

pub(crate) async fn find(store: &Store, run: &RunId) -> Result<Option<Corrected>, DeskError> {
    let query = sqlx::query(sqlx::AssertSqlSafe(format!("{SELECT} WHERE c.run = $1"))).bind(run.as_str());
    query.fetch_optional(store.reader()).await?.as_ref().map(read).transpose()
}

/// Those that are learnt from, newest first. Where staff corrected one wording twice, the later word stands.
pub(crate) async fn all(store: &Store) -> Result<Vec<Corrected>, DeskError> {
    Ok(latest_of_each_wording(embedded(store).await?).into_iter().map(|(corrected, _)| corrected).collect())
}

/// Changes whenever a learnt correction comes, goes or is replaced.
pub(super) type Stamp = (i64, i64);

pub(super) async fn stamp(store: &Store) -> Result<Stamp, DeskError> {
    let query = "SELECT COUNT(*), CAST(COALESCE(SUM(at), 0) AS BIGINT) FROM corrections WHERE learnt = 1";
    Ok(sqlx::query_as(query).fetch_one(store.reader()).await?)
}

/// Every correction that was learnt, newest first.
pub(super) async fn embedded(store: &Store) -> Result<Vec<(Corrected, Embedding)>, DeskError> {
    let sql = format!("{SELECT} WHERE c.learnt = 1 ORDER BY c.at DESC, c.run DESC");
    let with_embedding = |row: &Row| {
        let bytes: &[u8] = row.try_get("embedding")?;
        let vector = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        Ok((read(row)?, Embedding { embedder: row.try_get("embedder")?, vector }))
    };
    sqlx::query(sqlx::AssertSqlSafe(sql)).fetch_all(store.reader()).await?.iter().map(with_embedding).collect()
}

pub(super) fn latest_of_each_wording<T>(mut newest_first: Vec<(Corrected, T)>) -> Vec<(Corrected, T)> {
    let mut wordings = HashSet::new();
    newest_first.retain(|(corrected, _)| wordings.insert(wording(&corrected.message)));
    newest_first
}

fn read(row: &Row) -> Result<Corrected, DeskError> {
    Ok(Corrected {
        run: row.word("run")?,
        message: row.try_get("message")?,
        language: row.word("language")?,
        refund_under_way: row.flag("refund_under_way")?,
        correction: Correction {
            intent: row.word("intent")?,
            order: row.word("order_id")?,
            reason: row.word("reason")?,
            amount: row.number("amount_minor")?,
        },
        learnt: row.flag("learnt")?,
        staff: row.try_get("staff")?,
        at: row.number("at")?,
    })
}
