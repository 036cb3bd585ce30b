//! Takes messages in, and runs each conversation's turns in order, whichever processes they arrive at.

use super::{
    Routing,
    read::whole_word,
    turn::{Ending, Turn},
};
use crate::{
    Customer, Desk, DeskError, Reader,
    conversations::{
        Conversation, claims,
        messages::{self, Message},
    },
    customers,
};
use domain::{
    chat::Input,
    ids::{ConversationId, MessageId},
    message::MAX_MESSAGE_CHARS,
};
use std::time::{Duration, Instant};

/// Messages this close together are fragments of one thought.
pub(super) const FRAGMENT_GAP_MS: i64 = 2_500;
/// The message ahead can be settled with no event to tell of it.
const LOOK_AHEAD_EVERY: Duration = Duration::from_millis(500);
/// A message whose turn still fails this long after it came is left to staff.
const TRIES_FOR_MS: i64 = 5 * 60_000;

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
        // A refusal says that nothing was stored, which would be untrue of a resend.
        if let Err(too_fast) = self.admit(customer)
            && !messages::arrival(&mut *self.read().await?, conversation, &id).await?.is_resent
        {
            return Err(too_fast);
        }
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
        let arrival = messages::arrival(change.db(), &conversation.id, &id).await?;
        if arrival.is_resent {
            return change.commit().await.map(|()| None);
        }
        let text = match &input {
            Input::Text(_) if arrival.finds_queue_full => {
                return Err(DeskError::Invalid("Please wait for an answer before you send more.".to_owned()));
            }
            Input::Text(text) => text.as_str().to_owned(),
            Input::Choice(choice) => self.label_of(change.db(), &conversation, choice).await?,
        };
        let message = messages::store(&mut change, &conversation, id, input, text).await?;
        change.commit().await?;
        Ok(message)
    }

    /// Returns once the message is answered, or is another process's to answer.
    pub(crate) async fn answer(
        &self,
        customer: &Customer,
        conversation: &ConversationId,
        message: Message,
        manner: Manner,
        received: Instant,
    ) -> Result<(), DeskError> {
        let answered = tokio::select! {
            biased;
            answered = self.answer_in_order(customer, conversation, &message, manner, received) => Some(answered),
            never = self.keep_claim(conversation, &message) => match never {},
            () = self.out_of_time.cancelled() => None,
        };
        match answered {
            None => self.give_up_claim(conversation, &message).await,
            Some(Err(error)) if self.clock.now().ms_since(message.received_at) > TRIES_FOR_MS => {
                self.leave_to_staff(conversation, message, &error).await
            }
            Some(answered) => answered,
        }
    }

    async fn answer_in_order(
        &self,
        customer: &Customer,
        conversation: &ConversationId,
        message: &Message,
        manner: Manner,
        received: Instant,
    ) -> Result<(), DeskError> {
        let mut news = self.live.watch(conversation);
        loop {
            let waiting = messages::unanswered(&mut *self.read().await?, conversation).await?;
            if !waiting.iter().any(|stored| stored.id == message.id && stored.claim == message.claim) {
                return Ok(());
            }
            // A button needs no model, so it does not queue behind a turn that waits for one.
            let is_button = matches!(message.input, Input::Choice(_));
            let thought = if is_button { vec![message.clone()] } else { next_thought(waiting) };
            if thought[0].id != message.id {
                _ = tokio::time::timeout(LOOK_AHEAD_EVERY, news.changed()).await;
            } else if Turn::take(self, customer, conversation, thought, manner, received).await? == Ending::Done {
                return Ok(());
            }
        }
    }

    async fn leave_to_staff(&self, id: &ConversationId, message: Message, cause: &DeskError) -> Result<(), DeskError> {
        let mut change = self.change().await?;
        if !claims::stands(change.db(), id, &message).await? {
            return Ok(());
        }
        let reason = format!("The desk could not answer: {cause}");
        Conversation::load(change.db(), id).await?.hand_over(&mut change, &reason).await?;
        messages::mark_answered(change.db(), id, &[message], None).await?;
        change.commit().await
    }

    /// Picks up the messages that a stopped process, a failed turn or the end of a hand-over left.
    pub(crate) async fn resume_unanswered(&self) -> Result<(), DeskError> {
        for (conversation, message) in self.claim_orphans().await? {
            let desk = self.clone();
            self.tasks.spawn(async move { log_failure(desk.resume(&conversation, message).await) });
        }
        Ok(())
    }

    async fn resume(&self, id: &ConversationId, message: Message) -> Result<(), DeskError> {
        let mut db = self.read().await?;
        let conversation = Conversation::load(&mut db, id).await?;
        let customer = customers::find(&mut db, &conversation.customer).await?;
        drop(db);
        self.answer(&customer, id, message, LIVE_CHAT, Instant::now()).await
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
