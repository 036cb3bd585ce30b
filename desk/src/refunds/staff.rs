//! What staff do with money: decide on a refund that needs review, or make one of their own.

use super::{account::Account, ledger, notices};
use crate::{
    Desk, DeskError, Staff,
    conversations::{Change, Conversation},
    store::columns::new_id,
};
use domain::{
    ids::{OrderId, RefundId},
    inbox::{Decided, Decision},
    refund::{Origin, Refund, Review, Status, Transition},
    rules::{Balance, Moved},
};

impl Desk {
    /// Gives the decision that stands, which is someone else's when this one comes too late.
    pub async fn decide(&self, staff: &Staff, id: &RefundId, decision: Decision) -> Result<Decided, DeskError> {
        let mut change = self.change().await?;
        let decided = decide(&mut change, staff, id, decision).await?;
        change.commit().await?;
        Ok(decided)
    }
}

pub(crate) async fn decide(
    change: &mut Change<'_>,
    staff: &Staff,
    id: &RefundId,
    decision: Decision,
) -> Result<Decided, DeskError> {
    let mut refund = ledger::find(change.db(), id).await?;
    if refund.status == Status::Offered {
        return Err(DeskError::Invalid("The customer has not accepted this offer.".to_owned()));
    }
    let account = Account::load(change, &refund.customer, &refund.order).await?;
    let review = Review { by: staff.name().to_owned(), at: change.now, note: None };
    let moved = match decision {
        Decision::Approve => refund.approve(review, &account.records(), change.desk.rules()),
        Decision::Decline { note } => refund.decline(Review { note: Some(note.as_str().to_owned()), ..review }),
    };
    if moved != Moved::No {
        account.record(change, &mut refund).await?;
        notices::tell_decision(change, &refund, &account.order, &moved).await?;
    }
    change.desk.decided(change.db(), &refund).await
}

/// For any reason and outside the window, but never for more than is left.
pub(crate) async fn refund_by_staff(
    change: &mut Change<'_>,
    staff: &Staff,
    conversation: &Conversation,
    order: &OrderId,
    typed_amount: &str,
) -> Result<(), DeskError> {
    let account = Account::load(change, &conversation.customer, order).await?;
    let (currency, balance) = (account.order.currency, Balance::of(&account.order, &account.refunds));
    let amount = currency.parse(typed_amount).map_err(|cause| DeskError::Invalid(format!("Not refunded: {cause}.")))?;
    if account.open_refund().is_some_and(|open| open.status.is_pending()) {
        return Err(DeskError::Invalid(format!("Order {order} has a pending refund. Settle that one first.")));
    }
    if amount.is_zero() || amount > balance.left() {
        let left = currency.format(balance.left());
        return Err(DeskError::Invalid(format!(
            "The amount must be above 0 and at most {left}, which is left on order {order}."
        )));
    }
    account.withdraw_offer(change).await?;
    let mut refund = Refund {
        origin: Origin::Staff,
        conversation: Some(conversation.id.clone()),
        lines: balance.spread(amount),
        review: Some(Review { by: staff.name().to_owned(), at: change.now, note: None }),
        ..Refund::new(new_id(), &account.order, amount, account.today, change.now)
    };
    refund.apply(Transition::Accept, change.now);
    account.record(change, &mut refund).await?;
    notices::show_card(change, conversation, &refund, &account.order).await
}
