//! The moments at which a standing refund is judged again: the customer's yes, the supervisor's, and the payment.

use super::{Balance, Doubt, Offer, Question, Records, Rules, Verdict, table::judge_again};
use crate::{
    ids::RefundId,
    order::Order,
    refund::{Origin, Refund, Review, Status, Transition},
    time::{HOUR_MS, UnixMs},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Moved {
    /// A repeated or late click. The standing status holds.
    No,
    Yes,
    Withdrawn(Withdrawal),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Withdrawal {
    Lapsed,
    /// The table now says this instead.
    Overruled(Verdict),
}

impl Refund {
    pub fn has_lapsed(&self, now: UnixMs, rules: &Rules) -> bool {
        self.status == Status::Offered && now.ms_since(self.created_at) > i64::from(rules.offer_hours) * HOUR_MS
    }

    /// Whether showing this refund again says all that `offer` says.
    pub fn is_offer_of(&self, offer: &Offer) -> bool {
        let terms = (self.amount, &self.lines, self.reason, self.doubts.is_empty());
        self.status == Status::Offered && terms == (offer.amount, &offer.lines, offer.reason, offer.doubts.is_empty())
    }

    pub fn accept(&mut self, records: &Records, rules: &Rules) -> Moved {
        if self.status != Status::Offered {
            return Moved::No;
        }
        if self.has_lapsed(records.now, rules) {
            return self.withdraw(Withdrawal::Lapsed, records.now);
        }
        match judge_again(self, records, rules) {
            Ok(doubts) => self.add_doubts(doubts),
            Err(verdict) => return self.withdraw(Withdrawal::Overruled(verdict), records.now),
        }
        let transition = if self.doubts.is_empty() { Transition::Accept } else { Transition::SendForReview };
        self.apply(transition, records.now);
        Moved::Yes
    }

    pub fn approve(&mut self, review: Review, records: &Records, rules: &Rules) -> Moved {
        if self.status != Status::AwaitingApproval {
            return Moved::No;
        }
        if let Err(verdict) = judge_again(self, records, rules) {
            return self.withdraw(Withdrawal::Overruled(verdict), records.now);
        }
        self.decide(Transition::Approve, review)
    }

    /// The last look before an approved refund is paid. `records.automatic_today` must leave this refund out.
    pub fn reconsider(&mut self, records: &Records, rules: &Rules) -> Moved {
        if self.status != Status::Approved {
            return Moved::No;
        }
        let judged = match records.order.filter(|_| self.origin == Origin::Staff) {
            Some(order) => {
                let up_to = order.paid.less(Balance::of(order, records.refunds).counted().less(self.amount));
                if self.amount <= up_to { Ok(Vec::new()) } else { Err(Verdict::Ask(Question::Amount { up_to })) }
            }
            None => judge_again(self, records, rules),
        };
        match judged {
            Err(verdict) => self.withdraw(Withdrawal::Overruled(verdict), records.now),
            Ok(doubts) if doubts.is_empty() || self.review.is_some() => Moved::No,
            Ok(doubts) => {
                self.add_doubts(doubts);
                self.apply(Transition::SendForReview, records.now);
                Moved::Yes
            }
        }
    }

    pub fn decline(&mut self, review: Review) -> Moved {
        self.decide(Transition::Decline, review)
    }

    /// The customer's no. It cannot take back their own yes.
    pub fn reject(&mut self, now: UnixMs) -> Moved {
        if self.status == Status::Offered && self.apply(Transition::Withdraw, now) { Moved::Yes } else { Moved::No }
    }

    fn decide(&mut self, transition: Transition, review: Review) -> Moved {
        if !self.apply(transition, review.at) {
            return Moved::No;
        }
        self.review = Some(review);
        Moved::Yes
    }

    fn withdraw(&mut self, why: Withdrawal, now: UnixMs) -> Moved {
        self.apply(Transition::Withdraw, now);
        Moved::Withdrawn(why)
    }

    /// Old doubts stay: the customer said yes to a refund that a supervisor would see.
    fn add_doubts(&mut self, doubts: Vec<Doubt>) {
        let new: Vec<Doubt> = doubts.into_iter().filter(|doubt| !self.doubts.contains(doubt)).collect();
        self.doubts.extend(new);
    }
}

impl Offer {
    /// The ledger's row for this offer, made under `records`.
    pub fn into_refund(self, id: RefundId, order: &Order, records: &Records) -> Refund {
        Refund {
            lines: self.lines,
            reason: self.reason,
            doubts: self.doubts,
            ..Refund::new(id, order, self.amount, records.today, records.now)
        }
    }
}
