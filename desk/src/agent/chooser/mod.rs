//! The chooser's loop, for messages that the router is not sure of. It picks a tool; code does the rest.

pub(crate) mod briefing;
pub(crate) mod lean;
pub(crate) mod transcript;

use super::{
    plan::{Plan, may_be_question},
    read::{Reading, Target, same_order},
    refunding::Wish,
    router::Route,
    session::{NO_SUCH_ORDER, traced},
    tools::{Call, ProposeRefund, Tool},
    turn::Turn,
};
use crate::{
    DeskError,
    models::{ModelError, Models, ToolCallFunction},
};
use briefing::{Briefing, order_fact, refund_under_way};
use domain::{
    intent::Intent,
    trace::{Source, StepKind},
};
use serde_json::json;
use transcript::Transcript;

const MAX_STEPS: usize = 4;
const MAX_CALLS_PER_STEP: usize = 3;
const MAX_TRACED_NAME_CHARS: usize = 40;
/// An intent with less than this part of the best one's probability is not put to the chooser.
const PLAUSIBLE: f32 = 0.5;

enum Next {
    Decided(Plan),
    /// The result goes back to the model.
    Told(String),
}

pub(crate) fn tool_for(intent: Intent) -> Option<Tool> {
    match intent {
        Intent::Refund => Some(Tool::ProposeRefund),
        Intent::OrderStatus | Intent::RefundStatus => Some(Tool::GetOrder),
        Intent::Policy => Some(Tool::SearchPolicies),
        Intent::Human => Some(Tool::HandOver),
        Intent::Chat | Intent::OffTopic => None,
    }
}

/// The router's doubt is between a few intents, and a small model chooses better among fewer tools.
fn tools_in_question(route: Option<&Route>) -> Vec<Tool> {
    let Some(route) = route else { return Tool::ALL.into() };
    let plausible = route.ranked.iter().filter(|(_, chance)| *chance >= route.confidence * PLAUSIBLE);
    let wanted: Vec<Tool> = plausible.filter_map(|(intent, _)| tool_for(*intent)).collect();
    Tool::ALL.into_iter().filter(|tool| wanted.contains(tool)).collect()
}

