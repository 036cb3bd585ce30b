//! One call from an assistant: its arguments, its label in the conversation, and its work.

use super::results::{HandedOver, OrderFound, PolicyHits, RefundOutcome, ToolResult};
use crate::{
    DeskError,
    agent::{
        read::{Reading, same_order},
        reply::Reply,
        router::detect_language,
        thread::{Asked, Thread},
        tools::{Call, ProposeRefund, Tool},
        turn::Turn,
    },
    policies::Asking,
    voice::Voice,
};
use domain::{
    chat::Choice,
    order::Order,
    refund::{AskedAmount, Reason, Request, Selection},
    rules::Question,
    trace::{Outcome, Source, StepKind},
};
use serde_json::Value;

const MAX_ARGUMENT_CHARS: usize = 2_000;

pub(super) enum Act {
    Call(Call),
    Mistake {
        tool: Tool,
        arguments: Value,
        cause: String,
    },
    /// The customer's own yes or no, which no call can carry.
    Answer(Choice),
}

/// What the conversation shows, and what the assistant gets.
pub(super) type Performed = (Reply, Result<ToolResult, DeskError>);

impl Act {
    pub fn read(tool: Tool, arguments: Value) -> Self {
        match check(tool, &arguments).and_then(|()| Call::parse(tool.name(), &arguments, &[tool])) {
            Ok(call) => Self::Call(call),
            Err(cause) => Self::Mistake { tool, arguments, cause },
        }
    }
}

/// Stricter than for the chooser. An ignored `amount_minor` would get an offer for the whole order.
fn check(tool: Tool, arguments: &Value) -> Result<(), String> {
    let schema = tool.parameters().to_value();
    let is_required = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
    for (name, value) in arguments.as_object().into_iter().flatten() {
        if schema["properties"].get(name).is_none() {
            let known: Vec<_> =
                schema["properties"].as_object().into_iter().flat_map(|it| it.keys().cloned()).collect();
            return Err(format!("bad arguments: there is no {name:.40?}; use {}", known.join(", ")));
        }
        let problem = match value {
            Value::String(text) if text.chars().count() > MAX_ARGUMENT_CHARS => "is over 2,000 characters long",
            Value::String(text) if text.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
                "has control characters"
            }
            Value::String(text) if is_required(name) && text.trim().is_empty() => "is empty",
            Value::Null if is_required(name) => "is empty",
            Value::String(_) | Value::Number(_) | Value::Null => continue,
            Value::Bool(_) | Value::Array(_) | Value::Object(_) => "must be a string",
        };
        return Err(format!("bad arguments: `{name}` {problem}"));
    }
    Ok(())
}

