//! Orders that the shop's own system puts.

use super::{ApiError, IdempotencyKey, Key, Scope, attempts::Attempt};
use crate::{
    Desk,
    import::{OrderRecord, Records},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OrderBatch {
    #[schema(max_items = 1000)]
    pub orders: Vec<OrderRecord>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct OrdersPut {
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
    /// Orders with no `paid_minor` that the desk does not have. They were not added.
    pub not_found: usize,
    /// Refunds made outside the desk that `refunded_minor` brought to light.
    pub refunds_recorded: usize,
    /// What was overruled or is missing, and what that means for automatic refunds.
    pub notes: Vec<String>,
}

impl Desk {
    /// All of the batch or none of it.
    pub async fn put_orders(
        &self,
        key: &Key,
        token: Option<&IdempotencyKey>,
        batch: OrderBatch,
    ) -> Result<OrdersPut, ApiError> {
        key.require(Scope::OrdersWrite)?;
        self.check_imports_allowed()?;
        let attempt = Attempt::new(key, token, &("orders", &batch))?;
        let records = Records::check(batch.orders, self.rules())?;
        let mut change = self.change().await?;
        if let Some(first) = attempt.claim(&mut change).await? {
            return Ok(attempt.commit(change, first).await?);
        }
        let (tally, notes) = records.apply(&mut change).await?;
        let put = OrdersPut {
            added: tally.added,
            changed: tally.changed,
            unchanged: tally.unchanged,
            not_found: tally.not_found.count,
            refunds_recorded: tally.refunds_recorded,
            notes,
        };
        Ok(attempt.commit(change, put).await?)
    }
}
