//! What the desk remembers of a customer. It is written from records, never from their words.

use crate::{
    Desk, DeskError, Staff,
    store::{Connection, columns::Columns},
};
use domain::{
    ids::CustomerId,
    inbox::Profile,
    language::Language,
    message::MessageText,
    refund::{Refund, Status},
    time::UnixMs,
};

const MAX_PAST_OUTCOMES: usize = 5;

impl Desk {
    pub async fn set_note(&self, _: &Staff, customer: &CustomerId, note: Option<MessageText>) -> Result<(), DeskError> {
        self.write_note(customer, note.as_ref().map(MessageText::as_str)).await
    }

    /// Forgets the language, the note and past outcomes. Open cases stay, and so does the ledger with its limits.
    pub async fn clear_profile(&self, _: &Staff, customer: &CustomerId) -> Result<(), DeskError> {
        let mut tx = self.store.write().await?;
        let query =
            sqlx::query("UPDATE customers SET language = NULL, note = NULL, remembered_from = $2 WHERE id = $1");
        query.bind(customer.as_str()).bind(self.clock.now().0).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    pub(crate) async fn write_note(&self, customer: &CustomerId, note: Option<&str>) -> Result<(), DeskError> {
        let mut tx = self.store.write().await?;
        let query = sqlx::query("UPDATE customers SET note = $2 WHERE id = $1");
        query.bind(customer.as_str()).bind(note).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    /// `refunds` are the customer's, oldest first.
    pub(crate) async fn profile(
        &self,
        db: &mut Connection,
        customer: &CustomerId,
        refunds: &[Refund],
    ) -> Result<Profile, DeskError> {
        let query = "SELECT language, note, remembered_from,
                            (SELECT MIN(h.opened_at) FROM hand_overs h JOIN conversations c ON c.id = h.conversation_id
                             WHERE c.customer_id = $1 AND h.ended_at IS NULL) AS handed_over_at
                     FROM customers WHERE id = $1";
        let row = sqlx::query(query).bind(customer.as_str()).fetch_one(db).await?;
        let remembered_from: UnixMs = row.number("remembered_from")?;
        let handed_over_at: Option<UnixMs> = row.number("handed_over_at")?;

        let describe = |refund: &Refund| {
            let (amount, day) = (self.rules().currency.format(refund.amount), self.clock.moment(refund.updated_at).day);
            let status = refund.status.as_str().replace('_', " ");
            format!("Refund of {amount} on order {}: {status} ({day})", refund.order)
        };
        let has_ended = |refund: &&Refund| matches!(refund.status, Status::Issued | Status::Declined | Status::Failed);
        let past = refunds.iter().rev().filter(has_ended).filter(|refund| refund.updated_at > remembered_from);
        let hand_over = handed_over_at.map(|at| format!("With staff since {}", self.clock.moment(at).day));
        Ok(Profile {
            language: row.word("language")?,
            open_cases: refunds
                .iter()
                .filter(|refund| refund.status.is_open())
                .map(describe)
                .chain(hand_over)
                .collect(),
            past_outcomes: past.take(MAX_PAST_OUTCOMES).map(describe).collect(),
            note: row.word("note")?,
        })
    }
}

/// The language that the customer last wrote in.
pub(crate) async fn language(db: &mut Connection, customer: &CustomerId) -> Result<Language, DeskError> {
    let row = sqlx::query("SELECT language FROM customers WHERE id = $1").bind(customer.as_str()).fetch_one(db).await?;
    Ok(row.word::<Option<Language>>("language")?.unwrap_or_default())
}

pub(crate) async fn set_language(db: &mut Connection, id: &CustomerId, language: &Language) -> Result<(), DeskError> {
    let query = sqlx::query("UPDATE customers SET language = $2 WHERE id = $1");
    query.bind(id.as_str()).bind(language.tag()).execute(db).await?;
    Ok(())
}
