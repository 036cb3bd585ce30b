use axum::http::StatusCode;
use serde_json::{Value, json};
use std::collections::VecDeque;
use tokio::sync::watch;

/// One reply. Take a whole one, such as [`Script::text`], or build it: `Script::new().say("One.").wait(&gate).done()`.
#[derive(Default)]
pub struct Script {
    pub(super) status: StatusCode,
    pub(super) steps: VecDeque<Step>,
}

pub(super) enum Step {
    Send(Vec<u8>),
    Wait(Gate),
    Repeat(Vec<u8>),
}

/// Holds a reply back until the test opens it.
#[derive(Clone, Default)]
pub struct Gate(watch::Sender<bool>);

impl Gate {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn open(&self) {
        self.0.send_replace(true);
    }

    pub(super) async fn opened(&self) {
        self.0.subscribe().wait_for(|open| *open).await.unwrap();
    }
}

impl Script {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn text(text: &str) -> Self {
        Self::new().say(text).done()
    }

    /// What a faultless writer would say to this request: its first fact, word for word.
    pub fn first_fact_of(request: &Value) -> Self {
        let prompt = request["messages"].as_array().and_then(|messages| messages.last()?["content"].as_str());
        let fact = prompt.and_then(|prompt| prompt.lines().find_map(|line| line.strip_prefix("[1] ")));
        Self::text(&fact.map(|fact| format!("{} [1].", fact.trim_end_matches('.'))).unwrap_or_default())
    }

    pub fn call(name: &str, arguments: Value) -> Self {
        Self::calls([(name, arguments)])
    }

    pub fn calls<'a>(calls: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::new().ask_for(calls).done()
    }

    pub fn status(code: u16, error: &str) -> Self {
        Self { status: StatusCode::from_u16(code).unwrap(), ..Self::new().error(error) }
    }

    /// Never answers.
    pub fn stall() -> Self {
        Self::new().hang()
    }

    /// A line for each word.
    pub fn say(self, text: &str) -> Self {
        text.split_inclusive(' ').fold(self, |script, word| script.line(Self::text_line(word)))
    }

    pub fn ask_for<'a>(self, calls: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let call = |(index, (name, arguments))| json!({ "id": format!("call_{index}"), "function": { "index": index, "name": name, "arguments": arguments } });
        let mut line = Self::text_line("");
        line["message"]["tool_calls"] = calls.into_iter().enumerate().map(call).collect();
        self.line(line)
    }

    /// Reports 40 tokens of prompt and 10 of reply.
    pub fn done(self) -> Self {
        self.done_because("stop")
    }

    pub fn done_because(self, reason: &str) -> Self {
        self.line(json!({
            "message": { "role": "assistant", "content": "" },
            "done": true, "done_reason": reason, "prompt_eval_count": 40, "eval_count": 10,
        }))
    }

    pub fn error(self, message: &str) -> Self {
        self.line(json!({ "error": message }))
    }

    /// As the first step it holds back the status too, as a model that is still reading its prompt does.
    pub fn wait(mut self, gate: &Gate) -> Self {
        self.steps.push_back(Step::Wait(gate.clone()));
        self
    }

    pub fn hang(self) -> Self {
        self.wait(&Gate::new())
    }

    pub fn line(self, line: Value) -> Self {
        self.chunk(format!("{line}\n"))
    }

    /// Bytes that travel by themselves.
    pub fn chunk(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.steps.push_back(Step::Send(bytes.into()));
        self
    }

    /// Sends these bytes again and again, until the client hangs up.
    pub fn for_ever(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.steps.push_back(Step::Repeat(bytes.into()));
        self
    }

    pub fn text_line(text: &str) -> Value {
        json!({ "message": { "role": "assistant", "content": text }, "done": false })
    }
}
