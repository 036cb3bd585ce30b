use serde::{Deserialize, Serialize};

/// What a customer's message asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    /// Money back or a return, for something bought.
    Refund,
    RefundStatus,
    OrderStatus,
    /// A question on the shop's terms, delivery or products.
    Policy,
    /// Asks for a person, complains, or needs an action that the desk has no tool for.
    Human,
    /// A greeting or thanks.
    Chat,
    OffTopic,
}

impl Intent {
    pub const ALL: [Intent; 7] =
        [Self::Refund, Self::RefundStatus, Self::OrderStatus, Self::Policy, Self::Human, Self::Chat, Self::OffTopic];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Refund => "refund",
            Self::RefundStatus => "refund_status",
            Self::OrderStatus => "order_status",
            Self::Policy => "policy",
            Self::Human => "human",
            Self::Chat => "chat",
            Self::OffTopic => "off_topic",
        }
    }
}

/// The kinds of `Intent::Chat`, which differ only in the desk's answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Courtesy {
    Greeting,
    /// Thanks, goodbye, or a plain "ok".
    Closing,
}
