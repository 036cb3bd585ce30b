//! Erases a customer. Their orders and refunds pass to a record that names nobody, so every sum stays as it was.

use super::{
    delete_conversation,
    erased::{ERASED_NAME, Erasures, nobody},
};
use crate::{Desk, DeskError, access::fingerprint, conversations::Change, refunds::ledger};
use domain::{ids::CustomerId, refund::Status};
use serde::Serialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Erased {
    pub conversations: usize,
    pub orders_kept: u64,
    pub refunds_kept: u64,
}

impl Desk {
    /// All of the records or none. It is refused while money is owed, because paying needs their details.
    pub async fn erase_customers(&self, records: &[CustomerId]) -> Result<Erased, DeskError> {
        let (mut change, mut erased) = (self.change().await?, Erased::default());
        if sqlx::query("SELECT id FROM imports WHERE accepted = 1 AND id IN (SELECT import_id FROM import_batches)")
            .fetch_optional(change.db())
            .await?
            .is_some()
        {
            return Err(DeskError::Invalid("Nothing was erased: an import is under way. Let it finish.".to_owned()));
        }
        for id in records {
            end_offers(&mut change, id).await?;
            Erasures::add(change.db(), id.as_str(), self.clock.today()).await?;
            erase(&mut change, id.as_str(), &mut erased).await?;
        }
        change.commit().await?;
        self.store.scrub().await?;
        Ok(erased)
    }
}

async fn end_offers(change: &mut Change<'_>, customer: &CustomerId) -> Result<(), DeskError> {
    for mut refund in ledger::of_customer(change.db(), customer).await? {
        if refund.status.is_pending() {
            let order = refund.order;
            let words = format!("Nothing was erased: order {order} has a pending refund. Decide and pay it first.");
            return Err(DeskError::Invalid(words));
        }
        if refund.status == Status::Offered {
            refund.reject(change.now);
            ledger::save(change.db(), &refund).await?;
        }
    }
    Ok(())
}

async fn erase(change: &mut Change<'_>, id: &str, erased: &mut Erased) -> Result<(), DeskError> {
    let db = change.db();
    let conversations = sqlx::query_scalar("SELECT id FROM conversations WHERE customer_id = $1").bind(id);
    let conversations: Vec<String> = conversations.fetch_all(&mut *db).await?;
    for conversation in &conversations {
        delete_conversation(db, conversation).await?;
    }
    erased.conversations += conversations.len();

    let addresses = "SELECT email FROM customers WHERE id = $1 UNION SELECT email FROM orders WHERE customer_id = $1";
    let addresses: Vec<Option<String>> = sqlx::query_scalar(addresses).bind(id).fetch_all(&mut *db).await?;
    for address in addresses.into_iter().flatten() {
        let codes = sqlx::query("DELETE FROM sign_in_codes WHERE address_hash = $1").bind(fingerprint(&address));
        codes.execute(&mut *db).await?;
    }

    // The id itself can be an address or a phone number.
    let nobody = nobody();
    let record = sqlx::query("INSERT INTO customers (id, name) SELECT $2, $3 FROM customers WHERE id = $1");
    record.bind(id).bind(nobody.as_str()).bind(ERASED_NAME).execute(&mut *db).await?;
    let mut pass_on = async |statement: &'static str| {
        sqlx::query(statement).bind(id).bind(nobody.as_str()).execute(&mut *db).await.map(|done| done.rows_affected())
    };
    erased.orders_kept +=
        pass_on("UPDATE orders SET customer_id = $2, email = NULL, tracking = NULL WHERE customer_id = $1").await?;
    erased.refunds_kept +=
        pass_on("UPDATE refunds SET customer_id = $2, review_note = NULL, upi_id = NULL WHERE customer_id = $1")
            .await?;
    // Their sign-ins, links and notices go with the row.
    for statement in ["DELETE FROM runs WHERE customer = $1", "DELETE FROM customers WHERE id = $1"] {
        sqlx::query(statement).bind(id).execute(&mut *db).await?;
    }
    Ok(())
}
