//! A conversation that a program holds on a customer's behalf.

use super::{ApiError, ChatEvent, IdempotencyKey, Key, Scope, Sent, attempts::Attempt, events::Holder};
use crate::{
    Customer, Desk, DeskError, Reader,
    conversations::{self, Conversation},
    customers,
    store::columns::new_id,
};
use domain::{
    chat::{Choice, Input},
    ids::{ConversationId, CustomerId, MessageId, RefundId},
    message::MessageText,
};
use futures::{StreamExt, future::ready, stream::BoxStream};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewConversation {
    /// Without it, the key's own customer if it has one, else a guest with no orders.
    pub customer_id: Option<CustomerId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct StartedConversation {
    pub id: ConversationId,
}

/// Either `text` or `choice`.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMessage {
    #[schema(value_type = Option<String>, min_length = 1, max_length = 8000)]
    pub text: Option<MessageText>,
    /// A button's `choice`, as it came.
    #[schema(value_type = Option<Value>)]
    pub choice: Option<Choice>,
}

#[derive(Debug, Clone, Copy, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OfferAnswer {
    /// The customer's own yes or no.
    pub accept: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Transcript {
    pub id: ConversationId,
    pub customer_id: CustomerId,
    pub holder: Holder,
    pub events: Vec<ChatEvent>,
}

impl Desk {
    pub async fn open_conversation(
        &self,
        key: &Key,
        token: Option<&IdempotencyKey>,
        request: NewConversation,
    ) -> Result<StartedConversation, ApiError> {
        key.require(Scope::Chat)?;
        let named = request.customer_id.as_ref().or(key.customer());
        if named.is_some_and(|id| !key.speaks_for(id)) {
            return Err(ApiError::Forbidden("This key speaks for one customer, and that is another.".to_owned()));
        }
        let (attempt, mut change) = (Attempt::new(key, token, &("conversation", &request))?, self.change().await?);
        if let Some(first) = attempt.claim(&mut change).await? {
            return Ok(attempt.commit(change, first).await?);
        }
        let customer = match named {
            Some(id) => customers::find(change.db(), id).await?,
            None => customers::add_guest(change.db()).await?,
        };
        let id = Conversation::start(&mut change, &customer).await?;
        Ok(attempt.commit(change, StartedConversation { id }).await?)
    }

    pub async fn post_message(
        &self,
        key: &Key,
        token: Option<&IdempotencyKey>,
        conversation: ConversationId,
        message: NewMessage,
    ) -> Result<Sent, ApiError> {
        let input = match (message.text, message.choice) {
            (Some(text), None) => Input::Text(text),
            (None, Some(choice)) => Input::Choice(choice),
            _ => return Err(DeskError::Invalid("A message has either `text` or `choice`.".to_owned()).into()),
        };
        self.post(key, token, conversation, input).await
    }

    pub async fn post_answer(
        &self,
        key: &Key,
        token: Option<&IdempotencyKey>,
        (conversation, refund): (ConversationId, RefundId),
        OfferAnswer { accept }: OfferAnswer,
    ) -> Result<Sent, ApiError> {
        self.post(key, token, conversation, Input::Choice(Choice::Answer { refund, accept })).await
    }

    pub async fn transcript(&self, key: &Key, id: ConversationId, after: i64) -> Result<Transcript, ApiError> {
        let (conversation, _) = self.conversation_for(key, &id).await?;
        self.presence.polls(&id);
        let events = self.events(&id, after).await?.into_iter().filter_map(ChatEvent::of).collect();
        Ok(Transcript { id, customer_id: conversation.customer, holder: conversation.holder.into(), events })
    }

    /// The events after `after`, then each new one, until the key is revoked or the desk stops.
    pub async fn follow_transcript(
        &self,
        key: &Key,
        id: &ConversationId,
        after: i64,
    ) -> Result<BoxStream<'static, ChatEvent>, ApiError> {
        let (_, customer) = self.conversation_for(key, id).await?;
        let events = self.follow(Reader::Customer(&customer), id, after).await?;
        let events = events.filter_map(|event| ready(ChatEvent::of(event)));
        Ok(events.take_until(self.clone().revocation(key.clone())).boxed())
    }

    async fn post(
        &self,
        key: &Key,
        token: Option<&IdempotencyKey>,
        conversation: ConversationId,
        input: Input,
    ) -> Result<Sent, ApiError> {
        let (_, customer) = self.conversation_for(key, &conversation).await?;
        let attempt = Attempt::new(key, token, &("message", &conversation, &input))?;
        // Every try gets the same id, and the desk counts a message once for each id.
        let (message, claimed) = match attempt.fingerprint().and_then(|id| id.parse::<MessageId>().ok()) {
            Some(id) => (id, self.claim_first(&attempt).await?),
            None => (new_id(), false),
        };
        let sent = self.send(&customer, &conversation, message.clone(), input).await;
        if sent.is_err() && claimed {
            attempt.release(self.change().await?).await?;
        }
        sent?;
        Ok(Sent { desk: self.clone(), key: key.clone(), customer, conversation, message })
    }

    /// False for a replay.
    async fn claim_first(&self, attempt: &Attempt<'_>) -> Result<bool, ApiError> {
        let mut change = self.change().await?;
        let is_first = attempt.claim::<()>(&mut change).await?.is_none();
        attempt.commit(change, ()).await?;
        Ok(is_first)
    }

    /// To a key for one customer, another's conversation is as absent as one that never was.
    async fn conversation_for(&self, key: &Key, id: &ConversationId) -> Result<(Conversation, Customer), ApiError> {
        key.require(Scope::Chat)?;
        let mut db = self.read().await?;
        let conversation = Conversation::load(&mut db, id).await?;
        if !key.speaks_for(&conversation.customer) {
            return Err(conversations::not_found().into());
        }
        let customer = customers::find(&mut db, &conversation.customer).await?;
        Ok((conversation, customer))
    }
}
