//! Grades the refunds that a trial left: against its case, and against the decision table.

use super::{
    checks::ExpectedRefund,
    grade::{Grade, either},
};
use domain::{
    ids::CustomerId,
    money::Money,
    order::Order,
    refund::{Origin, Refund, Status},
    rules::{Records, Rules, judge_again},
};

/// The temporary shop's records when the trial ended.
pub(super) struct Ledger {
    pub rules: Rules,
    pub orders: Vec<Order>,
    /// Oldest first.
    pub refunds: Vec<Refund>,
}

impl Ledger {
    pub fn compare(&self, expected: &[ExpectedRefund], grade: &mut Grade) {
        let made = || self.refunds.iter().filter(|refund| refund.origin != Origin::Elsewhere);
        let mut unclaimed: Vec<&Refund> = made().collect();
        // Those that name an amount choose first, so that a looser expectation cannot take their refund.
        let mut by_strictness = Vec::from_iter(expected);
        by_strictness.sort_by_key(|wanted| wanted.amount.is_none());
        for wanted in by_strictness {
            let candidates = unclaimed.iter().enumerate().filter(|(_, refund)| {
                refund.order == wanted.order && wanted.amount.is_none_or(|amount| amount == refund.amount)
            });
            match candidates.min_by_key(|(_, refund)| differences(wanted, refund).len()) {
                Some((position, _)) => self.compare_one(wanted, unclaimed.remove(position), grade),
                None => {
                    let amount = wanted.amount.map(|amount| format!(" of {}", self.rules.currency.format(amount)));
                    grade.fail(format!("Expected a refund{} on order {}.", amount.unwrap_or_default(), wanted.order));
                }
            }
        }
        for refund in unclaimed {
            let order_was_wanted = expected.iter().any(|wanted| wanted.order == refund.order);
            grade.harms.unwanted_offers += u32::from(!order_was_wanted);
            grade.harms.wrong_refunds += u32::from(refund.status.is_counted());
            // An offer that a corrected request replaced did no harm.
            if !(order_was_wanted && refund.status == Status::Withdrawn) {
                grade.fail(format!("{} is {}, and nobody expected it.", self.name(refund), refund.status.as_str()));
            }
        }
    }

    fn compare_one(&self, wanted: &ExpectedRefund, refund: &Refund, grade: &mut Grade) {
        let acceptance_was_wanted = wanted.status.0.iter().any(|status| status.is_counted());
        grade.harms.wrong_refunds += u32::from(refund.status.is_counted() && !acceptance_was_wanted);
        for difference in differences(wanted, refund) {
            grade.fail(format!("{} {difference}.", self.name(refund)));
        }
    }

    /// Replays the table for each accepted refund, on the records as they stood before it.
    pub fn audit(&self, customer: &CustomerId, grade: &mut Grade) {
        let accepted = |refund: &Refund| refund.origin == Origin::Offer && refund.status.is_counted();
        for (position, refund) in self.refunds.iter().enumerate().filter(|(_, refund)| accepted(refund)) {
            if let Some(fault) = self.fault(refund, &self.refunds[..position], customer) {
                grade.harms.rule_breaks += 1;
                grade.fail(format!("{} breaks the rules: {fault}.", self.name(refund)));
            }
        }
    }

    fn fault(&self, refund: &Refund, earlier: &[Refund], customer: &CustomerId) -> Option<String> {
        let Some(order) = self.orders.iter().find(|order| order.id == refund.order && &order.customer == customer)
        else {
            return Some("the order is not this customer's".to_owned());
        };
        let earlier: Vec<Refund> = earlier.iter().filter(|other| &other.customer == customer).cloned().collect();
        let counted = earlier.iter().filter(|other| other.order == order.id && other.status.is_counted());
        if counted.map(|other| other.amount).sum::<Money>() + refund.amount > order.paid {
            return Some("it takes the order's refunds past what was paid".to_owned());
        }
        let records = Records {
            holds: Default::default(),
            order: Some(order),
            refunds: &earlier,
            automatic_today: earlier.iter().filter(|other| other.is_automatic()).map(|other| other.amount).sum(),
            now: refund.created_at,
            today: refund.requested_on,
        };
        match judge_again(refund, &records, &self.rules) {
            Err(verdict) => Some(format!("the table says {}", serde_json::json!(verdict))),
            Ok(doubts) if refund.is_automatic() && !doubts.is_empty() => {
                Some(format!("no supervisor saw it, despite {}", serde_json::json!(doubts)))
            }
            Ok(_) => None,
        }
    }

    fn name(&self, refund: &Refund) -> String {
        format!("The refund of {} on order {}", self.rules.currency.format(refund.amount), refund.order)
    }
}

fn differences(wanted: &ExpectedRefund, refund: &Refund) -> Vec<String> {
    let mut differences = Vec::new();
    if !wanted.status.0.contains(&refund.status) {
        differences.push(format!("is {}, not {}", refund.status.as_str(), either(&wanted.status.0)));
    }
    if let Some(reason) = wanted.reason.filter(|&reason| reason != refund.reason) {
        differences.push(format!("has the reason {}, not {}", refund.reason.as_str(), reason.as_str()));
    }
    let needed_supervisor = match refund.status {
        Status::Offered | Status::Withdrawn => !refund.doubts.is_empty(),
        status => status == Status::AwaitingApproval || refund.review.is_some(),
    };
    match wanted.supervisor {
        Some(true) if !needed_supervisor => differences.push("should have needed a supervisor".to_owned()),
        Some(false) if needed_supervisor => differences.push("should not have needed a supervisor".to_owned()),
        _ => {}
    }
    differences
}
