//! What a signed-in customer's session holds.

use super::new_secret;
use crate::{Customer, Desk, DeskError, store::columns::Columns};
use domain::{
    ids::{CustomerId, OrderId},
    time::DAY_MS,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Proof {
    /// A code or a link.
    Personal,
    Site,
}

/// What the records were found by. An order that comes later can make a record no longer the address's own.
#[derive(Default)]
pub(super) struct Grounds {
    /// Empty if none was given.
    pub address: String,
    /// The id of a record that is open whatever addresses its orders bear.
    pub named: String,
}

/// The records that pass `$1` still opens.
macro_rules! still_open {
    () => {
        "p.id = $1 AND (p.address IS NULL OR NOT EXISTS
             (SELECT 1 FROM orders WHERE customer_id = p.customer_id AND COALESCE(email, '') <> p.address))"
    };
}

/// It names nobody: the store says whose it is, so erasing a customer ends their sign-ins.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CustomerPass {
    id: String,
    proof: Proof,
}

impl CustomerPass {
    pub fn is_from_site(&self) -> bool {
        self.proof == Proof::Site
    }
}

impl Desk {
    /// It acts as the last of the records. `None` if there are none.
    pub(super) async fn issue_pass(
        &self,
        records: &[CustomerId],
        proof: Proof,
        grounds: Grounds,
    ) -> Result<Option<CustomerPass>, DeskError> {
        let pass = CustomerPass { id: new_secret(), proof };
        let expires_at = self.clock.now().0 + if pass.is_from_site() { DAY_MS } else { 7 * DAY_MS };
        let mut tx = self.store.write().await?;
        for (preference, customer) in (0_i64..).zip(records) {
            let query = "INSERT INTO customer_passes (id, customer_id, preference, expires_at, address)
                         VALUES ($1, $2, $3, $4, $5)
                         ON CONFLICT (id, customer_id) DO UPDATE SET preference = $3";
            let query = sqlx::query(query).bind(&pass.id).bind(customer.as_str()).bind(preference).bind(expires_at);
            let address = (customer.as_str() != grounds.named).then_some(grounds.address.as_str());
            query.bind(address).execute(&mut *tx).await?;
        }
        tx.commit().await?;
        Ok((!records.is_empty()).then_some(pass))
    }

    /// `None` once the pass has run out.
    pub async fn pass_holder(&self, pass: &CustomerPass) -> Result<Option<Customer>, DeskError> {
        let query = concat!(
            "SELECT c.id, c.name FROM customer_passes p JOIN customers c ON c.id = p.customer_id WHERE ",
            still_open!(),
            " AND p.expires_at > $2 ORDER BY p.preference DESC LIMIT 1"
        );
        let row =
            sqlx::query(query).bind(&pass.id).bind(self.clock.now().0).fetch_optional(self.store.reader()).await?;
        row.map(|row| Ok(Customer { id: row.word("id")?, name: row.word("name")? })).transpose()
    }

    /// An order from each of the other records that the pass opens, by which to switch to it.
    pub async fn other_records(&self, pass: &CustomerPass) -> Result<Vec<OrderId>, DeskError> {
        let query = concat!(
            "SELECT MAX(o.id) AS id FROM customer_passes p JOIN orders o ON o.customer_id = p.customer_id WHERE ",
            still_open!(),
            " AND p.preference < (SELECT MAX(preference) FROM customer_passes WHERE id = $1) GROUP BY p.customer_id ORDER BY 1"
        );
        let rows = sqlx::query(query).bind(&pass.id).fetch_all(self.store.reader()).await?;
        rows.iter().map(|row| row.word("id")).collect()
    }

    /// Acts as the record that holds `order` from now on, if the pass opens that one.
    pub async fn switch_record(&self, pass: &CustomerPass, order: &OrderId) -> Result<(), DeskError> {
        let query =
            "UPDATE customer_passes SET preference = (SELECT MAX(preference) + 1 FROM customer_passes WHERE id = $1)
                     WHERE id = $1 AND customer_id = (SELECT customer_id FROM orders WHERE id = $2)";
        let mut tx = self.store.write().await?;
        sqlx::query(query).bind(&pass.id).bind(order.as_str()).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    /// What somebody said before signing in becomes theirs: they can go on with it, and export or erasure finds it.
    pub async fn adopt_guest(&self, guest: &Customer, pass: &CustomerPass) -> Result<(), DeskError> {
        let Some(customer) = self.pass_holder(pass).await?.filter(|_| guest.is_guest()) else { return Ok(()) };
        let mut tx = self.store.write().await?;
        for statement in [
            "UPDATE runs SET customer = $2 WHERE conversation IN (SELECT id FROM conversations WHERE customer_id = $1)",
            "UPDATE conversations SET customer_id = $2 WHERE customer_id = $1",
            "UPDATE outbox SET customer_id = $2 WHERE customer_id = $1",
            "UPDATE customers SET language = COALESCE((SELECT language FROM customers WHERE id = $1), language),
                 note = (SELECT COALESCE(customers.note || ' ' || guest.note, customers.note, guest.note)
                         FROM customers guest WHERE guest.id = $1)
             WHERE id = $2",
            "UPDATE customers SET note = NULL WHERE id = $1 AND id <> $2",
        ] {
            sqlx::query(statement).bind(guest.id.as_str()).bind(customer.id.as_str()).execute(&mut *tx).await?;
        }
        Ok(tx.commit().await?)
    }
}
