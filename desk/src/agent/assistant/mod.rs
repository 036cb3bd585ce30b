//! The tools for a customer's own assistant, which calls them over MCP. Each call is a turn whose tool is already
//! chosen, so it meets the same rules as a message, and shows in the conversation and the traces as one does.

mod calls;
mod offers;
mod results;

pub use offers::{OfferHandle, OfferPage};
pub use results::{HandedOver, OrderFound, PolicyHits, RefundOutcome, StaffMessage, ToolResult};

use super::{
    Routing,
    queue::Manner,
    reply::Reply,
    session::Session,
    tools::{Call, Tool},
    turn::{Ending, Turn},
};
use crate::{
    Customer, Desk, DeskError,
    api::{ApiError, Key, Scope},
    conversations::{Change, Conversation, messages},
    recorder::Recorder,
    store::columns::{Columns, new_id},
    traces::SILENCE_MS,
};
use calls::Act;
use domain::{
    chat::{Body, Input},
    ids::ConversationId,
    message::MessageText,
    trace::{Outcome, Source},
};
use serde_json::Value;
use std::time::Instant;

const MAX_STAFF_MESSAGES: i64 = 20;

/// One customer's tools. Nothing is kept here between calls, so any node can take the next.
#[derive(Clone)]
pub struct Assistant {
    desk: Desk,
    customer: Customer,
    key: Option<Key>,
}

impl Desk {
    /// For the owner, who has the shop's folder and so needs no key.
    pub fn assistant(&self, customer: Customer) -> Assistant {
        Assistant { desk: self.clone(), customer, key: None }
    }

    pub async fn assistant_with(&self, key: &Key) -> Result<Assistant, ApiError> {
        key.require(Scope::Mcp)?;
        let customer = self.customer(key.customer().ok_or(ApiError::UnknownKey)?).await?;
        Ok(Assistant { desk: self.clone(), customer, key: Some(key.clone()) })
    }
}

impl Assistant {
    pub fn desk(&self) -> &Desk {
        &self.desk
    }

    /// `Invalid` and `NotFound` are worded for the assistant, which can mend its mistake.
    pub async fn call(&self, tool: Tool, arguments: Value) -> Result<ToolResult, DeskError> {
        self.desk.admit(&self.customer)?;
        self.act(None, Act::read(tool, arguments)).await
    }

    /// What staff last wrote in the conversations that an assistant began, oldest first.
    pub async fn staff_messages(&self) -> Result<Vec<StaffMessage>, DeskError> {
        let query = r#"SELECT e.at, e.body FROM events e JOIN conversations c ON c.id = e.conversation_id
                       WHERE c.customer_id = $1 AND c.over_mcp = 1 AND e.body LIKE '{"staff":%'
                       ORDER BY e.id DESC LIMIT $2"#;
        let query = sqlx::query(query).bind(self.customer.id.as_str()).bind(MAX_STAFF_MESSAGES);
        let mut messages = Vec::new();
        for row in query.fetch_all(self.desk.store.reader()).await?.iter().rev() {
            if let Body::Staff { name, text } = row.json("body")? {
                messages.push(StaffMessage { day: self.desk.clock.date_of(row.number("at")?), name, text });
            }
        }
        Ok(messages)
    }

    /// In a task of its own, so that a caller who hangs up cannot leave a refund without its card and its trace.
    async fn act(&self, conversation: Option<ConversationId>, act: Act) -> Result<ToolResult, DeskError> {
        let assistant = self.clone();
        let turn = self.desk.tasks.spawn(async move { assistant.take_turn(conversation, &act).await });
        turn.await.map_err(|fault| DeskError::Setup(format!("a tool call stopped: {fault}")))?
    }

