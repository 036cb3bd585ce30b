//! A conversation that a program drives turn by turn: the command line, evals and the demo's history.

pub use crate::agent::Routing;

use crate::{
    Customer, Desk, DeskError, Staff,
    agent::queue::Manner,
    conversations::{Conversation, events},
    listings::RefundListing,
    refunds::ledger,
    store::columns::new_id,
    traces,
};
use domain::{
    chat::{Body, Button, Choice, Event, Holder, Input, RefundCard},
    ids::{ConversationId, RefundId, RunId},
    inbox::Decision,
    intent::Intent,
    message::MessageText,
    refund::Status,
    trace::{Outcome, Run},
};
use serde::Serialize;
use std::time::Instant;

/// Who approves when a program does. Whoever can run one against the shop's folder owns the shop.
const APPROVER: &str = "Command line";

pub struct Dialogue {
    desk: Desk,
    customer: Customer,
    conversation: ConversationId,
    routing: Routing,
    runs: Vec<Run>,
    events: Vec<Event>,
    /// Where the last typed message's part of `runs` and of `events` starts.
    last_text: (usize, usize),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Consent {
    /// Accepts refund offers, and nothing else.
    pub yes: bool,
    pub approve: bool,
}

/// All that the desk said after the last typed message, with the calls and refunds of the whole conversation.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub run: Option<RunId>,
    pub reply: String,
    pub intent: Option<Intent>,
    pub calls: Vec<String>,
    pub refunds: Vec<RefundListing>,
    pub citations: Vec<Cited>,
    pub handed_over: bool,
    pub model_calls: usize,
    pub ms: Timing,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Cited {
    pub n: u32,
    pub id: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Timing {
    pub outcome: u64,
    pub total: u64,
}

impl Desk {
    pub async fn dialogue(&self, customer: &Customer, routing: Routing) -> Result<Dialogue, DeskError> {
        Ok(Dialogue {
            conversation: self.start_conversation(customer).await?,
            desk: self.clone(),
            customer: customer.clone(),
            routing,
            runs: Vec::new(),
            events: Vec::new(),
            last_text: (0, 0),
        })
    }
}

impl Dialogue {
    pub fn conversation(&self) -> &ConversationId {
        &self.conversation
    }

    /// Returns when the reply is complete.
    pub async fn say(&mut self, text: MessageText) -> Result<(), DeskError> {
        self.catch_up().await?;
        self.last_text = (self.runs.len(), self.events.len());
        self.send(Input::Text(text)).await
    }

    pub async fn press(&mut self, choice: Choice) -> Result<(), DeskError> {
        self.send(Input::Choice(choice)).await
    }

    pub async fn approve(&mut self, refund: &RefundId) -> Result<(), DeskError> {
        self.desk.decide(&Staff::new(APPROVER), refund, Decision::Approve).await?;
        self.catch_up().await
    }

    pub async fn settle(&mut self, consent: Consent) -> Result<(), DeskError> {
        for offer in self.open_offers().await?.into_iter().filter(|_| consent.yes) {
            self.press(Choice::Answer { refund: offer.id, accept: true }).await?;
        }
        for pending in self.awaiting_approval().await?.into_iter().filter(|_| consent.approve) {
            self.approve(&pending.id).await?;
        }
        Ok(())
    }

    pub async fn open_offers(&self) -> Result<Vec<RefundCard>, DeskError> {
        self.cards(Status::Offered).await
    }

    pub async fn awaiting_approval(&self) -> Result<Vec<RefundCard>, DeskError> {
        self.cards(Status::AwaitingApproval).await
    }

    /// The buttons under the last reply.
    pub async fn buttons(&self) -> Result<Vec<Button>, DeskError> {
        events::last_buttons(&mut *self.desk.read().await?, &self.conversation).await
    }

    /// One for each message and button, oldest first.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Why the last typed message went to staff unanswered, if it did.
    pub fn failure(&self) -> Option<&str> {
        let run = self.runs.get(self.last_text.0).filter(|run| run.outcome == Outcome::Failed)?;
        run.steps.iter().rev().find_map(|step| step.error.as_deref())
    }

    pub async fn report(&self) -> Result<Report, DeskError> {
        let (mut sentences, mut citations) = (Vec::new(), Vec::<Cited>::new());
        for event in &self.events[self.last_text.1..] {
            let Body::Said { text, citations: cited, .. } = &event.body else { continue };
            sentences.push(text.as_str());
            for citation in cited {
                if !citations.iter().any(|known| known.n == citation.n && known.id == citation.id) {
                    citations.push(Cited { n: citation.n, id: citation.id.clone(), text: citation.text.clone() });
                }
            }
        }
        let mut db = self.desk.read().await?;
        let run = self.runs.get(self.last_text.0);
        let timing = |run: &Run| Timing { outcome: run.outcome_ms.ceil() as u64, total: run.total_ms.ceil() as u64 };
        Ok(Report {
            run: run.map(|run| run.id.clone()),
            reply: sentences.join(" "),
            intent: run.and_then(|run| run.intent),
            calls: self.runs.iter().flat_map(Run::calls).map(|call| call.name.clone()).collect(),
            refunds: ledger::shown_in(&mut db, &self.conversation)
                .await?
                .into_iter()
                .map(RefundListing::from)
                .collect(),
            citations,
            handed_over: Conversation::load(&mut db, &self.conversation).await?.holder != Holder::Desk,
            model_calls: run.map_or(0, Run::model_calls),
            ms: run.map(timing).unwrap_or_default(),
        })
    }

    async fn send(&mut self, input: Input) -> Result<(), DeskError> {
        let (desk, received) = (&self.desk, Instant::now());
        if let Some(message) = desk.accept(&self.customer, &self.conversation, new_id(), input).await? {
            let manner = Manner { routing: self.routing, awaits_fragments: false };
            desk.answer(&self.customer, &self.conversation, message, manner, received).await?;
        }
        self.catch_up().await
    }

    async fn catch_up(&mut self) -> Result<(), DeskError> {
        for event in self.desk.events(&self.conversation, self.events.last().map_or(0, |event| event.id)).await? {
            if let Body::Done { run } = &event.body {
                self.runs.extend(traces::load(&self.desk.store, run).await?);
            }
            self.events.push(event);
        }
        Ok(())
    }

    async fn cards(&self, status: Status) -> Result<Vec<RefundCard>, DeskError> {
        let mut cards: Vec<RefundCard> = Vec::new();
        for event in self.desk.events(&self.conversation, 0).await? {
            if let Body::Refund(card) = event.body {
                cards.retain(|earlier| earlier.id != card.id);
                cards.push(card);
            }
        }
        cards.retain(|card| card.status == status);
        Ok(cards)
    }
}
