//! What staff should know about an order's money. An alert stands on the orders page until one of them has seen it.

use crate::{
    DeskError,
    store::{
        Connection, Row,
        columns::{Columns, word},
    },
};
use domain::{ids::OrderId, order_pages::OrderAlert, time::UnixMs};
use serde::{Deserialize, Serialize};

const MAX_SHOWN: i64 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Alert {
    RefundedPastPaid,
    SeemsPaid,
    ImportOverruled,
}

impl Alert {
    pub fn words(self) -> &'static str {
        match self {
            Self::RefundedPastPaid => "More was refunded than was paid. Check the order with your payment provider.",
            Self::SeemsPaid => {
                "The store's export shows a refund that is not yet recorded as paid here. It was counted once. Do not \
                 pay it again."
            }
            Self::ImportOverruled => {
                "The import gave another customer or currency, which was not taken because of the order's refunds."
            }
        }
    }

    pub async fn raise(self, db: &mut Connection, order: &OrderId, now: UnixMs) -> Result<(), DeskError> {
        let query = "INSERT INTO order_alerts (order_id, kind, raised_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        sqlx::query(query).bind(order.as_str()).bind(word(&self)).bind(now.0).execute(db).await?;
        Ok(())
    }
}

pub(super) async fn latest(db: &mut Connection) -> Result<Vec<OrderAlert>, DeskError> {
    let query = sqlx::query("SELECT order_id, kind FROM order_alerts ORDER BY raised_at DESC, order_id LIMIT $1");
    let alert = |row: &Row| Ok(OrderAlert { order: row.word("order_id")?, words: words_of(row)? });
    query.bind(MAX_SHOWN).fetch_all(db).await?.iter().map(alert).collect()
}

pub(super) async fn on_order(db: &mut Connection, order: &OrderId) -> Result<Vec<String>, DeskError> {
    let query = sqlx::query("SELECT kind FROM order_alerts WHERE order_id = $1 ORDER BY kind").bind(order.as_str());
    query.fetch_all(db).await?.iter().map(words_of).collect()
}

pub(super) async fn dismiss(db: &mut Connection, order: &OrderId) -> Result<(), DeskError> {
    sqlx::query("DELETE FROM order_alerts WHERE order_id = $1").bind(order.as_str()).execute(db).await?;
    Ok(())
}

fn words_of(row: &Row) -> Result<String, DeskError> {
    Ok(row.word::<Alert>("kind")?.words().to_owned())
}