impl Turn {
    pub async fn choose(&mut self, reading: &Reading, route: Option<&Route>) -> Result<Plan, DeskError> {
        let tools = tools_in_question(route);
        if let Some(route) = route
            && tools.iter().all(|&tool| Some(tool) == tool_for(route.intent))
        {
            // With one tool in question there is nothing to choose.
            self.decided_by = Source::Router;
            return Ok(self.best_guess(route, reading));
        }
        let orders = self.orders.clone();
        let target = reading.target(&orders, &self.thread);
        // With the router's best guess to fall back on, the chooser is not worth a long wait.
        let models = if route.is_some() { &self.optional_models } else { &self.desk().models }.clone();
        let briefing = Briefing::new(
            &self.desk().staff_voice(),
            &target,
            &self.profile.open_cases,
            refund_under_way(&self.thread),
        );
        let (style, tuned) = (models.chooser_style().await?, models.chooser_is_tuned());
        let mut transcript = Transcript::new(style, tuned, &tools, &briefing, &self.text);
        let (mut tried, mut wants_status) = (Vec::new(), false);

        'steps: for _ in 0..MAX_STEPS {
            let requests = match self.ask_chooser(&models, &mut transcript).await {
                Err(DeskError::Model(ModelError::Busy { .. } | ModelError::Abandoned)) if route.is_some() => {
                    self.decided_by = Source::Router;
                    break;
                }
                asked => asked?,
            };
            let mut results = Vec::new();
            for request in &requests {
                if tried.contains(&(request.name.clone(), request.arguments.clone())) {
                    break 'steps;
                }
                tried.push((request.name.clone(), request.arguments.clone()));
                let call = Call::parse(&request.name, &request.arguments, &tools);
                wants_status |= matches!(call, Ok(Call::GetOrder(_)));
                match self.run_call(request, call, &target, route).await? {
                    Next::Decided(plan) => return Ok(plan),
                    Next::Told(result) => results.push(result),
                }
            }
            if requests.is_empty() || (wants_status && !transcript.chains_calls()) {
                break;
            }
            transcript.add_exchange(requests, results);
        }
        Ok(match route {
            Some(route) if !wants_status || route.intent == Intent::RefundStatus => self.best_guess(route, reading),
            _ if wants_status => Plan::OrderStatus,
            _ => Plan::OffTopic,
        })
    }

    /// In doubt, a message that names no order is looked up in the policies: that changes nothing, and offers a person.
    fn best_guess(&self, route: &Route, reading: &Reading) -> Plan {
        let names_no_order = reading.pointed_at(&self.orders, &self.thread).is_none();
        if names_no_order && may_be_question(route) { Plan::Policy } else { route.into() }
    }

    async fn ask_chooser(
        &self,
        models: &Models,
        transcript: &mut Transcript,
    ) -> Result<Vec<ToolCallFunction>, DeskError> {
        let chat = transcript.chat();
        let step = self.session.recorder.begin(
            StepKind::Choose,
            &models.settings().chooser,
            Source::Chooser,
            json!({ "messages": chat.messages }),
        );
        let reply = match models.chat(chat).await {
            Ok(reply) => reply,
            failed => return Ok(traced(step, failed, |_| json!(null)).map(|_| Vec::new())?),
        };
        let (mut calls, mut fault) = match transcript.calls_in(&reply) {
            Ok(calls) => (calls, None),
            Err(fault) => (Vec::new(), Some(fault)),
        };
        if calls.len() > MAX_CALLS_PER_STEP {
            fault = Some(format!("{} calls in one step; only the first {MAX_CALLS_PER_STEP} count", calls.len()));
            calls.truncate(MAX_CALLS_PER_STEP);
        }
        let (step, result) = (step.tokens(reply.tokens), json!({ "content": reply.content, "calls": calls }));
        match fault {
            Some(fault) => step.result(result).fail(fault),
            None => step.finish(result),
        }
        Ok(calls)
    }

    async fn run_call(
        &mut self,
        request: &ToolCallFunction,
        call: Result<Call, String>,
        target: &Target<'_>,
        route: Option<&Route>,
    ) -> Result<Next, DeskError> {
        let mistake = match call {
            // Which order is then for code to find, or to ask.
            Ok(Call::GetOrder(call)) if call.order_id.is_empty() => return Ok(Next::Told("Which order?".to_owned())),
            Ok(Call::GetOrder(call)) => {
                let own = self.orders.iter().find(|order| same_order(&call.order_id, order.id.as_str()));
                let typed = own.map_or(call.order_id, |order| order.id.to_string());
                let order = self.session.get_order(Source::Chooser, &typed).await?;
                self.looked_up.push(typed);
                return Ok(Next::Told(order.map_or_else(
                    || format!("Error: {NO_SUCH_ORDER}"),
                    |order| order_fact(&self.desk().staff_voice(), &order),
                )));
            }
            // The search is for the customer's own words: a model's rewording can drop what the policies lack.
            Ok(Call::SearchPolicies(_)) => return Ok(Next::Decided(Plan::Policy)),
            Ok(Call::HandOver(_)) => return Ok(Next::Decided(Plan::Human)),
            Ok(Call::ProposeRefund(ProposeRefund { order_id, reason, amount, items })) => match target {
                Target::One(order) if !order_id.is_empty() && !same_order(&order_id, order.id.as_str()) => {
                    format!("the customer is speaking of order {}", order.id)
                }
                // A small model always finds a reason. The router knows when none was given.
                _ => {
                    let reason =
                        route.map_or(reason.into(), |route| route.reason.filter(|_| route.intent == Intent::Refund));
                    return Ok(Next::Decided(Plan::Refund(Wish { reason, amount, items })));
                }
            },
            Err(mistake) => mistake,
        };
        let name: String = request.name.chars().take(MAX_TRACED_NAME_CHARS).collect();
        let step = self.session.recorder.begin(StepKind::Tool, name, Source::Chooser, request.arguments.clone());
        step.result(json!({ "error": mistake })).fail(&mistake);
        Ok(Next::Told(format!("Error: {mistake}")))
    }
}
