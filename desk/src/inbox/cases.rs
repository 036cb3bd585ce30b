//! Conversations in staff's hands.

use super::MAX_LISTED;
use crate::{
    Customer, Desk, DeskError, Staff,
    conversations::{
        Conversation,
        hand_overs::{self, Ending},
        messages,
    },
    customers, notify, orders,
    refunds::{ledger, refund_by_staff},
    store::{Row, columns::Columns},
};
use domain::{
    chat::Body,
    ids::{ConversationId, MessageId},
    inbox::{Case, CaseAction, HandOver, RefundableOrder},
    order::Order,
    rules::Balance,
};

impl Desk {
    /// Oldest first.
    pub async fn hand_overs(&self, _: &Staff) -> Result<Vec<HandOver>, DeskError> {
        let query = "SELECT h.*, c.customer_id, u.name,
                            (SELECT text FROM messages WHERE conversation_id = c.id ORDER BY event_id DESC LIMIT 1) AS last_message
                     FROM hand_overs h JOIN conversations c ON c.id = h.conversation_id JOIN customers u ON u.id = c.customer_id
                     WHERE h.ended_at IS NULL ORDER BY h.opened_at LIMIT $1";
        let hand_over = |row: &Row| {
            Ok(HandOver {
                conversation: row.word("conversation_id")?,
                customer: Customer { id: row.word("customer_id")?, name: row.word("name")? }.into(),
                holder: hand_overs::holder(row)?,
                reason: row.word("reason")?,
                since: self.clock.moment(row.number("opened_at")?),
                last_message: row.word::<Option<String>>("last_message")?.unwrap_or_default(),
            })
        };
        sqlx::query(query).bind(MAX_LISTED).fetch_all(self.store.reader()).await?.iter().map(hand_over).collect()
    }

    pub async fn case(&self, _: &Staff, id: &ConversationId) -> Result<Case, DeskError> {
        let events = self.events(id, 0).await?;
        let mut db = self.read().await?;
        let conversation = Conversation::load(&mut db, id).await?;
        let refunds = ledger::of_customer(&mut db, &conversation.customer).await?;
        let orders = orders::of_customer(&mut db, &conversation.customer).await?;
        let refundable = |order: &Order| {
            let left = Balance::of(order, &refunds).left();
            let left = (!left.is_zero()).then(|| order.currency.format(left));
            RefundableOrder { order: self.staff_voice().order_card(order, &refunds), left }
        };
        Ok(Case {
            customer: customers::find(&mut db, &conversation.customer).await?.into(),
            profile: self.profile(&mut db, &conversation.customer, &refunds).await?,
            orders: orders.iter().map(refundable).collect(),
            conversation: conversation.id,
            holder: conversation.holder,
            reason: conversation.hand_over_reason,
            events,
        })
    }

    /// The same `key` again does nothing, so a second click or a retry is safe.
    pub async fn act(
        &self,
        staff: &Staff,
        id: &ConversationId,
        key: MessageId,
        action: CaseAction,
    ) -> Result<(), DeskError> {
        let mut change = self.change().await?;
        let mut conversation = Conversation::load(change.db(), id).await?;
        if !messages::claim(&mut change, id, &key).await? {
            return change.commit().await;
        }
        let ends_hand_over = conversation.is_with_staff() && matches!(action, CaseAction::HandBack | CaseAction::Close);
        if ends_hand_over {
            messages::reopen_unreplied(change.db(), id).await?;
        }
        match action {
            CaseAction::Take => conversation.take(&mut change, staff).await?,
            CaseAction::Write(text) => {
                conversation.take(&mut change, staff).await?;
                change.emit(id, Body::Staff { name: staff.name().to_owned(), text: text.as_str().to_owned() }).await?;
                notify::staff_replied(&mut change, &conversation).await?;
            }
            CaseAction::Refund { order, amount } => {
                conversation.take(&mut change, staff).await?;
                refund_by_staff(&mut change, staff, &conversation, &order, &amount).await?;
            }
            CaseAction::HandBack => conversation.end_hand_over(&mut change, Ending::HandedBack).await?,
            CaseAction::Close => conversation.end_hand_over(&mut change, Ending::Closed).await?,
        }
        change.commit().await?;
        if ends_hand_over { self.resume_unanswered().await } else { Ok(()) }
    }
}
