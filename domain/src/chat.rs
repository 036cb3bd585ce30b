//! A conversation is a list of events. The chat page shows them, and nothing else is needed to rebuild it.

use crate::{
    ids::{ConversationId, MessageId, OrderId, RefundId, RunId},
    language::Language,
    message::MessageText,
    money::Money,
    payouts::UpiForm,
    policy::Citation,
    refund::{Request, Status},
    time::Moment,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a customer sends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Text(MessageText),
    Choice(Choice),
}

/// A button. Each carries all that it means, so an old one still does what its label says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// Yes or No on a refund's card.
    Answer {
        refund: RefundId,
        accept: bool,
    },
    /// Shows the order's status.
    Order(OrderId),
    Refund {
        order: OrderId,
        request: Request,
    },
    Repair(OrderId),
    /// "Talk to a person"
    Person,
    /// No to a repair or to a person.
    Dismiss,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    pub label: String,
    pub choice: Choice,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// Rises with each event, though not by one. A stream resumes after the last id seen.
    pub id: i64,
    pub when: Moment,
    pub body: Body,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    /// The customer's words, or the label of the button that they pressed. Unless staff hold the conversation, the desk
    /// is at work from here until `Done`.
    Customer {
        id: MessageId,
        text: String,
    },
    /// What the desk is doing, in the customer's language. It holds until the next event.
    Working {
        label: String,
    },
    /// Sentences from the desk, with `[n]` where they cite. Those of one run form one reply; a supervisor's decision
    /// has no run.
    Said {
        run: Option<RunId>,
        text: String,
        citations: Vec<Citation>,
    },
    /// The card's present state. It replaces any earlier card with the same id.
    Refund(RefundCard),
    /// Buttons under the reply, until the customer sends something else.
    Buttons(Vec<Button>),
    Staff {
        name: String,
        text: String,
    },
    /// The conversation changed hands. `notice` says so in the customer's language, unless a reply just did.
    Holder {
        holder: Holder,
        notice: Option<String>,
    },
    Done {
        run: RunId,
    },
    Rated {
        run: RunId,
        helpful: bool,
    },
    /// The customer switched language, and the page's own words follow.
    Labels(Labels),
}

/// Who answers a conversation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Desk,
    /// It is in the inbox. The desk goes on answering until somebody takes it.
    Waiting,
    /// This member of staff has it, and the desk is silent.
    Staff(String),
}

/// A refund as its customer sees it, rendered from the ledger in their language.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefundCard {
    pub id: RefundId,
    pub order: OrderId,
    pub amount_minor: Money,
    pub amount: String,
    pub items: String,
    pub reason: String,
    /// Yes and No are shown while this is `Offered`.
    pub status: Status,
    pub status_label: String,
    pub needs_approval: bool,
    /// The way from offer to paid, or to where it ended.
    pub progress: Vec<Milestone>,
    pub upi: Option<UpiForm>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Milestone {
    pub label: String,
    pub reached: bool,
}

/// An order as text, in the reader's language.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderCard {
    pub id: OrderId,
    /// `Order 4471`
    pub title: String,
    /// `Delivered on 29 Dec 2026`
    pub status: String,
    pub paid: String,
    pub items: Vec<ItemLine>,
    /// Labelled facts: dates, tracking, payment, what is left to refund.
    pub details: Vec<(String, String)>,
    pub refunds: Vec<RefundCard>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemLine {
    pub name: String,
    pub quantity: u32,
    pub price: Option<String>,
}

/// The page's own words: each `ui-` message of the locale file, by its name without that prefix.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labels {
    pub language: Language,
    pub words: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConversationSummary {
    pub id: ConversationId,
    /// Its first message.
    pub title: String,
    pub updated: Moment,
}

/// All that the chat page needs for its first paint.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatView {
    pub shop_name: String,
    /// `None` for a visitor who has not signed in.
    pub customer_name: Option<String>,
    pub conversation: ConversationId,
    pub events: Vec<Event>,
    pub recent_orders: Vec<OrderCard>,
    pub suggestions: Vec<String>,
    /// The customer's conversations that have a message, newest first.
    pub conversations: Vec<ConversationSummary>,
    pub labels: Labels,
}
