//! Finds a person's customer records. One address can have several, such as an account and a guest checkout.

use crate::{
    Desk, DeskError,
    store::{
        Query,
        columns::{Columns, storable},
    },
};
use domain::ids::CustomerId;

/// How staff name somebody.
#[derive(Debug, Clone, Copy)]
pub enum Person<'a> {
    /// A customer id, an e-mail address or a phone number.
    Known(&'a str),
    OfOrder(&'a str),
}

impl Desk {
    /// Never empty.
    pub async fn records_of(&self, person: Person<'_>) -> Result<Vec<CustomerId>, DeskError> {
        let (found, what) = match person {
            Person::Known(typed) => {
                (self.records_known_as(&storable(typed.trim())).await?, format!("customer `{typed}`"))
            }
            Person::OfOrder(typed) => {
                let query = "SELECT customer_id AS id FROM orders WHERE orders.id IN ($2, '#' || $2)
                             ORDER BY orders.id = $1 DESC LIMIT 1";
                let number = storable(typed.trim());
                let query = sqlx::query(query).bind(&number).bind(number.trim_start_matches('#'));
                (self.customer_ids(query).await?, format!("order `{typed}`"))
            }
        };
        if found.is_empty() { Err(DeskError::NotFound(format!("There is no {what}."))) } else { Ok(found) }
    }

    /// The records whose every order bears the address, the one with the latest order last. An address on only some
    /// of a record's orders may be a gift's recipient, or one of many buyers under a shop's account for walk-ins.
    pub(super) async fn records_with_address(&self, address: &str) -> Result<Vec<CustomerId>, DeskError> {
        let query = "SELECT id FROM (SELECT id FROM customers WHERE email = $1
                                     UNION SELECT customer_id FROM orders WHERE email = $1) AS found
                     WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = found.id AND COALESCE(email, '') <> $1)
                     ORDER BY (SELECT COALESCE(MAX(placed_on), '') FROM orders WHERE customer_id = found.id), id";
        self.customer_ids(sqlx::query(query).bind(normal_address(address))).await
    }

    async fn records_known_as(&self, typed: &str) -> Result<Vec<CustomerId>, DeskError> {
        let is_phone = typed.chars().all(|c| c.is_ascii_digit() || " +-().".contains(c));
        let digits = is_phone.then(|| typed.chars().filter(char::is_ascii_digit).collect::<String>());
        let query = sqlx::query("SELECT id FROM customers WHERE id = $1 OR phone = $2 OR phone = '+' || $2");
        let mut found = self.customer_ids(query.bind(typed).bind(digits)).await?;
        found.extend(self.records_with_address(typed).await?);
        found.sort();
        found.dedup();
        // Leaving such a record out without a word would make an erasure or an export look complete.
        let bearing = sqlx::query("SELECT DISTINCT customer_id AS id FROM orders WHERE email = $1 ORDER BY 1 LIMIT 20");
        let mut shared = self.customer_ids(bearing.bind(normal_address(typed))).await?;
        shared.retain(|id| !found.contains(id));
        if shared.is_empty() {
            return Ok(found);
        }
        let list = |ids: &[CustomerId]| ids.iter().map(|id| format!("`{id}`")).collect::<Vec<_>>().join(", ");
        Err(DeskError::Invalid(format!(
            "`{typed}` is on only some of the orders of {}, which may be somebody else. Name the customer by id: {}.",
            list(&shared),
            list(&[found, shared.clone()].concat())
        )))
    }

    pub(super) async fn customer_ids(&self, query: Query<'_>) -> Result<Vec<CustomerId>, DeskError> {
        query.fetch_all(self.store.reader()).await?.iter().map(|row| row.word("id")).collect()
    }
}

pub(super) fn normal_address(typed: &str) -> String {
    storable(typed.trim()).to_lowercase()
}
