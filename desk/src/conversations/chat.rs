//! What the chat page asks of the desk, apart from sending.

use super::{Change, Conversation};
use crate::{
    Customer, Desk, DeskError, Reader, orders, profile,
    refunds::ledger,
    store::{
        Row,
        columns::{Columns, new_id},
    },
    traces,
};
use domain::{
    chat::{Body, ChatView, ConversationSummary, Labels},
    ids::{ConversationId, RunId},
};

const MAX_RECENT_ORDERS: usize = 4;
const MAX_LISTED_CONVERSATIONS: i64 = 30;

impl Desk {
    /// With no id: the customer's latest conversation, or a new one.
    pub async fn chat(&self, customer: &Customer, id: Option<&ConversationId>) -> Result<ChatView, DeskError> {
        let id = match id {
            Some(id) => id.clone(),
            None => match self.latest_conversation(customer).await? {
                Some(id) => id,
                None => self.new_conversation(customer).await?,
            },
        };
        let mut db = self.read().await?;
        let conversation = Conversation::load_for(&mut db, Reader::Customer(customer), &id).await?;
        let orders = orders::of_customer(&mut db, &customer.id).await?;
        let refunds = ledger::of_customer(&mut db, &customer.id).await?;
        drop(db);
        let voice = self.voice(&conversation.language);
        Ok(ChatView {
            shop_name: self.shop.settings.name.clone(),
            customer_name: customer.name.clone(),
            events: self.events(&id, 0).await?,
            conversation: id,
            recent_orders: orders
                .iter()
                .take(MAX_RECENT_ORDERS)
                .map(|order| voice.order_card(order, &refunds))
                .collect(),
            suggestions: voice.questions(if orders.is_empty() { "guest-suggestions" } else { "suggestions" }),
            conversations: self.earlier_conversations(customer).await?,
            labels: voice.labels(),
        })
    }

    /// Gives the customer's empty conversation if they have one, so that idle clicks pile nothing up.
    pub async fn new_conversation(&self, customer: &Customer) -> Result<ConversationId, DeskError> {
        let mut tx = self.store.write().await?;
        let query = "UPDATE conversations SET updated_at = $2 WHERE id = (SELECT id FROM conversations c
                         WHERE customer_id = $1 AND NOT EXISTS (SELECT 1 FROM events WHERE conversation_id = c.id) LIMIT 1)
                     RETURNING id";
        let empty =
            sqlx::query(query).bind(customer.id.as_str()).bind(self.clock.now().0).fetch_optional(&mut *tx).await?;
        tx.commit().await?;
        match empty {
            Some(row) => row.word("id"),
            None => self.start_conversation(customer).await,
        }
    }

    pub(crate) async fn start_conversation(&self, customer: &Customer) -> Result<ConversationId, DeskError> {
        let mut change = self.change().await?;
        let id = Conversation::start(&mut change, customer).await?;
        change.commit().await.map(|()| id)
    }

    pub async fn rate(
        &self,
        customer: &Customer,
        id: &ConversationId,
        run: &RunId,
        helpful: bool,
    ) -> Result<(), DeskError> {
        let mut change = self.change().await?;
        Conversation::load_for(change.db(), Reader::Customer(customer), id).await?;
        if !traces::rate(change.db(), run, id, helpful).await? {
            return Err(DeskError::NotFound("There is no such reply.".to_owned()));
        }
        change.emit(id, Body::Rated { run: run.clone(), helpful }).await?;
        change.commit().await
    }

    pub async fn labels(&self, customer: &Customer) -> Result<Labels, DeskError> {
        Ok(self.voice(&profile::language(&mut *self.read().await?, &customer.id).await?).labels())
    }

    async fn latest_conversation(&self, customer: &Customer) -> Result<Option<ConversationId>, DeskError> {
        let query = sqlx::query(
            "SELECT id FROM conversations WHERE customer_id = $1 ORDER BY updated_at DESC, id DESC LIMIT 1",
        );
        query
            .bind(customer.id.as_str())
            .fetch_optional(self.store.reader())
            .await?
            .map(|row| row.word("id"))
            .transpose()
    }

    async fn earlier_conversations(&self, customer: &Customer) -> Result<Vec<ConversationSummary>, DeskError> {
        let query = "SELECT id, title, updated_at FROM conversations WHERE customer_id = $1 AND title IS NOT NULL
                     ORDER BY updated_at DESC LIMIT $2";
        let query = sqlx::query(query).bind(customer.id.as_str()).bind(MAX_LISTED_CONVERSATIONS);
        let summary = |row: &Row| {
            let updated = self.clock.moment(row.number("updated_at")?);
            Ok(ConversationSummary { id: row.word("id")?, title: row.word("title")?, updated })
        };
        query.fetch_all(self.store.reader()).await?.iter().map(summary).collect()
    }
}

impl Conversation {
    pub async fn start(change: &mut Change<'_>, customer: &Customer) -> Result<ConversationId, DeskError> {
        let id: ConversationId = new_id();
        let language = profile::language(change.db(), &customer.id).await?;
        sqlx::query(
            "INSERT INTO conversations (id, customer_id, language, thread, updated_at) VALUES ($1, $2, $3, '{}', $4)",
        )
        .bind(id.as_str())
        .bind(customer.id.as_str())
        .bind(language.tag())
        .bind(change.now.0)
        .execute(change.db())
        .await?;
        Ok(id)
    }
}
