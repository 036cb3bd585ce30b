//! The payment providers, behind one vocabulary. `stripe` and `razorpay` hold only what differs on the wire.

mod client;
mod razorpay;
mod stripe;

pub(super) use client::{Client, Trouble};

use domain::{
    ids::RefundId,
    money::{Currency, Money},
    order::Order,
    refund::Refund,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;

/// The name under which a provider keeps our id for the refund.
const TAG: &str = "cartwise_refund";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provider {
    Stripe,
    Razorpay,
}

/// The request that pays a refund. It is stored before the first send, and never changes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Call {
    pub provider: Provider,
    pub payment_id: String,
    pub key: String,
    pub body: String,
}

/// A refund as its provider has it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Remote {
    pub id: String,
    /// `None` for one that the desk did not ask for.
    pub ours: Option<RefundId>,
    /// In the provider's units.
    pub amount: i64,
    pub standing: Standing,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Standing {
    /// With the reason, if it will not move on by itself.
    Pending(Option<String>),
    Paid,
    Failed(String),
}

/// One provider's side of the conversation. Paths are relative to the base URL.
trait Dialect: Sync {
    fn base_url(&self) -> &'static str;
    /// The variables that hold the user name and, if there is one, the password of Basic authentication.
    fn key_variables(&self) -> &'static [&'static str];
    fn payment_prefixes(&self) -> &'static [&'static str];
    /// How many of the provider's units make one rupee, dollar or yen.
    fn units_in_major(&self, currency: Currency) -> i64;
    fn body(&self, payment: &str, amount: i64, refund: &Refund) -> String;
    fn content_type(&self) -> &'static str;
    fn key_header(&self) -> &'static str;
    fn send_path(&self, payment: &str) -> String;
    fn list_path(&self, payment: &str) -> String;
    fn payment_path(&self, payment: &str) -> String;
    /// `None` unless the answer holds all of the payment's refunds.
    fn listed<'a>(&self, answer: &'a Value) -> Option<&'a [Value]>;
    fn remote(&self, refund: &Value) -> Option<Remote>;
    /// The words of an error's body.
    fn complaint<'a>(&self, answer: &'a Value) -> Option<&'a str>;

    fn smallest_refund(&self, _: Currency) -> i64 {
        1
    }
}

impl Provider {
    pub(super) const ALL: [Provider; 2] = [Self::Stripe, Self::Razorpay];

    fn dialect(self) -> &'static dyn Dialect {
        match self {
            Self::Stripe => &stripe::Stripe,
            Self::Razorpay => &razorpay::Razorpay,
        }
    }

    pub(super) fn key_variables(self) -> &'static [&'static str] {
        self.dialect().key_variables()
    }

    /// `None` when this provider cannot pay the refund, which leaves it to staff.
    pub(super) fn call_for(self, refund: &Refund, order: &Order) -> Option<Call> {
        let payment = order.payment_id.as_deref().filter(|id| !order.cash_on_delivery && self.knows(id))?;
        let amount = self.units_of(refund.amount, order.currency)?;
        let body = self.dialect().body(payment, amount, refund);
        // The refund's own id, so that even a ledger restored from a backup comes to the same key.
        Some(Call { provider: self, payment_id: payment.to_owned(), key: refund.id.to_string(), body })
    }

    /// A payment id comes from an imported file and goes into an address, so its form is checked in full.
    fn knows(self, payment: &str) -> bool {
        let is_plain = |rest: &str| !rest.is_empty() && rest.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        self.dialect().payment_prefixes().iter().any(|prefix| payment.strip_prefix(prefix).is_some_and(is_plain))
    }

    /// `None` for a sum that the provider cannot refund exactly.
    fn units_of(self, sum: Money, currency: Currency) -> Option<i64> {
        let (dialect, minor_in_major) = (self.dialect(), currency.major(1).minor());
        let scaled = sum.minor().checked_mul(dialect.units_in_major(currency))?;
        let units = scaled / minor_in_major;
        (scaled % minor_in_major == 0 && units >= dialect.smallest_refund(currency)).then_some(units)
    }

    pub(super) fn money_of(self, units: i64, currency: Currency) -> Money {
        let minor = units.saturating_mul(currency.major(1).minor()) / self.dialect().units_in_major(currency);
        Money::try_from(minor).unwrap_or(Money::MAX)
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl Remote {
    /// `notes` is the field in which the provider keeps what we sent along.
    fn read(refund: &Value, notes: &str, standing: Standing) -> Option<Self> {
        Some(Self {
            id: refund["id"].as_str()?.to_owned(),
            ours: refund[notes][TAG].as_str().and_then(|id| id.parse().ok()),
            amount: refund["amount"].as_i64()?,
            standing,
        })
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.standing, Standing::Failed(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_currency_is_sent_in_the_providers_own_units() {
        for (provider, code, typed, units) in [
            (Provider::Stripe, "USD", "12.90", Some(1_290)),
            (Provider::Stripe, "JPY", "1500", Some(1_500)),
            (Provider::Stripe, "ISK", "1500", Some(150_000)),
            (Provider::Stripe, "UGX", "1500", Some(150_000)),
            (Provider::Stripe, "HUF", "1500", Some(150_000)),
            (Provider::Stripe, "KWD", "1.250", Some(1_250)),
            (Provider::Stripe, "MGA", "1500", Some(1_500)),
            (Provider::Stripe, "MGA", "1500.20", None),
            (Provider::Razorpay, "INR", "1", Some(100)),
            (Provider::Razorpay, "INR", "0.99", None),
            (Provider::Razorpay, "JPY", "50", Some(50)),
        ] {
            let currency: Currency = code.parse().unwrap();
            let sum = currency.parse(typed).unwrap();
            assert_eq!(provider.units_of(sum, currency), units, "{provider} {code} {typed}");
            assert!(units.is_none_or(|units| provider.money_of(units, currency) == sum), "{provider} {code} {typed}");
        }
    }

    #[test]
    fn a_provider_knows_only_its_own_payment_ids() {
        assert!(
            Provider::Stripe.knows("ch_1Ab") && Provider::Stripe.knows("pi_1Ab") && Provider::Razorpay.knows("pay_1Ab")
        );
        for id in ["pay_1Ab", "ch_", "ch_1/refunds", "ch_1&amount=9", "c9001.1"] {
            assert!(!Provider::Stripe.knows(id), "{id}");
        }
    }
}
