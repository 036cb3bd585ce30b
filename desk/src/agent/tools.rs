//! The tools as a model sees them. Identity is never an argument: the session holds the customer.
//!
//! Doc comments on the argument types are prompt text. FunctionGemma sees no `enum`, so allowed values are listed in
//! them, and they hold no example numbers, which small models copy.

use crate::models::{ToolFunctionInfo, ToolInfo, ToolType};
use domain::refund::Reason;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use serde_json::Value;

/// Traces store a bit for each by its position, so a new tool goes at the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    GetOrder,
    SearchPolicies,
    ProposeRefund,
    HandOver,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct GetOrder {
    /// The order number
    #[serde(deserialize_with = "text")]
    pub order_id: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct SearchPolicies {
    /// The customer's question
    #[serde(deserialize_with = "text")]
    pub query: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct ProposeRefund {
    /// The order number
    #[serde(deserialize_with = "text")]
    pub order_id: String,
    /// One of: damaged (also broken or faulty), wrong_item, not_delivered, other (change of mind, size), not_given
    pub reason: GivenReason,
    /// Only if the customer asks for a certain sum
    #[serde(default, deserialize_with = "text")]
    #[schemars(skip_serializing_if = "String::is_empty")]
    pub amount: String,
    /// Only if the customer names some of the items
    #[serde(default, deserialize_with = "text")]
    #[schemars(skip_serializing_if = "String::is_empty")]
    pub items: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GivenReason {
    Damaged,
    WrongItem,
    NotDelivered,
    Other,
    NotGiven,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct HandOver {
    /// What the customer needs, in a few words
    #[serde(deserialize_with = "text")]
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Call {
    GetOrder(GetOrder),
    SearchPolicies(SearchPolicies),
    ProposeRefund(ProposeRefund),
    HandOver(HandOver),
}

/// Ollama types an argument by how it looks, so an order number or an amount may come as a number.
fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    fn flatten(value: Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            Value::Array(values) => values.into_iter().map(flatten).collect::<Vec<_>>().join(", "),
            other => other.to_string(),
        }
    }
    Value::deserialize(deserializer).map(flatten)
}

impl From<GivenReason> for Option<Reason> {
    fn from(reason: GivenReason) -> Self {
        match reason {
            GivenReason::Damaged => Some(Reason::Damaged),
            GivenReason::WrongItem => Some(Reason::WrongItem),
            GivenReason::NotDelivered => Some(Reason::NotDelivered),
            GivenReason::Other => Some(Reason::Other),
            GivenReason::NotGiven => None,
        }
    }
}

impl Tool {
    pub const ALL: [Tool; 4] = [Self::GetOrder, Self::SearchPolicies, Self::ProposeRefund, Self::HandOver];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::GetOrder => "get_order",
            Self::SearchPolicies => "search_policies",
            Self::ProposeRefund => "propose_refund",
            Self::HandOver => "hand_over",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::GetOrder => "Tell the customer where their order is, when it will arrive, or how its refund stands.",
            Self::SearchPolicies => {
                "Answer a general question on the shop's return policy, delivery, payment or products."
            }
            Self::ProposeRefund => {
                "Refund or return an order: the customer wants money back, or it came broken, faulty or wrong."
            }
            Self::HandOver => {
                "Pass to a person: asked for a human, a complaint, a replacement, cancelling or changing an order."
            }
        }
    }

    /// Flat, with a plain `type` on each argument.
    pub fn parameters(self) -> schemars::Schema {
        let settings = SchemaSettings::draft07().with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        });
        let generator = settings.into_generator();
        let mut schema = match self {
            Self::GetOrder => generator.into_root_schema_for::<GetOrder>(),
            Self::SearchPolicies => generator.into_root_schema_for::<SearchPolicies>(),
            Self::ProposeRefund => generator.into_root_schema_for::<ProposeRefund>(),
            Self::HandOver => generator.into_root_schema_for::<HandOver>(),
        };
        schema.remove("title");
        schema
    }

    pub fn info(self) -> ToolInfo {
        let (name, description) = (self.name().to_owned(), self.description().to_owned());
        ToolInfo {
            tool_type: ToolType::Function,
            function: ToolFunctionInfo { name, description, parameters: self.parameters() },
        }
    }
}

impl Call {
    /// The error is worded for the model, which can mend its mistake.
    pub fn parse(name: &str, arguments: &Value, offered: &[Tool]) -> Result<Self, String> {
        fn read<T: DeserializeOwned>(arguments: &Value) -> Result<T, String> {
            let trimmed =
                arguments.as_object().into_iter().flatten().map(|(key, value)| (key.trim().to_owned(), value.clone()));
            serde_json::from_value(trimmed.collect()).map_err(|error| format!("bad arguments: {error}"))
        }
        match offered.iter().find(|tool| tool.name() == name) {
            Some(Tool::GetOrder) => read(arguments).map(Self::GetOrder),
            Some(Tool::SearchPolicies) => read(arguments).map(Self::SearchPolicies),
            Some(Tool::ProposeRefund) => read(arguments).map(Self::ProposeRefund),
            Some(Tool::HandOver) => read(arguments).map(Self::HandOver),
            None => {
                let names: Vec<&str> = offered.iter().map(|tool| tool.name()).collect();
                Err(format!("no such tool; use one of {}", names.join(", ")))
            }
        }
    }
}
