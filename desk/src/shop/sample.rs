//! Made-up orders, dated from the day on which they are added: the demo shop's, and those of eval cases.

use crate::{DeskError, clock::Clock, customers, orders, refunds, store::Store};
use domain::{
    ids::{CustomerId, OrderId},
    money::{Currency, Money},
    order::{Item, Order, OrderState, Payment},
    time::Date,
};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SampleOrder {
    pub order_id: OrderId,
    pub customer: CustomerId,
    pub paid_minor: Money,
    #[serde(default)]
    pub fees_minor: Money,
    #[serde(default)]
    pub refunded_elsewhere_minor: Money,
    #[serde(default)]
    pub payment: Payment,
    #[serde(default)]
    pub cash_on_delivery: bool,
    #[serde(default)]
    pub disputed: bool,
    #[serde(default)]
    pub state: OrderState,
    pub items: Vec<SampleItem>,
    pub placed_days_ago: Option<i16>,
    pub dispatched_days_ago: Option<i16>,
    pub delivered_days_ago: Option<i16>,
    pub due_in_days: Option<i16>,
    pub tracking: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SampleItem {
    pub name: String,
    pub category: Option<String>,
    pub quantity: Option<NonZeroU32>,
    pub price_minor: Option<Money>,
    #[serde(default)]
    pub final_sale: bool,
}

pub fn demo_orders() -> Vec<SampleOrder> {
    let parse = |line| serde_json::from_str(line).expect("the demo's orders are well formed");
    include_str!("../../demo/orders.jsonl").lines().map(parse).collect()
}

impl SampleOrder {
    pub(crate) fn order(&self, currency: Currency, today: Date) -> Order {
        let in_days = |days: i16| today.saturating_add(jiff::Span::new().days(days));
        let days_ago = |days: i16| in_days(days.saturating_neg());
        let item = |item: &SampleItem| Item {
            name: item.name.clone(),
            sku: None,
            category: item.category.clone(),
            quantity: item.quantity.map_or(1, NonZeroU32::get),
            price: item.price_minor,
            final_sale: item.final_sale,
        };
        Order {
            id: self.order_id.clone(),
            customer: self.customer.clone(),
            currency,
            paid: self.paid_minor,
            fees: self.fees_minor,
            payment: self.payment,
            cash_on_delivery: self.cash_on_delivery,
            disputed: self.disputed,
            state: self.state,
            items: self.items.iter().map(item).collect(),
            placed_on: self.placed_days_ago.map(days_ago),
            dispatched_on: self.dispatched_days_ago.map(days_ago),
            due_on: self.due_in_days.map(in_days),
            delivered_on: self.delivered_days_ago.map(days_ago),
            tracking: self.tracking.clone(),
            payment_id: None,
            imported_at: None,
        }
    }
}

/// A later order replaces an earlier one with its number.
pub(crate) async fn add_sample_orders(
    store: &Store,
    clock: &Clock,
    currency: Currency,
    samples: &[SampleOrder],
) -> Result<(), DeskError> {
    let (today, now) = (clock.today(), clock.now());
    let mut tx = store.write().await?;
    for sample in samples {
        let order = sample.order(currency, today);
        let mut letters = sample.customer.as_str().chars();
        let name: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        customers::add(&mut tx, &order.customer, Some(&name)).await?;
        orders::put_all(&mut tx, &[(order.clone(), None)]).await?;
        if !sample.refunded_elsewhere_minor.is_zero() {
            let refund = refunds::elsewhere::refund(&order, sample.refunded_elsewhere_minor, today, now);
            refunds::ledger::save(&mut tx, &refund).await?;
        }
    }
    Ok(tx.commit().await?)
}
