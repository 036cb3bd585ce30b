//! The refund rules: one pure function from a request and the records to a verdict. `docs/refunds.md` has the table.

mod balance;
mod limits;
mod steps;
mod table;
mod window;

pub use balance::Balance;
pub use steps::{Moved, Withdrawal};
pub use table::{judge, judge_again};

use crate::{
    money::{Currency, Money},
    order::{Order, OrderState},
    refund::{Line, Reason, Refund, Status},
    time::{Date, UnixMs},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The shop's refund settings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rules {
    pub currency: Currency,
    pub window_days: u32,
    /// Windows that differ from `window_days`, by category in lower case.
    pub category_window_days: BTreeMap<String, u32>,
    /// An order's refunds above this need a supervisor.
    pub approval_limit: Money,
    /// So do a customer's refunds in `customer_period_days` above this, or on more than `customer_max_orders` orders.
    pub customer_limit: Money,
    pub customer_period_days: u32,
    pub customer_max_orders: u32,
    /// So do the shop's automatic refunds above this in one day.
    pub daily_limit: Money,
    pub offer_hours: u32,
    pub stale_import_hours: u32,
}

impl Rules {
    pub fn defaults(currency: Currency) -> Self {
        Self {
            currency,
            window_days: 30,
            category_window_days: BTreeMap::from([("electronics".to_owned(), 10)]),
            // No one figure suits every currency, so elsewhere every refund is reviewed until the owner sets a limit.
            approval_limit: if currency == Currency::INR { currency.major(1_000) } else { Money::ZERO },
            customer_limit: currency.major(2_000),
            customer_period_days: 90,
            customer_max_orders: 2,
            daily_limit: currency.major(5_000),
            offer_hours: 24,
            stale_import_hours: 48,
        }
    }
}

/// The records that a verdict rests on.
#[derive(Debug, Clone, Copy)]
pub struct Records<'a> {
    /// `None` for no such order and for someone else's alike.
    pub order: Option<&'a Order>,
    /// All of this customer's refunds, on any order.
    pub refunds: &'a [Refund],
    /// The shop's automatic refunds today.
    pub automatic_today: Money,
    pub holds: Holds,
    pub now: UnixMs,
    /// The date in the shop's time zone.
    pub today: Date,
}

/// Staff's standing instructions that no refund be automatic.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Holds {
    /// Automatic refunds are paused.
    pub shop: bool,
    /// This customer is always reviewed.
    pub customer: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Offer(Offer),
    Ask(Question),
    Refuse(Refusal),
    HandOver(Referral),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Offer {
    pub amount: Money,
    pub lines: Vec<Line>,
    pub reason: Reason,
    /// Every rule that asks for review. With none, the refund is automatic.
    pub doubts: Vec<Doubt>,
    /// Chosen items that cannot be refunded, by position, and why.
    pub left_out: Vec<(usize, Refusal)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Reason,
    Items,
    Units { item: usize },
    Amount { up_to: Money },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    NotFound,
    Pending { amount: Money, status: Status },
    Refunded { amount: Money, at: UnixMs },
    NothingPaid,
    NotDue { due_on: Date },
    ItemRefunded { item: usize, amount: Money, at: UnixMs },
    WindowClosed { days_ago: i64, window_days: u32 },
}

/// Why a person must decide.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Referral {
    EarlierRefundRefused,
    Disputed,
    OtherCurrency,
    PaymentUnclear,
    Undeliverable(OrderState),
    OtherReason,
    NoItemPrices,
    LateNonDelivery { delivered_on: Date },
}

/// A reason for a supervisor to look. The customer is never told which.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    NotDelivered,
    NoDeliveryDate,
    FutureDate,
    NoCategory,
    FinalSale,
    RefundedElsewhere,
    StaleImport,
    OrderLimit,
    CustomerLimit,
    CustomerOrders,
    DailyLimit,
    AlwaysReview,
    Paused,
}
