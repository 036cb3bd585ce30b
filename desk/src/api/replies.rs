//! The reply to one message, as it comes or whole. It is read from the stored events, so any node gives the same one.

use super::{
    ChatEvent, Happening, Key,
    events::{Button, Citation, Holder, Refund},
};
use crate::{Customer, Desk, DeskError, Reader, store::columns::Columns};
use domain::{
    chat::Body,
    ids::{ConversationId, MessageId, RunId},
};
use futures::{StreamExt, future::ready, stream::BoxStream};
use serde::Serialize;
use std::time::Duration;
use utoipa::ToSchema;

/// Under the minute after which proxies commonly give up on a silent request.
const WAIT_FOR_WHOLE: Duration = Duration::from_secs(50);
/// A message that staff have taken over ends with no event to tell of it.
const RECHECK_EVERY: Duration = Duration::from_secs(1);

/// A message that is stored, and will be answered whether or not anybody waits for that.
pub struct Sent {
    pub(super) desk: Desk,
    pub(super) key: Key,
    pub(super) customer: Customer,
    pub(super) conversation: ConversationId,
    pub(super) message: MessageId,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Reply {
    pub status: ReplyStatus,
    /// The run's id in the traces.
    pub run: Option<RunId>,
    /// With `[n]` where it cites.
    pub text: String,
    pub citations: Vec<Citation>,
    /// As they stood at this reply. One that is `offered` waits for the customer's answer.
    pub refunds: Vec<Refund>,
    pub buttons: Vec<Button>,
    /// Whether this reply put the conversation in the staff's inbox.
    pub handed_over: bool,
    /// Where to go on with the conversation's events.
    pub last_event_id: i64,
}

/// `with_staff`: a person holds the conversation, and their answer will come as an event. `pending`: the reply is not
/// complete yet.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReplyStatus {
    Answered,
    WithStaff,
    #[default]
    Pending,
}

struct Progress {
    event: i64,
    answered: bool,
    run: Option<RunId>,
}

impl Progress {
    fn is_left_to_staff(&self) -> bool {
        self.answered && self.run.is_none()
    }
}

impl Sent {
    /// From the message's own event to the `done` of its reply, without those up to `after`.
    pub async fn events(self, after: i64) -> Result<BoxStream<'static, ChatEvent>, DeskError> {
        Ok(self.follow().await?.filter(move |event| ready(event.id > after)).boxed())
    }

    pub async fn whole(self) -> Result<Reply, DeskError> {
        let events: Vec<_> = self.follow().await?.take_until(tokio::time::sleep(WAIT_FOR_WHOLE)).collect().await;
        self.desk.presence.polls(&self.conversation);
        let progress = self.progress().await?;
        let mut reply = Reply { last_event_id: progress.event, ..Reply::default() };
        if progress.is_left_to_staff() {
            reply.status = ReplyStatus::WithStaff;
        } else if let Some(run) = &progress.run {
            events.into_iter().for_each(|event| reply.add(event, run));
        }
        Ok(reply)
    }

    async fn follow(&self) -> Result<BoxStream<'static, ChatEvent>, DeskError> {
        let start = self.progress().await?;
        let mut events =
            self.desk.follow(Reader::Customer(&self.customer), &self.conversation, start.event - 1).await?;
        let (desk, conversation, message) = (self.desk.clone(), self.conversation.clone(), self.message.clone());
        let reply = async_stream::stream! {
            loop {
                let (event, is_last) = match tokio::time::timeout(RECHECK_EVERY, events.next()).await {
                    Ok(None) => break,
                    Ok(Some(event)) => {
                        let is_last = match &event.body {
                            Body::Done { run } => {
                                progress(&desk, &conversation, &message).await.map(|now| now.run.as_ref() == Some(run))
                            }
                            _ => Ok(start.is_left_to_staff()),
                        };
                        (ChatEvent::of(event), is_last)
                    }
                    Err(_quiet) => (None, progress(&desk, &conversation, &message).await.map(|now| now.is_left_to_staff())),
                };
                if let Some(event) = event {
                    yield event;
                }
                if is_last.unwrap_or(true) {
                    break;
                }
            }
        };
        Ok(reply.take_until(self.desk.clone().revocation(self.key.clone())).boxed())
    }

    async fn progress(&self) -> Result<Progress, DeskError> {
        progress(&self.desk, &self.conversation, &self.message).await
    }
}

async fn progress(desk: &Desk, conversation: &ConversationId, message: &MessageId) -> Result<Progress, DeskError> {
    let query = sqlx::query("SELECT event_id, answered, run_id FROM messages WHERE conversation_id = $1 AND id = $2");
    let row = query.bind(conversation.as_str()).bind(message.as_str()).fetch_one(desk.store.reader()).await?;
    Ok(Progress { event: row.number("event_id")?, answered: row.flag("answered")?, run: row.word("run_id")? })
}

impl Reply {
    /// Other messages' replies may lie between this one's events.
    fn add(&mut self, event: ChatEvent, own_run: &RunId) {
        self.last_event_id = event.id;
        match event.happening {
            Happening::Said { run: Some(run), text, citations } if run == *own_run => {
                self.text = [self.text.as_str(), &text].join(" ").trim_start().to_owned();
                for citation in citations {
                    if !self.citations.contains(&citation) {
                        self.citations.push(citation);
                    }
                }
            }
            Happening::Refund { refund } => {
                self.refunds.retain(|earlier| earlier.id != refund.id);
                self.refunds.push(refund);
            }
            Happening::Buttons { buttons } => self.buttons = buttons,
            Happening::Holder { holder, .. } => self.handed_over = holder != Holder::Desk,
            Happening::Done { run } if run == *own_run => (self.status, self.run) = (ReplyStatus::Answered, Some(run)),
            // Cards and buttons commit with their run's end, so those so far were another's.
            Happening::Done { .. } => (self.refunds, self.buttons) = Default::default(),
            Happening::Customer { .. }
            | Happening::Working { .. }
            | Happening::Said { .. }
            | Happening::Staff { .. } => {}
        }
    }
}
