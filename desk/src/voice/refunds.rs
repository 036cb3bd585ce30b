use super::{Speech, Voice};
use domain::{
    chat::{Milestone, RefundCard},
    order::Order,
    payouts::UpiForm,
    refund::{Origin, Refund, Status},
    rules::{Refusal, Verdict, Withdrawal},
};

impl Voice<'_> {
    pub fn refund_items(&self, refund: &Refund, order: &Order) -> String {
        self.items(refund.lines.iter().filter_map(|line| Some((order.items.get(line.item)?, line.units))))
    }

    pub fn refund_card(&self, refund: &Refund, order: &Order) -> RefundCard {
        RefundCard {
            id: refund.id.clone(),
            order: refund.order.clone(),
            amount_minor: refund.amount,
            amount: order.currency.format(refund.amount),
            items: self.refund_items(refund, order),
            reason: self.say(&format!("reason-{}", refund.reason.as_str())),
            status: refund.status,
            status_label: self.status(refund.status),
            needs_approval: !refund.doubts.is_empty(),
            progress: self.progress(refund),
            upi: refund
                .takes_upi_id(order)
                .then(|| UpiForm { given: refund.upi_id.as_ref().map(|id| id.as_str().into()) }),
        }
    }

    pub fn answer_label(&self, offer: &Refund, accept: bool) -> String {
        self.say_with(if accept { "button-accept" } else { "button-reject" }, &[("amount", &self.money(offer.amount))])
    }

    fn status(&self, status: Status) -> String {
        self.say(&format!("status-{}", status.as_str()))
    }

    fn progress(&self, refund: &Refund) -> Vec<Milestone> {
        let approved = matches!(refund.status, Status::Approved | Status::Issued | Status::Failed);
        let was_offered = refund.origin == Origin::Offer;
        let milestones = [
            (was_offered, self.status(Status::Offered), true),
            (was_offered, self.say("milestone-accepted"), refund.accepted_at.is_some()),
            (!was_offered || !refund.doubts.is_empty(), self.status(Status::Approved), approved),
            (true, self.status(Status::Issued), refund.status == Status::Issued),
        ];
        let mut progress: Vec<Milestone> = milestones
            .into_iter()
            .filter_map(|(on_way, label, reached)| on_way.then_some(Milestone { label, reached }))
            .collect();
        if matches!(refund.status, Status::Withdrawn | Status::Declined | Status::Failed) {
            progress.retain(|milestone| milestone.reached);
            progress.push(Milestone { label: self.status(refund.status), reached: true });
        }
        progress
    }

    /// The one place that tells a customer a refund's status.
    pub fn tell_status(&self, speech: &mut Speech, refund: &Refund, order: &Order) {
        let (amount, date) = (order.currency.format(refund.amount), self.day_of(refund.updated_at));
        let cite = speech.cite_order(self, order);
        let args = [("amount", &*amount), ("order", order.id.as_str()), ("date", &date), ("cite", &cite)];
        speech.add(self.say_with(&format!("refund-{}", refund.status.as_str()), &args));
        if refund.takes_upi_id(order) && refund.upi_id.is_none() {
            speech.add(self.say("upi-ask"));
        }
        if let Some(note) = refund.review.as_ref().and_then(|review| review.note.as_deref()) {
            speech.add(self.say_with("refund-note", &[("note", note)]));
        }
    }

    pub fn tell_withdrawal(&self, speech: &mut Speech, why: &Withdrawal, order: &Order) {
        match why {
            Withdrawal::Lapsed => speech.add(self.say("offer-lapsed")),
            Withdrawal::Overruled(Verdict::Refuse(refusal)) => self.tell_refusal(speech, refusal, order, ""),
            Withdrawal::Overruled(_) => speech.add(self.say("order-changed")),
        }
    }

    /// `rule` is the mark of the paragraph that states the rule, if there is one.
    pub fn tell_refusal(&self, speech: &mut Speech, refusal: &Refusal, order: &Order, rule: &str) {
        let cite = speech.cite_order(self, order) + rule;
        let (key, facts) = match *refusal {
            Refusal::NotFound => ("not-found", vec![]),
            Refusal::NothingPaid => ("nothing-paid", vec![]),
            Refusal::Pending { amount, status } => {
                let key = if status == Status::Approved { "refund-approved" } else { "refund-awaiting_approval" };
                (key, vec![("amount", self.money(amount))])
            }
            Refusal::Refunded { amount, at } => {
                ("already-refunded", vec![("amount", self.money(amount)), ("date", self.day_of(at))])
            }
            Refusal::ItemRefunded { item, amount, at } => {
                let item = self.items(order.items.get(item).map(|item| (item, item.quantity)));
                ("item-refunded", vec![("item", item), ("amount", self.money(amount)), ("date", self.day_of(at))])
            }
            Refusal::NotDue { due_on } => ("not-due", vec![("date", self.date(due_on))]),
            Refusal::WindowClosed { days_ago, window_days } => {
                ("window-closed", vec![("days", days_ago.to_string()), ("window", window_days.to_string())])
            }
        };
        let facts = facts.iter().map(|(name, value)| (*name, value.as_str()));
        let args: Vec<_> = facts.chain([("order", order.id.as_str()), ("cite", &cite)]).collect();
        speech.add(self.say_with(key, &args));
    }
}
