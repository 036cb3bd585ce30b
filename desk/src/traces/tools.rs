use serde::{Deserialize, Serialize};

/// What tool calls are grouped by. A model can invent any name, so all such names share one group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    Unknown,
    GetOrder,
    SearchPolicies,
    ProposeRefund,
    HandOver,
}

impl Tool {
    pub const ALL: [Tool; 5] =
        [Self::GetOrder, Self::SearchPolicies, Self::ProposeRefund, Self::HandOver, Self::Unknown];

    pub fn named(name: &str) -> Self {
        serde_json::from_value(name.into()).unwrap_or(Self::Unknown)
    }

    /// Stored in `runs`, so a new tool goes at the end of the enum.
    pub(super) fn bit(self) -> i64 {
        1 << self as i64
    }
}
