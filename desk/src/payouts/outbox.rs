//! The payouts table, and a refund's way into the outbox.

use super::providers::Call;
use crate::{
    DeskError,
    conversations::Change,
    store::{
        Connection, Row,
        columns::{Columns, storable, word},
    },
};
use domain::{
    ids::RefundId,
    order::Order,
    refund::{Refund, Status},
    time::{DAY_MS, HOUR_MS, UnixMs},
};
use serde::{Deserialize, Serialize};

/// Lets the reply that says "approved" reach the chat before the one that says "issued".
const FIRST_TURN_AFTER_MS: i64 = 1_500;
/// A bank can hand a refund back for this long after its success.
const WATCH_MS: i64 = 30 * DAY_MS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum State {
    /// The provider certainly does not have it.
    Queued,
    /// Never sent as far as this ledger knows, but the ledger was restored and may have forgotten.
    Unchecked,
    /// It may have reached the provider, and the outcome is not known.
    Sent,
    /// The provider has it, and has not finished.
    Pending,
    Paid,
    Failed,
}

#[derive(Debug, Clone)]
pub(super) struct Payout {
    pub refund: RefundId,
    pub state: State,
    /// `None` for a payment by hand.
    pub call: Option<Call>,
    pub reference: Option<String>,
    pub problem: Option<String>,
    pub turns: i64,
    pub created_at: UnixMs,
    pub next_turn_at: Option<UnixMs>,
    pub last_sent_at: Option<UnixMs>,
    pub paid_at: Option<UnixMs>,
    pub failed_at: Option<UnixMs>,
    pub handled_by: Option<String>,
}

/// Keeps the outbox in step with a refund, in the transaction that changes its status.
///
/// Who pays is settled here, at approval, so a later setting or import never sends what staff may be paying by hand.
pub(crate) async fn follow_status(change: &mut Change<'_>, refund: &Refund, order: &Order) -> Result<(), DeskError> {
    match refund.status {
        Status::Approved => enqueue(change, refund, order).await,
        Status::AwaitingApproval | Status::Withdrawn => remove_unsent(change.db(), &refund.id).await,
        Status::Offered | Status::Issued | Status::Declined | Status::Failed => Ok(()),
    }
}

async fn enqueue(change: &mut Change<'_>, refund: &Refund, order: &Order) -> Result<(), DeskError> {
    let provider = change.desk.shop.settings.payouts.provider;
    let Some(call) = provider.and_then(|provider| provider.call_for(refund, order)) else { return Ok(()) };
    let history = "SELECT (SELECT COUNT(*) FROM refunds WHERE order_id = $1 AND status = 'failed') AS failed,
                          (SELECT COUNT(*) FROM restores WHERE restored_at >= $2) AS restored";
    let history = sqlx::query(history).bind(order.id.as_str()).bind(refund.created_at.0).fetch_one(change.db()).await?;
    // The way that failed once, such as to a closed card, would fail again.
    if history.flag("failed")? {
        return Ok(());
    }
    let state = if history.flag("restored")? { State::Unchecked } else { State::Queued };
    let next_turn_at = Some(UnixMs(change.now.0 + FIRST_TURN_AFTER_MS));
    Payout { call: Some(call), next_turn_at, ..Payout::new(&refund.id, state, change.now) }.save(change.db()).await
}

pub(super) async fn remove_unsent(db: &mut Connection, refund: &RefundId) -> Result<(), DeskError> {
    let query = sqlx::query("DELETE FROM payouts WHERE refund_id = $1 AND state = 'queued'");
    query.bind(refund.as_str()).execute(db).await?;
    Ok(())
}

pub(super) async fn find(db: &mut Connection, refund: &RefundId) -> Result<Option<Payout>, DeskError> {
    let query = sqlx::query("SELECT * FROM payouts WHERE refund_id = $1").bind(refund.as_str());
    query.fetch_optional(db).await?.as_ref().map(Payout::from_row).transpose()
}

impl Payout {
    pub fn new(refund: &RefundId, state: State, now: UnixMs) -> Self {
        Self {
            refund: refund.clone(),
            state,
            call: None,
            reference: None,
            problem: None,
            turns: 0,
            created_at: now,
            next_turn_at: None,
            last_sent_at: None,
            paid_at: None,
            failed_at: None,
            handled_by: None,
        }
    }

    /// Waits half as long as has passed so far, within bounds.
    pub fn schedule(&mut self, now: UnixMs) {
        let age = now.ms_since(self.paid_at.unwrap_or(self.created_at));
        let bounds = match self.state {
            State::Queued | State::Unchecked | State::Sent => Some((5_000, HOUR_MS / 4)),
            State::Pending => Some((5_000, HOUR_MS)),
            State::Paid if age < WATCH_MS => Some((60_000, DAY_MS)),
            // The last look, after the watch has ended, must itself succeed.
            State::Paid if self.problem.is_some() && age < 2 * WATCH_MS => Some((DAY_MS, DAY_MS)),
            State::Paid | State::Failed => None,
        };
        self.next_turn_at = bounds.map(|(least, most)| UnixMs(now.0 + (age / 2).clamp(least, most)));
    }

    /// The call is written with the row, and never again.
    pub async fn save(&self, db: &mut Connection) -> Result<(), DeskError> {
        let call = self.call.as_ref();
        sqlx::query(
            "INSERT INTO payouts (refund_id, state, provider, payment_id, request_key, request_body, reference, problem,
                                  turns, created_at, next_turn_at, paid_at, failed_at, handled_by, last_sent_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
             ON CONFLICT (refund_id) DO UPDATE SET state = $2, reference = $7, problem = $8, turns = $9,
                 next_turn_at = $11, paid_at = $12, failed_at = $13, handled_by = $14, last_sent_at = $15",
        )
        .bind(self.refund.as_str())
        .bind(word(&self.state))
        .bind(call.and_then(|call| word(&call.provider)))
        .bind(call.map(|call| &call.payment_id))
        .bind(call.map(|call| &call.key))
        .bind(call.map(|call| &call.body))
        .bind(self.reference.as_deref().map(storable))
        .bind(self.problem.as_deref().map(storable))
        .bind(self.turns)
        .bind(self.created_at.0)
        .bind(self.next_turn_at.map(|at| at.0))
        .bind(self.paid_at.map(|at| at.0))
        .bind(self.failed_at.map(|at| at.0))
        .bind(&self.handled_by)
        .bind(self.last_sent_at.map(|at| at.0))
        .execute(db)
        .await?;
        Ok(())
    }

    pub fn from_row(row: &Row) -> Result<Self, DeskError> {
        let call = |provider| -> Result<Call, DeskError> {
            let (key, body) = (row.word("request_key")?, row.word("request_body")?);
            Ok(Call { provider, payment_id: row.word("payment_id")?, key, body })
        };
        Ok(Self {
            refund: row.word("refund_id")?,
            state: row.word("state")?,
            call: row.word::<Option<_>>("provider")?.map(call).transpose()?,
            reference: row.word("reference")?,
            problem: row.word("problem")?,
            turns: row.number("turns")?,
            created_at: row.number("created_at")?,
            next_turn_at: row.number("next_turn_at")?,
            last_sent_at: row.number("last_sent_at")?,
            paid_at: row.number("paid_at")?,
            failed_at: row.number("failed_at")?,
            handled_by: row.word("handled_by")?,
        })
    }
}
