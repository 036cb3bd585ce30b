//! One run: from the stored messages to the stored reply and its trace.

use super::{
    Routing,
    queue::{FRAGMENT_GAP_MS, Manner, next_thought},
    reply::Reply,
    session::Session,
    thread::{Asked, Thread},
};
use crate::{
    Customer, Desk, DeskError,
    conversations::{
        Change, Conversation, claims, events,
        messages::{self, Message},
    },
    models::Models,
    orders, profile,
    recorder::Recorder,
    refunds::{ledger, show_card},
    store::columns::new_id,
    traces,
    voice::Voice,
};
use domain::{
    chat::{Body, Input},
    ids::{ConversationId, RunId},
    inbox::Profile,
    intent::Intent,
    language::Language,
    order::Order,
    refund::Refund,
    time::UnixMs,
    trace::{Outcome, Run, Source},
};
use futures::FutureExt;
use std::{
    panic::AssertUnwindSafe,
    time::{Duration, Instant},
};

/// How long a question back waits for the fragment that would make it needless.
const FRAGMENT_WAIT_MS: i64 = 1_000;
/// A longer message is complete as it is.
const MAX_FRAGMENT_WORDS: usize = 6;
pub(super) const OWN_FAULT: &str = "the desk hit a fault of its own";

pub(super) struct Turn {
    pub session: Session,
    pub run: RunId,
    pub messages: Vec<Message>,
    /// The messages as one text.
    pub text: String,
    pub routing: Routing,
    pub language: Language,
    pub thread: Thread,
    pub profile: Profile,
    /// The customer's, newest first.
    pub orders: Vec<Order>,
    /// The customer's, oldest first.
    pub refunds: Vec<Refund>,
    /// Order numbers that `get_order` was called for.
    pub looked_up: Vec<String>,
    pub intent: Option<Intent>,
    pub decided_by: Source,
    /// For the chats that this turn can do without, when their queue is long or the customer has left.
    pub optional_models: Models,
    awaits_fragments: bool,
    started_at: UnixMs,
    said: Vec<String>,
    outcome_ms: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// The messages are answered, or are no longer this process's to answer.
    Done,
    /// Nothing was shown, because a fragment came or a refund moved meanwhile.
    Again,
}

impl Turn {
    pub async fn take(
        desk: &Desk,
        customer: &Customer,
        conversation: &ConversationId,
        messages: Vec<Message>,
        manner: Manner,
        received: Instant,
    ) -> Result<Ending, DeskError> {
        let recorder = Recorder::starting_at(received);
        let session =
            Session { desk: desk.clone(), customer: customer.clone(), conversation: conversation.clone(), recorder };
        let Some(mut turn) = Self::begin(session, messages, manner).await? else { return Ok(Ending::Done) };
        let reply = match AssertUnwindSafe(turn.decide()).catch_unwind().await {
            Ok(Ok(reply)) => reply,
            Ok(Err(error)) => turn.apologise(&error.to_string()).await?,
            Err(_panic) => turn.apologise(OWN_FAULT).await?,
        };
        if manner.awaits_fragments && reply.outcome == Outcome::Asked && turn.fragment_follows().await? {
            return Ok(Ending::Again);
        }
        turn.deliver(reply).await
    }

    /// `None` when staff have taken the conversation since the messages came.
    pub async fn begin(session: Session, messages: Vec<Message>, manner: Manner) -> Result<Option<Self>, DeskError> {
        let (desk, customer) = (&session.desk, &session.customer.id);
        let optional_models = desk.models.optional(desk.presence.departure(&session.conversation));
        let mut db = desk.read().await?;
        let mut conversation = Conversation::load(&mut db, &session.conversation).await?;
        if conversation.is_with_staff() && matches!(messages[0].input, Input::Text(_)) {
            drop(db);
            let mut change = desk.change().await?;
            // Again under the lock: had staff just handed back, nobody would ever look at the messages.
            conversation = Conversation::load(change.db(), &session.conversation).await?;
            if conversation.is_with_staff() {
                messages::mark_answered(change.db(), &conversation.id, &messages, None).await?;
                return change.commit().await.map(|()| None);
            }
            drop(change);
            db = desk.read().await?;
        }
        let refunds = ledger::of_customer(&mut db, customer).await?;
        Ok(Some(Self {
            run: new_id(),
            text: messages.iter().map(|message| message.text.as_str()).collect::<Vec<_>>().join("\n"),
            routing: if desk.shop.settings.router { manner.routing } else { Routing::ChooserOnly },
            language: conversation.language,
            thread: conversation.thread,
            profile: desk.profile(&mut db, customer, &refunds).await?,
            orders: orders::of_customer(&mut db, customer).await?,
            refunds,
            looked_up: Vec::new(),
            intent: None,
            decided_by: Source::Code,
            optional_models,
            awaits_fragments: manner.awaits_fragments,
            started_at: messages[0].received_at,
            said: Vec::new(),
            outcome_ms: None,
            messages,
            session,
        }))
    }

    pub fn desk(&self) -> &Desk {
        &self.session.desk
    }

