//! A refund and the states that it moves through.

use crate::{
    ids::{ConversationId, CustomerId, OrderId, RefundId},
    money::Money,
    order::Order,
    payouts::UpiId,
    rules::Doubt,
    time::{Date, UnixMs},
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refund {
    pub id: RefundId,
    pub order: OrderId,
    pub customer: CustomerId,
    pub conversation: Option<ConversationId>,
    pub origin: Origin,
    pub amount: Money,
    /// How the amount falls on items. Fees, and sums that name no item, are on no line.
    pub lines: Vec<Line>,
    pub reason: Reason,
    pub status: Status,
    /// Why it needs a supervisor. Empty for an automatic refund.
    pub doubts: Vec<Doubt>,
    /// The day of the request in the shop's time zone, which fixes the window however long the rest takes.
    pub requested_on: Date,
    pub created_at: UnixMs,
    /// When it began to count against the order.
    pub accepted_at: Option<UnixMs>,
    pub updated_at: UnixMs,
    pub review: Option<Review>,
    /// Where a customer who paid cash wants the money.
    pub upi_id: Option<UpiId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// The item's position in its order.
    pub item: usize,
    pub units: u32,
    pub amount: Money,
}

/// A member of staff's decision on a refund.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Review {
    pub by: String,
    pub at: UnixMs,
    pub note: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The desk offered it.
    Offer,
    /// Staff made it to settle a hand-over.
    Staff,
    /// It was paid outside the desk.
    Elsewhere,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema, utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Faulty included.
    Damaged,
    WrongItem,
    NotDelivered,
    /// A change of mind, a size, an exchange: a person decides.
    Other,
}

impl Reason {
    pub const ALL: [Reason; 4] = [Self::Damaged, Self::WrongItem, Self::NotDelivered, Self::Other];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Damaged => "damaged",
            Self::WrongItem => "wrong_item",
            Self::NotDelivered => "not_delivered",
            Self::Other => "other",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema, utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Offered,
    AwaitingApproval,
    Approved,
    Issued,
    Withdrawn,
    Declined,
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transition {
    /// The customer's yes, within the limits.
    Accept,
    /// The customer's yes to a refund that needs review, or an automatic refund that has come to need one.
    SendForReview,
    Approve,
    Decline,
    Withdraw,
    Pay,
    /// The payment was definitely refused, or the provider took back its success.
    Fail,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Offered => "offered",
            Self::AwaitingApproval => "awaiting_approval",
            Self::Approved => "approved",
            Self::Issued => "issued",
            Self::Withdrawn => "withdrawn",
            Self::Declined => "declined",
            Self::Failed => "failed",
        }
    }

    /// Whether the amount counts against what was paid.
    pub fn is_counted(self) -> bool {
        self.is_pending() || self == Self::Issued
    }

    /// Accepted, and not yet paid.
    pub fn is_pending(self) -> bool {
        matches!(self, Self::AwaitingApproval | Self::Approved)
    }

    pub fn is_open(self) -> bool {
        self.is_pending() || self == Self::Offered
    }

    /// `None` when the transition comes too late or too early, which changes nothing.
    pub fn after(self, transition: Transition) -> Option<Status> {
        use Transition::*;
        match (self, transition) {
            (Self::Offered, Accept) | (Self::AwaitingApproval, Approve) => Some(Self::Approved),
            (Self::Offered | Self::Approved, SendForReview) => Some(Self::AwaitingApproval),
            (Self::AwaitingApproval, Decline) => Some(Self::Declined),
            (Self::Offered | Self::AwaitingApproval | Self::Approved, Withdraw) => Some(Self::Withdrawn),
            (Self::Approved, Pay) => Some(Self::Issued),
            (Self::Approved | Self::Issued, Fail) => Some(Self::Failed),
            (Self::Offered, Approve | Decline | Pay | Fail)
            | (Self::AwaitingApproval, Accept | SendForReview | Pay | Fail)
            | (Self::Approved, Accept | Approve | Decline)
            | (Self::Issued, Accept | SendForReview | Approve | Decline | Withdraw | Pay)
            | (Self::Withdrawn | Self::Declined | Self::Failed, _) => None,
        }
    }
}

impl Refund {
    /// A bare offer of `amount` on the order.
    pub fn new(id: RefundId, order: &Order, amount: Money, today: Date, now: UnixMs) -> Self {
        Self {
            id,
            order: order.id.clone(),
            customer: order.customer.clone(),
            conversation: None,
            origin: Origin::Offer,
            amount,
            lines: Vec::new(),
            reason: Reason::Other,
            status: Status::Offered,
            doubts: Vec::new(),
            requested_on: today,
            created_at: now,
            accepted_at: None,
            updated_at: now,
            review: None,
            upi_id: None,
        }
    }

    /// Applies the transition if the status allows it, and says whether it did.
    pub fn apply(&mut self, transition: Transition, now: UnixMs) -> bool {
        let Some(status) = self.status.after(transition) else { return false };
        if self.status == Status::Offered && status.is_counted() {
            self.accepted_at = Some(now);
        }
        self.status = status;
        self.updated_at = now;
        true
    }

    /// Counted, with no member of staff behind it.
    pub fn is_automatic(&self) -> bool {
        self.origin == Origin::Offer
            && self.review.is_none()
            && matches!(self.status, Status::Approved | Status::Issued)
    }
}

/// A refund request as far as it is known. The desk asks for what is missing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub reason: Option<Reason>,
    pub items: Selection,
    pub amount: AskedAmount,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    #[default]
    Unstated,
    Everything,
    Items(Vec<Pick>),
}

impl Selection {
    /// These picks, beside the earlier ones on other items.
    pub fn with(self, picks: &[Pick]) -> Selection {
        let mut all = if let Self::Items(earlier) = self { earlier } else { Vec::new() };
        all.retain(|earlier| picks.iter().all(|pick| pick.item != earlier.item));
        all.extend(picks);
        Self::Items(all)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pick {
    /// The item's position in its order.
    pub item: usize,
    /// `None` when the customer did not say how many.
    pub units: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AskedAmount {
    /// Whatever is left on the chosen items.
    #[default]
    Unstated,
    Exactly(Money),
    /// A sum was named that is not money, such as -5 or 1.005.
    Unreadable,
}
