//! Refunds that were paid outside the desk. They are facts, so they are recorded even past what was paid.

use super::ledger;
use crate::{DeskError, Staff, conversations::Change, orders::Alert, store::columns::new_id};
use domain::{
    ids::MessageId,
    money::Money,
    order::Order,
    refund::{Origin, Refund, Review, Status},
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

/// The refund's id comes from `key`, so a second click or a retry finds it there.
pub(crate) async fn record_by_staff(
    change: &mut Change<'_>,
    staff: &Staff,
    order: &Order,
    key: &MessageId,
    typed_amount: &str,
) -> Result<(), DeskError> {
    let invalid = |cause: String| DeskError::Invalid(format!("Not recorded: {cause}."));
    let amount = order.currency.parse(typed_amount).map_err(|cause| invalid(cause.to_string()))?;
    if amount.is_zero() {
        return Err(invalid("the amount must be above 0".to_owned()));
    }
    let id = format!("elsewhere-{key}").parse().map_err(|cause| invalid(format!("{cause}")))?;
    match ledger::find(change.db(), &id).await {
        Ok(earlier) if (&earlier.order, earlier.amount) == (&order.id, amount) => return Ok(()),
        Ok(_) => return Err(invalid("this form has already recorded another refund; reload the page".to_owned())),
        Err(DeskError::NotFound(_)) => {}
        Err(error) => return Err(error),
    }
    let now = change.now;
    let review = Some(Review { by: staff.name().to_owned(), at: now, note: None });
    let refund = Refund { id, review, ..refund(order, amount, change.desk.clock.date_of(now), now) };
    ledger::save(change.db(), &refund).await?;
    if is_past_paid(order, &ledger::of_customer(change.db(), &order.customer).await?) {
        Alert::RefundedPastPaid.raise(change.db(), &order.id, now).await?;
    }
    Ok(())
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
