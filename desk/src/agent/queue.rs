//! Takes messages in, and runs each conversation's turns in order.

use super::{
    Routing,
    read::whole_word,
    turn::{Ending, Turn},
};
use crate::{
    Customer, Desk, DeskError, Reader,
    conversations::{
        Conversation,
        messages::{self, MAX_WAITING, Message},
    },
    customers,
};
use domain::{
    chat::Input,
    ids::{ConversationId, MessageId},
    message::MAX_MESSAGE_CHARS,
    time::UnixMs,
};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Instant,
};

/// Messages this close together are fragments of one thought.
pub(super) const FRAGMENT_GAP_MS: i64 = 2_500;

/// One lock for each conversation that has a turn under way.
#[derive(Default)]
pub(crate) struct Queues(Mutex<HashMap<ConversationId, Weak<tokio::sync::Mutex<()>>>>);

impl Queues {
    fn lock_of(&self, conversation: &ConversationId) -> Arc<tokio::sync::Mutex<()>> {
        let mut locks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        locks.retain(|_, lock| lock.strong_count() > 0);
        locks.get(conversation).and_then(Weak::upgrade).unwrap_or_else(|| {
            let lock = Arc::default();
            locks.insert(conversation.clone(), Arc::downgrade(&lock));
            lock
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Manner {
    pub routing: Routing,
    /// In a live chat more may be on its way, so the desk waits a moment before it asks for it.
    pub awaits_fragments: bool,
}

const LIVE_CHAT: Manner = Manner { routing: Routing::Router, awaits_fragments: true };

impl Desk {
    /// Returns once the message is stored; its answer comes as events. The same `id` again counts once.
    pub async fn send(
        &self,
        customer: &Customer,
        conversation: &ConversationId,
        id: MessageId,
        input: Input,
    ) -> Result<(), DeskError> {
        self.admit(customer)?;
        let (desk, customer, conversation) = (self.clone(), customer.clone(), conversation.clone());
        let (stored, confirmation) = tokio::sync::oneshot::channel();
        // A task of its own, so that a caller who hangs up cannot leave a stored message with nobody to answer it.
        self.tasks.spawn(async move {
            let received = Instant::now();
            let accepted = desk.accept(&customer, &conversation, id, input).await;
            let message = accepted.as_ref().ok().cloned().flatten();
            let _ = stored.send(accepted.map(drop));
            if let Some(message) = message {
                log_failure(desk.answer(&customer, &conversation, message, LIVE_CHAT, received).await);
            }
        });
        confirmation.await.unwrap_or_else(|_| Err(DeskError::Setup("the desk is stopping".to_owned())))
    }

    /// Stores the message, and gives it back if it is new and the desk's to answer.
    pub(crate) async fn accept(
        &self,
        customer: &Customer,
        conversation: &ConversationId,
        id: MessageId,
        input: Input,
    ) -> Result<Option<Message>, DeskError> {
        let mut change = self.change().await?;
        let conversation = Conversation::load_for(change.db(), Reader::Customer(customer), conversation).await?;
        if messages::is_known(change.db(), &conversation.id, &id).await? {
            return change.commit().await.map(|()| None);
        }
        let text = match &input {
            Input::Text(_) if messages::unanswered(change.db(), &conversation.id).await?.len() >= MAX_WAITING => {
                return Err(DeskError::Invalid("Please wait for an answer before you send more.".to_owned()));
            }
            Input::Text(text) => text.as_str().to_owned(),
            Input::Choice(choice) => self.label_of(change.db(), &conversation, choice).await?,
        };
        let message = messages::store(&mut change, &conversation, id, input, text).await?;
        change.commit().await?;
        Ok(message)
    }

    pub(crate) async fn answer(
        &self,
        customer: &Customer,
        conversation: &ConversationId,
        message: Message,
        manner: Manner,
        received: Instant,
    ) -> Result<(), DeskError> {
        // A button needs no model, so it does not queue behind a turn that waits for one.
        if matches!(message.input, Input::Choice(_)) {
            while Turn::take(self, customer, conversation, vec![message.clone()], manner, received).await?
                == Ending::Again
            {}
            return Ok(());
        }
        let lock = self.queues.lock_of(conversation);
        let _turn = lock.lock().await;
        loop {
            let waiting = messages::unanswered(&mut *self.read().await?, conversation).await?;
            if !waiting.iter().any(|other| other.id == message.id) {
                return Ok(());
            }
            Turn::take(self, customer, conversation, next_thought(waiting), manner, received).await?;
        }
    }

    /// Picks up the messages from before `until` that a killed process or a failed turn left.
    pub(crate) async fn resume_unanswered(&self, until: UnixMs) -> Result<(), DeskError> {
        let conversations = messages::conversations_with_unanswered(&mut *self.read().await?).await?;
        for id in conversations {
            self.resume(&id, until).await?;
        }
        Ok(())
    }

    pub(crate) async fn resume(&self, id: &ConversationId, until: UnixMs) -> Result<(), DeskError> {
        let mut db = self.read().await?;
        let conversation = Conversation::load(&mut db, id).await?;
        let customer = customers::find(&mut db, &conversation.customer).await?;
        let (desk, waiting) = (self.clone(), messages::unanswered(&mut db, id).await?);
        self.tasks.spawn(async move {
            for message in waiting.into_iter().filter(|message| message.received_at <= until) {
                log_failure(desk.answer(&customer, &conversation.id, message, LIVE_CHAT, Instant::now()).await);
            }
        });
        Ok(())
    }
}

fn log_failure(answered: Result<(), DeskError>) {
    if let Err(error) = answered {
        tracing::error!(%error, "a message stays unanswered, and will be tried again");
    }
}

/// The oldest waiting text, with the fragments that followed close upon it. A yes or a no always stands alone.
pub(super) fn next_thought(waiting: Vec<Message>) -> Vec<Message> {
    let mut thought: Vec<Message> = Vec::new();
    let mut length = 0;
    for message in waiting.into_iter().filter(|message| matches!(message.input, Input::Text(_))) {
        length += message.text.chars().count();
        let follows = |last: &Message| {
            let close = message.received_at.ms_since(last.received_at) <= FRAGMENT_GAP_MS;
            close && length <= MAX_MESSAGE_CHARS && whole_word(&last.text).or(whole_word(&message.text)).is_none()
        };
        if !thought.last().is_none_or(follows) {
            break;
        }
        thought.push(message);
    }
    thought
}
