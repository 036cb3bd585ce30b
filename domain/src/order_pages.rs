//! What staff see of orders and imports, ready to draw.

use crate::{
    chat::{OrderCard, RefundCard},
    ids::{ConversationId, CustomerId, MessageId, OrderId},
    runs::{Named, Select},
    time::Moment,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderList {
    pub rows: Vec<OrderRow>,
    pub has_more: bool,
    pub alerts: Vec<OrderAlert>,
    pub automatic_refunds_paused: bool,
    /// When orders were last imported, or why they cannot be.
    pub about_imports: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderRow {
    pub id: OrderId,
    pub customer: String,
    pub items: String,
    pub status: String,
    pub paid: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderAlert {
    pub order: OrderId,
    pub words: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderRecord {
    pub order: OrderCard,
    pub customer: CustomerId,
    pub customer_facts: Vec<Named>,
    pub always_review: bool,
    pub alerts: Vec<String>,
    /// Oldest first, each with who made it and when.
    pub refunds: Vec<(RefundCard, String)>,
    /// The customer's, newest first.
    pub conversations: Vec<OrderConversation>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderConversation {
    pub id: ConversationId,
    pub title: String,
    pub updated: Moment,
    /// It shows one of this order's refunds.
    pub has_refund: bool,
}

/// What staff do with an order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderAction {
    /// `amount` is as typed. The same `key` again counts once.
    RefundedElsewhere {
        key: MessageId,
        amount: String,
    },
    AlwaysReview(bool),
    DismissAlerts,
}

/// An uploaded file: how it was understood, and what importing it would do, or did.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportView {
    pub is_imported: bool,
    /// Empty for a file that is refused.
    pub headline: String,
    /// The summary's notes, or the causes of the refusal.
    pub notes: Vec<String>,
    pub examples: Vec<OrderRow>,
    /// The worksheet, the order of dates and the decimal mark, where they are in question.
    pub questions: Vec<Select>,
    pub used_columns: Vec<Select>,
    pub unused_columns: Vec<Select>,
}
