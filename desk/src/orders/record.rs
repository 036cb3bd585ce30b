//! One order as staff see it, and what they do with it.

use super::{alerts, from_row};
use crate::{
    Desk, DeskError, Staff,
    refunds::{elsewhere, ledger},
    store::{Connection, Row, columns::Columns},
};
use domain::{
    ids::OrderId,
    order::Order,
    order_pages::{OrderAction, OrderConversation, OrderRecord},
    refund::{Origin, Refund},
    runs::Named,
};

const MAX_CONVERSATIONS: i64 = 20;

impl Desk {
    pub async fn order_record(&self, _: &Staff, id: &OrderId) -> Result<OrderRecord, DeskError> {
        let mut db = self.read().await?;
        let row = with_customer(&mut db, id).await?;
        let order = from_row(&row)?;
        let refunds = ledger::of_customer(&mut db, &order.customer).await?;
        let voice = self.staff_voice();

        let mut card = voice.order_card(&order, &refunds);
        let imported = order.imported_at.map(|at| self.clock.moment(at)).map(|at| format!("{}, {}", at.day, at.time));
        let more = [("Payment id", order.payment_id.clone()), ("Last imported", imported)];
        card.details.extend(more.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))));
        let facts = [
            ("Name", row.word("customer_name")?),
            ("Id", Some(order.customer.to_string())),
            ("E-mail", row.word("customer_email")?),
            ("Phone", row.word("phone")?),
        ];
        let fact = |(name, value): (&str, Option<String>)| Some(Named { name: name.to_owned(), value: value? });
        let on_order = refunds.iter().filter(|refund| refund.order == order.id);
        Ok(OrderRecord {
            order: card,
            customer_facts: facts.into_iter().filter_map(fact).collect(),
            always_review: row.flag("always_review")?,
            alerts: alerts::on_order(&mut db, id).await?,
            refunds: on_order
                .map(|refund| (voice.refund_card(refund, &order), self.provenance(refund, &order)))
                .collect(),
            conversations: self.conversations_around(&mut db, &order).await?,
            customer: order.customer,
        })
    }

    pub async fn act_on_order(&self, staff: &Staff, id: &OrderId, action: OrderAction) -> Result<(), DeskError> {
        let mut change = self.change().await?;
        let order = from_row(&with_customer(change.db(), id).await?)?;
        match action {
            OrderAction::RefundedElsewhere { key, amount } => {
                elsewhere::record_by_staff(&mut change, staff, &order, &key, &amount).await?;
            }
            OrderAction::AlwaysReview(on) => {
                let query = sqlx::query("UPDATE customers SET always_review = $1 WHERE id = $2");
                query.bind(i64::from(on)).bind(order.customer.as_str()).execute(change.db()).await?;
            }
            OrderAction::DismissAlerts => alerts::dismiss(change.db(), id).await?,
        }
        change.commit().await
    }

    fn provenance(&self, refund: &Refund, order: &Order) -> String {
        let how = match (refund.origin, refund.review.as_ref().map(|review| &review.by)) {
            (Origin::Elsewhere, None) => "Made elsewhere, and imported".to_owned(),
            (Origin::Elsewhere, Some(name)) => format!("Made elsewhere, and recorded by {name}"),
            (Origin::Staff, Some(name)) => format!("Made by {name}"),
            (_, Some(name)) => format!("Offered by the desk, and decided by {name}"),
            (_, None) => "Offered by the desk".to_owned(),
        };
        let items = (!refund.lines.is_empty()).then(|| self.staff_voice().refund_items(refund, order));
        items.into_iter().chain([how, self.clock.moment(refund.updated_at).day]).collect::<Vec<_>>().join(" · ")
    }

    async fn conversations_around(
        &self,
        db: &mut Connection,
        order: &Order,
    ) -> Result<Vec<OrderConversation>, DeskError> {
        let query = "SELECT c.id, c.title, c.updated_at,
                            (SELECT COUNT(*) FROM refunds r JOIN refund_cards k ON k.refund_id = r.id
                             WHERE r.order_id = $1 AND k.conversation_id = c.id) AS cards
                     FROM conversations c WHERE c.customer_id = $2 AND c.title IS NOT NULL
                     ORDER BY c.updated_at DESC LIMIT $3";
        let query = sqlx::query(query).bind(order.id.as_str()).bind(order.customer.as_str()).bind(MAX_CONVERSATIONS);
        let conversation = |row: &Row| {
            Ok(OrderConversation {
                id: row.word("id")?,
                title: row.word("title")?,
                updated: self.clock.moment(row.number("updated_at")?),
                has_refund: row.flag("cards")?,
            })
        };
        query.fetch_all(db).await?.iter().map(conversation).collect()
    }
}

async fn with_customer(db: &mut Connection, id: &OrderId) -> Result<Row, DeskError> {
    let query =
        "SELECT o.*, c.name AS customer_name, COALESCE(o.email, c.email) AS customer_email, c.phone, c.always_review
                 FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id = $1";
    let row = sqlx::query(query).bind(id.as_str()).fetch_optional(db).await?;
    row.ok_or_else(|| DeskError::NotFound("There is no such order.".to_owned()))
}
