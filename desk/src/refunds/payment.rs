//! An approved refund's last steps: the last look before it is paid, and how its payment ends.

use super::{account::Account, ledger, notices};
use crate::{
    Desk, DeskError,
    conversations::{Change, Conversation},
    store::Connection,
    voice::Speech,
};
use domain::{
    ids::RefundId,
    refund::{Refund, Status, Transition},
    rules::Moved,
};

/// Runs the table again before a first payment. The refund may be paid if it is still `Approved` afterwards.
pub(crate) async fn reconsider(change: &mut Change<'_>, refund: &mut Refund) -> Result<(), DeskError> {
    let account = Account::load(change, &refund.customer, &refund.order).await?;
    let moved = refund.reconsider(&account.records_beside(refund, &change.desk.clock), change.desk.rules());
    if moved != Moved::No {
        account.record(change, refund).await?;
        notices::tell_decision(change, refund, &account.order, &moved).await?;
    }
    Ok(())
}

/// What `reconsider` would come to. It changes nothing, since staff may be in the middle of paying.
pub(crate) async fn status_if_reconsidered(
    desk: &Desk,
    db: &mut Connection,
    refund: &Refund,
) -> Result<Status, DeskError> {
    let account = Account::read(db, &desk.clock, desk.clock.now(), &refund.customer, &refund.order).await?;
    let mut trial = refund.clone();
    trial.reconsider(&account.records_beside(refund, &desk.clock), desk.rules());
    Ok(trial.status)
}

pub(crate) async fn issue(change: &mut Change<'_>, id: &RefundId) -> Result<(), DeskError> {
    end(change, id, Transition::Pay).await.map(drop)
}

/// The customer is still owed the money, so their conversation goes to staff.
pub(crate) async fn fail(change: &mut Change<'_>, id: &RefundId) -> Result<(), DeskError> {
    let Some(Refund { conversation: Some(conversation), order, .. }) = end(change, id, Transition::Fail).await? else {
        return Ok(());
    };
    let mut conversation = Conversation::load(change.db(), &conversation).await?;
    if !conversation.is_with_staff() {
        let mut speech = Speech::default();
        speech.add(change.desk.voice(&conversation.language).say("handed-over"));
        change.emit(&conversation.id, speech.into_body(None)).await?;
    }
    conversation.hand_over(change, &format!("The payment of a refund on order {order} failed")).await
}

/// Gives the refund if this changed it.
async fn end(change: &mut Change<'_>, id: &RefundId, transition: Transition) -> Result<Option<Refund>, DeskError> {
    let mut refund = ledger::find(change.db(), id).await?;
    let account = Account::load(change, &refund.customer, &refund.order).await?;
    if !refund.apply(transition, change.now) {
        return Ok(None);
    }
    account.record(change, &mut refund).await?;
    notices::tell_decision(change, &refund, &account.order, &Moved::Yes).await?;
    Ok(Some(refund))
}
