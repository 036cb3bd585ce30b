//! Conversations: who holds each, its messages and its events.

mod change;
mod chat;
pub(crate) mod claims;
pub(crate) mod events;
pub(crate) mod hand_overs;
pub(crate) mod live;
pub(crate) mod messages;

pub(crate) use change::Change;

use crate::{
    DeskError, Reader,
    agent::thread::Thread,
    store::{Connection, columns::Columns},
};
use domain::{
    chat::Holder,
    ids::{ConversationId, CustomerId},
    language::Language,
};

#[derive(Debug, Clone)]
pub(crate) struct Conversation {
    pub id: ConversationId,
    pub customer: CustomerId,
    pub language: Language,
    pub thread: Thread,
    pub holder: Holder,
    pub hand_over_reason: Option<String>,
}

impl Conversation {
    pub async fn load(db: &mut Connection, id: &ConversationId) -> Result<Self, DeskError> {
        let query = "SELECT c.*, h.reason, h.taken_by FROM conversations c
                     LEFT JOIN hand_overs h ON h.conversation_id = c.id AND h.ended_at IS NULL WHERE c.id = $1";
        let row = sqlx::query(query).bind(id.as_str()).fetch_optional(db).await?.ok_or_else(not_found)?;
        let hand_over_reason: Option<String> = row.word("reason")?;
        Ok(Self {
            id: id.clone(),
            customer: row.word("customer_id")?,
            language: row.word("language")?,
            thread: row.json("thread")?,
            holder: if hand_over_reason.is_some() { hand_overs::holder(&row)? } else { Holder::Desk },
            hand_over_reason,
        })
    }

    /// Someone else's conversation is as absent as one that never was.
    pub async fn load_for(db: &mut Connection, reader: Reader<'_>, id: &ConversationId) -> Result<Self, DeskError> {
        let conversation = Self::load(db, id).await?;
        match reader {
            Reader::Customer(customer) if customer.id != conversation.customer => Err(not_found()),
            Reader::Customer(_) | Reader::Staff(_) => Ok(conversation),
        }
    }

    pub fn is_with_staff(&self) -> bool {
        matches!(self.holder, Holder::Staff(_))
    }

    /// Stores the language and the thread.
    pub async fn save(&self, db: &mut Connection) -> Result<(), DeskError> {
        let query = sqlx::query("UPDATE conversations SET language = $2, thread = $3 WHERE id = $1");
        query
            .bind(self.id.as_str())
            .bind(self.language.tag())
            .bind(serde_json::to_string(&self.thread)?)
            .execute(db)
            .await?;
        Ok(())
    }
}

pub(crate) fn not_found() -> DeskError {
    DeskError::NotFound("There is no such conversation.".to_owned())
}
