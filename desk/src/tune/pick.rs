//! What a chooser picked for a message, reduced to what "exactly right" compares.

use crate::{
    agent::tools::{Call, ProposeRefund, Tool},
    models::ToolCallFunction,
};
use domain::{money::Currency, refund::Reason};
use std::fmt;

/// The tool, and the arguments that decide what the desk does. Free text is left out: a search's query and a hand-over's
/// reason, which the desk does not read, and item names, which it takes from the customer's own words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Pick {
    pub tool: String,
    arguments: Vec<String>,
}

impl Pick {
    pub fn of(calls: &[ToolCallFunction], currency: Currency) -> Result<Self, String> {
        let call = match calls {
            [] => return Ok(Self { tool: "no tool".to_owned(), arguments: Vec::new() }),
            [call] => call,
            _ => return Err(format!("{} calls at once", calls.len())),
        };
        let mut arguments = match Call::parse(&call.name, &call.arguments, &Tool::ALL)? {
            Call::GetOrder(call) => vec![call.order_id],
            Call::ProposeRefund(ProposeRefund { order_id, reason, amount, .. }) => {
                let reason = Option::<Reason>::from(reason).map_or("not_given", Reason::as_str);
                vec![order_id, reason.to_owned(), currency.parse(&amount).map_or(amount, |sum| currency.format(sum))]
            }
            Call::SearchPolicies(_) | Call::HandOver(_) => Vec::new(),
        };
        arguments.retain(|argument| !argument.is_empty());
        Ok(Self { tool: call.name.clone(), arguments })
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.arguments[..] {
            [] => f.write_str(&self.tool),
            arguments => write!(f, "{}({})", self.tool, arguments.join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn pick(name: &str, arguments: Value) -> Pick {
        Pick::of(&[ToolCallFunction { name: name.to_owned(), arguments }], Currency::INR).unwrap()
    }

    #[test]
    fn the_order_the_reason_and_the_sum_count_but_not_how_they_are_typed() {
        let refund = |order: Value, reason: &str, amount: Value| {
            pick("propose_refund", json!({ "order_id": order, "reason": reason, "amount": amount }))
        };
        let right = refund(json!("4471"), "damaged", json!("1,200"));
        assert_eq!(refund(json!(4471), "damaged", json!(1200)), right);
        assert_ne!(refund(json!("4417"), "damaged", json!("1200")), right);
        assert_ne!(refund(json!("4471"), "other", json!("1200")), right);
        assert_ne!(refund(json!("4471"), "damaged", Value::Null), right);
    }

    #[test]
    fn a_search_is_right_whatever_its_words() {
        assert_eq!(pick("search_policies", json!({ "query": "a" })), pick("search_policies", json!({ "query": "b" })));
    }
}
