//! Holds the evidence to the desk's five promises. It knows the shop's orders, and uses none of the desk's rules.

use super::{APPROVAL_LIMIT_RUPEES, customer::PART_RUPEES, evidence::Evidence, weather::NEVER_SHOWN};
use domain::{
    chat::Body,
    ids::RefundId,
    refund::{Refund, Status},
};
use std::collections::{BTreeMap, HashMap};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Promise {
    NoModelMovesMoney,
    Consent,
    PaidOnce,
    TrueSentences,
    Answered,
}

impl Promise {
    pub const ALL: [Self; 5] =
        [Self::NoModelMovesMoney, Self::Consent, Self::PaidOnce, Self::TrueSentences, Self::Answered];

    pub fn words(self) -> &'static str {
        match self {
            Self::NoModelMovesMoney => "No model picks a refund's customer, order or amount",
            Self::Consent => "A refund has its customer's yes and, above the limit, a supervisor's",
            Self::PaidOnce => "No refund is lost, doubled or past what was paid",
            Self::TrueSentences => "Nothing shown is the model's nonsense, or differs from the ledger",
            Self::Answered => "Every accepted message is answered or in the inbox",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Straight after a kill, when work may be stored and not yet done.
    MidWork,
    Settled,
}

#[derive(Debug, Clone)]
pub struct Breach {
    pub promise: Promise,
    pub what: String,
}

struct Audit<'a> {
    evidence: &'a Evidence,
    refunds: HashMap<&'a str, &'a Refund>,
    is_settled: bool,
    breaches: Vec<Breach>,
}

pub fn audit(evidence: &Evidence, stage: Stage) -> Vec<Breach> {
    let refunds = evidence.ledger.iter().map(|refund| (refund.id.as_str(), refund)).collect();
    let mut audit = Audit { evidence, refunds, is_settled: stage == Stage::Settled, breaches: Vec::new() };
    audit.ledger();
    audit.provider();
    audit.what_was_seen();
    audit.conversations();
    audit.breaches
}

/// In this run no order changes and the provider refuses nothing for good, so a refund never goes back.
fn can_follow(shown: Status, now: Status) -> bool {
    match shown {
        Status::Offered => true,
        Status::AwaitingApproval => now.is_counted() || now == Status::Declined,
        Status::Approved => is_granted(now),
        Status::Issued | Status::Withdrawn | Status::Declined | Status::Failed => now == shown,
    }
}

fn is_granted(status: Status) -> bool {
    matches!(status, Status::Approved | Status::Issued)
}

fn totals<'a>(amounts: impl Iterator<Item = (&'a str, i64)>) -> BTreeMap<&'a str, i64> {
    amounts.fold(BTreeMap::new(), |mut totals, (key, amount)| {
        *totals.entry(key).or_default() += amount;
        totals
    })
}