    async fn take_turn(&self, conversation: Option<ConversationId>, act: &Act) -> Result<ToolResult, DeskError> {
        let received = Instant::now();
        let (conversation, message) = self.store_message(conversation, act).await?;
        loop {
            let (desk, customer) = (self.desk.clone(), self.customer.clone());
            let recorder = Recorder::starting_at(received);
            let session = Session { desk, customer, conversation: conversation.clone(), recorder };
            let manner = Manner { routing: Routing::Router, awaits_fragments: false };
            let mut turn = Turn::begin(session, vec![message.clone()], manner).await?.ok_or_else(just_taken)?;
            turn.decided_by = if matches!(act, Act::Answer(_)) { Source::Code } else { Source::Mcp };
            let (reply, result) =
                turn.perform(act).await.unwrap_or_else(|error| (Reply::new(Outcome::Failed), Err(error)));
            if turn.deliver(reply).await? == Ending::Done {
                return result;
            }
        }
    }

    /// It counts as answered from the start. After a crash the assistant calls again, and the router must not take
    /// the call's label for the customer's words.
    async fn store_message(
        &self,
        conversation: Option<ConversationId>,
        act: &Act,
    ) -> Result<(ConversationId, messages::Message), DeskError> {
        let mut change = self.desk.change().await?;
        let id = match conversation {
            Some(id) => id,
            None => self.conversation(&mut change).await?,
        };
        let conversation = Conversation::load(change.db(), &id).await?;
        let (input, text) = match act {
            Act::Answer(choice) => {
                (Input::Choice(choice.clone()), self.desk.label_of(change.db(), &conversation, choice).await?)
            }
            Act::Call(call) => as_text(calls::label(call, &self.desk.voice(&conversation.language)))?,
            Act::Mistake { tool, .. } => as_text(tool.name().to_owned())?,
        };
        let voice = self.desk.voice(&conversation.language);
        // It stands where the customer's words would, so it tells staff that they are not.
        let shown = if matches!(input, Input::Text(_)) {
            voice.say_with("from-assistant", &[("text", &text)])
        } else {
            text.clone()
        };
        let stored =
            messages::store(&mut change, &conversation, new_id(), input, shown).await?.ok_or_else(just_taken)?;
        // The dashboard groups unanswered questions by their bare words.
        let message = if matches!(act, Act::Call(Call::SearchPolicies(_))) {
            messages::Message { text, ..stored }
        } else {
            stored
        };
        messages::forget_input(change.db(), &id, &message.id).await?;
        messages::mark_answered(change.db(), &id, std::slice::from_ref(&message), None).await?;
        change.commit().await.map(|()| (id, message))
    }

    /// Calls that follow one another share a conversation, until staff take it and the desk falls silent there.
    async fn conversation(&self, change: &mut Change<'_>) -> Result<ConversationId, DeskError> {
        let latest = "SELECT id FROM conversations c WHERE customer_id = $1 AND over_mcp = 1 AND updated_at > $2
                      AND NOT EXISTS (SELECT 1 FROM hand_overs
                                      WHERE conversation_id = c.id AND ended_at IS NULL AND taken_by IS NOT NULL)
                      ORDER BY updated_at DESC LIMIT 1";
        let latest = sqlx::query(latest).bind(self.customer.id.as_str()).bind(change.now.0 - SILENCE_MS);
        if let Some(row) = latest.fetch_optional(change.db()).await? {
            return row.word("id");
        }
        let id = Conversation::start(change, &self.customer).await?;
        sqlx::query("UPDATE conversations SET over_mcp = 1 WHERE id = $1")
            .bind(id.as_str())
            .execute(change.db())
            .await?;
        Ok(id)
    }
}

fn as_text(label: String) -> Result<(Input, String), DeskError> {
    let text = label.parse::<MessageText>().map_err(|cause| DeskError::Invalid(cause.to_string()))?;
    Ok((Input::Text(text.clone()), text.as_str().to_owned()))
}

fn just_taken() -> DeskError {
    DeskError::Invalid("Staff have just taken this conversation, and nothing was done. Call again.".to_owned())
}
