//! Wakes the streams that wait for new events. The events themselves are rows, so a missed wake-up loses nothing.

use crate::{Desk, DeskError, store::columns::Columns};
use domain::ids::ConversationId;
use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tokio::sync::watch;

#[derive(Default)]
pub(crate) struct Live {
    /// The newest event of the whole shop.
    shop: watch::Sender<i64>,
    conversations: Mutex<HashMap<ConversationId, watch::Sender<i64>>>,
    /// The newest event that was read back from the store, where other processes write too.
    polled: tokio::sync::Mutex<Option<i64>>,
}

impl Live {
    pub fn watch_shop(&self) -> watch::Receiver<i64> {
        self.shop.subscribe()
    }

    pub fn watch(&self, conversation: &ConversationId) -> watch::Receiver<i64> {
        self.watched().entry(conversation.clone()).or_default().subscribe()
    }

    pub fn announce(&self, conversation: &ConversationId, event: i64) {
        let raise = |newest: &mut i64| std::mem::replace(newest, event.max(*newest)) < event;
        self.shop.send_if_modified(raise);
        if let Some(watched) = self.watched().get(conversation) {
            watched.send_if_modified(raise);
        }
    }

    fn watched(&self) -> MutexGuard<'_, HashMap<ConversationId, watch::Sender<i64>>> {
        self.conversations.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Desk {
    pub(crate) async fn announce_new_events(&self) -> Result<(), DeskError> {
        self.live.watched().retain(|_, watched| watched.receiver_count() > 0);
        let mut polled = self.live.polled.lock().await;
        let mut db = self.read().await?;
        let Some(after) = *polled else {
            *polled = Some(super::events::newest_id(&mut db).await?);
            return Ok(());
        };
        let query = sqlx::query("SELECT id, conversation_id FROM events WHERE id > $1 ORDER BY id");
        for row in query.bind(after).fetch_all(&mut *db).await? {
            let event = row.number("id")?;
            self.live.announce(&row.word("conversation_id")?, event);
            *polled = Some(event);
        }
        Ok(())
    }
}
