//! Writes notices in the transaction of the thing that they report, so that neither exists without the other.

use super::Channel;
use crate::{DeskError, access::fingerprint, conversations::Change, mail::Letter, store::columns::word};
use domain::ids::{ConversationId, CustomerId};
use serde_json::{Value, json};

/// Long enough for an approval that a provider pays at once to make one mail, and not two.
const CUSTOMER_DELAY_MS: i64 = 10_000;

/// One thing that happened.
pub(super) struct Occasion<'a> {
    /// The same key again is the same occasion.
    pub key: String,
    pub customer: &'a CustomerId,
    pub conversation: Option<&'a ConversationId>,
}

pub(super) struct StaffNotice {
    /// The webhook's `type`.
    pub kind: &'static str,
    pub headline: String,
    pub detail: String,
    /// The console's page for it.
    pub path: String,
    pub data: Value,
}

impl Occasion<'_> {
    pub async fn tell_staff(&self, change: &mut Change<'_>, notice: StaffNotice) -> Result<(), DeskError> {
        let settings = &change.desk.shop.settings;
        let StaffNotice { kind, headline, detail, path, mut data } = notice;
        let url = settings.public_url.as_ref().map(|origin| format!("{origin}{path}"));
        let subject = format!("{}: {headline}", settings.name);
        for address in &settings.notify.emails {
            let text = format!("{headline}.\n\n{detail}\n\n{}\n", url.as_ref().unwrap_or(&path));
            let letter = Letter { to: address.bare(), subject: subject.clone(), text };
            self.add(change, Channel::Mail, &letter.to, None, serde_json::to_string(&letter)?).await?;
        }
        if settings.notify.webhook.is_some() {
            data["url"] = json!(url);
            let timestamp = jiff::Timestamp::from_millisecond(change.now.0).unwrap_or_default();
            let body = json!({"type": kind, "timestamp": timestamp, "data": data});
            self.add(change, Channel::Webhook, "", None, body.to_string()).await?;
        }
        Ok(())
    }

    pub async fn tell_customer(&self, change: &mut Change<'_>, topic: &str, letter: Letter) -> Result<(), DeskError> {
        let outdated = sqlx::query("DELETE FROM outbox WHERE topic = $1 AND id <> $2 AND next_try_at IS NOT NULL");
        outdated.bind(topic).bind(self.id_for("customer")).execute(change.db()).await?;
        self.add(change, Channel::Mail, "customer", Some(topic), serde_json::to_string(&letter)?).await
    }

    fn id_for(&self, recipient: &str) -> String {
        format!("msg_{}", &fingerprint(&format!("{} {recipient}", self.key))[..32])
    }

    async fn add(
        &self,
        change: &mut Change<'_>,
        channel: Channel,
        recipient: &str,
        topic: Option<&str>,
        content: String,
    ) -> Result<(), DeskError> {
        if change.desk.shop.settings.demo {
            return Ok(());
        }
        sqlx::query(
            "INSERT INTO outbox (id, channel, customer_id, conversation_id, topic, content, created_at, next_try_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (id) DO NOTHING",
        )
        .bind(self.id_for(recipient))
        .bind(word(&channel))
        .bind(self.customer.as_str())
        .bind(self.conversation.map(ConversationId::as_str))
        .bind(topic)
        .bind(content)
        .bind(change.now.0)
        .bind(change.now.0 + topic.map_or(0, |_| CUSTOMER_DELAY_MS))
        .execute(change.db())
        .await?;
        Ok(())
    }
}
