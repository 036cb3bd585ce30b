//! Empties the outbox. A notice is delivered at least once: a crash just after sending repeats it, under the same id.

use crate::{
    Desk, DeskError,
    mail::Undelivered,
    store::{
        Row,
        columns::{Columns, storable, word},
    },
};
use domain::{ids::ConversationId, time::HOUR_MS};
use serde::Serialize;

const MINUTE_MS: i64 = 60_000;
/// The waits after each failed try: ten tries in about three days.
const WAITS_MS: [i64; 9] = [
    5_000,
    MINUTE_MS,
    5 * MINUTE_MS,
    30 * MINUTE_MS,
    2 * HOUR_MS,
    6 * HOUR_MS,
    12 * HOUR_MS,
    24 * HOUR_MS,
    24 * HOUR_MS,
];
/// Longer than a try can take, so that no other process sends the notice meanwhile.
const CLAIM_MS: i64 = MINUTE_MS;
/// A customer who has the chat open now, and still has after this, has seen the news.
const STAY_MS: i64 = MINUTE_MS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Mail,
    Webhook,
}

enum Next {
    Done,
    TryAgain { after_ms: i64, problem: Option<String> },
    GiveUp(String),
}

impl Desk {
    /// Tries each of the channel's notices that is due, oldest first. A server calls this every second.
    pub async fn deliver_notices(&self, channel: Channel) -> Result<(), DeskError> {
        while let Some(notice) = self.claim_notice(channel).await? {
            let Some(next) = self.stopping.run_until_cancelled(self.try_notice(channel, &notice)).await else { break };
            self.settle_notice(notice.word("id")?, next?).await?;
        }
        Ok(())
    }

    /// How many notices have failed and are still undelivered, and why the latest did.
    pub(crate) async fn undelivered_notices(&self) -> Result<Option<(i64, String)>, DeskError> {
        let query = "SELECT COUNT(*) OVER (), problem FROM outbox WHERE problem IS NOT NULL
                     ORDER BY created_at DESC LIMIT 1";
        Ok(sqlx::query_as(query).fetch_optional(self.store.reader()).await?)
    }

    async fn claim_notice(&self, channel: Channel) -> Result<Option<Row>, DeskError> {
        let now = self.clock.now().0;
        let due = "SELECT id FROM outbox WHERE channel = $1 AND next_try_at <= $2 ORDER BY next_try_at LIMIT 1";
        let due = sqlx::query_scalar(due).bind(word(&channel)).bind(now).fetch_optional(self.store.reader());
        let Some(id): Option<String> = due.await? else { return Ok(None) };
        let mut tx = self.store.write().await?;
        let claim = "UPDATE outbox SET tries = tries + 1, next_try_at = $3 WHERE id = $1 AND next_try_at <= $2
                     RETURNING id, conversation_id, topic, content, tries";
        let notice = sqlx::query(claim).bind(id).bind(now).bind(now + CLAIM_MS).fetch_optional(&mut *tx).await?;
        tx.commit().await?;
        Ok(notice)
    }

    async fn try_notice(&self, channel: Channel, notice: &Row) -> Result<Next, DeskError> {
        let (id, tries): (String, usize) = (notice.word("id")?, notice.number("tries")?);
        let conversation: Option<ConversationId> = notice.word("conversation_id")?;
        let for_customer = notice.word::<Option<String>>("topic")?.is_some();
        if for_customer && conversation.is_some_and(|conversation| self.presence.includes(&conversation)) {
            return Ok(if tries == 1 { Next::TryAgain { after_ms: STAY_MS, problem: None } } else { Next::Done });
        }
        let webhook = self.outside.get().and_then(|outside| outside.webhook.as_ref());
        let sent = match (channel, self.mailer(), webhook) {
            (Channel::Mail, Some(mailer), _) => mailer.send(&id, notice.json("content")?).await,
            (Channel::Webhook, _, Some(webhook)) => webhook.call(&id, notice.word("content")?, self.clock.now()).await,
            _ => Err(Undelivered::for_now("the settings no longer say where to send it")),
        };
        let Err(Undelivered { problem, worth_retrying }) = sent else { return Ok(Next::Done) };
        let wait = WAITS_MS.get(tries - 1).filter(|_| worth_retrying);
        tracing::warn!(id, tries, will_retry = wait.is_some(), problem, "a notice was not delivered");
        Ok(match wait {
            Some(&after_ms) => Next::TryAgain { after_ms, problem: Some(problem) },
            None => Next::GiveUp(problem),
        })
    }

    async fn settle_notice(&self, id: String, next: Next) -> Result<(), DeskError> {
        let (next_try_at, problem) = match next {
            Next::Done => (None, None),
            Next::TryAgain { after_ms, problem } => (Some(self.clock.now().0 + after_ms), problem),
            Next::GiveUp(problem) => (None, Some(problem)),
        };
        let query = "UPDATE outbox SET next_try_at = $2, problem = $3,
                         content = CASE WHEN $2 IS NULL THEN NULL ELSE content END
                     WHERE id = $1";
        let mut tx = self.store.write().await?;
        sqlx::query(query).bind(id).bind(next_try_at).bind(problem.as_deref().map(storable)).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}
