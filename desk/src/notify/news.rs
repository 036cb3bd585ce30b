//! What is worth a notice, and its words.

use super::outbox::{Occasion, StaffNotice};
use crate::{
    DeskError,
    conversations::{Change, Conversation},
    customers,
    mail::Letter,
    profile,
    voice::{Speech, Voice},
};
use domain::{
    ids::CustomerId,
    inbox::CustomerName,
    order::Order,
    refund::{Refund, Status},
};
use serde_json::json;

pub(crate) async fn refund_moved(change: &mut Change<'_>, refund: &Refund, order: &Order) -> Result<(), DeskError> {
    let key = format!("{} {} {}", refund.id, refund.status.as_str(), refund.updated_at.0);
    let occasion = Occasion { key, customer: &refund.customer, conversation: refund.conversation.as_ref() };
    let for_staff = match refund.status {
        Status::AwaitingApproval => Some(("refund.awaiting_approval", "awaits approval", "/staff/approvals")),
        Status::Failed => Some(("refund.failed", "could not be paid", "/staff/to-pay")),
        _ => None,
    };
    if let Some((kind, state, path)) = for_staff {
        let notice = StaffNotice {
            kind,
            headline: format!("A refund of {} on order {} {state}", order.currency.format(refund.amount), order.id),
            detail: format!("Customer: {}", name_of(change, &refund.customer).await?),
            path: path.to_owned(),
            data: json!({
                "refund_id": refund.id,
                "order_id": order.id,
                "amount_minor": refund.amount,
                "currency": order.currency,
            }),
        };
        occasion.tell_staff(change, notice).await?;
    }
    let is_decision = match refund.status {
        Status::Offered | Status::AwaitingApproval => false,
        Status::Approved => refund.review.is_some(),
        Status::Withdrawn => refund.accepted_at.is_some(),
        Status::Issued | Status::Declined | Status::Failed => true,
    };
    if is_decision { mail_decision(change, &occasion, refund, order).await } else { Ok(()) }
}

async fn mail_decision(
    change: &mut Change<'_>,
    occasion: &Occasion<'_>,
    refund: &Refund,
    order: &Order,
) -> Result<(), DeskError> {
    let Some(to) = address_of(change, &refund.customer, Some(order)).await? else { return Ok(()) };
    let language = match &refund.conversation {
        Some(id) => Conversation::load(change.db(), id).await?.language,
        None => profile::language(change.db(), &refund.customer).await?,
    };
    let (desk, mut speech) = (change.desk, Speech::default());
    let voice = desk.voice(&language);
    voice.tell_status(&mut speech, refund, order);
    let args = [("shop", &*desk.shop.settings.name), ("order", order.id.as_str())];
    // A mail has nothing for the order's citation mark to lead to.
    let text = with_way_back(change, &voice, speech.text.replacen(" [1]", "", 1));
    let letter = Letter { to, subject: voice.say_with("mail-refund-subject", &args), text };
    occasion.tell_customer(change, refund.id.as_str(), letter).await
}

pub(crate) async fn handed_over(
    change: &mut Change<'_>,
    conversation: &Conversation,
    reason: &str,
) -> Result<(), DeskError> {
    let notice = StaffNotice {
        kind: "conversation.handed_over",
        headline: "A customer is waiting for a person".to_owned(),
        detail: format!("Customer: {}\nReason: {reason}", name_of(change, &conversation.customer).await?),
        path: format!("/staff/hand-overs/{}", conversation.id),
        data: json!({"conversation_id": conversation.id}),
    };
    in_conversation(change, conversation, "hand-over").tell_staff(change, notice).await
}

/// The reply itself stays behind the sign-in.
pub(crate) async fn staff_replied(change: &mut Change<'_>, conversation: &Conversation) -> Result<(), DeskError> {
    let Some(to) = address_of(change, &conversation.customer, None).await? else { return Ok(()) };
    let desk = change.desk;
    let voice = desk.voice(&conversation.language);
    let subject = voice.say_with("mail-reply-subject", &[("shop", &desk.shop.settings.name)]);
    let letter = Letter { to, subject, text: with_way_back(change, &voice, voice.say("mail-reply")) };
    in_conversation(change, conversation, "reply").tell_customer(change, conversation.id.as_str(), letter).await
}

fn in_conversation<'a>(change: &Change<'_>, conversation: &'a Conversation, what: &str) -> Occasion<'a> {
    let key = format!("{} {what} {}", conversation.id, change.now.0);
    Occasion { key, customer: &conversation.customer, conversation: Some(&conversation.id) }
}

fn with_way_back(change: &Change<'_>, voice: &Voice<'_>, text: String) -> String {
    match &change.desk.shop.settings.public_url {
        Some(origin) => format!("{text}\n\n{}\n{origin}/\n", voice.say("mail-way-back")),
        None => text,
    }
}

async fn name_of(change: &mut Change<'_>, customer: &CustomerId) -> Result<String, DeskError> {
    Ok(CustomerName::from(customers::find(change.db(), customer).await?).name)
}

/// The order's address, or with no order the customer's, unless their orders disagree. `None` too where the shop sends no mail.
async fn address_of(
    change: &mut Change<'_>,
    customer: &CustomerId,
    order: Option<&Order>,
) -> Result<Option<String>, DeskError> {
    if change.desk.shop.settings.mail.is_none() {
        return Ok(None);
    }
    // The record's address is only that of its latest order, which may be somebody else's.
    let query = "SELECT CASE WHEN $2 <> '' THEN (SELECT email FROM orders WHERE id = $2)
                             WHEN NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = $1 AND email <> c.email) THEN c.email END
                 FROM customers c WHERE c.id = $1";
    let query = sqlx::query_scalar(query).bind(customer.as_str()).bind(order.map_or("", |order| order.id.as_str()));
    Ok(query.fetch_one(change.db()).await?)
}
