//! A link that staff send to somebody who is known only by phone.

use super::{
    CustomerPass, Person, new_secret,
    passes::{Grounds, Proof},
};
use crate::{Desk, DeskError, access::fingerprint, store::columns::Columns};
use domain::time::DAY_MS;

pub struct SignInLink {
    /// The customer's name, and where to send it.
    pub for_whom: String,
    pub url: String,
}

impl Desk {
    /// For staff and the owner. It works once, within a day, and takes the place of the customer's earlier link.
    /// The secret is in the fragment, which browsers and link previews do not send to a server or its logs.
    pub async fn make_link(&self, person: Person<'_>) -> Result<SignInLink, DeskError> {
        let origin = self.shop.settings.public_url.as_ref().ok_or_else(|| {
            DeskError::Invalid("A link needs the desk's address: set public_url in cartwise.toml.".to_owned())
        })?;
        let records = self.records_of(person).await?;
        let [id] = &records[..] else {
            let count = records.len();
            return Err(DeskError::Invalid(format!("That fits {count} customers. Name one of their orders instead.")));
        };
        let secret = new_secret();
        let query = "INSERT INTO sign_in_links (customer_id, secret_hash, expires_at) VALUES ($1, $2, $3)
                     ON CONFLICT (customer_id) DO UPDATE SET secret_hash = $2, expires_at = $3";
        let query = sqlx::query(query).bind(id.as_str()).bind(fingerprint(&secret)).bind(self.clock.now().0 + DAY_MS);
        let mut tx = self.store.write().await?;
        query.execute(&mut *tx).await?;
        tx.commit().await?;
        let contact = sqlx::query_as("SELECT name, COALESCE(phone, email) FROM customers WHERE id = $1");
        let (name, contact): (Option<String>, Option<String>) =
            contact.bind(id.as_str()).fetch_one(self.store.reader()).await?;
        let (name, contact) = (name.unwrap_or_else(|| id.to_string()), contact.unwrap_or("no phone on record".into()));
        Ok(SignInLink { for_whom: format!("{name} ({contact})"), url: format!("{origin}/enter#{secret}") })
    }

    pub async fn enter_link(&self, secret: &str) -> Result<Option<CustomerPass>, DeskError> {
        let query = "DELETE FROM sign_in_links WHERE secret_hash = $1 AND expires_at > $2 RETURNING customer_id";
        let mut tx = self.store.write().await?;
        let link =
            sqlx::query(query).bind(fingerprint(secret)).bind(self.clock.now().0).fetch_optional(&mut *tx).await?;
        tx.commit().await?;
        let Some(link) = link else { return Ok(None) };
        let grounds = Grounds { named: link.word("customer_id")?, ..Grounds::default() };
        self.issue_pass(&[link.word("customer_id")?], Proof::Personal, grounds).await
    }
}
