//! Which process answers a message. The one that stores it has the claim, and renews it while it works. Once a claim
//! has run out any server may take the message over, and from then on the first can show nothing more for it.

use super::{Change, messages::Message};
use crate::{
    Desk, DeskError,
    store::{
        Connection, Row,
        columns::{Columns, new_id},
    },
};
use domain::{ids::ConversationId, time::UnixMs};
use std::{convert::Infallible, time::Duration};

/// The longest that a dead process's messages wait.
const LASTS_MS: i64 = 10_000;
const RENEW_EVERY: Duration = Duration::from_secs(4);

pub(super) fn new(now: UnixMs) -> (String, i64) {
    (new_id(), now.0 + LASTS_MS)
}

/// False once another has taken the message over, or a run has answered it.
pub(crate) async fn stands(
    db: &mut Connection,
    conversation: &ConversationId,
    message: &Message,
) -> Result<bool, DeskError> {
    let query = "SELECT id FROM messages WHERE conversation_id = $1 AND id = $2 AND claim = $3 AND run_id IS NULL";
    let query = sqlx::query(query).bind(conversation.as_str()).bind(message.id.as_str()).bind(&message.claim);
    Ok(query.fetch_optional(db).await?.is_some())
}

impl Desk {
    /// Renews the claim for as long as this is polled.
    pub(crate) async fn keep_claim(&self, conversation: &ConversationId, message: &Message) -> Infallible {
        loop {
            tokio::time::sleep(RENEW_EVERY).await;
            if let Err(error) = self.end_claim_in(LASTS_MS, conversation, message).await {
                tracing::warn!(%error, "the claim on a message could not be renewed");
            }
        }
    }

    /// Leaves the message to the first server that looks.
    pub(crate) async fn give_up_claim(
        &self,
        conversation: &ConversationId,
        message: &Message,
    ) -> Result<(), DeskError> {
        self.end_claim_in(-LASTS_MS, conversation, message).await
    }

    async fn end_claim_in(&self, ms: i64, conversation: &ConversationId, message: &Message) -> Result<(), DeskError> {
        let mut change = self.change().await?;
        let query = "UPDATE messages SET claimed_until = $4 WHERE conversation_id = $1 AND id = $2 AND claim = $3";
        let query = sqlx::query(query).bind(conversation.as_str()).bind(message.id.as_str()).bind(&message.claim);
        query.bind(change.now.0 + ms).execute(change.db()).await?;
        change.commit().await
    }

    /// For a process that found itself alone with the shop at `then`: whoever held the earlier claims is dead.
    pub(crate) async fn void_claims_from_before(&self, then: UnixMs) -> Result<(), DeskError> {
        let Some(mut change) = self.change_if_a_claim_ends_by(UnixMs(i64::MAX)).await? else { return Ok(()) };
        let query = sqlx::query("UPDATE messages SET claimed_until = 0 WHERE answered = 0 AND received_at <= $1");
        query.bind(then.0).execute(change.db()).await?;
        change.commit().await
    }

    /// Claims every unanswered message that nobody is at work on.
    pub(crate) async fn claim_orphans(&self) -> Result<Vec<(ConversationId, Message)>, DeskError> {
        let Some(mut change) = self.change_if_a_claim_ends_by(self.clock.now()).await? else { return Ok(Vec::new()) };
        let (claim, until) = new(change.now);
        let query = "UPDATE messages SET claim = $1, claimed_until = $2 WHERE answered = 0 AND claimed_until <= $3
                     RETURNING *";
        let rows = sqlx::query(query).bind(claim).bind(until).bind(change.now.0).fetch_all(change.db()).await?;
        change.commit().await?;
        rows.iter().map(|row: &Row| Ok((row.word("conversation_id")?, Message::from_row(row)?))).collect()
    }

    /// Nearly always none does, and finding that out needs no lock.
    async fn change_if_a_claim_ends_by(&self, time: UnixMs) -> Result<Option<Change<'_>>, DeskError> {
        let query = sqlx::query("SELECT id FROM messages WHERE answered = 0 AND claimed_until <= $1 LIMIT 1");
        match query.bind(time.0).fetch_optional(self.store.reader()).await? {
            Some(_) => self.change().await.map(Some),
            None => Ok(None),
        }
    }
}
