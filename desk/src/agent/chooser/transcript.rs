//! The chooser's prompt and its replies, as native tool calls or as JSON held to a schema.

use super::{briefing::Briefing, lean};
use crate::{
    agent::{router::translated, tools::Tool},
    models::{Chat, ChatMessage, ChooserStyle, Job, Reply, Shape, ToolCall, ToolCallFunction, defuse, one_line},
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

const MAX_TOKENS: u32 = 96;
/// FunctionGemma reuses its prompt only within 512 tokens, and a request's point is near its start.
const MAX_MESSAGE_CHARS: usize = 600;
const NO_TOOL: &str = "none";
const TASK: &str = "You work at a shop's support desk. Call the one tool that fits the customer's message.";

/// A model without tool calls learns the form of its answer from these: the tool, a message, and the arguments.
const EXAMPLES: [(Option<Tool>, &str, &str); 7] = [
    (Some(Tool::SearchPolicies), "What are your delivery charges?", r#"{"query":"delivery charges"}"#),
    (
        Some(Tool::ProposeRefund),
        "The vase in order 71 is cracked, money back please",
        r#"{"order_id":"71","reason":"damaged"}"#,
    ),
    (Some(Tool::GetOrder), "When will order 58 reach me?", r#"{"order_id":"58"}"#),
    (None, "Hello, nice weather today", "{}"),
    (
        Some(Tool::ProposeRefund),
        "Refund order 36, you sent the wrong book",
        r#"{"order_id":"36","reason":"wrong_item"}"#,
    ),
    (Some(Tool::HandOver), "Let me speak to a manager", r#"{"reason":"wants a person"}"#),
    (Some(Tool::ProposeRefund), "I want to return order 94", r#"{"order_id":"94","reason":"not_given"}"#),
];

pub(crate) struct Transcript {
    style: ChooserStyle,
    /// A tuned model has learnt the task, so it gets no instructions or examples.
    tuned: bool,
    chat: Chat,
}

#[derive(Deserialize)]
struct JsonCall {
    tool: String,
    #[serde(default)]
    arguments: Value,
    /// A tuned model's arguments.
    #[serde(flatten)]
    beside: Map<String, Value>,
}

impl Transcript {
    /// What never changes comes first, so that Ollama can reuse it.
    pub fn new(style: ChooserStyle, tuned: bool, tools: &[Tool], briefing: &Briefing, text: &str) -> Self {
        let (mut messages, shape) = match style {
            ChooserStyle::Json if tuned => (Vec::new(), Shape::Json(lean::schema(tools, NO_TOOL))),
            _ if tuned => (Vec::new(), Shape::Tools(tools.iter().copied().map(lean::info).collect())),
            ChooserStyle::Json => (json_opening(tools), Shape::Json(json_schema(tools))),
            ChooserStyle::NativeCalls | ChooserStyle::FunctionGemma => {
                let task = (style == ChooserStyle::NativeCalls).then(|| ChatMessage::system(TASK.to_owned()));
                (task.into_iter().collect(), Shape::Tools(tools.iter().map(|tool| tool.info()).collect()))
            }
        };
        let facts: String = briefing.lines(tuned).map(|fact| one_line(&fact) + "\n").collect();
        let text: String = text.chars().take(MAX_MESSAGE_CHARS).collect();
        let text = if tuned && style == ChooserStyle::Json { with_english(text) } else { text };
        messages.push(ChatMessage::user(format!("{facts}Customer: {}", one_line(&text))));
        let chat = Chat { job: Job::Chooser, messages, shape, max_tokens: MAX_TOKENS, stop: Vec::new() };
        Self { style, tuned, chat }
    }

    pub fn chat(&self) -> &Chat {
        &self.chat
    }

    /// Whether the model may look an order up as a step towards another call. The others mean it as their answer.
    pub fn chains_calls(&self) -> bool {
        self.style == ChooserStyle::NativeCalls
    }

    /// The model's prose is never shown, and never acted on.
    pub fn calls_in(&self, reply: &Reply) -> Result<Vec<ToolCallFunction>, String> {
        let calls = self.written_calls(reply)?;
        Ok(if self.tuned { calls.into_iter().map(lean::filled_out).collect() } else { calls })
    }

    /// What a tuned model writes for a call, or for none, through to the token that stops it.
    pub fn completion(&self, call: Option<&ToolCallFunction>) -> String {
        match (self.style, call) {
            (ChooserStyle::FunctionGemma, Some(call)) => function_gemma_call(call),
            (ChooserStyle::FunctionGemma, None) => "<end_of_turn>".to_owned(),
            (_, Some(call)) => format!("{}<|im_end|>", lean::flat_call(&call.name, &call.arguments)),
            (_, None) => format!("{}<|im_end|>", lean::flat_call(NO_TOOL, &Value::Null)),
        }
    }

    fn written_calls(&self, reply: &Reply) -> Result<Vec<ToolCallFunction>, String> {
        if self.style == ChooserStyle::Json {
            let call: JsonCall =
                serde_json::from_str(&reply.content).map_err(|error| format!("not a tool call: {error}"))?;
            let arguments = if self.tuned { call.beside.into() } else { call.arguments };
            return Ok(Vec::from_iter(
                (call.tool != NO_TOOL).then_some(ToolCallFunction { name: call.tool, arguments }),
            ));
        }
        if reply.calls.is_empty() && Tool::ALL.iter().any(|tool| reply.content.contains(tool.name())) {
            return Err("the model wrote a tool call as text".to_owned());
        }
        Ok(reply.calls.iter().map(|call| call.function.clone()).collect())
    }

    /// Results are matched to calls by position, so there is one for each, in order.
    pub fn add_exchange(&mut self, calls: Vec<ToolCallFunction>, results: Vec<String>) {
        let results = results.iter().map(|result| one_line(result));
        if self.style == ChooserStyle::Json {
            for (call, result) in calls.iter().zip(results) {
                let said = match self.tuned {
                    true => ChatMessage::assistant(defuse(&lean::flat_call(&call.name, &call.arguments).to_string())),
                    false => json_call(&call.name, &call.arguments),
                };
                self.chat.messages.extend([said, ChatMessage::user(result)]);
            }
        } else {
            let tool_calls = calls.into_iter().map(|function| ToolCall { function }).collect();
            self.chat.messages.push(ChatMessage { tool_calls, ..ChatMessage::assistant(String::new()) });
            self.chat.messages.extend(results.map(ChatMessage::tool));
        }
    }
}

/// SmolLM2 knows only English. Another script costs it several tokens a letter, so that gives way to the English words.
fn with_english(text: String) -> String {
    let Some(english) = translated(&text) else { return text };
    let is_latin = text.chars().filter(|c| c.is_alphabetic()).all(|c| c.is_ascii());
    if is_latin { format!("{text} ({english})") } else { english }
}

/// As Ollama's renderer writes a call: arguments by name, and each text between `<escape>` tokens.
fn function_gemma_call(call: &ToolCallFunction) -> String {
    let written = |(name, value): (&String, &Value)| format!("{name}:<escape>{}<escape>", value.as_str().unwrap_or(""));
    let mut arguments: Vec<String> = call.arguments.as_object().into_iter().flatten().map(written).collect();
    arguments.sort();
    let (name, arguments) = (&call.name, arguments.join(","));
    format!("<start_function_call>call:{name}{{{arguments}}}<end_function_call><start_function_response>")
}

/// The model never sees the schema, so the prompt describes the tools.
fn json_opening(tools: &[Tool]) -> Vec<ChatMessage> {
    let listed: String = tools.iter().map(|tool| format!("{}: {}\n", tool.name(), tool.description())).collect();
    let system =
        ChatMessage::system(format!("{TASK}\n{listed}{NO_TOOL}: A greeting, thanks, or nothing to do with the shop."));
    let examples = EXAMPLES.iter().filter(|(tool, ..)| tool.is_none_or(|tool| tools.contains(&tool)));
    let turns = examples.flat_map(|(tool, message, arguments)| {
        [ChatMessage::user(format!("Customer: {message}")), json_call(tool.map_or(NO_TOOL, Tool::name), arguments)]
    });
    [system].into_iter().chain(turns).collect()
}

fn json_call(tool: &str, arguments: &impl std::fmt::Display) -> ChatMessage {
    ChatMessage::assistant(defuse(&format!(r#"{{"tool":{},"arguments":{arguments}}}"#, json!(tool))))
}

fn json_schema(tools: &[Tool]) -> Value {
    let call = |name: &str, arguments: Value| json!({ "type": "object", "properties": { "tool": { "const": name }, "arguments": arguments }, "required": ["tool", "arguments"] });
    let no_call = call(NO_TOOL, json!({ "type": "object", "properties": {}, "additionalProperties": false }));
    let calls = tools.iter().map(|tool| call(tool.name(), tool.parameters().to_value()));
    json!({ "anyOf": calls.chain([no_call]).collect::<Vec<_>>() })
}
