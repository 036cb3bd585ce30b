//! Which conversations a customer has open in this process. A hidden tab holds no stream, so it does not count.

use domain::ids::ConversationId;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};
use tokio::sync::watch;

/// A reload, or a connection that dropped, is back within this.
const RETURN_WITHIN: Duration = Duration::from_secs(2);

type Door = watch::Sender<Visits>;

#[derive(Default)]
pub(crate) struct Presence(Mutex<HashMap<ConversationId, Weak<Door>>>);

#[derive(Default)]
struct Visits {
    open: usize,
    last_ended: Option<Instant>,
}

/// The customer is there for as long as this lives.
pub(crate) struct Visit(Arc<Door>);

impl Presence {
    pub fn enter(&self, conversation: &ConversationId) -> Visit {
        let door = self.door(conversation);
        door.send_modify(|visits| visits.open += 1);
        Visit(door)
    }

    pub fn includes(&self, conversation: &ConversationId) -> bool {
        self.doors().get(conversation).and_then(Weak::upgrade).is_some_and(|door| door.borrow().open > 0)
    }

    /// The caller whose stream has ended polls from now on, and so has not left.
    pub fn polls(&self, conversation: &ConversationId) {
        self.door(conversation).send_modify(|visits| visits.last_ended = None);
    }

    /// Completes once the customer has closed their last stream, from now on, and stayed away. Somebody who follows no
    /// stream, such as a program that polls, never leaves.
    pub fn departure(&self, conversation: &ConversationId) -> impl Future<Output = ()> + Send + use<> {
        let (door, since) = (self.door(conversation), Instant::now());
        async move {
            let mut changes = door.subscribe();
            loop {
                let left_at = {
                    let visits = changes.borrow_and_update();
                    visits.last_ended.filter(|at| visits.open == 0 && *at >= since)
                };
                let Some(left_at) = left_at else {
                    _ = changes.changed().await;
                    continue;
                };
                if tokio::time::timeout_at((left_at + RETURN_WITHIN).into(), changes.changed()).await.is_err() {
                    return;
                }
            }
        }
    }

    fn door(&self, conversation: &ConversationId) -> Arc<Door> {
        let mut doors = self.doors();
        if doors.len() == doors.capacity() {
            doors.retain(|_, door| door.strong_count() > 0);
        }
        let door = doors.get(conversation).and_then(Weak::upgrade).unwrap_or_default();
        doors.insert(conversation.clone(), Arc::downgrade(&door));
        door
    }

    fn doors(&self) -> MutexGuard<'_, HashMap<ConversationId, Weak<Door>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.0.send_modify(|visits| (visits.open, visits.last_ended) = (visits.open - 1, Some(Instant::now())));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_caller_who_polls_after_their_stream_ended_has_not_left() {
        let presence = Presence::default();
        let [polls, leaves]: [ConversationId; 2] = ["polls", "leaves"].map(|id| id.parse().unwrap());
        let departures = (presence.departure(&polls), presence.departure(&leaves));
        drop([presence.enter(&polls), presence.enter(&leaves)]);
        presence.polls(&polls);
        tokio::select! {
            biased;
            () = departures.0 => panic!("the caller who polls was taken to have left"),
            () = departures.1 => {}
        }
    }
}
