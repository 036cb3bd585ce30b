//! All that is stored about one customer, table by table.

use crate::{Desk, DeskError, store::Row};
use domain::ids::CustomerId;
use serde_json::{Map, Value};
use sqlx::{Column, Row as _};

const PARTS: &[(&str, &str)] = &[
    ("profile", "SELECT * FROM customers WHERE id = $1"),
    ("orders", "SELECT * FROM orders WHERE customer_id = $1 ORDER BY id"),
    ("refunds", "SELECT * FROM refunds WHERE customer_id = $1 ORDER BY created_at"),
    (
        "payouts",
        "SELECT refund_id, state, provider, payment_id, reference, problem, paid_at, failed_at FROM payouts
         WHERE refund_id IN (SELECT id FROM refunds WHERE customer_id = $1) ORDER BY created_at",
    ),
    ("conversations", "SELECT id, title, language, updated_at FROM conversations WHERE customer_id = $1 ORDER BY id"),
    (
        "events",
        "SELECT * FROM events WHERE conversation_id IN (SELECT id FROM conversations WHERE customer_id = $1)
         ORDER BY id",
    ),
    (
        "hand_overs",
        "SELECT * FROM hand_overs WHERE conversation_id IN (SELECT id FROM conversations WHERE customer_id = $1)
         ORDER BY opened_at",
    ),
    (
        "traces",
        "SELECT id, conversation, started_at, language, intent, outcome, helpful, message, reply, run_records.steps
         FROM runs JOIN run_records ON run = id
         WHERE conversation IN (SELECT id FROM conversations WHERE customer_id = $1) ORDER BY started_at",
    ),
    (
        "corrections",
        "SELECT run, corrections.intent, reason, order_id, amount_minor, staff, at FROM corrections JOIN runs ON id = run
         WHERE conversation IN (SELECT id FROM conversations WHERE customer_id = $1) ORDER BY at",
    ),
    ("keys", "SELECT id, name, scopes, created_at, revoked_at FROM api_keys WHERE customer_id = $1 ORDER BY created_at"),
    (
        "notices",
        "SELECT id, channel, created_at, tries, content, problem FROM outbox WHERE customer_id = $1 ORDER BY created_at",
    ),
];
const JSON_COLUMNS: [&str; 7] = ["body", "content", "doubts", "items", "lines", "scopes", "steps"];

impl Desk {
    pub async fn export_customer(&self, id: &CustomerId) -> Result<Value, DeskError> {
        // One transaction, so that the parts agree.
        let mut snapshot = self.store.reader().begin().await?;
        let mut parts = Map::new();
        for &(name, query) in PARTS {
            let rows = sqlx::query(query).bind(id.as_str()).fetch_all(&mut *snapshot).await?;
            parts.insert(name.to_owned(), rows.iter().map(as_object).collect::<Result<_, _>>()?);
        }
        Ok(parts.into())
    }
}

fn as_object(row: &Row) -> Result<Value, DeskError> {
    let cell = |name: &str| -> Result<Value, DeskError> {
        Ok(match row.try_get::<Option<String>, _>(name) {
            Ok(Some(text)) if JSON_COLUMNS.contains(&name) => serde_json::from_str(&text)?,
            Ok(text) => text.into(),
            Err(_) => row.try_get::<Option<i64>, _>(name)?.into(),
        })
    };
    row.columns().iter().map(|column| Ok((column.name(), cell(column.name())?))).collect()
}
