//! Deletes what has been kept long enough.

use super::delete_conversation;
use crate::{Desk, DeskError, api::ATTEMPTS_KEPT_MS, customers::GUEST_PREFIX};
use domain::time::DAY_MS;
use serde::Deserialize;

/// Conversations deleted in one transaction, so that the chat's writes get their turn.
const BATCH: i64 = 50;
/// Long enough for the owner to learn from `doctor` that a notice failed.
const NOTICE_DAYS: i64 = 14;

/// `[privacy]` in `cartwise.toml`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PrivacySettings {
    /// 0 keeps conversations for ever.
    pub keep_days: u32,
}

impl Default for PrivacySettings {
    fn default() -> Self {
        Self { keep_days: 365 }
    }
}

impl PrivacySettings {
    pub(crate) const INITIAL_TEXT: &str = r#"
[privacy]
# A conversation and its traces are deleted this many days after it last changed. 0 keeps them for ever.
keep_days = 365
"#;
}

impl Desk {
    /// A server calls this at its start and every hour.
    pub async fn forget_old_records(&self) -> Result<(), DeskError> {
        let now = self.clock.now().0;
        let keep_days = i64::from(self.shop.settings.privacy.keep_days);
        while keep_days > 0 && !self.stopping.is_cancelled() && self.forget_some(now - keep_days * DAY_MS).await? {}

        let mut tx = self.store.write().await?;
        for (statement, before) in [
            ("DELETE FROM sign_in_codes WHERE asked_at <= $1", now - DAY_MS),
            ("DELETE FROM sign_in_links WHERE expires_at <= $1", now),
            ("DELETE FROM customer_passes WHERE expires_at <= $1", now),
            ("DELETE FROM offer_links WHERE expires_at <= $1", now),
            ("DELETE FROM api_attempts WHERE created_at <= $1", now - ATTEMPTS_KEPT_MS),
            ("DELETE FROM outbox WHERE next_try_at IS NULL AND created_at <= $1", now - NOTICE_DAYS * DAY_MS),
        ] {
            sqlx::query(statement).bind(before).execute(&mut *tx).await?;
        }
        Ok(tx.commit().await?)
    }

    /// False when none was left. A conversation in which anybody still waits is kept, however old.
    async fn forget_some(&self, quiet_since: i64) -> Result<bool, DeskError> {
        let old = "SELECT id, customer_id FROM conversations c WHERE updated_at < $1
                   AND NOT EXISTS (SELECT 1 FROM events WHERE conversation_id = c.id AND at >= $1)
                   AND NOT EXISTS (SELECT 1 FROM messages WHERE conversation_id = c.id AND answered = 0)
                   AND NOT EXISTS (SELECT 1 FROM hand_overs WHERE conversation_id = c.id AND ended_at IS NULL)
                   AND NOT EXISTS (SELECT 1 FROM refunds WHERE conversation_id = c.id
                                   AND status IN ('offered', 'awaiting_approval', 'approved'))
                   LIMIT $2";
        let guest = "DELETE FROM customers WHERE id = $1
                     AND NOT EXISTS (SELECT 1 FROM conversations WHERE customer_id = $1)
                     AND NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = $1)
                     AND NOT EXISTS (SELECT 1 FROM refunds WHERE customer_id = $1)";
        let mut tx = self.store.write().await?;
        let old: Vec<(String, String)> = sqlx::query_as(old).bind(quiet_since).bind(BATCH).fetch_all(&mut *tx).await?;
        for (conversation, customer) in &old {
            delete_conversation(&mut tx, conversation).await?;
            if customer.starts_with(GUEST_PREFIX) {
                sqlx::query(guest).bind(customer).execute(&mut *tx).await?;
            }
        }
        tx.commit().await?;
        Ok(!old.is_empty())
    }
}
