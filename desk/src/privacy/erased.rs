//! What is remembered of an erased customer, so that an old export cannot bring them back.

use crate::{
    DeskError,
    access::fingerprint,
    store::{Connection, columns::Columns},
};
use domain::{ids::CustomerId, time::Date};
use std::collections::HashMap;
use uuid::Uuid;

pub(crate) const ERASED_NAME: &str = "Erased customer";
const ID_PREFIX: &str = "erased-";

/// The id of a record that names nobody.
pub(crate) fn nobody() -> CustomerId {
    format!("{ID_PREFIX}{}", Uuid::new_v4()).parse().expect("a UUID is a valid id")
}

pub(crate) fn is_nobody(id: &CustomerId) -> bool {
    id.as_str().strip_prefix(ID_PREFIX).is_some_and(|rest| Uuid::try_parse(rest).is_ok())
}

/// The day of each erasure, by the hash of whatever an export may use as that customer's id.
pub(crate) struct Erasures(HashMap<String, Date>);

impl Erasures {
    pub async fn load(db: &mut Connection) -> Result<Self, DeskError> {
        let rows = sqlx::query("SELECT id_hash, erased_on FROM erasures").fetch_all(db).await?;
        let erasures = rows.iter().map(|row| Ok((row.word("id_hash")?, row.word("erased_on")?)));
        erasures.collect::<Result<_, _>>().map(Self)
    }

    pub async fn add(db: &mut Connection, customer: &str, today: Date) -> Result<(), DeskError> {
        let query = sqlx::query("SELECT id, email, phone FROM customers WHERE id = $1 AND name IS NOT NULL");
        let Some(row) = query.bind(customer).fetch_optional(&mut *db).await? else { return Ok(()) };
        for column in ["id", "email", "phone"] {
            let Some(id) = row.word::<Option<String>>(column)? else { continue };
            let query = "INSERT INTO erasures (id_hash, erased_on) VALUES ($1, $2)
                         ON CONFLICT (id_hash) DO UPDATE SET erased_on = excluded.erased_on";
            sqlx::query(query).bind(fingerprint(&id)).bind(today.to_string()).execute(&mut *db).await?;
        }
        Ok(())
    }

    /// Whether the buyer was erased after an order of that day. Somebody who orders again is a new customer, but only
    /// a date can show that.
    pub fn cover(&self, buyer: &CustomerId, ordered_on: Option<Date>) -> bool {
        let erased_on = if self.0.is_empty() { None } else { self.0.get(&fingerprint(buyer.as_str())) };
        erased_on.is_some_and(|erased_on| ordered_on.is_none_or(|day| day < *erased_on))
    }
}
