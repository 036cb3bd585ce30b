//! What the chooser is told beside the message. A small model does not feed one tool's result into the next call.

use crate::{
    agent::{
        read::Target,
        session::NO_SUCH_ORDER,
        thread::{Asked, Thread},
    },
    voice::Voice,
};
use domain::order::Order;
use serde::{Deserialize, Serialize};

const MAX_FACTS_OF_A_KIND: usize = 3;
const ASKED_FOR_REFUND: &str = "The customer has asked for a refund.";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Briefing {
    /// The number of the order that the message is about, if code can tell.
    pub order: Option<String>,
    /// The orders that it may be about, and the customer's open cases.
    pub facts: Vec<String>,
    pub refund_under_way: bool,
}

impl Briefing {
    pub(crate) fn new(voice: &Voice, target: &Target, open_cases: &[String], refund_under_way: bool) -> Self {
        let (order, mut facts) = match target {
            Target::One(order) => (Some(order.id.to_string()), vec![order_fact(voice, order)]),
            Target::OneOf(orders) => {
                (None, orders.iter().take(MAX_FACTS_OF_A_KIND).map(|order| order_fact(voice, order)).collect())
            }
            Target::NotFound(typed) => (Some(typed.clone()), vec![format!("Order {typed}: {NO_SUCH_ORDER}.")]),
        };
        facts.extend(open_cases.iter().take(MAX_FACTS_OF_A_KIND).map(|case| format!("{case}.")));
        Self { order, facts, refund_under_way }
    }

    /// A tuned model gets only the facts that a call depends on.
    pub(super) fn lines(&self, tuned: bool) -> impl Iterator<Item = String> {
        let number = self.order.iter().map(|order| format!("Order {order}"));
        let facts = if tuned { number.collect() } else { self.facts.clone() };
        facts.into_iter().chain(self.refund_under_way.then(|| ASKED_FOR_REFUND.to_owned()))
    }
}

pub(crate) fn refund_under_way(thread: &Thread) -> bool {
    thread.asked.as_ref().is_some_and(|asked| !matches!(asked, Asked::Order { for_refund: false, .. }))
}

pub(super) fn order_fact(voice: &Voice, order: &Order) -> String {
    voice.about_order("order-status", order, "")
}
