//! Tells the customer's conversations what happened to a refund, inside the transaction in which it happened.

use super::ledger;
use crate::{
    DeskError,
    conversations::{Change, Conversation},
    store::columns::Columns,
    voice::Speech,
};
use domain::{
    chat::Body,
    order::Order,
    refund::{Refund, Review},
    rules::Moved,
};

/// Shows the card, and keeps it up to date from now on.
pub(crate) async fn show_card(
    change: &mut Change<'_>,
    conversation: &Conversation,
    refund: &Refund,
    order: &Order,
) -> Result<(), DeskError> {
    let query =
        sqlx::query("INSERT INTO refund_cards (refund_id, conversation_id) VALUES ($1, $2) ON CONFLICT DO NOTHING");
    query.bind(refund.id.as_str()).bind(conversation.id.as_str()).execute(change.db()).await?;
    // It may have been paid or decided since the caller read it.
    let refund = ledger::find(change.db(), &refund.id).await?;
    let card = change.desk.voice(&conversation.language).refund_card(&refund, order);
    change.emit(&conversation.id, Body::Refund(card)).await?;
    Ok(())
}

pub(crate) async fn update_cards(change: &mut Change<'_>, refund: &Refund, order: &Order) -> Result<(), DeskError> {
    let query = "SELECT c.id, c.language FROM refund_cards r JOIN conversations c ON c.id = r.conversation_id
                 WHERE r.refund_id = $1";
    for row in sqlx::query(query).bind(refund.id.as_str()).fetch_all(change.db()).await? {
        let card = change.desk.voice(&row.word("language")?).refund_card(refund, order);
        change.emit(&row.word("id")?, Body::Refund(card)).await?;
    }
    Ok(())
}

/// One message, in the conversation where the customer said yes. While staff hold that, the desk is silent, and only
/// the supervisor's own note goes with the card.
pub(super) async fn tell_decision(
    change: &mut Change<'_>,
    refund: &Refund,
    order: &Order,
    moved: &Moved,
) -> Result<(), DeskError> {
    let Some(id) = &refund.conversation else { return Ok(()) };
    let conversation = Conversation::load(change.db(), id).await?;
    if conversation.is_with_staff() {
        if let Some(Review { by, note: Some(note), .. }) = refund.review.clone() {
            change.emit(id, Body::Staff { name: by, text: note }).await?;
        }
        return Ok(());
    }
    let (voice, mut speech) = (change.desk.voice(&conversation.language), Speech::default());
    voice.tell_status(&mut speech, refund, order);
    if let Moved::Withdrawn(why) = moved {
        voice.tell_withdrawal(&mut speech, why, order);
    }
    change.emit(id, speech.into_body(None)).await?;
    Ok(())
}
