//! Decides what a turn does, and passes it to the part that does it.

use super::{
    read::{Reading, Target, Word, whole_word},
    refunding::Wish,
    reply::Reply,
    router::Route,
    status::is_on_its_way,
    thread::Asked,
    turn::Turn,
};
use crate::{DeskError, policies::Asking, refunds::ledger};
use domain::{
    chat::{Choice, Input},
    ids::RefundId,
    intent::{Courtesy, Intent},
    refund::{AskedAmount, Selection, Status},
    trace::{Outcome, Source, StepKind},
};
use serde_json::json;

/// A message this short is taken as the answer to the desk's question, whatever the router makes of it alone.
const MAX_BARE_ANSWER_WORDS: usize = 5;
/// "What about the lamp?"
const MAX_FOLLOW_UP_WORDS: usize = 4;
/// Turning a real question away costs more than looking up one that is none.
const MIN_QUESTION_CHANCE: f32 = 0.15;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Plan {
    Refund(Wish),
    RefundStatus,
    OrderStatus,
    Policy,
    Human,
    Courtesy(Courtesy),
    OffTopic,
}

pub(super) fn may_be_question(route: &Route) -> bool {
    route.ranked.iter().any(|&(intent, chance)| intent == Intent::Policy && chance >= MIN_QUESTION_CHANCE)
}

impl From<&Route> for Plan {
    fn from(route: &Route) -> Self {
        match route.intent {
            Intent::Refund => Self::Refund(Wish::because(route.reason)),
            Intent::RefundStatus => Self::RefundStatus,
            Intent::OrderStatus => Self::OrderStatus,
            Intent::Policy => Self::Policy,
            Intent::Human => Self::Human,
            Intent::Chat => Self::Courtesy(route.courtesy),
            Intent::OffTopic => Self::OffTopic,
        }
    }
}

impl Turn {
    pub async fn decide(&mut self) -> Result<Reply, DeskError> {
        if let Input::Choice(choice) = self.messages[0].input.clone() {
            return self.press(choice).await;
        }
        if let Some(reply) = self.answer_typed_word().await? {
            return Ok(reply);
        }
        let mut reading = self.read().await?;
        let route = self.hear(&mut reading).await?;
        if let Some(offer) = route.as_ref().and_then(|route| self.offer_turned_down(route)) {
            return self.press(Choice::Answer { refund: offer, accept: false }).await;
        }
        let routed = route.as_ref().and_then(|route| {
            let carried_on = self.answer_to_question(&reading, route).or_else(|| self.same_again(&reading, route));
            carried_on.or(route.sure.then(|| route.into()))
        });
        self.decided_by = if routed.is_some() { Source::Router } else { Source::Chooser };
        let plan = match routed {
            Some(plan) => plan,
            None => self.choose(&reading, route.as_ref()).await?,
        };
        self.carry_out(plan, &reading, route.as_ref()).await
    }

    /// "Actually no, leave it". A no may be read loosely, since it moves no money.
    fn offer_turned_down(&self, route: &Route) -> Option<RefundId> {
        let Some(Asked::Offer(offer)) = &self.thread.asked else { return None };
        let says_no = self.text.split([',', '.', '!', '।', '\n']).any(|clause| whole_word(clause) == Some(Word::No));
        (route.intent == Intent::Chat && says_no && self.follows_last_reply()).then(|| offer.clone())
    }

    /// After one order's status, a message that does little but name another asks for that one's.
    fn same_again(&self, reading: &Reading, route: &Route) -> Option<Plan> {
        let is_bare =
            reading.length() <= MAX_FOLLOW_UP_WORDS && route.reason.is_none() && !reading.asks_for_something();
        let is_other = |target| matches!(target, Target::One(order) if self.thread.order.as_ref() != Some(&order.id));
        let names_other = reading.pointed_at(&self.orders, &self.thread).is_some_and(is_other);
        let is_neutral = !matches!(route.intent, Intent::Human | Intent::RefundStatus);
        (self.thread.told_status && is_bare && names_other && is_neutral).then_some(Plan::OrderStatus)
    }

    /// The plan that goes on, if the message gives what the desk last asked for.
    fn answer_to_question(&self, reading: &Reading, route: &Route) -> Option<Plan> {
        let asked = self.thread.asked.as_ref()?;
        let order = self.orders.iter().find(|order| self.thread.order.as_ref() == Some(&order.id));
        let selects = || order.is_some_and(|order| reading.selection(order, Some(asked)) != Selection::Unstated);
        let gives_it = match asked {
            Asked::Order { .. } => reading.pointed_at(&self.orders, &self.thread).is_some(),
            Asked::Reason => {
                route.reason.is_some() && !(route.sure && matches!(route.intent, Intent::Policy | Intent::Chat))
            }
            Asked::Items | Asked::Units { .. } => selects(),
            Asked::Amount => reading.amount != AskedAmount::Unstated || reading.wants_all(),
            Asked::Offer(_) => reading.amends_sum(),
        };
        let is_bare = reading.length() <= MAX_BARE_ANSWER_WORDS;
        let other_business = route.sure
            && match route.intent {
                Intent::Human => !is_bare || *asked == Asked::Reason,
                Intent::Policy | Intent::RefundStatus => !is_bare,
                Intent::OrderStatus => !is_bare && route.reason.is_none() && !matches!(asked, Asked::Order { .. }),
                Intent::Refund | Intent::Chat | Intent::OffTopic => false,
            };
        if !gives_it || other_business {
            return None;
        }
        let is_request = route.sure && route.intent == Intent::Refund && route.reason.is_some();
        Some(match asked {
            Asked::Order { for_refund: false, .. } if !is_request => Plan::OrderStatus,
            // A bare "4471" or "both" gives no reason, whatever a classifier finds in it.
            _ => Plan::Refund(Wish::because(
                route.reason.filter(|_| *asked == Asked::Reason || reading.reason().is_some()),
            )),
        })
    }

