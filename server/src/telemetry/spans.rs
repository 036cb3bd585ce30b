//! A finished run as spans, under OpenTelemetry's names for generative AI.

use super::content;
use desk::{agent::tools::Tool, store::columns::word, traces::ToolGroup};
use domain::trace::{Outcome, Run, Step, StepKind};
use opentelemetry::{
    Context, KeyValue,
    trace::{Span, SpanBuilder, SpanKind, Status, TraceContextExt},
};
use opentelemetry_sdk::trace::SdkTracer;
use serde::Serialize;
use std::time::{Duration, SystemTime};

const AGENT: &str = "cartwise-desk";
const DATA_SOURCE: &str = "policies";

pub struct Spans {
    pub tracer: SdkTracer,
    /// Without it a span holds no text from a customer or a model, not even in an error or a tool's name.
    pub with_content: bool,
}

impl Spans {
    pub fn emit(&self, run: &Run) {
        let start = SystemTime::now() - milliseconds(run.total_ms);
        let mut root = self.finish(of_run(run), || content::of_run(run)).with_start_time(start).start(&self.tracer);
        let parent = Context::new().with_remote_span_context(root.span_context().clone());
        for step in &run.steps {
            let began = start + milliseconds(step.start_ms);
            let span = self.finish(of_step(step, run), || content::of_step(step)).with_start_time(began);
            let mut span = span.start_with_context(&self.tracer, &parent);
            if let Some(error) = &step.error {
                self.fail(&mut span, error_type(step), error);
            }
            span.end_with_timestamp(began + milliseconds(step.ms));
        }
        if run.outcome == Outcome::Failed {
            self.fail(&mut root, "handed_to_staff", "");
        }
        root.end_with_timestamp(start + milliseconds(run.total_ms));
    }

    fn finish(&self, mut span: SpanBuilder, content: impl FnOnce() -> Vec<KeyValue>) -> SpanBuilder {
        if self.with_content {
            span.attributes.get_or_insert_default().extend(content());
        }
        span
    }

    fn fail(&self, span: &mut impl Span, error_type: &'static str, words: &str) {
        span.set_attribute(KeyValue::new("error.type", error_type));
        span.set_status(Status::error(if self.with_content { words.to_owned() } else { String::new() }));
    }
}

fn of_run(run: &Run) -> SpanBuilder {
    let mut attributes = vec![provider(), conversation(run), KeyValue::new("gen_ai.agent.name", AGENT)];
    attributes.push(KeyValue::new("cartwise.run.id", run.id.to_string()));
    attributes.extend(variant("cartwise.outcome", run.outcome));
    attributes.extend(variant("cartwise.decided_by", run.decided_by));
    attributes.extend(variant("cartwise.intent", run.intent));
    operation("invoke_agent", AGENT, SpanKind::Internal, attributes)
}

fn of_step(step: &Step, run: &Run) -> SpanBuilder {
    let model = || KeyValue::new("gen_ai.request.model", step.name.clone());
    let source = variant("cartwise.decided_by", step.source);
    match step.kind {
        StepKind::Choose | StepKind::Write => {
            let mut attributes = vec![provider(), model(), conversation(run)];
            attributes.push(KeyValue::new("gen_ai.request.temperature", 0.0));
            attributes.push(KeyValue::new("gen_ai.request.stream", true));
            attributes.extend(known("gen_ai.usage.input_tokens", step.tokens.prompt.into()));
            attributes.extend(known("gen_ai.usage.output_tokens", step.tokens.completion.into()));
            attributes.extend(variant("cartwise.step", step.kind));
            operation("chat", &step.name, SpanKind::Client, attributes)
        }
        StepKind::Embed => {
            let dimensions =
                known("gen_ai.embeddings.dimension.count", step.result["dimensions"].as_i64().unwrap_or(0));
            operation("embeddings", &step.name, SpanKind::Client, [provider(), model()].into_iter().chain(dimensions))
        }
        StepKind::Tool if Tool::named(&step.name) == Some(Tool::SearchPolicies) => {
            let data_source = KeyValue::new("gen_ai.data_source.id", DATA_SOURCE);
            operation("retrieval", DATA_SOURCE, SpanKind::Client, source.into_iter().chain([data_source]))
        }
        StepKind::Tool => {
            let tool = word(&ToolGroup::named(&step.name)).unwrap_or_default();
            let attributes =
                [KeyValue::new("gen_ai.tool.name", tool.clone()), KeyValue::new("gen_ai.tool.type", "function")];
            operation("execute_tool", &tool, SpanKind::Internal, source.into_iter().chain(attributes))
        }
        // The desk's own steps, for which the convention has no names.
        StepKind::Read | StepKind::Route | StepKind::Check => {
            let name = word(&step.kind).unwrap_or_default();
            SpanBuilder::from_name(name.clone()).with_attributes([KeyValue::new("gen_ai.operation.name", name)])
        }
    }
}

fn operation(
    name: &'static str,
    subject: &str,
    kind: SpanKind,
    attributes: impl IntoIterator<Item = KeyValue>,
) -> SpanBuilder {
    let attributes = attributes.into_iter().chain([KeyValue::new("gen_ai.operation.name", name)]);
    SpanBuilder::from_name(format!("{name} {subject}")).with_kind(kind).with_attributes(attributes)
}

fn error_type(step: &Step) -> &'static str {
    match step.kind {
        StepKind::Embed | StepKind::Choose | StepKind::Write => "model_error",
        StepKind::Tool => "tool_error",
        StepKind::Check => "withheld",
        StepKind::Read | StepKind::Route => "_OTHER",
    }
}

fn provider() -> KeyValue {
    KeyValue::new("gen_ai.provider.name", "ollama")
}

fn conversation(run: &Run) -> KeyValue {
    KeyValue::new("gen_ai.conversation.id", run.conversation.to_string())
}

/// A step records zero for a count that Ollama did not give.
fn known(key: &'static str, count: i64) -> Option<KeyValue> {
    (count > 0).then(|| KeyValue::new(key, count))
}

fn variant(key: &'static str, value: impl Serialize) -> Option<KeyValue> {
    word(&value).map(|word| KeyValue::new(key, word))
}

fn milliseconds(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms / 1_000.0).unwrap_or_default()
}
