//! The first look at a text: what code can read in it, and what the router makes of it.

use super::{
    Routing,
    read::{Reading, Target},
    router::{Route, detect_language, embedding_text},
    thread::Asked,
    turn::Turn,
};
use crate::{DeskError, models::EmbedInput};
use domain::{
    intent::Intent,
    refund::Reason,
    trace::{Source, StepKind},
};
use serde_json::json;

/// A message that lists more order numbers than this is asked which one it means.
const MAX_LOOK_UPS: usize = 3;
/// How far a record shifts the odds of an intent: enough to settle a doubt, not to overrule clear words.
const EVIDENCE: f32 = 4.0;

impl Turn {
    /// `get_order` only reads, so it is called for each order that the message names, without asking a model.
    pub async fn read(&mut self) -> Result<Reading, DeskError> {
        let args = json!({ "text": self.text, "profile": self.profile, "thread": self.thread });
        let step = self.session.recorder.begin(StepKind::Read, "read", Source::Code, args);
        if let Some(language) = detect_language(&self.text) {
            self.language = language;
        }
        let reading = Reading::of(&self.text, &self.language, &self.orders, &self.thread, self.desk().rules().currency);
        step.finish(json!({ "language": self.language, "found": reading }));
        let strangers =
            reading.strangers.iter().filter(|stranger| stranger.marked).map(|stranger| stranger.typed.as_str());
        for typed in reading.orders.iter().map(|id| id.as_str()).chain(strangers).take(MAX_LOOK_UPS) {
            self.look_up(Source::Code, typed).await?;
        }
        Ok(reading)
    }

    /// Calls `get_order`, once a turn for each number.
    pub async fn look_up(&mut self, source: Source, typed: &str) -> Result<(), DeskError> {
        if !self.looked_up.iter().any(|known| known == typed) {
            self.looked_up.push(typed.to_owned());
            self.session.get_order(source, typed).await?;
        }
        Ok(())
    }

    /// A question that points to no order, in a conversation that is about none.
    pub fn asks_in_general(&self, reading: &Reading) -> bool {
        let is_about_an_order = self.thread.order.is_some() || reading.pointed_at(&self.orders, &self.thread).is_some();
        self.text.trim_end().ends_with('?') && !is_about_an_order
    }

    /// Whether the words leave it open that money is wanted, however sure the router is.
    fn may_want_nothing(&self, reading: &Reading) -> bool {
        // With several items, the praise may be for one and the complaint for another.
        let has_one_item =
            matches!(reading.target(&self.orders, &self.thread), Target::One(order) if order.items.len() == 1);
        (self.asks_in_general(reading) && !reading.speaks_of_a_purchase()) || (has_one_item && reading.only_praises())
    }

    /// What the records add to the words. "Refund?" asks after one if there is one, and for one if there is none.
    fn likelihoods(&self, reading: &Reading, reason: Option<Reason>) -> impl Fn(Intent) -> f32 + use<> {
        let named = match reading.pointed_at(&self.orders, &self.thread) {
            Some(Target::One(order)) => Some(order),
            _ => None,
        };
        let mut refunds = self.refunds.iter().filter(|refund| named.is_none_or(|order| order.id == refund.order));
        let has_refund = refunds.any(|refund| refund.status.is_counted());
        let (has_number, is_awaited) = (!reading.orders.is_empty(), named.is_some_and(|order| !order.is_delivered()));
        // A guest's records say nothing.
        let is_known = !self.orders.is_empty();
        let tells_what_was_asked = reason.is_some() && self.thread.asked == Some(Asked::Reason);
        move |intent| match intent {
            Intent::Refund if tells_what_was_asked => EVIDENCE,
            Intent::RefundStatus if has_refund => EVIDENCE,
            // "It came broken, and you approved a refund" is a request when the ledger knows of none.
            Intent::RefundStatus if is_known && reason.is_some() => 1.0 / (EVIDENCE * EVIDENCE),
            Intent::RefundStatus if is_known => 1.0 / EVIDENCE,
            Intent::OrderStatus | Intent::Refund if is_awaited => EVIDENCE,
            Intent::Policy | Intent::OffTopic if has_number || is_awaited => 1.0 / EVIDENCE,
            _ => 1.0,
        }
    }

    /// `None` when the router is turned off, though the trace still shows its opinion.
    pub async fn hear(&mut self, reading: &mut Reading) -> Result<Option<Route>, DeskError> {
        let (desk, recorder) = (&self.session.desk, &self.session.recorder);
        let vector = self.session.embed(EmbedInput::Classify, &embedding_text(&self.text)).await?;
        let router = desk.router().await?;
        let step = recorder.begin(
            StepKind::Route,
            "route",
            Source::Router,
            json!({ "used": self.routing == Routing::Router }),
        );
        let route = router.route(&self.text, &vector);
        self.intent = Some(route.intent);
        let likelihoods = self.likelihoods(reading, route.reason);
        let mut route = router.weigh(route, likelihoods);
        reading.weigh_clauses(&self.text, &self.language, |clause| router.reason_in(clause));
        route.reason = route.reason.or(reading.reason());
        // With no reason the desk asks for one, so a doubtful request ends in a question and not in an offer.
        let is_doubtful = || !router.asks_for_money(&self.text, &route) || self.may_want_nothing(reading);
        if self.thread.asked.is_none() && route.intent == Intent::Refund && is_doubtful() {
            route.reason = None;
        }
        step.finish(json!(route));
        Ok((self.routing == Routing::Router).then_some(route))
    }
}