    async fn carry_out(&mut self, plan: Plan, reading: &Reading, route: Option<&Route>) -> Result<Reply, DeskError> {
        match plan {
            // Asking what went wrong would take for granted an order that the customer never spoke of.
            Plan::Refund(wish)
                if wish.reason.is_none() && route.is_some_and(may_be_question) && self.asks_in_general(reading) =>
            {
                self.consult_policies(Asking::OfTheShop, reading).await
            }
            Plan::Refund(wish) => self.refund(wish, reading).await,
            Plan::RefundStatus => self.refund_status(reading).await,
            Plan::OrderStatus => self.order_status(reading).await,
            Plan::Human => {
                self.session.hand_over(self.decided_by, "The customer needs a person").await?;
                Ok(Reply::saying(Outcome::HandedOver, self.voice().say("handed-over")))
            }
            Plan::Courtesy(Courtesy::Closing) => Ok(Reply::saying(Outcome::Courtesy, self.voice().say("closing"))),
            Plan::Courtesy(Courtesy::Greeting) | Plan::OffTopic if reading.gives_a_number() => {
                self.order_status(reading).await
            }
            Plan::Courtesy(Courtesy::Greeting) => Ok(Reply::saying(Outcome::Courtesy, self.voice().say("greeting"))),
            Plan::Policy => self.consult_policies(Asking::OfTheShop, reading).await,
            Plan::OffTopic if self.names_an_awaited_order(reading) => self.order_status(reading).await,
            Plan::OffTopic => {
                // Nothing is off topic while one of the shop's own paragraphs or products is close to it.
                let on_topic = route.is_some_and(may_be_question) || self.names_a_product(reading).await?;
                self.consult_policies(if on_topic { Asking::OfTheShop } else { Asking::Astray }, reading).await
            }
        }
    }

    async fn consult_policies(&mut self, asking: Asking, reading: &Reading) -> Result<Reply, DeskError> {
        // Policies speak of kinds of goods, and never of an order's number.
        let named = self.orders.iter().filter(|order| reading.orders.contains(&order.id));
        let question = named.fold(self.text.clone(), |text, order| match &order.items[..] {
            [item] => text.replacen(order.id.as_str(), &item.name, 1),
            _ => text,
        });
        let mut hits = self.session.search_policies(self.decided_by, &question, &self.language, asking).await?;
        hits.retain(|hit| hit.answers);
        if hits.is_empty() && reading.gives_a_number() && reading.orders.is_empty() {
            return self.order_status(reading).await;
        }
        let voice = self.voice();
        Ok(match (hits.is_empty(), asking) {
            (false, _) => Reply { facts: hits, ..Reply::new(Outcome::Answered) },
            (true, Asking::OfTheShop) => self.offer_person(Outcome::Unanswered, "unanswered"),
            (true, Asking::Astray) => Reply::saying(Outcome::OffTopic, voice.say("off-topic")).with_person(&voice),
        })
    }

    fn names_an_awaited_order(&self, reading: &Reading) -> bool {
        let named = reading.pointed_at(&self.orders, &self.thread);
        matches!(named, Some(Target::One(order)) if is_on_its_way(order))
    }

    async fn names_a_product(&self, reading: &Reading) -> Result<bool, DeskError> {
        let sold = self.desk().sample_orders().await?;
        Ok(reading.names_a_product_of(&self.orders) || reading.names_a_product_of(&sold))
    }

    /// The message is kept, staff see it, and the customer is told, with what the ledger already holds on it.
    pub async fn apologise(&mut self, cause: &str) -> Result<Reply, DeskError> {
        tracing::warn!(cause, "handing a message to staff");
        let recorder = &self.session.recorder;
        if !recorder.steps().iter().any(|step| step.error.as_deref() == Some(cause)) {
            recorder.begin(StepKind::Read, "failure", Source::Code, json!({})).fail(cause);
        }
        self.session.hand_over(Source::Code, &format!("The desk could not answer: {cause}")).await?;
        let refunds = ledger::of_customer(&mut *self.desk().read().await?, &self.session.customer.id).await?;
        let (mut reply, voice) = (Reply::new(Outcome::Failed), self.voice());
        let order = self.orders.iter().find(|order| {
            self.looked_up
                .first()
                .map_or(self.thread.order.as_ref() == Some(&order.id), |typed| typed == order.id.as_str())
        });
        if let Some(order) = order
            && let Some(refund) = refunds.iter().rfind(|it| it.order == order.id && it.status != Status::Withdrawn)
        {
            reply.tell(&voice, refund, order);
        }
        reply.speech.add(voice.say("desk-down"));
        Ok(reply)
    }
}
