//! The chat's server functions.

use crate::{account::Account, error::PageError};
use domain::{
    chat::{ConversationSummary, Event, Input, Labels, OrderCard},
    ids::{ConversationId, CustomerId, MessageId, RunId},
    inbox::CustomerName,
};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

/// The chat's first paint.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Opening {
    pub shop_name: String,
    pub customer_name: Option<String>,
    /// `None` until a new visitor writes: looking at the page stores nothing.
    pub conversation: Option<ConversationId>,
    pub events: Vec<Event>,
    pub recent_orders: Vec<OrderCard>,
    pub suggestions: Vec<String>,
    pub conversations: Vec<ConversationSummary>,
    pub labels: Labels,
    pub demo: Option<Demo>,
    pub account: Option<Account>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Demo {
    pub customers: Vec<CustomerName>,
    pub current: Option<CustomerId>,
}

#[server(prefix = "/api/visitor", endpoint = "chat", input = Json)]
pub async fn open_chat(conversation: Option<String>) -> Result<Opening, PageError> {
    let caller = crate::caller::Caller::current()?;
    let (desk, customer) = (&caller.desk, caller.customer().await?);
    let no_such = || PageError::no_such("conversation");
    let conversation: Option<ConversationId> = conversation.map(|id| id.parse().map_err(|_| no_such())).transpose()?;
    let demo = match caller.at_local_demo() {
        true => Some(Demo {
            customers: desk.sample_customers().await?,
            current: customer.as_ref().map(|customer| customer.id().clone()),
        }),
        false => None,
    };
    let account = crate::account::account_of(&caller).await?;
    let Some(customer) = customer else {
        if conversation.is_some() {
            return Err(no_such());
        }
        let (shop_name, suggestions) = (desk.shop().settings.name.clone(), desk.guest_suggestions());
        return Ok(Opening {
            shop_name,
            suggestions,
            labels: desk.default_labels(),
            demo,
            account,
            ..Opening::default()
        });
    };
    let chat = desk.chat(&customer, conversation.as_ref()).await?;
    Ok(Opening {
        shop_name: chat.shop_name,
        customer_name: chat.customer_name,
        conversation: Some(chat.conversation),
        events: chat.events,
        recent_orders: chat.recent_orders,
        suggestions: chat.suggestions,
        conversations: chat.conversations,
        labels: chat.labels,
        demo,
        account,
    })
}

#[server(prefix = "/api/visitor", endpoint = "new-conversation", input = Json)]
pub async fn new_conversation() -> Result<ConversationId, PageError> {
    let caller = crate::caller::Caller::current()?;
    Ok(caller.desk.new_conversation(&caller.customer_or_new_guest().await?).await?)
}

#[server(prefix = "/api/visitor", endpoint = "send", input = Json)]
pub async fn send_input(conversation: ConversationId, id: MessageId, input: Input) -> Result<(), PageError> {
    let (desk, customer) = crate::caller::customer().await?;
    desk.send(&customer, &conversation, id, input).await?;
    Ok(())
}

#[server(prefix = "/api/visitor", endpoint = "rate", input = Json)]
pub async fn rate_reply(conversation: ConversationId, run: RunId, helpful: bool) -> Result<(), PageError> {
    let (desk, customer) = crate::caller::customer().await?;
    Ok(desk.rate(&customer, &conversation, &run, helpful).await?)
}
