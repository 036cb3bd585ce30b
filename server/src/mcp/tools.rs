//! The tools as an assistant sees them. The arguments are the chooser's; the words are for a larger model.

use desk::agent::{
    assistant::{HandedOver, OrderFound, PolicyHits, RefundOutcome},
    tools::Tool,
};
use rmcp::model::{self, JsonObject, ToolAnnotations};
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};

pub fn describe(tool: Tool) -> model::Tool {
    let (title, description, output) = match tool {
        Tool::GetOrder => (
            "Look up an order",
            "One of the customer's orders: its items, its delivery and its refunds. If the number is not theirs, the \
             error lists their latest orders.",
            output::<OrderFound>(),
        ),
        Tool::SearchPolicies => (
            "Search the shop's policies",
            "The policy paragraphs nearest to a question on returns, delivery, payment or products. Use the \
             customer's own words.",
            output::<PolicyHits>(),
        ),
        Tool::ProposeRefund => (
            "Ask for a refund",
            "Asks for a refund on one order, with the reason that the customer gave. The shop's rules decide, and the \
             desk works out the sum. `amount` is in the currency's main unit, with decimals if needed. `items` is \
             names, with counts if needed, or one of the `options` of an earlier result. If the desk makes an offer, \
             it asks the customer directly, or gives a link for them. You cannot accept for them.",
            output::<RefundOutcome>(),
        ),
        Tool::HandOver => (
            "Pass to a person",
            "Puts the case in the staff's inbox: for a complaint, a repair, a replacement, a change to an order, or \
             when the customer asks for a person. Their answer comes in the resource cartwise://staff-messages.",
            output::<HandedOver>(),
        ),
    };
    let hints = ToolAnnotations::new()
        .read_only(matches!(tool, Tool::GetOrder | Tool::SearchPolicies))
        // Once the customer has said yes, the money cannot be called back.
        .destructive(tool == Tool::ProposeRefund)
        .idempotent(tool != Tool::ProposeRefund)
        .open_world(false);
    let mut input = object(tool.parameters());
    input.insert("additionalProperties".to_owned(), false.into());
    model::Tool::new(tool.name(), description, input)
        .with_title(title)
        .with_raw_output_schema(output.into())
        .with_annotations(hints)
}

/// Without references or Rust's number formats, which some clients' validators refuse.
fn output<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().for_serialize().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let without_formats = RecursiveTransform(|schema: &mut Schema| _ = schema.remove("format"));
    object(settings.with_transform(without_formats).into_generator().into_root_schema_for::<T>())
}

fn object(mut schema: Schema) -> JsonObject {
    std::mem::take(schema.ensure_object())
}
