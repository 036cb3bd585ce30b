use crate::{
    Desk, DeskError,
    store::{Connection, Tx},
};
use domain::{chat::Body, ids::ConversationId, time::UnixMs};

/// One transaction, with the events that tell of it. Pages hear of them only once it has committed.
pub(crate) struct Change<'d> {
    pub desk: &'d Desk,
    pub now: UnixMs,
    tx: Tx,
    emitted: Vec<(ConversationId, i64)>,
}

impl Desk {
    pub(crate) async fn change(&self) -> Result<Change<'_>, DeskError> {
        let tx = self.store.write().await?;
        Ok(Change { desk: self, now: self.clock.now(), tx, emitted: Vec::new() })
    }
}

impl Change<'_> {
    pub fn db(&mut self) -> &mut Connection {
        &mut self.tx
    }

    /// Gives the event's id.
    pub async fn emit(&mut self, conversation: &ConversationId, body: Body) -> Result<i64, DeskError> {
        let query = "INSERT INTO events (id, conversation_id, at, body)
                     VALUES ((SELECT MAX(id) + 1 FROM (SELECT MAX(id) AS id FROM events
                                                       UNION ALL SELECT id FROM event_floor) AS given), $1, $2, $3)
                     RETURNING id";
        let query = sqlx::query_scalar(query).bind(conversation.as_str()).bind(self.now.0);
        let id = query.bind(serde_json::to_string(&body)?).fetch_one(self.db()).await?;
        self.emitted.push((conversation.clone(), id));
        Ok(id)
    }

    /// The id of the last event that this change has emitted.
    pub fn last_event(&self) -> Option<i64> {
        self.emitted.last().map(|(_, event)| *event)
    }

    pub async fn commit(self) -> Result<(), DeskError> {
        self.tx.commit().await?;
        for (conversation, event) in &self.emitted {
            self.desk.live.announce(conversation, *event);
        }
        Ok(())
    }
}
