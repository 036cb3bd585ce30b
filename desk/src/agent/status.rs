//! Where an order is and how a refund stands, from the records alone.

use super::{
    read::{Reading, Target},
    reply::Reply,
    turn::Turn,
};
use crate::DeskError;
use domain::{
    chat::{Button, Choice},
    order::{Order, OrderState},
    refund::{Refund, Request, Status},
    rules::Balance,
    trace::Outcome,
};

const MAX_TOLD: usize = 3;

pub(super) fn is_on_its_way(order: &Order) -> bool {
    !order.is_delivered() && matches!(order.state, OrderState::Placed | OrderState::Dispatched)
}

fn show_order(_: &Turn, order: &Order) -> Choice {
    Choice::Order(order.id.clone())
}

impl Turn {
    pub async fn order_status(&mut self, reading: &Reading) -> Result<Reply, DeskError> {
        let orders = self.orders.clone();
        let candidates = match reading.target(&orders, &self.thread) {
            Target::One(order) => return self.tell_orders(vec![order.clone()]).await,
            Target::NotFound(typed) => return self.not_found(&typed, show_order).await,
            Target::OneOf(candidates) => candidates,
        };
        // Telling moves nothing, so there is no need to ask when the orders were listed, or only one is still to come.
        let awaited: Vec<&Order> = candidates.iter().copied().filter(|order| is_on_its_way(order)).collect();
        match (reading.orders.len(), &awaited[..], &candidates[..]) {
            (2..=MAX_TOLD, ..) => self.tell_orders(candidates.into_iter().cloned().collect()).await,
            (0, &[order], _) | (0, _, &[order]) => self.tell_orders(vec![order.clone()]).await,
            _ => Ok(self.ask_which_order(&candidates, show_order)),
        }
    }

    pub async fn tell_orders(&mut self, orders: Vec<Order>) -> Result<Reply, DeskError> {
        let mut reply = Reply::new(Outcome::Status);
        for order in &orders {
            self.look_up(self.decided_by, order.id.as_str()).await?;
            self.thread.turn_to(&order.id);
            self.describe(&mut reply, order);
        }
        if orders.len() > 1 {
            self.thread.order = None;
        } else if let [order] = &orders[..] {
            reply.buttons.extend(self.refund_button(order));
        }
        Ok(reply.with_person(&self.voice()))
    }

    /// `None` where asking for a refund could lead nowhere.
    fn refund_button(&self, order: &Order) -> Option<Button> {
        let is_early = is_on_its_way(order) && order.due_on.is_none_or(|due| due >= self.desk().clock.today());
        let has_open_refund = self.refunds.iter().any(|refund| refund.order == order.id && refund.status.is_open());
        let refund = Choice::Refund { order: order.id.clone(), request: Request::default() };
        let is_possible = !is_early && !has_open_refund && !Balance::of(order, &self.refunds).left().is_zero();
        is_possible.then(|| self.voice().button("button-refund", refund))
    }

    fn describe(&self, reply: &mut Reply, order: &Order) {
        let voice = self.voice();
        let cite = reply.speech.cite_order(&voice, order);
        reply.speech.add(voice.about_order("order-status", order, &cite));
        if is_on_its_way(order) {
            if let Some(due) = order.due_on {
                let key = if due < self.desk().clock.today() { "order-late" } else { "not-due" };
                reply.speech.add(voice.say_with(key, &[("date", &voice.date(due)), ("cite", "")]));
            }
            if let Some(tracking) = &order.tracking {
                reply.speech.add(voice.say_with("order-tracking", &[("tracking", tracking)]));
            }
        }
        for refund in self.latest_refunds(|refund| refund.order == order.id) {
            reply.tell(&voice, refund, order);
        }
    }

    pub async fn refund_status(&mut self, reading: &Reading) -> Result<Reply, DeskError> {
        if let Some(reply) = self.ask_to_sign_in() {
            return Ok(reply);
        }
        let orders = self.orders.clone();
        let named = match reading.pointed_at(&orders, &self.thread) {
            Some(Target::NotFound(typed)) => return self.not_found(&typed, show_order).await,
            Some(Target::One(order)) => vec![order],
            Some(Target::OneOf(orders)) => orders,
            None => Vec::new(),
        };
        if let [order] = named[..] {
            self.look_up(self.decided_by, order.id.as_str()).await?;
            self.thread.turn_to(&order.id);
        }
        let (mut reply, voice) = (Reply::new(Outcome::Status), self.voice());
        for refund in
            self.latest_refunds(|refund| named.is_empty() || named.iter().any(|order| order.id == refund.order))
        {
            if let Some(order) = orders.iter().find(|order| order.id == refund.order) {
                reply.tell(&voice, refund, order);
            }
        }
        if reply.cards.is_empty() {
            let sentence = match named[..] {
                [order] => voice.about_order("no-refund-on-order", order, &reply.speech.cite_order(&voice, order)),
                _ => voice.say("no-refund"),
            };
            reply.speech.add(sentence);
            if let [order] = named[..] {
                reply.buttons.extend(self.refund_button(order));
            }
        }
        Ok(reply.with_person(&voice))
    }

    /// Oldest first. A withdrawn offer never was a refund.
    fn latest_refunds(&self, wanted: impl Fn(&Refund) -> bool) -> Vec<&Refund> {
        let mut refunds: Vec<&Refund> =
            self.refunds.iter().filter(|it| it.status != Status::Withdrawn && wanted(it)).collect();
        refunds.split_off(refunds.len().saturating_sub(MAX_TOLD))
    }
}
