//! An offer, the customer's answer to it, and its lapse.

use super::{account::Account, ledger};
use crate::{Customer, Desk, DeskError, store::columns::new_id};
use domain::{
    ids::{ConversationId, OrderId, RefundId},
    order::Order,
    refund::{Refund, Request},
    rules::{Moved, Verdict, judge},
    time::HOUR_MS,
};

pub(crate) struct Proposal {
    pub order: Order,
    pub verdict: Verdict,
    /// The offer, or the pending refund that stands in its way.
    pub refund: Option<Refund>,
}

pub(crate) struct Answered {
    pub order: Order,
    pub refund: Refund,
    pub moved: Moved,
}

impl Desk {
    /// Judges the request. At most it makes an offer, which holds no money.
    pub(crate) async fn propose(
        &self,
        customer: &Customer,
        conversation: &ConversationId,
        order: &OrderId,
        request: &Request,
    ) -> Result<Proposal, DeskError> {
        let mut change = self.change().await?;
        let account = Account::load(&mut change, &customer.id, order).await?;
        let verdict = judge(request, &account.records(), self.rules());
        let open = account.open_refund().cloned();
        let refund = match (&verdict, open) {
            (Verdict::Offer(offer), Some(open))
                if open.is_offer_of(offer) && !open.has_lapsed(change.now, self.rules()) =>
            {
                Some(open)
            }
            (Verdict::Offer(offer), _) => {
                account.withdraw_offer(&mut change).await?;
                let mut refund = offer.clone().into_refund(new_id(), &account.order, &account.records());
                refund.conversation = Some(conversation.clone());
                account.record(&mut change, &mut refund).await?;
                Some(refund)
            }
            // The customer now wants something else, and a later yes must not pay for what they first asked.
            (Verdict::HandOver(_), _) => account.withdraw_offer(&mut change).await.map(|()| None)?,
            (_, open) => open.filter(|open| open.status.is_pending()),
        };
        change.commit().await?;
        Ok(Proposal { order: account.order, verdict, refund })
    }

    /// The customer's yes or no. A repeat changes nothing, and gives the standing status.
    pub(crate) async fn answer_offer(
        &self,
        customer: &Customer,
        conversation: &ConversationId,
        id: &RefundId,
        accept: bool,
    ) -> Result<Answered, DeskError> {
        let mut change = self.change().await?;
        let mut refund = ledger::find(change.db(), id).await?;
        if refund.customer != customer.id {
            return Err(ledger::not_found());
        }
        let account = Account::load(&mut change, &customer.id, &refund.order).await?;
        let moved = if accept { refund.accept(&account.records(), self.rules()) } else { refund.reject(change.now) };
        if moved != Moved::No {
            refund.conversation = Some(conversation.clone());
            account.record(&mut change, &mut refund).await?;
        }
        change.commit().await?;
        Ok(Answered { order: account.order, refund, moved })
    }

    pub(crate) async fn lapse_offers(&self) -> Result<(), DeskError> {
        let mut change = self.change().await?;
        let made_before = change.now.0 - i64::from(self.rules().offer_hours) * HOUR_MS;
        let query = sqlx::query("SELECT * FROM refunds WHERE status = 'offered' AND created_at < $1").bind(made_before);
        for offer in ledger::fetch(change.db(), query).await? {
            Account::load(&mut change, &offer.customer, &offer.order).await?.withdraw_offer(&mut change).await?;
        }
        change.commit().await
    }
}
