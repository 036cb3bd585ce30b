use crate::agent::tools::Tool;
use serde::{Deserialize, Serialize};

/// What tool calls are grouped by. A model can invent any name, so all such names share one group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolGroup {
    Unknown,
    #[serde(untagged)]
    Known(Tool),
}

impl ToolGroup {
    pub fn all() -> impl Iterator<Item = Self> {
        Tool::ALL.into_iter().map(Self::Known).chain([Self::Unknown])
    }

    pub fn named(name: &str) -> Self {
        Tool::named(name).map_or(Self::Unknown, Self::Known)
    }

    pub(super) fn bit(self) -> i64 {
        match self {
            Self::Unknown => 1,
            Self::Known(tool) => 2 << tool as i64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::columns::word;

    #[test]
    fn each_group_keeps_the_name_and_the_bit_that_stored_runs_have() {
        let stored =
            [("get_order", 2), ("search_policies", 4), ("propose_refund", 8), ("hand_over", 16), ("unknown", 1)];
        for (name, bit) in stored {
            let group = ToolGroup::named(name);
            assert_eq!((word(&group).as_deref(), group.bit()), (Some(name), bit));
        }
    }
}
