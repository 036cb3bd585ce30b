//! Which conversations a customer has open in this process. A hidden tab holds no stream, so it does not count.

use domain::ids::ConversationId;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

#[derive(Default)]
pub(crate) struct Presence(Mutex<HashMap<ConversationId, Weak<()>>>);

impl Presence {
    /// The customer is there for as long as the returned value lives.
    pub fn enter(&self, conversation: &ConversationId) -> Arc<()> {
        let mut open = self.open();
        open.retain(|_, visit| visit.strong_count() > 0);
        let visit = open.get(conversation).and_then(Weak::upgrade).unwrap_or_default();
        open.insert(conversation.clone(), Arc::downgrade(&visit));
        visit
    }

    pub fn includes(&self, conversation: &ConversationId) -> bool {
        self.open().get(conversation).is_some_and(|visit| visit.strong_count() > 0)
    }

    fn open(&self) -> MutexGuard<'_, HashMap<ConversationId, Weak<()>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
