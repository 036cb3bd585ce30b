//! Reading a conversation's events, stored and live.

use super::Conversation;
use crate::{
    Desk, DeskError, Reader,
    store::{Connection, Row, columns::Columns},
};
use domain::{
    chat::{Body, Button, Event},
    ids::ConversationId,
};
use futures::stream::BoxStream;

impl Desk {
    /// The stored events after `after`, then each new one, until the desk stops.
    pub async fn follow(
        &self,
        reader: Reader<'_>,
        conversation: &ConversationId,
        mut after: i64,
    ) -> Result<BoxStream<'static, Event>, DeskError> {
        let conversation = Conversation::load_for(&mut *self.read().await?, reader, conversation).await?.id;
        let (desk, mut newest) = (self.clone(), self.live.watch(&conversation));
        let visit = matches!(reader, Reader::Customer(_)).then(|| self.presence.enter(&conversation));
        Ok(Box::pin(async_stream::stream! {
            let _visit = visit;
            loop {
                // On a failed read the stream ends, and the page resumes from the last id that it has.
                let Ok(events) = desk.events(&conversation, after).await else { break };
                for event in events {
                    after = event.id;
                    yield event;
                }
                if !matches!(desk.stopping.run_until_cancelled(newest.changed()).await, Some(Ok(()))) {
                    break;
                }
            }
        }))
    }

    pub(crate) async fn events(&self, conversation: &ConversationId, after: i64) -> Result<Vec<Event>, DeskError> {
        let query = sqlx::query("SELECT id, at, body FROM events WHERE conversation_id = $1 AND id > $2 ORDER BY id");
        let rows = query.bind(conversation.as_str()).bind(after).fetch_all(self.store.reader()).await?;
        let event = |row: &Row| {
            Ok(Event { id: row.number("id")?, when: self.clock.moment(row.number("at")?), body: row.json("body")? })
        };
        rows.iter().map(event).collect()
    }
}

pub(crate) async fn newest_id(db: &mut Connection) -> Result<i64, DeskError> {
    Ok(sqlx::query_scalar("SELECT COALESCE(MAX(id), 0) FROM events").fetch_one(db).await?)
}

/// The buttons under the last reply, unless the customer has sent something since.
pub(crate) async fn last_buttons(db: &mut Connection, conversation: &ConversationId) -> Result<Vec<Button>, DeskError> {
    let query = "SELECT body FROM events WHERE conversation_id = $1
                 AND id > (SELECT COALESCE(MAX(event_id), 0) FROM messages WHERE conversation_id = $1) ORDER BY id DESC";
    for row in sqlx::query(query).bind(conversation.as_str()).fetch_all(db).await? {
        if let Body::Buttons(buttons) = row.json("body")? {
            return Ok(buttons);
        }
    }
    Ok(Vec::new())
}
