//! The tools as a tuned model calls them: with only the arguments that decide what the desk does.

use crate::{
    agent::tools::Tool,
    models::{ToolCallFunction, ToolInfo},
};
use serde_json::{Map, Value, json};

/// In the order in which they are written. A schema's grammar puts those that are required first.
fn arguments(tool: Tool) -> (&'static [&'static str], &'static [&'static str]) {
    match tool {
        Tool::GetOrder => (&[], &["order_id"]),
        Tool::ProposeRefund => (&["reason"], &["order_id", "amount"]),
        Tool::SearchPolicies | Tool::HandOver => (&[], &[]),
    }
}

fn properties(tool: Tool) -> impl Iterator<Item = (String, Value)> {
    let (full, (required, optional)) = (tool.parameters().to_value(), arguments(tool));
    required.iter().chain(optional).map(move |&name| (name.to_owned(), full["properties"][name].clone()))
}

pub(crate) fn info(tool: Tool) -> ToolInfo {
    let (mut info, properties) = (tool.info(), Map::from_iter(properties(tool)));
    info.function.parameters =
        schemars::json_schema!({ "type": "object", "properties": properties, "required": arguments(tool).0 });
    info
}

/// One flat object, which takes fewer tokens than a nested one: `{"tool":"get_order","order_id":"4471"}`.
pub(super) fn schema(tools: &[Tool], no_tool: &str) -> Value {
    let call = |name: &str, arguments: Vec<(String, Value)>, required: &[&str]| {
        let properties = Map::from_iter([("tool".to_owned(), json!({ "const": name }))].into_iter().chain(arguments));
        let required = [&["tool"], required].concat();
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    };
    let calls = tools.iter().map(|&tool| call(tool.name(), properties(tool).collect(), arguments(tool).0));
    json!({ "anyOf": calls.chain([call(no_tool, Vec::new(), &[])]).collect::<Vec<_>>() })
}

pub(super) fn flat_call(name: &str, arguments: &Value) -> Value {
    let arguments = arguments.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value.clone()));
    [("tool".to_owned(), json!(name))].into_iter().chain(arguments.filter(|(_, value)| value != "")).collect()
}

/// Gives an empty text for each argument that the full tool requires and the lean one may leave out.
pub(crate) fn filled_out(mut call: ToolCallFunction) -> ToolCallFunction {
    let left_out = match Tool::named(&call.name) {
        Some(Tool::GetOrder | Tool::ProposeRefund) => "order_id",
        Some(Tool::SearchPolicies) => "query",
        Some(Tool::HandOver) => "reason",
        None => return call,
    };
    if let Some(arguments) = call.arguments.as_object_mut() {
        arguments.entry(left_out).or_insert(json!(""));
    }
    call
}
