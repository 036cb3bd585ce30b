//! Orders in the store. Each read names the customer, so someone else's order and no such order look the same.

mod alerts;
mod on_sale;
mod record;
mod search;

pub(crate) use {alerts::Alert, on_sale::OnSale};

use crate::{
    Customer, Desk, DeskError, profile, refunds,
    store::{
        Connection, ROWS_PER_STATEMENT, Row, among, built,
        columns::{Columns, word},
    },
};
use domain::{
    chat::OrderCard,
    ids::{CustomerId, OrderId},
    order::Order,
    time::UnixMs,
};
use sqlx::QueryBuilder;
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

/// Adds each order with its e-mail, or replaces the one with its number.
pub(crate) async fn put_all(db: &mut Connection, orders: &[(Order, Option<String>)]) -> Result<(), DeskError> {
    const COLUMNS: &str = "customer_id, currency, paid_minor, fees_minor, payment, cash_on_delivery, disputed, state, \
                           items, placed_on, dispatched_on, due_on, delivered_on, tracking, payment_id, imported_at, email";
    let replaced: Vec<String> = COLUMNS.split(", ").map(|column| format!("{column} = excluded.{column}")).collect();
    for chunk in orders.chunks(ROWS_PER_STATEMENT) {
        let items: Vec<String> =
            chunk.iter().map(|(order, _)| serde_json::to_string(&order.items)).collect::<Result<_, _>>()?;
        let mut query = QueryBuilder::new(format!("INSERT INTO orders (id, {COLUMNS}) "));
        query.push_values(chunk.iter().zip(items), |mut row, ((order, email), items)| {
            row.push_bind(order.id.as_str())
                .push_bind(order.customer.as_str())
                .push_bind(order.currency.code())
                .push_bind(order.paid.minor())
                .push_bind(order.fees.minor())
                .push_bind(word(&order.payment))
                .push_bind(i64::from(order.cash_on_delivery))
                .push_bind(i64::from(order.disputed))
                .push_bind(word(&order.state))
                .push_bind(items)
                .push_bind(word(&order.placed_on))
                .push_bind(word(&order.dispatched_on))
                .push_bind(word(&order.due_on))
                .push_bind(word(&order.delivered_on))
                .push_bind(&order.tracking)
                .push_bind(&order.payment_id)
                .push_bind(order.imported_at.map(|at| at.0))
                .push_bind(email);
        });
        query.push(" ON CONFLICT (id) DO UPDATE SET ").push(replaced.join(", "));
        built(query, db).execute(&mut *db).await?;
    }
    Ok(())
}

/// An import found these orders unchanged, so they are as fresh as it is.
pub(crate) async fn confirm(db: &mut Connection, orders: &[OrderId], now: UnixMs) -> Result<(), DeskError> {
    let ids: Vec<String> = orders.iter().map(OrderId::to_string).collect();
    for query in among(&format!("UPDATE orders SET imported_at = {} WHERE id", now.0), &ids, db) {
        query.execute(&mut *db).await?;
    }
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
