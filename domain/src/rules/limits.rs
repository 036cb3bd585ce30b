//! The rows that send a sound request to a supervisor because of the records around it.

use super::{Balance, Doubt, Records, Rules};
use crate::{
    money::Money,
    order::Order,
    refund::{Origin, Refund},
    time::{DAY_MS, HOUR_MS},
};
use std::collections::BTreeSet;

pub(super) fn doubts(amount: Money, order: &Order, balance: &Balance, records: &Records, rules: &Rules) -> Vec<Doubt> {
    let counted = || records.refunds.iter().filter(|refund| refund.status.is_counted());
    let period_ms = i64::from(rules.customer_period_days) * DAY_MS;
    let recent: Vec<&Refund> = counted()
        .filter(|refund| records.now.ms_since(refund.accepted_at.unwrap_or(refund.created_at)) <= period_ms)
        .collect();
    let recent_sum: Money = recent.iter().map(|refund| refund.amount).sum();
    let recent_orders: BTreeSet<_> = recent.iter().map(|refund| &refund.order).chain([&order.id]).collect();
    let refunded_elsewhere = counted().any(|refund| refund.order == order.id && refund.origin == Origin::Elsewhere);
    let stale_after_ms = i64::from(rules.stale_import_hours) * HOUR_MS;

    [
        (Doubt::RefundedElsewhere, refunded_elsewhere),
        (Doubt::StaleImport, order.imported_at.is_some_and(|at| records.now.ms_since(at) > stale_after_ms)),
        // The order's total counts, so that small refunds cannot add up past the limit unseen.
        (Doubt::OrderLimit, balance.counted() + amount > rules.approval_limit),
        (Doubt::CustomerLimit, recent_sum + amount > rules.customer_limit),
        (Doubt::CustomerOrders, recent_orders.len() > rules.customer_max_orders as usize),
        (Doubt::DailyLimit, records.automatic_today + amount > rules.daily_limit),
        (Doubt::AlwaysReview, records.holds.customer),
        (Doubt::Paused, records.holds.shop),
    ]
    .into_iter()
    .filter_map(|(doubt, applies)| applies.then_some(doubt))
    .collect()
}
