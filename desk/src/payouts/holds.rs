//! Where the records disagree, a person must look before more money moves.

use super::{
    outbox::State,
    providers::{Call, Remote},
};
use crate::{
    DeskError,
    orders::Alert,
    refunds::ledger,
    store::{
        Connection,
        columns::{Columns, word},
    },
};
use domain::{ids::OrderId, money::Money, order::Order, rules::Balance};

/// Why the call must not be sent now. `listed` and `currency` are the provider's word on the payment.
pub(super) async fn reason(
    db: &mut Connection,
    state: State,
    call: &Call,
    order: &Order,
    listed: &[Remote],
    currency: &str,
) -> Result<Option<String>, DeskError> {
    let Call { provider, payment_id, .. } = call;
    if state == State::Queued && order.payment_id.as_ref() != Some(payment_id) {
        return Ok(Some(format!("The order's payment id is no longer {payment_id}.")));
    }
    if currency != order.currency.code() {
        return Ok(Some(format!("The order is in {}, but {provider} took the payment in {currency}.", order.currency)));
    }
    // The rules cannot withdraw a refund that may have been sent, but it need not be sent again.
    if Balance::of(order, &ledger::of_customer(db, &order.customer).await?).counted() > order.paid {
        return Ok(Some("With this refund, the order would now be refunded past what was paid.".to_owned()));
    }
    let live = listed.iter().filter(|remote| !remote.has_failed());
    let there: Money = live.map(|remote| provider.money_of(remote.amount, order.currency)).sum();
    // One payment may cover several orders.
    let query = "SELECT CAST(COALESCE(SUM(amount_minor), 0) AS BIGINT) AS total FROM refunds
                 WHERE (order_id = $1 AND status = 'issued')
                    OR id IN (SELECT refund_id FROM payouts WHERE payment_id = $2 AND state IN ('pending', 'paid'))";
    let row = sqlx::query(query).bind(order.id.as_str()).bind(payment_id).fetch_one(&mut *db).await?;
    let unknown = there.less(row.number("total")?);
    if !unknown.is_zero() {
        return Ok(Some(format!(
            "{provider} has refunded {} of this payment that the ledger lacks. Record it on the order as refunded elsewhere.",
            order.currency.format(unknown)
        )));
    }
    seems_paid(db, &order.id).await
}

/// An import takes a refund in the store's export to be the desk's own unpaid one, and raises an alert.
pub(super) async fn seems_paid(db: &mut Connection, order: &OrderId) -> Result<Option<String>, DeskError> {
    let query = sqlx::query("SELECT kind FROM order_alerts WHERE order_id = $1 AND kind = $2");
    let alert = query.bind(order.as_str()).bind(word(&Alert::SeemsPaid)).fetch_optional(db).await?;
    Ok(alert.map(|_| "Do not pay this twice: the store's export shows it as refunded already.".to_owned()))
}
