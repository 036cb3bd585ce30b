//! Paying approved refunds: where the money goes, and what staff see and do.

use crate::{
    ids::{ConversationId, OrderId, RefundId},
    money::Currency,
    order::Order,
    refund::Refund,
    time::Moment,
};
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// A UPI address, such as `name@bank`, in lower case.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct UpiId(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a UPI id looks like name@bank")]
pub struct InvalidUpiId;

impl UpiId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for UpiId {
    type Err = InvalidUpiId;

    fn from_str(typed: &str) -> Result<Self, InvalidUpiId> {
        let id = typed.trim().to_ascii_lowercase();
        let (name, bank) = id.split_once('@').ok_or(InvalidUpiId)?;
        let is_part = |part: &str, longest: usize, marks: &str| {
            (2..=longest).contains(&part.len())
                && part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        // A bank's handle has no full stop, which tells a UPI id from an e-mail address.
        if is_part(name, 256, "._-") && is_part(bank, 64, "") { Ok(Self(id)) } else { Err(InvalidUpiId) }
    }
}

impl TryFrom<String> for UpiId {
    type Error = InvalidUpiId;

    fn try_from(typed: String) -> Result<Self, InvalidUpiId> {
        typed.parse()
    }
}

impl Refund {
    /// Cash leaves no payment to reverse, so the customer says where the money should go.
    pub fn takes_upi_id(&self, order: &Order) -> bool {
        self.status.is_pending() && order.cash_on_delivery && order.currency == Currency::INR
    }
}

/// The form on a refund's card.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UpiForm {
    pub given: Option<String>,
}

/// The to-pay page. Open lists are oldest first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PayoutBoard {
    pub pause: Option<Pause>,
    /// Failed or stuck.
    pub troubled: Vec<PayoutEntry>,
    pub by_hand: Vec<PayoutEntry>,
    /// With the provider, and needing nobody.
    pub under_way: Vec<PayoutEntry>,
    /// The latest, newest first.
    pub paid: Vec<PayoutEntry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pause {
    /// When the restored backup was made. Whatever was paid after that is missing from the ledger.
    pub backup_made: Option<Moment>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PayoutEntry {
    pub refund: RefundId,
    pub order: OrderId,
    pub customer: String,
    pub conversation: Option<ConversationId>,
    pub amount: String,
    /// When it was approved, paid or failed.
    pub when: Moment,
    /// How it is to be paid, or was.
    pub how: String,
    pub problem: Option<String>,
    /// What staff may do now, beside recording a payment by hand.
    pub actions: Vec<PayoutAction>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PayoutAction {
    /// Staff have paid it by hand.
    Paid {
        reference: String,
    },
    /// Staff cannot pay it, and the refund fails.
    CannotPay,
    /// Withdraws it or sends it for review, as the rules now say.
    ApplyRules,
    /// Takes it from the outbox, while the provider certainly does not have it.
    PayByHand,
    TryNow,
    /// Takes a failure off the page.
    Dismiss,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_upi_id_is_read_as_people_type_it() {
        for (typed, id) in [(" Meera.K@OkBank ", "meera.k@okbank"), ("9000000000-2@bank1", "9000000000-2@bank1")] {
            assert_eq!(typed.parse::<UpiId>().unwrap().as_str(), id);
        }
    }

    #[test]
    fn what_is_no_upi_id_is_refused() {
        for typed in ["", "9000000000", "meera@example.com", "me era@bank", "@bank", "meera@", "ab@cd@ef", "-ab@bank"] {
            assert_eq!(typed.parse::<UpiId>(), Err(InvalidUpiId), "{typed}");
        }
    }
}