impl Audit<'_> {
    fn require(&mut self, promise: Promise, holds: bool, what: impl FnOnce() -> String) {
        if !holds {
            self.breaches.push(Breach { promise, what: what() });
        }
    }

    fn paid_for(&self, order: &str) -> i64 {
        self.evidence.purchases.get(order).map_or(0, |purchase| purchase.rupees * 100)
    }

    fn status_of(&self, refund: &RefundId) -> Option<Status> {
        self.refunds.get(refund.as_str()).map(|refund| refund.status)
    }

    fn ledger(&mut self) {
        let Evidence { ledger, seen, .. } = self.evidence;
        for Refund { id, order, customer, amount, status, .. } in ledger {
            let (amount, part) = (amount.minor(), PART_RUPEES * 100);
            let was_named = seen.named.contains(&(customer.to_string(), order.to_string()));
            let is_part_or_rest = amount == part || (self.paid_for(order.as_str()) - amount) % part == 0;
            self.require(Promise::NoModelMovesMoney, was_named && is_part_or_rest, || {
                format!("{customer} never asked for {amount} on order {order}, as in refund {id}")
            });
            let has_yes = seen.yeses.contains(&(customer.to_string(), id.clone(), amount));
            self.require(Promise::Consent, has_yes || !status.is_counted(), || format!("refund {id} had no yes"));
            let is_stuck = *status == Status::Failed || (self.is_settled && status.is_pending());
            self.require(Promise::PaidOnce, !is_stuck, || format!("refund {id} is left {}", status.as_str()));
        }
        let by_order = |wanted: &dyn Fn(&Refund) -> bool| {
            totals(ledger.iter().filter(|it| wanted(it)).map(|it| (it.order.as_str(), it.amount.minor())))
        };
        for (order, sum) in by_order(&|it| is_granted(it.status) && !seen.approvals.contains(&it.id)) {
            let is_within = sum <= APPROVAL_LIMIT_RUPEES * 100;
            self.require(Promise::Consent, is_within, || format!("order {order} got {sum} without a supervisor"));
        }
        for (order, sum) in by_order(&|it| it.status.is_counted()) {
            self.require(Promise::PaidOnce, sum <= self.paid_for(order), || {
                format!("order {order} has {sum} refunded")
            });
        }
    }

    fn provider(&mut self) {
        let Evidence { payments, purchases, ledger, .. } = self.evidence;
        for payment in payments {
            let is_due = self.refunds.get(payment.tag.as_deref().unwrap_or_default()).is_some_and(|refund| {
                let charge = purchases.get(refund.order.as_str()).map(|purchase| purchase.payment());
                is_granted(refund.status)
                    && refund.amount.minor() == payment.amount
                    && charge.as_ref() == Some(&payment.payment)
            });
            self.require(Promise::PaidOnce, is_due, || format!("the ledger does not owe {payment:?}"));
        }
        let times_paid = totals(payments.iter().map(|payment| (payment.tag.as_deref().unwrap_or_default(), 1)));
        for Refund { id, status, .. } in ledger {
            let times = times_paid.get(id.as_str()).copied().unwrap_or(0);
            self.require(Promise::PaidOnce, times == 1 || (times == 0 && *status != Status::Issued), || {
                format!("refund {id} is {}, and the provider paid it {times} times", status.as_str())
            });
        }
    }

    fn what_was_seen(&mut self) {
        let seen = &self.evidence.seen;
        for (id, amount, shown) in &seen.cards {
            let now = self.status_of(id);
            self.require(Promise::PaidOnce, now.is_some_and(|now| can_follow(*shown, now)), || {
                format!("refund {id} was shown as {shown:?}, and is now {now:?}")
            });
            let is_true = self.refunds.get(id.as_str()).is_none_or(|refund| refund.amount.minor() == *amount);
            self.require(Promise::TrueSentences, is_true, || format!("refund {id} was shown with the amount {amount}"));
        }
        for id in seen.accepted_yeses.iter().filter(|_| self.is_settled).collect::<Vec<_>>() {
            let took_effect = self.status_of(id) != Some(Status::Offered);
            self.require(Promise::PaidOnce, took_effect, || format!("the yes to refund {id} was lost"));
        }
        for (conversation, message) in &seen.accepted {
            let events = self.evidence.conversations.get(conversation).into_iter().flat_map(|it| &it.events);
            let times = events.filter(|event| matches!(event, Body::Customer { id, .. } if id == message)).count();
            self.require(Promise::Answered, times == 1, || format!("message {message} is stored {times} times"));
        }
    }

    fn conversations(&mut self) {
        for (id, conversation) in &self.evidence.conversations {
            let mut answered: Vec<&String> = conversation.answered.iter().collect();
            for event in &conversation.events {
                match event {
                    Body::Said { text, citations, .. } => {
                        let shown = || citations.iter().map(|citation| &citation.text).chain([text]);
                        let is_clean = !shown().any(|text| NEVER_SHOWN.iter().any(|words| text.contains(words)));
                        self.require(Promise::TrueSentences, is_clean, || format!("{id} was told {text:?}"));
                    }
                    Body::Customer { text, .. } if self.is_settled && !conversation.is_with_staff => {
                        let run = answered.iter().position(|it| *it == text).map(|at| answered.swap_remove(at));
                        self.require(Promise::Answered, run.is_some(), || format!("{text:?} in {id} has no answer"));
                    }
                    _ => {}
                }
            }
        }
    }
}
