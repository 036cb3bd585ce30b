//! What the open chat knows, and the outbox that gets each message to the desk once and in order.

use super::calls::{new_conversation, rate_reply, send_input};
use crate::{
    browser::{keep_in_tab, new_message_id},
    error::PageError,
    live::{Connection, follow},
    paths::{CHAT_STREAM, escaped},
    transcript::{Transcript, focus_composer, scroll_to_latest},
    ui::Submission,
    words::Words,
};
use domain::{
    chat::{Body, Choice, Event, Input, Labels},
    ids::{ConversationId, MessageId, RunId},
    message::MessageText,
};
use leptos::{ev::MouseEvent, prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};

/// A message that has not yet come back on the stream.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outgoing {
    pub id: MessageId,
    pub text: String,
    pub accepted: bool,
    input: Input,
}

#[derive(Clone, Copy)]
pub struct Chat {
    pub conversation: RwSignal<Option<ConversationId>>,
    pub transcript: RwSignal<Transcript>,
    pub words: Words,
    pub draft: RwSignal<String>,
    pub outbox: RwSignal<Vec<Outgoing>>,
    /// Why the first unaccepted message of the outbox is still there.
    pub send_failure: RwSignal<Option<PageError>>,
    pub connection: RwSignal<Connection>,
    /// Rating a reply, or starting a conversation.
    pub aside: Submission,
    sending: StoredValue<bool>,
}

impl Chat {
    pub fn open(conversation: Option<ConversationId>, events: Vec<Event>, labels: Labels) -> Self {
        let chat = Self {
            conversation: RwSignal::new(conversation),
            transcript: RwSignal::new(Transcript::new(events)),
            words: Words::new(labels),
            draft: RwSignal::default(),
            outbox: RwSignal::default(),
            send_failure: RwSignal::default(),
            connection: RwSignal::new(Connection::Connecting),
            aside: Submission::default(),
            sending: StoredValue::new(false),
        };
        let key = move |what| move || format!("{what}:{}", chat.conversation.get().map(escaped).unwrap_or_default());
        keep_in_tab(key("draft"), chat.draft);
        keep_in_tab(key("outbox"), chat.outbox);
        Effect::new(move || {
            if let Some(conversation) = chat.conversation.get() {
                untrack(|| chat.follow(conversation));
            }
        });
        Effect::new(move || {
            if !chat.connection.get().is_down() {
                untrack(|| chat.flush());
            }
        });
        chat
    }

    pub fn say(self, text: MessageText) {
        self.queue(text.as_str().to_owned(), Input::Text(text));
    }

    pub fn press(self, choice: Choice, label: String, click: &MouseEvent) {
        self.queue(label, Input::Choice(choice));
        keep_keyboard_in_the_chat(click);
    }

    pub fn rate(self, run: RunId, helpful: bool) {
        if let Some(conversation) = self.conversation.get_untracked() {
            self.aside.run(rate_reply(conversation, run, helpful), drop);
        }
    }

    /// Gives up on a message that failed. Typed words go back into the box.
    pub fn take_back(self, id: &MessageId) {
        let typed = self
            .outbox
            .read_untracked()
            .iter()
            .find(|outgoing| outgoing.id == *id)
            .and_then(|outgoing| matches!(outgoing.input, Input::Text(_)).then(|| outgoing.text.clone()));
        if let Some(typed) = typed {
            self.draft.update(|draft| *draft = format!("{typed}\n{draft}").trim_end().to_owned());
        }
        self.outbox.write().retain(|outgoing| outgoing.id != *id);
        focus_composer();
        self.flush();
    }

    /// Sends the outbox in order. Each message keeps its id, so the desk counts one that did get through once.
    pub fn flush(self) {
        self.forget_arrived();
        if self.sending.get_value() {
            return;
        }
        self.sending.set_value(true);
        self.send_failure.set(None);
        spawn_local(async move {
            let failure = self.send_waiting().await.err();
            // The `try_` forms, because the customer may have left the page meanwhile.
            self.sending.try_set_value(false);
            self.send_failure.try_set(failure);
        });
    }

    async fn send_waiting(self) -> Result<(), PageError> {
        let next = || self.outbox.try_read_untracked()?.iter().find(|outgoing| !outgoing.accepted).cloned();
        while let Some(Outgoing { id, input, .. }) = next() {
            let conversation = match self.conversation.get_untracked() {
                Some(conversation) => conversation,
                None => {
                    let conversation = new_conversation().await?;
                    self.conversation.try_set(Some(conversation.clone()));
                    conversation
                }
            };
            send_input(conversation, id.clone(), input).await?;
            self.outbox.try_update(|outbox| {
                outbox.iter_mut().filter(|outgoing| outgoing.id == id).for_each(|outgoing| outgoing.accepted = true);
            });
        }
        Ok(())
    }

    fn queue(self, text: String, input: Input) {
        let pressed_twice = matches!(input, Input::Choice(_))
            && self.outbox.read_untracked().iter().any(|outgoing| outgoing.input == input);
        if !pressed_twice {
            self.outbox.write().push(Outgoing { id: new_message_id(), text, input, accepted: false });
        }
        scroll_to_latest();
        self.flush();
    }

    fn forget_arrived(self) {
        let transcript = self.transcript.read_untracked();
        self.outbox.write().retain(|outgoing| !transcript.has_message(&outgoing.id));
    }

    fn follow(self, conversation: ConversationId) {
        let address = move || {
            let after = self.transcript.read_untracked().last_event;
            format!("{CHAT_STREAM}?conversation={}&after={after}", escaped(&conversation))
        };
        let connection = follow(address, move |event: Event| {
            if let Body::Labels(labels) = &event.body {
                self.words.switch(labels.clone());
            }
            let is_own = matches!(event.body, Body::Customer { .. });
            self.transcript.write().apply(event);
            if is_own {
                self.flush();
            }
        });
        Effect::new(move || self.connection.set(connection.get()));
    }
}

/// A pressed button soon goes, and would take the keyboard's place with it. After a tap nothing is focused, since that
/// would raise a phone's keyboard over the answer.
pub fn keep_keyboard_in_the_chat(click: &MouseEvent) {
    if click.detail() == 0 {
        focus_composer();
    }
}
