//! What customers and supervisors did and were shown, as they would tell it. The desk's records are held to this.

use crate::site::Refused;
use anyhow::Result;
use domain::{
    chat::RefundCard,
    ids::{ConversationId, MessageId, RefundId},
    refund::Status,
};
use std::{collections::HashSet, time::Duration};
use tokio::sync::watch;

const RETRY_AFTER: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Default)]
pub struct Seen {
    /// Messages that the server said it had taken.
    pub accepted: Vec<(ConversationId, MessageId)>,
    /// Each customer with the orders that they wrote about.
    pub named: HashSet<(String, String)>,
    /// Customer, refund and amount of each yes that was sent, whether or not it arrived.
    pub yeses: HashSet<(String, RefundId, i64)>,
    pub accepted_yeses: HashSet<RefundId>,
    /// Sent, whether or not they arrived.
    pub approvals: HashSet<RefundId>,
    pub cards: HashSet<(RefundId, i64, Status)>,
    /// Answers with a status of 500 or more.
    pub server_errors: Vec<String>,
}

#[derive(Default)]
pub(super) struct Witness(watch::Sender<Seen>);

impl Witness {
    pub fn note<T>(&self, change: impl FnOnce(&mut Seen) -> T) {
        self.0.send_modify(|seen| drop(change(seen)));
    }

    pub fn sees(&self, card: &RefundCard) {
        self.note(|seen| seen.cards.insert((card.id.clone(), card.amount_minor.minor(), card.status)));
    }

    pub fn so_far(&self) -> Seen {
        self.0.borrow().clone()
    }

    pub async fn accepts_more(&self, messages: usize) {
        let enough = self.0.borrow().accepted.len() + messages;
        _ = self.0.subscribe().wait_for(|seen| seen.accepted.len() >= enough).await;
    }

    /// Repeats a request until a server takes it or refuses it for good, as a page does.
    pub async fn insist<T>(&self, mut request: impl AsyncFnMut() -> Result<T>) -> Result<T> {
        loop {
            let error = match request().await {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            match error.downcast_ref::<Refused>() {
                Some(refused) if refused.status.is_client_error() => return Err(error),
                Some(refused) => self.note(|seen| seen.server_errors.push(refused.to_string())),
                None if error.is::<serde_json::Error>() => return Err(error),
                None => {}
            }
            tokio::time::sleep(RETRY_AFTER).await;
        }
    }
}
