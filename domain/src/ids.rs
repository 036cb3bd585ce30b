//! Identifiers. Each is checked once, where it enters.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

pub const MAX_ID_CHARS: usize = 128;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} must have 1 to {MAX_ID_CHARS} characters, and no control characters")]
pub struct InvalidId(&'static str);

macro_rules! id {
    ($name:ident, $what:literal) => {
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schemas", derive(schemars::JsonSchema, utoipa::ToSchema))]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = InvalidId;

            fn from_str(text: &str) -> Result<Self, InvalidId> {
                checked(text).map(Self).ok_or(InvalidId($what))
            }
        }

        impl TryFrom<String> for $name {
            type Error = InvalidId;

            fn try_from(text: String) -> Result<Self, InvalidId> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

fn checked(text: &str) -> Option<String> {
    let text = text.trim();
    let fits = (1..=MAX_ID_CHARS).contains(&text.chars().count());
    (fits && !text.contains(char::is_control)).then(|| text.to_owned())
}

id!(ConversationId, "a conversation id");
id!(CustomerId, "a customer id");
id!(EvalRunId, "an eval run id");
id!(MessageId, "a message id");
id!(OrderId, "an order number");
id!(RefundId, "a refund id");
id!(RunId, "a run id");

impl OrderId {
    /// `#1001`, also where the shop's own numbers begin with the sign.
    pub fn numbered(&self) -> String {
        format!("#{}", self.0.trim_start_matches('#'))
    }
}
