//! Refunds that were paid outside the desk. They are facts, so they are recorded even past what was paid.

use crate::store::columns::new_id;
use domain::{
    money::Money,
    order::Order,
    refund::{Origin, Refund, Status},
    rules::Balance,
    time::{Date, UnixMs},
};
use std::collections::BTreeMap;

/// Every subset of an order's refunds is tried, so only this many take part.
const MAX_MATCHED: usize = 12;

pub(crate) fn refund(order: &Order, amount: Money, day: Date, at: UnixMs) -> Refund {
    Refund {
        origin: Origin::Elsewhere,
        status: Status::Issued,
        accepted_at: Some(at),
        ..Refund::new(new_id(), order, amount, day, at)
    }
}

pub(crate) fn is_past_paid(order: &Order, refunds: &[Refund]) -> bool {
    !refunds.is_empty() && Balance::of(order, refunds).counted() > order.paid
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reconciled {
    /// What the ledger does not have yet.
    pub new: Money,
    /// Part of the total was taken to be a refund of the desk's that is not yet recorded as paid.
    pub includes_unpaid: bool,
}

/// Compares the total that a store reports as refunded on an order with that order's ledger. The store knows what
/// earlier imports brought. It may or may not know each of the others, so they explain as much of it as they can, whole.
pub(crate) fn reconcile(reported: Money, refunds: &[Refund]) -> Reconciled {
    let sent = || refunds.iter().filter(|refund| matches!(refund.status, Status::Approved | Status::Issued));
    let was_imported = |refund: &&Refund| refund.origin == Origin::Elsewhere && refund.review.is_none();
    let unexplained = reported.less(sent().filter(was_imported).map(|refund| refund.amount).sum());
    // Each sum that they can make, and whether it takes an unpaid one.
    let mut sums = BTreeMap::from([(Money::ZERO, false)]);
    for refund in sent().filter(|refund| !was_imported(refund)).take(MAX_MATCHED) {
        for (sum, needs_unpaid) in sums.clone() {
            let needs_unpaid = needs_unpaid || refund.status == Status::Approved;
            *sums.entry(sum + refund.amount).or_insert(needs_unpaid) &= needs_unpaid;
        }
    }
    let (explained, includes_unpaid) = sums.into_iter().rfind(|&(sum, _)| sum <= unexplained).unwrap_or_default();
    Reconciled { new: unexplained.less(explained), includes_unpaid }
}
