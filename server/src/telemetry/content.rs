//! The attributes that hold people's and models' words. They are exported only when the operator asks.

use desk::agent::tools::Tool;
use domain::trace::{Run, Step, StepKind};
use opentelemetry::KeyValue;
use serde_json::{Value, json};

pub fn of_run(run: &Run) -> Vec<KeyValue> {
    exchange(vec![message("user", &json!(run.message))], message("assistant", &json!(run.reply)))
}

pub fn of_step(step: &Step) -> Vec<KeyValue> {
    let (args, result) = (&step.args, &step.result);
    match step.kind {
        StepKind::Write => exchange(vec![message("user", &args["prompt"])], message("assistant", &result["text"])),
        StepKind::Choose => {
            let sent =
                items(&args["messages"]).map(|it| message(it["role"].as_str().unwrap_or("user"), &it["content"]));
            let call =
                |call: &Value| json!({ "type": "tool_call", "name": call["name"], "arguments": call["arguments"] });
            let parts: Vec<_> = text(&result["content"]).into_iter().chain(items(&result["calls"]).map(call)).collect();
            exchange(sent.collect(), json!({ "role": "assistant", "parts": parts }))
        }
        StepKind::Tool if Tool::named(&step.name) == Some(Tool::SearchPolicies) => {
            let document = |hit: &Value| {
                let paragraph = &hit["paragraph"];
                json!({ "id": paragraph["id"], "score": hit["score"], "content": paragraph["text"] })
            };
            let query = args["query"].as_str().unwrap_or_default().to_owned();
            let documents = as_json("gen_ai.retrieval.documents", &items(&result["hits"]).map(document).collect());
            vec![KeyValue::new("gen_ai.retrieval.query.text", query), documents]
        }
        StepKind::Tool => vec![as_json("gen_ai.tool.call.arguments", args), as_json("gen_ai.tool.call.result", result)],
        StepKind::Read | StepKind::Embed | StepKind::Route | StepKind::Check => Vec::new(),
    }
}

fn exchange(input: Vec<Value>, output: Value) -> Vec<KeyValue> {
    vec![as_json("gen_ai.input.messages", &input.into()), as_json("gen_ai.output.messages", &json!([output]))]
}

fn message(role: &str, content: &Value) -> Value {
    json!({ "role": role, "parts": Vec::from_iter(text(content)) })
}

fn text(content: &Value) -> Option<Value> {
    content.as_str().filter(|text| !text.is_empty()).map(|text| json!({ "type": "text", "content": text }))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn as_json(key: &'static str, value: &Value) -> KeyValue {
    KeyValue::new(key, value.to_string())
}
