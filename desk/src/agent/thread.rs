//! What a conversation's turns have settled so far, so that a short answer can be understood.

use domain::{
    chat::Choice,
    ids::{OrderId, RefundId},
    refund::Request,
    time::UnixMs,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Thread {
    /// The order last spoken of.
    pub order: Option<OrderId>,
    /// The refund request on that order, as far as it has come.
    pub request: Request,
    pub asked: Option<Asked>,
    /// The last reply told where an order is, so "and the lamp?" asks the same of another.
    pub told_status: bool,
    /// What a typed yes means after the last reply.
    pub yes: Option<Choice>,
    /// The last reply's final event. A message from before it cannot be an answer to it.
    pub replied_event: i64,
    pub replied_at: UnixMs,
}

/// The question that waits for an answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Asked {
    /// Which order? Each option is what naming that order would mean.
    Order {
        for_refund: bool,
        options: Vec<Choice>,
    },
    Reason,
    Items,
    Units {
        item: usize,
    },
    Amount,
    Offer(RefundId),
}

impl Thread {
    pub fn drop_question(&mut self) {
        (self.asked, self.yes) = (None, None);
    }

    pub fn turn_to(&mut self, order: &OrderId) {
        if self.order.as_ref() != Some(order) {
            (self.order, self.request) = (Some(order.clone()), Request::default());
        }
    }

    /// Whether the order is among those that the customer was asked to pick from.
    pub fn offers_order(&self, order: &OrderId) -> bool {
        self.option_for(order).is_some()
    }

    /// What the customer has already said about a refund on this order.
    pub fn draft_for(&self, order: &OrderId) -> Request {
        match self.option_for(order) {
            Some(Choice::Refund { request, .. }) => request.clone(),
            _ if self.order.as_ref() == Some(order) => self.request.clone(),
            _ => Request::default(),
        }
    }

    fn option_for(&self, id: &OrderId) -> Option<&Choice> {
        let Some(Asked::Order { options, .. }) = &self.asked else { return None };
        options
            .iter()
            .find(|option| matches!(option, Choice::Order(order) | Choice::Refund { order, .. } if order == id))
    }
}
