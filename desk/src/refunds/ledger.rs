//! The refunds table.

use crate::{
    DeskError,
    store::{
        Connection, Query, Row,
        columns::{Columns, word},
    },
};
use domain::{
    ids::{ConversationId, CustomerId, RefundId},
    money::Money,
    refund::{Refund, Review},
    time::UnixMs,
};

/// Runs a query for whole rows of the table.
pub(crate) async fn fetch(db: &mut Connection, query: Query<'_>) -> Result<Vec<Refund>, DeskError> {
    query.fetch_all(db).await?.iter().map(from_row).collect()
}

pub(crate) async fn find(db: &mut Connection, id: &RefundId) -> Result<Refund, DeskError> {
    fetch(db, sqlx::query("SELECT * FROM refunds WHERE id = $1").bind(id.as_str())).await?.pop().ok_or_else(not_found)
}

pub(crate) fn not_found() -> DeskError {
    DeskError::NotFound("There is no such refund.".to_owned())
}

/// Oldest first.
pub(crate) async fn of_customer(db: &mut Connection, customer: &CustomerId) -> Result<Vec<Refund>, DeskError> {
    let query = sqlx::query("SELECT * FROM refunds WHERE customer_id = $1 ORDER BY created_at, id");
    fetch(db, query.bind(customer.as_str())).await
}

/// The refunds whose cards the conversation shows, oldest first.
pub(crate) async fn shown_in(db: &mut Connection, conversation: &ConversationId) -> Result<Vec<Refund>, DeskError> {
    let query = "SELECT r.* FROM refunds r JOIN refund_cards c ON c.refund_id = r.id
                 WHERE c.conversation_id = $1 AND r.customer_id = (SELECT customer_id FROM conversations WHERE id = $1)
                 ORDER BY r.created_at, r.id";
    fetch(db, sqlx::query(query).bind(conversation.as_str())).await
}

pub(super) async fn automatic_since(db: &mut Connection, start: UnixMs) -> Result<Money, DeskError> {
    let query = "SELECT CAST(COALESCE(SUM(amount_minor), 0) AS BIGINT) AS total FROM refunds
                 WHERE status IN ('approved', 'issued') AND accepted_at >= $1 AND origin = 'offer' AND reviewed_by IS NULL";
    sqlx::query(query).bind(start.0).fetch_one(db).await?.number("total")
}

/// Stores the refund, and its status as a step. The amount and the items never change.
pub(crate) async fn save(db: &mut Connection, refund: &Refund) -> Result<(), DeskError> {
    let review = refund.review.as_ref();
    sqlx::query(
        "INSERT INTO refunds (id, order_id, customer_id, conversation_id, origin, amount_minor, lines, reason, status,
                              doubts, requested_on, created_at, accepted_at, updated_at, reviewed_by, reviewed_at, review_note)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
         ON CONFLICT (id) DO UPDATE SET conversation_id = $4, status = $9, doubts = $10, accepted_at = $13,
             updated_at = $14, reviewed_by = $15, reviewed_at = $16, review_note = $17",
    )
    .bind(refund.id.as_str())
    .bind(refund.order.as_str())
    .bind(refund.customer.as_str())
    .bind(word(&refund.conversation))
    .bind(word(&refund.origin))
    .bind(refund.amount.minor())
    .bind(serde_json::to_string(&refund.lines)?)
    .bind(refund.reason.as_str())
    .bind(refund.status.as_str())
    .bind(serde_json::to_string(&refund.doubts)?)
    .bind(word(&refund.requested_on))
    .bind(refund.created_at.0)
    .bind(refund.accepted_at.map(|at| at.0))
    .bind(refund.updated_at.0)
    .bind(review.map(|review| &review.by))
    .bind(review.map(|review| review.at.0))
    .bind(review.and_then(|review| review.note.as_ref()))
    .execute(&mut *db)
    .await?;
    let step = "INSERT INTO refund_steps (refund_id, position, status, at)
                VALUES ($1, (SELECT COUNT(*) FROM refund_steps WHERE refund_id = $1), $2, $3)";
    sqlx::query(step)
        .bind(refund.id.as_str())
        .bind(refund.status.as_str())
        .bind(refund.updated_at.0)
        .execute(db)
        .await?;
    Ok(())
}

fn from_row(row: &Row) -> Result<Refund, DeskError> {
    let review = match row.word("reviewed_by")? {
        Some(by) => Some(Review { by, at: row.number("reviewed_at")?, note: row.word("review_note")? }),
        None => None,
    };
    Ok(Refund {
        id: row.word("id")?,
        order: row.word("order_id")?,
        customer: row.word("customer_id")?,
        conversation: row.word("conversation_id")?,
        origin: row.word("origin")?,
        amount: row.number("amount_minor")?,
        lines: row.json("lines")?,
        reason: row.word("reason")?,
        status: row.word("status")?,
        doubts: row.json("doubts")?,
        requested_on: row.word("requested_on")?,
        created_at: row.number("created_at")?,
        accepted_at: row.number("accepted_at")?,
        updated_at: row.number("updated_at")?,
        review,
        upi_id: row.word("upi_id")?,
    })
}
