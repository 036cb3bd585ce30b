//! The case page's server functions.

use crate::{browser::new_message_id, error::PageError, ui::Submission};
use domain::{
    chat::Labels,
    ids::{ConversationId, CustomerId, MessageId},
    inbox::{Case, CaseAction},
    message::MessageText,
};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseView {
    pub case: Case,
    pub labels: Labels,
    pub me: String,
}

#[server(prefix = "/api/staff", endpoint = "case", input = Json)]
pub async fn load_case(conversation: String) -> Result<CaseView, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    let conversation = conversation.parse().map_err(|_| PageError::no_such("conversation"))?;
    Ok(CaseView {
        case: desk.case(&staff, &conversation).await?,
        labels: desk.default_labels(),
        me: staff.name().to_owned(),
    })
}

#[server(prefix = "/api/staff", endpoint = "act", input = Json)]
async fn act_on_case(conversation: ConversationId, id: MessageId, action: CaseAction) -> Result<(), PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    desk.act(&staff, &conversation, id, action).await?;
    Ok(())
}

#[server(prefix = "/api/staff", endpoint = "set-note", input = Json)]
pub async fn set_note(customer: CustomerId, note: Option<MessageText>) -> Result<(), PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.set_note(&staff, &customer, note).await?)
}

#[server(prefix = "/api/staff", endpoint = "clear-profile", input = Json)]
pub async fn clear_profile(customer: CustomerId) -> Result<(), PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.clear_profile(&staff, &customer).await?)
}

/// Sends one form's actions. An action whose answer was lost keeps its id, so trying it again cannot refund twice.
#[derive(Clone, Copy)]
pub struct Actor {
    pub submission: Submission,
    conversation: StoredValue<ConversationId>,
    unconfirmed: StoredValue<Option<(CaseAction, MessageId)>>,
}

impl Actor {
    pub fn new(conversation: StoredValue<ConversationId>) -> Self {
        Self { submission: Submission::default(), conversation, unconfirmed: StoredValue::new(None) }
    }

    pub fn act(self, action: CaseAction, then: impl FnOnce() + 'static) {
        let earlier = self.unconfirmed.get_value().filter(|(earlier, _)| *earlier == action);
        let id = earlier.map_or_else(new_message_id, |(_, id)| id);
        self.unconfirmed.set_value(Some((action.clone(), id.clone())));
        self.submission.run(act_on_case(self.conversation.get_value(), id, action), move |()| {
            self.unconfirmed.set_value(None);
            then();
        });
    }
}
