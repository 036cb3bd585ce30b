//! Orders in the store. Each read names the customer, so someone else's order and no such order look the same.

use crate::{
    Customer, Desk, DeskError, profile, refunds,
    store::{
        Connection, Row,
        columns::{Columns, word},
    },
};
use domain::{
    chat::OrderCard,
    ids::{CustomerId, OrderId},
    order::Order,
};
use std::cmp::Reverse;

impl Desk {
    pub async fn order(&self, customer: &Customer, id: &OrderId) -> Result<OrderCard, DeskError> {
        let mut db = self.read().await?;
        let order = require(&mut db, &customer.id, id).await?;
        let refunds = refunds::ledger::of_customer(&mut db, &customer.id).await?;
        Ok(self.voice(&profile::language(&mut db, &customer.id).await?).order_card(&order, &refunds))
    }
}

pub(crate) async fn find(db: &mut Connection, customer: &CustomerId, id: &OrderId) -> Result<Option<Order>, DeskError> {
    let query = sqlx::query("SELECT * FROM orders WHERE id = $1 AND customer_id = $2");
    query.bind(id.as_str()).bind(customer.as_str()).fetch_optional(db).await?.as_ref().map(from_row).transpose()
}

pub(crate) async fn require(db: &mut Connection, customer: &CustomerId, id: &OrderId) -> Result<Order, DeskError> {
    find(db, customer, id).await?.ok_or_else(|| DeskError::NotFound("That order is not on this account.".to_owned()))
}

/// Newest first.
pub(crate) async fn of_customer(db: &mut Connection, customer: &CustomerId) -> Result<Vec<Order>, DeskError> {
    let query = sqlx::query("SELECT * FROM orders WHERE customer_id = $1 ORDER BY id DESC");
    let rows = query.bind(customer.as_str()).fetch_all(db).await?;
    let mut orders: Vec<Order> = rows.iter().map(from_row).collect::<Result<_, _>>()?;
    orders.sort_by_key(|order| Reverse(order.placed_on.or(order.dispatched_on).or(order.delivered_on)));
    Ok(orders)
}

/// Adds the order, or replaces the one with its number.
pub(crate) async fn put(db: &mut Connection, order: &Order) -> Result<(), DeskError> {
    sqlx::query(
        "INSERT INTO orders (id, customer_id, currency, paid_minor, fees_minor, payment, cash_on_delivery, disputed,
                             state, items, placed_on, dispatched_on, due_on, delivered_on, tracking, imported_at,
                             payment_id)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
         ON CONFLICT (id) DO UPDATE SET customer_id = $2, currency = $3, paid_minor = $4, fees_minor = $5, payment = $6,
             cash_on_delivery = $7, disputed = $8, state = $9, items = $10, placed_on = $11, dispatched_on = $12,
             due_on = $13, delivered_on = $14, tracking = $15, imported_at = $16, payment_id = $17",
    )
    .bind(order.id.as_str())
    .bind(order.customer.as_str())
    .bind(order.currency.code())
    .bind(order.paid.minor())
    .bind(order.fees.minor())
    .bind(word(&order.payment))
    .bind(i64::from(order.cash_on_delivery))
    .bind(i64::from(order.disputed))
    .bind(word(&order.state))
    .bind(serde_json::to_string(&order.items)?)
    .bind(word(&order.placed_on))
    .bind(word(&order.dispatched_on))
    .bind(word(&order.due_on))
    .bind(word(&order.delivered_on))
    .bind(&order.tracking)
    .bind(order.imported_at.map(|at| at.0))
    .bind(&order.payment_id)
    .execute(db)
    .await?;
    Ok(())
}

pub(crate) fn from_row(row: &Row) -> Result<Order, DeskError> {
    Ok(Order {
        id: row.word("id")?,
        customer: row.word("customer_id")?,
        currency: row.word("currency")?,
        paid: row.number("paid_minor")?,
        fees: row.number("fees_minor")?,
        payment: row.word("payment")?,
        cash_on_delivery: row.flag("cash_on_delivery")?,
        disputed: row.flag("disputed")?,
        state: row.word("state")?,
        items: row.json("items")?,
        placed_on: row.word("placed_on")?,
        dispatched_on: row.word("dispatched_on")?,
        due_on: row.word("due_on")?,
        delivered_on: row.word("delivered_on")?,
        tracking: row.word("tracking")?,
        payment_id: row.word("payment_id")?,
        imported_at: row.number("imported_at")?,
    })
}
