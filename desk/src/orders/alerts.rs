//! What staff should know about an order's money. An alert stands on the orders page until one of them has seen it.

use crate::{
    DeskError,
    store::{Connection, columns::word},
};
use domain::{ids::OrderId, time::UnixMs};
use serde::{Deserialize, Serialize};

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
