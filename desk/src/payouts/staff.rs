//! What staff do on the to-pay page.

use super::outbox::{self, Payout, State};
use crate::{
    Desk, DeskError, Staff,
    refunds::{ledger, payment},
};
use domain::{ids::RefundId, payouts::PayoutAction, refund::Status};

const MAX_REFERENCE_CHARS: usize = 120;

impl Desk {
    /// A second click changes nothing.
    pub async fn act_on_payout(&self, staff: &Staff, id: &RefundId, action: PayoutAction) -> Result<(), DeskError> {
        use PayoutAction::*;
        let mut change = self.change().await?;
        let mut refund = ledger::find(change.db(), id).await?;
        let (now, name) = (change.now, Some(staff.name().to_owned()));
        let by_hand = Payout { handled_by: name.clone(), ..Payout::new(id, State::Queued, now) };
        match (action, outbox::find(change.db(), id).await?) {
            (_, None) if refund.status != Status::Approved => {
                let status = refund.status.as_str().replace('_', " ");
                return Err(DeskError::Invalid(format!("This refund is not waiting to be paid: it is {status}.")));
            }
            (Paid { reference }, None) => {
                let mut payout = Payout { reference: Some(checked(&reference)?), ..by_hand };
                payout.succeed(&mut change).await?;
                payout.save(change.db()).await?;
            }
            (CannotPay, None) => {
                let mut payout = by_hand;
                payout.fail(&mut change, "Staff could not pay it.".to_owned()).await?;
                payout.save(change.db()).await?;
            }
            (ApplyRules, None) => payment::reconsider(&mut change, &mut refund).await?,
            (PayByHand, Some(Payout { state: State::Queued, .. })) => outbox::remove_unsent(change.db(), id).await?,
            (TryNow, Some(payout)) => {
                Payout { next_turn_at: payout.next_turn_at.min(Some(now)), ..payout }.save(change.db()).await?;
            }
            (Dismiss, Some(payout @ Payout { state: State::Failed, .. })) => {
                Payout { handled_by: payout.handled_by.clone().or(name), ..payout }.save(change.db()).await?;
            }
            (Paid { reference }, Some(payout))
                if payout.state == State::Paid && payout.reference.as_deref() == Some(reference.trim()) => {}
            (PayByHand | TryNow | Dismiss, None) | (CannotPay, Some(Payout { state: State::Failed, .. })) => {}
            (_, Some(payout)) => return Err(DeskError::Invalid(too_late(&payout))),
        }
        change.commit().await
    }
}

fn checked(reference: &str) -> Result<String, DeskError> {
    let reference = reference.trim();
    if !(1..=MAX_REFERENCE_CHARS).contains(&reference.chars().count()) || reference.contains(char::is_control) {
        return Err(DeskError::Invalid(format!(
            "Give the payment's reference, such as its UTR: one line of up to {MAX_REFERENCE_CHARS} characters."
        )));
    }
    Ok(reference.to_owned())
}

fn too_late(payout: &Payout) -> String {
    let payer = payout.call.as_ref().map(|call| call.provider.to_string()).or(payout.handled_by.clone());
    let (payer, reference) = (payer.unwrap_or_default(), payout.reference.as_deref().unwrap_or_default());
    match payout.state {
        State::Queued => format!("{payer} is about to pay this refund. Do not pay it by hand."),
        State::Unchecked | State::Sent | State::Pending => {
            format!("{payer} may have paid this refund already, so it cannot be paid or recorded by hand.")
        }
        State::Paid => format!("{payer} has paid this refund already, with the reference {reference}."),
        State::Failed => {
            "This refund has failed. To pay the customer, make a new one in their conversation.".to_owned()
        }
    }
}
