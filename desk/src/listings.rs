//! The whole shop's orders and refunds, for its owner.

use crate::{Desk, DeskError, orders, refunds::ledger, store::columns::Columns};
use domain::{
    ids::{CustomerId, OrderId, RefundId},
    money::{Currency, Money},
    order::Item,
    refund::{Reason, Refund, Status},
    time::Date,
};
use futures::{StreamExt, TryStreamExt};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct OrderListing {
    pub order_id: OrderId,
    pub customer_id: CustomerId,
    pub paid_minor: Money,
    /// Paid back, here or elsewhere. Pending refunds are not in it.
    pub refunded_minor: Money,
    pub currency: Currency,
    pub delivered_on: Option<Date>,
    pub items: Vec<ItemListing>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ItemListing {
    pub name: String,
    pub category: Option<String>,
    pub quantity: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, schemars::JsonSchema)]
pub struct RefundListing {
    pub id: RefundId,
    pub order_id: OrderId,
    pub amount_minor: Money,
    pub reason: Reason,
    pub status: Status,
}

impl From<Refund> for RefundListing {
    fn from(Refund { id, order, amount, reason, status, .. }: Refund) -> Self {
        Self { id, order_id: order, amount_minor: amount, reason, status }
    }
}

impl Desk {
    pub async fn all_orders(&self) -> Result<Vec<OrderListing>, DeskError> {
        let query = "SELECT o.*, (SELECT CAST(COALESCE(SUM(r.amount_minor), 0) AS BIGINT) FROM refunds r
                                  WHERE r.order_id = o.id AND r.status = 'issued') AS refunded_minor
                     FROM orders o ORDER BY o.id";
        let listings = sqlx::query(query).fetch(self.store.reader()).map(|row| {
            let row = row?;
            let order = orders::from_row(&row)?;
            let item = |Item { name, category, quantity, .. }| ItemListing { name, category, quantity };
            Ok(OrderListing {
                order_id: order.id,
                customer_id: order.customer,
                paid_minor: order.paid,
                refunded_minor: row.number("refunded_minor")?,
                currency: order.currency,
                delivered_on: order.delivered_on,
                items: order.items.into_iter().map(item).collect(),
            })
        });
        listings.try_collect().await
    }

    /// Oldest first.
    pub async fn all_refunds(&self) -> Result<Vec<RefundListing>, DeskError> {
        Ok(self.ledger().await?.into_iter().map(RefundListing::from).collect())
    }

    /// Every refund in full, oldest first.
    pub async fn ledger(&self) -> Result<Vec<Refund>, DeskError> {
        ledger::fetch(&mut *self.read().await?, sqlx::query("SELECT * FROM refunds ORDER BY created_at, id")).await
    }
}
