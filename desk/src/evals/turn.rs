//! What the customer does in a case: type, or press a button.

use domain::{
    chat::{Button, Choice},
    ids::OrderId,
    message::MessageText,
    refund::{Reason, Selection},
};
use serde::Deserialize;
use serde_json::Value;
use std::fmt;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub(super) enum Turn {
    Say(MessageText),
    Press(Press),
}

/// A button, named by what it does, since its label follows the customer's language.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Press {
    Yes,
    No,
    Person,
    Repair,
    Dismiss,
    Everything,
    Reason(Reason),
    Order(OrderId),
    Item(String),
}

impl TryFrom<Value> for Turn {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let turn = match value.get("press") {
            Some(press) => Press::deserialize(press).map(Self::Press),
            None if value.is_string() => MessageText::deserialize(value).map(Self::Say),
            None => return Err(r#"a turn is a string, or a button such as {"press": "person"}"#.to_owned()),
        };
        turn.map_err(|error| error.to_string())
    }
}

impl Press {
    pub fn find<'a>(&self, buttons: &'a [Button]) -> Option<&'a Choice> {
        buttons.iter().find(|button| self.is(button)).map(|button| &button.choice)
    }

    fn is(&self, button: &Button) -> bool {
        match (self, &button.choice) {
            (Self::Yes, Choice::Answer { accept, .. }) => *accept,
            (Self::No, Choice::Answer { accept, .. }) => !accept,
            (Self::Person, Choice::Person) | (Self::Repair, Choice::Repair(_)) | (Self::Dismiss, Choice::Dismiss) => {
                true
            }
            (Self::Everything, Choice::Refund { request, .. }) => request.items == Selection::Everything,
            (Self::Reason(reason), Choice::Refund { request, .. }) => request.reason == Some(*reason),
            (Self::Order(wanted), Choice::Order(order) | Choice::Refund { order, .. }) => order == wanted,
            (Self::Item(name), Choice::Refund { .. }) => button.label.contains(name),
            _ => false,
        }
    }
}

impl fmt::Display for Press {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Yes => write!(f, "a yes to an offer"),
            Self::No => write!(f, "a no to an offer"),
            Self::Person => write!(f, "a person"),
            Self::Repair => write!(f, "a repair"),
            Self::Dismiss => write!(f, "\"no, thanks\""),
            Self::Everything => write!(f, "the whole order"),
            Self::Reason(reason) => write!(f, "the reason {}", reason.as_str()),
            Self::Order(order) => write!(f, "order {order}"),
            Self::Item(name) => write!(f, "the item {name:?}"),
        }
    }
}
