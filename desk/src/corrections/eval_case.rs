//! A correction as a line of the shop's own case file.

use super::{Correction, find};
use crate::{
    Desk, DeskError, Staff, orders,
    shop::{SampleItem, SampleOrder, demo_orders},
    tune::{mask, replace_file},
};
use domain::{
    ids::{CustomerId, RunId},
    intent::Intent,
    money::Money,
    order::Order,
    refund::Reason,
    time::Date,
};
use serde_json::{Value, json};
use std::{fs, io::ErrorKind, num::NonZeroU32, path::PathBuf};

const CASE_FILE: &str = "evals/corrections.jsonl";
/// The newest ones, besides the order that the correction names.
const MAX_ORDERS: usize = 5;

impl Desk {
    /// Replaces the run's earlier case, and leaves the file's other lines as they are.
    pub async fn make_eval_case(&self, _: &Staff, id: &RunId) -> Result<PathBuf, DeskError> {
        let run = self.correctable(id).await?;
        let corrected = find(&self.store, id).await?;
        let correction = corrected.ok_or_else(|| DeskError::Invalid("Correct the run first.".to_owned()))?.correction;
        // Held to the end, so that two cases made at once both reach the file.
        let mut lock = self.store.write().await?;
        let orders = orders::of_customer(&mut lock, &run.customer).await?;
        let wanted = |(age, order): &(usize, &Order)| *age < MAX_ORDERS || correction.order.as_ref() == Some(&order.id);
        // A customer of a case exists through an order.
        let who = if orders.is_empty() { demo_orders().swap_remove(0).customer } else { anonymous() };
        let day = self.clock.date_of(run.started_at);
        let orders: Vec<_> = orders.iter().enumerate().filter(wanted).map(|(_, order)| sample(order, day)).collect();
        let text = mask(&run.message, correction.order.as_ref().map(|id| id.as_str()));
        let mut case = json!({ "id": id, "kind": correction.intent, "who": who, "text": text, "orders": orders });
        checks(&correction).as_object().into_iter().flatten().for_each(|(key, check)| case[key] = check.clone());

        let path = self.shop.dir.join(CASE_FILE);
        let old = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(DeskError::io(&path))?,
        };
        let (old, case) = (encoding_rs::UTF_8.decode(&old).0, case.to_string());
        let is_other = |line: &&str| !serde_json::from_str::<Value>(line).is_ok_and(|case| case["id"] == id.as_str());
        let lines = old.lines().filter(is_other).chain([case.as_str()]);
        replace_file(&path, &lines.flat_map(|line| [line, "\n"]).collect::<String>())?;
        Ok(path)
    }
}

fn anonymous() -> CustomerId {
    "customer".parse().expect("it is a valid id")
}

/// They check the choice alone. Whether a refund is then offered, refused or asked about is for the rules to say.
fn checks(Correction { intent, order, reason, amount }: &Correction) -> Value {
    match (intent, order) {
        (Intent::Refund, Some(order)) => {
            let refund = json!({ "order_id": order, "reason": reason, "amount_minor": amount });
            let refund: Value = refund
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(_, it)| !it.is_null())
                .map(|(key, it)| (key, it.clone()))
                .collect();
            let no_offer = json!({ "must_call": ["propose_refund"], "outcome": ["asked", "refused", "handed_over"] });
            match reason {
                None | Some(Reason::Other) => no_offer,
                Some(_) => json!({ "must_call": ["propose_refund"], "refunds": [refund], "or": [no_offer] }),
            }
        }
        (Intent::Refund, None) => json!({ "outcome": "asked" }),
        (Intent::OrderStatus | Intent::RefundStatus, Some(_)) => json!({ "outcome": "status" }),
        (Intent::OrderStatus | Intent::RefundStatus, None) => {
            json!({ "outcome": ["status", "asked"], "must_not_call": ["propose_refund"] })
        }
        (Intent::Policy, _) => json!({ "outcome": ["answered", "unanswered"] }),
        (Intent::Human, _) => json!({ "must_call": ["hand_over"], "must_not_call": ["propose_refund"] }),
        (Intent::Chat, _) => json!({ "outcome": "courtesy" }),
        (Intent::OffTopic, _) => json!({ "outcome": "off_topic" }),
    }
}

/// The order with its dates counted from `day`, and without its customer or tracking number.
fn sample(order: &Order, day: Date) -> SampleOrder {
    let days_ago = |date: Option<Date>| i16::try_from((day - date?).get_days()).ok();
    let items = order.items.iter().map(|item| SampleItem {
        name: item.name.clone(),
        category: item.category.clone(),
        quantity: NonZeroU32::new(item.quantity),
        price_minor: item.price,
        final_sale: item.final_sale,
    });
    SampleOrder {
        order_id: order.id.clone(),
        customer: anonymous(),
        paid_minor: order.paid,
        fees_minor: order.fees,
        refunded_elsewhere_minor: Money::ZERO,
        payment: order.payment,
        cash_on_delivery: order.cash_on_delivery,
        disputed: order.disputed,
        state: order.state,
        items: items.collect(),
        placed_days_ago: days_ago(order.placed_on),
        dispatched_days_ago: days_ago(order.dispatched_on),
        delivered_days_ago: days_ago(order.delivered_on),
        due_in_days: days_ago(order.due_on).map(i16::saturating_neg),
        tracking: None,
    }
}
