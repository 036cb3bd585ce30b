//! One step of a run: its bar in the waterfall, and all that went in and came out.

use super::{
    names,
    plot::Scale,
    units::{self, duration, number},
};
use crate::store::columns::word;
use domain::{
    policy::Hit,
    runs::{HitView, Named, StepView},
    trace::{Step, StepKind, Tokens},
};
use serde::Deserialize;
use serde_json::Value;

pub fn of(step: &Step, scale: &Scale) -> StepView {
    let (mut args, mut result) = (step.args.clone(), step.result.clone());
    let hits = take::<Vec<Hit>>(&mut result, "hits").unwrap_or_default();
    let prompt = take::<Vec<Message>>(&mut args, "messages").unwrap_or_default();

    let mut texts: Vec<Named> =
        prompt.into_iter().map(|message| Named::new(format!("Prompt: {}", message.role), message.text())).collect();
    texts.extend(take::<String>(&mut args, "prompt").map(|prompt| Named::new("Prompt", prompt)));
    texts.extend(block("Arguments", &args));
    let output = match step.kind {
        StepKind::Choose => take::<String>(&mut result, "content"),
        StepKind::Write => take::<String>(&mut result, "text"),
        _ => None,
    };
    texts.extend(output.filter(|text| !text.is_empty()).map(|text| Named::new("Output", text)));
    texts.extend(block("Result", &result));

    let model = matches!(step.kind, StepKind::Embed | StepKind::Choose | StepKind::Write);
    let facts = [
        model.then(|| Named::new("Model", &step.name)),
        (step.kind == StepKind::Tool).then(|| Named::new("Called by", names::source(step.source))),
        Some(Named::new("Started at", duration(step.start_ms))),
        Some(Named::new("Took", duration(step.ms))),
    ];
    let kind = word(&step.kind).unwrap_or_default();
    StepView {
        title: if model { kind.clone() } else { units::excerpt(&step.name) },
        kind,
        gist: units::excerpt(&gist(step, model)),
        took: duration(step.ms),
        tokens: Some(step.tokens)
            .filter(|used| *used != Tokens::default())
            .map_or(String::new(), |used| tokens(used.prompt.into(), used.completion.into())),
        starts_at: scale.length(step.start_ms),
        width: scale.length(step.ms.max(f64::MIN_POSITIVE)),
        problem: (step.error.as_ref())
            .map(|error| Named::new(if step.kind == StepKind::Check { "Withheld" } else { "Error" }, error)),
        facts: facts.into_iter().flatten().collect(),
        texts,
        hits: hits.into_iter().map(hit).collect(),
    }
}

pub fn tokens(prompt: u64, completion: u64) -> String {
    format!("{} in, {} out", number(prompt), number(completion))
}

pub fn hit(hit: Hit) -> HitView {
    HitView {
        heading: hit.paragraph.headings.last().unwrap_or(&hit.paragraph.document).clone(),
        id: hit.paragraph.id,
        document: hit.paragraph.document,
        text: hit.paragraph.text,
        score: format!("{:.2}", hit.score),
        answers: hit.answers,
    }
}

#[derive(Deserialize)]
struct Message {
    role: String,
    content: String,
    #[serde(default)]
    tool_calls: Vec<Value>,
}

impl Message {
    fn text(&self) -> String {
        let calls = self.tool_calls.iter().map(Value::to_string);
        [self.content.clone()].into_iter().chain(calls).collect::<Vec<_>>().join("\n").trim().to_owned()
    }
}

/// Removes a field that has a view of its own. One of any other shape stays, and shows as JSON.
fn take<T: for<'a> Deserialize<'a>>(object: &mut Value, key: &str) -> Option<T> {
    let taken = T::deserialize(object.get(key)?).ok()?;
    object.as_object_mut()?.remove(key);
    Some(taken)
}

fn block(name: &str, value: &Value) -> Option<Named> {
    match value {
        Value::Null => None,
        Value::Object(fields) if fields.is_empty() => None,
        Value::String(text) => Some(Named::new(name, text)),
        _ => Some(Named::new(name, format!("{value:#}"))),
    }
}

fn gist(step: &Step, model: bool) -> String {
    match step.kind {
        _ if model => step.name.clone(),
        StepKind::Route => {
            let sure = if step.result["sure"] == true { "sure" } else { "not sure" };
            step.result["intent"].as_str().map_or(String::new(), |intent| format!("{intent}, {sure}"))
        }
        StepKind::Check => plain(step.args.get("sentence").unwrap_or(&step.args)),
        StepKind::Tool => plain(&step.args),
        _ => String::new(),
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Object(fields) => {
            fields.values().filter(|field| !field.is_null()).map(plain).collect::<Vec<_>>().join(", ")
        }
        _ => value.to_string(),
    }
}