pub(super) fn label(call: &Call, voice: &Voice) -> String {
    let order = |id: &str| voice.say_with("order-title", &[("order", id)]);
    let parts = match call {
        Call::SearchPolicies(call) => vec![call.query.clone()],
        Call::GetOrder(call) => vec![order(&call.order_id)],
        Call::HandOver(call) => vec![voice.say("button-person"), call.reason.clone()],
        Call::ProposeRefund(call) => {
            let reason = Option::<Reason>::from(call.reason).map(|it| voice.say(&format!("reason-{}", it.as_str())));
            let details = [reason.unwrap_or_default(), call.items.clone(), call.amount.clone()];
            [voice.say("button-refund"), order(&call.order_id)].into_iter().chain(details).collect()
        }
    };
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

impl Turn {
    pub(super) async fn perform(&mut self, act: &Act) -> Result<Performed, DeskError> {
        match act {
            Act::Call(Call::GetOrder(call)) => self.get_order_for_assistant(&call.order_id).await,
            Act::Call(Call::SearchPolicies(call)) => self.search_for_assistant(&call.query).await,
            Act::Call(Call::ProposeRefund(call)) => self.propose_for_assistant(call).await,
            Act::Call(Call::HandOver(call)) => {
                self.session.hand_over(Source::Mcp, &format!("The customer's assistant says: {}", call.reason)).await?;
                let message = self.voice().say("handed-over");
                Ok((
                    Reply::saying(Outcome::HandedOver, message.clone()),
                    Ok(ToolResult::HandedOver(HandedOver { message })),
                ))
            }
            Act::Answer(choice) => {
                let reply = self.press(choice.clone()).await?;
                Ok(self.with_refund_outcome(reply))
            }
            Act::Mistake { tool, arguments, cause } => {
                self.session.recorder.begin(StepKind::Tool, tool.name(), Source::Mcp, arguments.clone()).fail(cause);
                Ok((Reply::new(Outcome::Refused), Err(DeskError::Invalid(cause.clone()))))
            }
        }
    }

    async fn get_order_for_assistant(&mut self, typed: &str) -> Result<Performed, DeskError> {
        let Some(order) = self.own_order(typed) else { return self.no_such_order(typed).await };
        let reply = self.tell_orders(vec![order.clone()]).await?;
        let found = OrderFound::new(&reply, order, &self.refunds);
        Ok((reply, Ok(ToolResult::Order(found))))
    }

    /// The writer has no part in it: the assistant gets the paragraphs, and the conversation quotes the best.
    async fn search_for_assistant(&mut self, question: &str) -> Result<Performed, DeskError> {
        let language = detect_language(question).unwrap_or_else(|| self.language.clone());
        let hits = self.session.search_policies(Source::Mcp, question, &language, Asking::OfTheShop).await?;
        let reply = match hits.iter().find(|hit| hit.answers) {
            Some(hit) => {
                let mut reply = Reply::new(Outcome::Answered);
                let cite = reply.speech.cite_rule(Some(hit.paragraph.clone()));
                reply
                    .speech
                    .add(self.voice().say_with("policy-says", &[("text", &hit.paragraph.text), ("cite", &cite)]));
                reply
            }
            None => self.offer_person(Outcome::Unanswered, "unanswered"),
        };
        Ok((reply, Ok(ToolResult::Policies(PolicyHits::new(hits)))))
    }

    /// Each call stands alone: it takes nothing from an earlier one.
    async fn propose_for_assistant(&mut self, call: &ProposeRefund) -> Result<Performed, DeskError> {
        let Some(order) = self.own_order(&call.order_id) else { return self.no_such_order(&call.order_id).await };
        let amount = match call.amount.trim() {
            "" => AskedAmount::Unstated,
            typed => self.desk().rules().currency.parse(typed).map_or(AskedAmount::Unreadable, AskedAmount::Exactly),
        };
        let names_items = !call.items.trim().is_empty();
        let items = if names_items { self.items_named(&call.items, &order) } else { Selection::Unstated };
        let request = Request { reason: call.reason.into(), items, amount };
        let reply = if names_items && request.items == Selection::Unstated {
            self.look_up(Source::Mcp, order.id.as_str()).await?;
            self.ask(Question::Items, &order, &request)
        } else {
            self.propose(&order.id, request).await?
        };
        Ok(self.with_refund_outcome(reply))
    }

    /// An item's whole name, or an option's, means that item even where chat could not tell it from its neighbours.
    fn items_named(&self, names: &str, order: &Order) -> Selection {
        let units = (0..order.items.len()).map(|item| Question::Units { item });
        let questions = [Question::Items].into_iter().chain(units);
        let mut options = questions.flat_map(|question| self.ask(question, order, &Request::default()).buttons);
        if let Some(Choice::Refund { request, .. }) = options.find(|it| it.label == names.trim()).map(|it| it.choice) {
            return request.items;
        }
        let (orders, currency) = (std::slice::from_ref(order), self.desk().rules().currency);
        Reading::of(names, &self.language, orders, &Thread::default(), currency).selection(order, Some(&Asked::Items))
    }

    fn own_order(&self, typed: &str) -> Option<Order> {
        let exact = self.orders.iter().find(|order| order.id.as_str() == typed.trim());
        exact.or_else(|| self.orders.iter().find(|order| same_order(typed, order.id.as_str()))).cloned()
    }

    /// The same for someone else's order and for none, with the customer's own to choose from.
    async fn no_such_order(&mut self, typed: &str) -> Result<Performed, DeskError> {
        let reply = self.not_found(typed, |_, order| Choice::Order(order.id.clone())).await?;
        let own = reply.buttons.iter().filter(|button| matches!(button.choice, Choice::Order(_)));
        let lines: Vec<&str> =
            [reply.speech.text.as_str()].into_iter().chain(own.map(|it| it.label.as_str())).collect();
        let words = lines.join("\n");
        Ok((reply, Err(DeskError::NotFound(words))))
    }

    fn with_refund_outcome(&self, reply: Reply) -> Performed {
        let outcome = RefundOutcome::new(&reply, &self.session.conversation, &self.voice());
        (reply, Ok(ToolResult::Refund(outcome)))
    }
}