    pub fn voice(&self) -> Voice<'_> {
        self.desk().voice(&self.language)
    }

    /// Whether the customer could have read the last reply before writing this.
    pub fn follows_last_reply(&self) -> bool {
        self.messages[0].event > self.thread.replied_event
    }

    fn last_message(&self) -> &Message {
        self.messages.last().expect("a turn has a message")
    }

    async fn fragment_follows(&self) -> Result<bool, DeskError> {
        let last = self.last_message();
        if !matches!(last.input, Input::Text(_)) || last.text.split_whitespace().count() > MAX_FRAGMENT_WORDS {
            return Ok(false);
        }
        let mut events = self.desk().live.watch(&self.session.conversation);
        let wait_ms = FRAGMENT_WAIT_MS - self.desk().clock.now().ms_since(last.received_at);
        let deadline = tokio::time::Instant::now() + Duration::from_millis(wait_ms.clamp(0, FRAGMENT_WAIT_MS) as u64);
        loop {
            let waiting = messages::unanswered(&mut *self.desk().read().await?, &self.session.conversation).await?;
            if next_thought(waiting).len() > self.messages.len() {
                return Ok(true);
            }
            if tokio::time::timeout_at(deadline, events.changed()).await.is_err() {
                return Ok(false);
            }
        }
    }

    /// What the records say goes out at once, in one transaction. Only an answer from the policies is written after.
    pub async fn deliver(mut self, mut reply: Reply) -> Result<Ending, DeskError> {
        let desk = self.desk().clone();
        let unshown = self.write_answer(&mut reply).await?;
        let mut change = desk.change().await?;
        if !claims::stands(change.db(), &self.session.conversation, &self.messages[0]).await? {
            return Ok(Ending::Done);
        }
        let mut conversation = Conversation::load(change.db(), &self.session.conversation).await?;
        // Staff who broke an answer off may have handed back since.
        let Some(unshown) = unshown.or_else(|| conversation.is_with_staff().then(Vec::new)) else {
            return Ok(Ending::Again);
        };
        for (refund, _) in &reply.cards {
            if ledger::find(change.db(), &refund.id).await?.status != refund.status {
                return Ok(Ending::Again);
            }
        }
        if conversation.language != self.language {
            conversation.language = self.language.clone();
            change.emit(&conversation.id, Body::Labels(self.voice().labels())).await?;
        }
        if self.intent.is_some() && self.profile.language.as_ref() != Some(&self.language) {
            profile::set_language(change.db(), &conversation.customer, &self.language).await?;
        }
        if !conversation.is_with_staff() && !self.repeats_offer(&reply) {
            self.emit_all(&mut change, unshown).await?;
            self.show(&mut change, &conversation, &reply).await?;
            self.thread.replied_event = match change.last_event() {
                Some(event) => event,
                None => events::newest_id(change.db()).await?,
            };
            self.thread.replied_at = change.now;
        }
        if !reply.is_an_aside() {
            self.thread.asked = reply.asked;
        }
        conversation.thread =
            Thread { yes: reply.yes, told_status: reply.outcome == Outcome::Status, ..self.thread.clone() };
        conversation.save(change.db()).await?;
        messages::mark_answered(change.db(), &conversation.id, &self.messages, Some(&self.run)).await?;
        change.emit(&conversation.id, Body::Done { run: self.run.clone() }).await?;
        let run = self.into_run(reply.outcome);
        traces::save(change.db(), &run).await?;
        change.commit().await?;
        desk.run_ended(&run);
        Ok(Ending::Done)
    }

    /// A last fragment, such as "refund please", adds nothing to the offer that the one before it just got.
    fn repeats_offer(&self, reply: &Reply) -> bool {
        let just_now = self.started_at.ms_since(self.thread.replied_at) <= FRAGMENT_GAP_MS;
        let same = matches!(reply.asked, Some(Asked::Offer(_))) && reply.asked == self.thread.asked;
        self.awaits_fragments && just_now && same && reply.outcome == Outcome::Offered
    }

    async fn show(
        &mut self,
        change: &mut Change<'_>,
        conversation: &Conversation,
        reply: &Reply,
    ) -> Result<(), DeskError> {
        if !reply.speech.text.is_empty() {
            self.emit(change, reply.speech.clone().into_body(Some(self.run.clone()))).await?;
        }
        for (refund, order) in &reply.cards {
            show_card(change, conversation, refund, order).await?;
        }
        if !reply.buttons.is_empty() {
            self.emit(change, Body::Buttons(reply.buttons.clone())).await?;
        }
        Ok(())
    }

    pub async fn emit_all(&mut self, change: &mut Change<'_>, bodies: Vec<Body>) -> Result<(), DeskError> {
        for body in bodies {
            self.emit(change, body).await?;
        }
        Ok(())
    }

    async fn emit(&mut self, change: &mut Change<'_>, body: Body) -> Result<(), DeskError> {
        if let Body::Said { text, .. } = &body {
            self.said.push(text.clone());
            self.outcome_ms.get_or_insert(self.session.recorder.elapsed_ms());
        }
        change.emit(&self.session.conversation, body).await.map(drop)
    }

    fn into_run(self, outcome: Outcome) -> Run {
        let total_ms = self.session.recorder.elapsed_ms();
        Run {
            id: self.run,
            conversation: self.session.conversation,
            customer: self.session.customer.id,
            started_at: self.started_at,
            message: self.text,
            reply: self.said.join(" "),
            language: self.language,
            intent: self.intent,
            decided_by: self.decided_by,
            outcome,
            outcome_ms: self.outcome_ms.unwrap_or(total_ms),
            total_ms,
            steps: self.session.recorder.steps(),
        }
    }
}
