//! A conversation's events as a program gets them. The pages' own shapes are free to change; these are not.

use domain::{
    chat::{self, Body, Choice, Event, RefundCard},
    ids::{OrderId, RefundId, RunId},
    money::Money,
    policy,
    refund::Status,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct ChatEvent {
    /// Rises with each event, though not by one. A stream resumes after the last id seen.
    pub id: i64,
    /// Unix milliseconds.
    pub at: i64,
    #[serde(flatten)]
    pub happening: Happening,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Happening {
    /// The customer's words, or the label of the button that they pressed.
    Customer {
        text: String,
    },
    /// What the desk is doing, until the next event.
    Working {
        label: String,
    },
    /// Sentences from the desk, with `[n]` where they cite. News of a supervisor's decision has no run.
    Said {
        run: Option<RunId>,
        text: String,
        citations: Vec<Citation>,
    },
    /// A refund's present state, in place of any earlier one with the same id.
    Refund {
        refund: Refund,
    },
    Buttons {
        buttons: Vec<Button>,
    },
    /// A message from a member of staff.
    Staff {
        name: String,
        text: String,
    },
    /// The conversation changed hands. `notice` says so to the customer, unless a reply just did.
    Holder {
        holder: Holder,
        notice: Option<String>,
    },
    /// A reply is complete.
    Done {
        run: RunId,
    },
}

/// Who answers. While it is `waiting` in the inbox the desk still does; with `staff` the desk is silent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Desk,
    Waiting,
    Staff,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema, ToSchema)]
pub struct Citation {
    pub n: u32,
    /// A policy paragraph such as `returns-0`, or an order such as `order-4471`.
    pub id: String,
    pub title: String,
    /// As it read then.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Refund {
    pub id: RefundId,
    pub order_id: OrderId,
    pub amount_minor: Money,
    /// With its currency, to show. So are `items` and `reason`, in the reader's language.
    pub amount: String,
    pub items: String,
    pub reason: String,
    pub status: Status,
    pub needs_approval: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Button {
    pub label: String,
    /// Send it back unchanged, as a message's `choice`, to press the button.
    #[schema(value_type = Value)]
    pub choice: Choice,
}

impl ChatEvent {
    /// `None` for what only concerns the chat page.
    pub(super) fn of(event: Event) -> Option<Self> {
        let button = |chat::Button { label, choice }| Button { label, choice };
        let happening = match event.body {
            Body::Customer { text, .. } => Happening::Customer { text },
            Body::Working { label } => Happening::Working { label },
            Body::Said { run, text, citations } => {
                Happening::Said { run, text, citations: citations.into_iter().map(Citation::from).collect() }
            }
            Body::Refund(card) => Happening::Refund { refund: card.into() },
            Body::Buttons(buttons) => Happening::Buttons { buttons: buttons.into_iter().map(button).collect() },
            Body::Staff { name, text } => Happening::Staff { name, text },
            Body::Holder { holder, notice } => Happening::Holder { holder: holder.into(), notice },
            Body::Done { run } => Happening::Done { run },
            Body::Rated { .. } | Body::Labels(_) => return None,
        };
        Some(Self { id: event.id, at: event.when.at.0, happening })
    }
}

impl From<policy::Citation> for Citation {
    fn from(policy::Citation { n, id, title, text, .. }: policy::Citation) -> Self {
        Self { n, id, title, text }
    }
}

impl From<chat::Holder> for Holder {
    fn from(holder: chat::Holder) -> Self {
        match holder {
            chat::Holder::Desk => Self::Desk,
            chat::Holder::Waiting => Self::Waiting,
            chat::Holder::Staff(_) => Self::Staff,
        }
    }
}

impl From<RefundCard> for Refund {
    fn from(card: RefundCard) -> Self {
        let RefundCard { id, order, amount_minor, amount, items, reason, status, needs_approval, .. } = card;
        Self { id, order_id: order, amount_minor, amount, items, reason, status, needs_approval }
    }
}
