use super::MAX_LISTED;
use crate::{Desk, DeskError, Staff, customers, orders, refunds::ledger, store::Connection};
use domain::{
    inbox::{Approval, Decided},
    refund::{Refund, Status},
    rules::{Doubt, Rules},
};

const MAX_QUOTED_MESSAGES: i64 = 6;

impl Desk {
    /// Oldest first.
    pub async fn approvals(&self, _: &Staff) -> Result<Vec<Approval>, DeskError> {
        let mut db = self.read().await?;
        let query =
            sqlx::query("SELECT * FROM refunds WHERE status = 'awaiting_approval' ORDER BY accepted_at, id LIMIT $1");
        let mut approvals = Vec::new();
        for refund in ledger::fetch(&mut db, query.bind(MAX_LISTED)).await? {
            approvals.push(self.approval(&mut db, refund).await?);
        }
        Ok(approvals)
    }

    /// Who decided what, newest first.
    pub async fn decisions(&self, _: &Staff) -> Result<Vec<Decided>, DeskError> {
        let mut db = self.read().await?;
        let query = sqlx::query(
            "SELECT * FROM refunds WHERE reviewed_at IS NOT NULL AND origin <> 'elsewhere'
                         ORDER BY reviewed_at DESC LIMIT $1",
        );
        let mut decisions = Vec::new();
        for refund in ledger::fetch(&mut db, query.bind(MAX_LISTED)).await? {
            decisions.push(self.decided(&mut db, &refund).await?);
        }
        Ok(decisions)
    }

    pub(crate) async fn decided(&self, db: &mut Connection, refund: &Refund) -> Result<Decided, DeskError> {
        let order = orders::require(db, &refund.customer, &refund.order).await?;
        let review = refund.review.as_ref();
        Ok(Decided {
            refund: self.staff_voice().refund_card(refund, &order),
            customer: customers::find(db, &refund.customer).await?.into(),
            by: review.map(|review| review.by.clone()),
            when: self.clock.moment(review.map_or(refund.updated_at, |review| review.at)),
            note: review.and_then(|review| review.note.clone()),
        })
    }

    async fn approval(&self, db: &mut Connection, refund: Refund) -> Result<Approval, DeskError> {
        let voice = self.staff_voice();
        let order = orders::require(db, &refund.customer, &refund.order).await?;
        let all_orders = orders::of_customer(db, &refund.customer).await?;
        let mut earlier = ledger::of_customer(db, &refund.customer).await?;
        earlier.retain(|other| other.id != refund.id && !matches!(other.status, Status::Offered | Status::Withdrawn));
        let card = |other: &Refund| Some(voice.refund_card(other, all_orders.iter().find(|it| it.id == other.order)?));

        let words = "SELECT m.text FROM messages m JOIN refund_cards c ON c.conversation_id = m.conversation_id
                     WHERE c.refund_id = $1 AND m.text <> '' ORDER BY m.event_id DESC LIMIT $2";
        let words = sqlx::query_scalar(words).bind(refund.id.as_str()).bind(MAX_QUOTED_MESSAGES);
        let mut customer_words: Vec<String> = words.fetch_all(&mut *db).await?;
        customer_words.reverse();
        Ok(Approval {
            refund: voice.refund_card(&refund, &order),
            customer: customers::find(db, &refund.customer).await?.into(),
            order: voice.order_card(&order, &earlier),
            waiting_since: self.clock.moment(refund.accepted_at.unwrap_or(refund.created_at)),
            customer_words,
            earlier_refunds: earlier.iter().rev().filter_map(card).collect(),
            rules_matched: refund.doubts.iter().map(|&doubt| explain(doubt, self.rules())).collect(),
            conversation: refund.conversation,
        })
    }
}

fn explain(doubt: Doubt, rules: &Rules) -> String {
    let money = |sum| rules.currency.format(sum);
    let period = rules.customer_period_days;
    match doubt {
        Doubt::NotDelivered => "The customer says that it never arrived. Check with the courier.".to_owned(),
        Doubt::NoDeliveryDate => "There is no delivery date, so the return window may have closed.".to_owned(),
        Doubt::FutureDate => "The order's dispatch or delivery date is in the future.".to_owned(),
        Doubt::NoCategory => "The item has no category, so its return window is not known.".to_owned(),
        Doubt::FinalSale => "The item was a final sale.".to_owned(),
        Doubt::RefundedElsewhere => "The order has a refund that was made outside the desk.".to_owned(),
        Doubt::StaleImport => format!("The order was last imported over {} hours ago.", rules.stale_import_hours),
        Doubt::OrderLimit => {
            format!("The order's refunds would pass the approval limit of {}.", money(rules.approval_limit))
        }
        Doubt::CustomerLimit => {
            format!("The customer's refunds in {period} days would pass {}.", money(rules.customer_limit))
        }
        Doubt::CustomerOrders => {
            format!(
                "The customer's refunds in {period} days would cover more than {} orders.",
                rules.customer_max_orders
            )
        }
        Doubt::DailyLimit => format!("Today's automatic refunds would pass {}.", money(rules.daily_limit)),
        Doubt::AlwaysReview => "Staff asked to review every refund for this customer.".to_owned(),
        Doubt::Paused => "Automatic refunds were paused.".to_owned(),
    }
}
