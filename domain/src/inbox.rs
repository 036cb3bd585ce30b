//! What staff see of approvals, hand-overs and customers.

use crate::{
    chat::{Event, Holder, OrderCard, RefundCard},
    ids::{ConversationId, CustomerId, OrderId},
    language::Language,
    message::MessageText,
    time::Moment,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CustomerName {
    pub id: CustomerId,
    pub name: String,
}

/// The live state of the console. Pages reload their lists when `version` changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InboxCounts {
    pub approvals: u32,
    pub hand_overs: u32,
    /// To pay by hand, failed or stuck.
    pub payouts: u32,
    pub version: i64,
}

/// A refund that awaits approval, with all that is needed to decide.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Approval {
    pub refund: RefundCard,
    pub customer: CustomerName,
    pub order: OrderCard,
    pub conversation: Option<ConversationId>,
    pub waiting_since: Moment,
    /// The customer's latest messages on this case, oldest first.
    pub customer_words: Vec<String>,
    pub earlier_refunds: Vec<RefundCard>,
    /// A sentence for each rule that asks for review.
    pub rules_matched: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approve,
    /// The customer reads the note.
    Decline {
        note: MessageText,
    },
}

/// The decision that stands on a refund, whoever made it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decided {
    pub refund: RefundCard,
    pub customer: CustomerName,
    /// `None` when the desk withdrew the refund because the order had changed.
    pub by: Option<String>,
    pub when: Moment,
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandOver {
    pub conversation: ConversationId,
    pub customer: CustomerName,
    pub holder: Holder,
    pub reason: String,
    pub since: Moment,
    pub last_message: String,
}

/// One conversation as staff see it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    pub conversation: ConversationId,
    pub customer: CustomerName,
    pub holder: Holder,
    /// Why it was handed over, while it is in the inbox.
    pub reason: Option<String>,
    pub events: Vec<Event>,
    pub orders: Vec<RefundableOrder>,
    pub profile: Profile,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefundableOrder {
    pub order: OrderCard,
    /// What staff may still refund, or `None` when that is nothing.
    pub left: Option<String>,
}

/// What staff do with a conversation. Writing and refunding take it first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseAction {
    Take,
    Write(MessageText),
    /// `amount` is as typed: `499` or `₹1,250.50`.
    Refund {
        order: OrderId,
        amount: String,
    },
    HandBack,
    Close,
}

/// What the desk remembers of a customer. Code writes it from records; only the note is typed, by staff.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub language: Option<Language>,
    pub open_cases: Vec<String>,
    pub past_outcomes: Vec<String>,
    pub note: Option<String>,
}
