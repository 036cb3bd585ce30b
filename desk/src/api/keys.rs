//! Keys for the JSON API and MCP. Each is shown once and stored as a hash.

use super::ApiError;
use crate::{
    Customer, Desk, DeskError, Staff,
    access::{checked_name, fingerprint},
    sign_in::new_secret,
    store::{
        Row,
        columns::{Columns, word},
    },
};
use domain::{ids::CustomerId, time::UnixMs};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, fmt, str::FromStr, time::Duration};

/// Lets a secret scanner know a key when it sees one.
const PREFIX: &str = "cw_";
const ID_CHARS: usize = 12;
/// How soon a stream ends after its key was revoked.
const RECHECK_EVERY: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scope {
    #[serde(rename = "orders:write")]
    OrdersWrite,
    #[serde(rename = "chat")]
    Chat,
    #[serde(rename = "approvals:read")]
    ApprovalsRead,
    #[serde(rename = "approvals:write")]
    ApprovalsWrite,
    #[serde(rename = "mcp")]
    Mcp,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct KeyListing {
    pub id: String,
    pub name: String,
    pub scopes: BTreeSet<Scope>,
    pub customer_id: Option<CustomerId>,
    pub created_at: UnixMs,
    pub revoked_at: Option<UnixMs>,
}

#[derive(Serialize)]
pub struct NewKey {
    #[serde(flatten)]
    pub listing: KeyListing,
    pub key: String,
}

/// Only `Desk::key` makes one, so holding it proves that the caller had the secret.
#[derive(Debug, Clone)]
pub struct Key(KeyListing);

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&word(self).unwrap_or_default())
    }
}

impl FromStr for Scope {
    type Err = serde_json::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(name.into())
    }
}

impl Key {
    pub fn id(&self) -> &str {
        &self.0.id
    }

    pub(crate) fn customer(&self) -> Option<&CustomerId> {
        self.0.customer_id.as_ref()
    }

    pub(crate) fn require(&self, scope: Scope) -> Result<(), ApiError> {
        let missing = || ApiError::Forbidden(format!("This key lacks the scope `{scope}`."));
        self.0.scopes.contains(&scope).then_some(()).ok_or_else(missing)
    }

    pub(super) fn speaks_for(&self, customer: &CustomerId) -> bool {
        self.customer().is_none_or(|own| own == customer)
    }

    /// The name under which the key's decisions are recorded.
    pub(super) fn as_staff(&self, scope: Scope) -> Result<Staff, ApiError> {
        self.require(scope).map(|()| Staff::new(format!("{} (API)", self.0.name)))
    }
}

impl Desk {
    pub async fn create_key(
        &self,
        name: &str,
        scopes: &[Scope],
        customer: Option<&Customer>,
    ) -> Result<NewKey, DeskError> {
        check_scopes(scopes, customer.is_some()).map_err(DeskError::Invalid)?;
        let key = format!("{PREFIX}{}", new_secret());
        let listing = KeyListing {
            id: new_secret()[..ID_CHARS].to_owned(),
            name: checked_name(name)?.to_owned(),
            scopes: scopes.iter().copied().collect(),
            customer_id: customer.map(|customer| customer.id.clone()),
            created_at: self.clock.now(),
            revoked_at: None,
        };
        let mut tx = self.store.write().await?;
        sqlx::query(
            "INSERT INTO api_keys (id, name, secret_hash, scopes, customer_id, created_at)
             VALUES ($1, $2, $3, $4, $5, $6)",
        )
        .bind(&listing.id)
        .bind(&listing.name)
        .bind(fingerprint(&key))
        .bind(serde_json::to_string(&listing.scopes)?)
        .bind(word(&listing.customer_id))
        .bind(listing.created_at.0)
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(NewKey { listing, key })
    }

    /// Oldest first, the revoked ones too.
    pub async fn keys(&self) -> Result<Vec<KeyListing>, DeskError> {
        let query = sqlx::query("SELECT * FROM api_keys ORDER BY created_at, id");
        query.fetch_all(self.store.reader()).await?.iter().map(listing).collect()
    }

    /// Revoking it again changes nothing.
    pub async fn revoke_key(&self, id: &str) -> Result<KeyListing, DeskError> {
        let query = sqlx::query("UPDATE api_keys SET revoked_at = COALESCE(revoked_at, $2) WHERE id = $1 RETURNING *");
        let mut tx = self.store.write().await?;
        let row = query.bind(id).bind(self.clock.now().0).fetch_optional(&mut *tx).await?;
        tx.commit().await?;
        // The words leave out what was typed, which may be the key itself.
        let unknown = || DeskError::NotFound("No key has that id. `cartwise keys list` shows the ids.".to_owned());
        listing(&row.ok_or_else(unknown)?)
    }

    pub async fn key(&self, secret: &str) -> Result<Key, ApiError> {
        let query = sqlx::query("SELECT * FROM api_keys WHERE secret_hash = $1 AND revoked_at IS NULL");
        let row = query.bind(fingerprint(secret)).fetch_optional(self.store.reader()).await.map_err(DeskError::Db)?;
        Ok(Key(listing(&row.ok_or(ApiError::UnknownKey)?)?))
    }

    async fn is_revoked(&self, key: &Key) -> Result<bool, DeskError> {
        let query = sqlx::query("SELECT id FROM api_keys WHERE id = $1 AND revoked_at IS NULL").bind(key.id());
        Ok(query.fetch_optional(self.store.reader()).await?.is_none())
    }

    /// Completes once the key is revoked, or can no longer be checked. For what outlives its request.
    pub async fn revocation(self, key: Key) {
        loop {
            tokio::time::sleep(RECHECK_EVERY).await;
            if self.is_revoked(&key).await.unwrap_or(true) {
                return;
            }
        }
    }
}

fn check_scopes(scopes: &[Scope], has_customer: bool) -> Result<(), String> {
    match scopes.iter().find(|scope| !matches!(scope, Scope::Chat | Scope::Mcp)) {
        Some(scope) if has_customer => {
            Err(format!("The scope `{scope}` covers the whole shop, so a key for one customer cannot have it."))
        }
        _ if scopes.is_empty() => Err("A key needs at least one scope.".to_owned()),
        _ if scopes.contains(&Scope::Mcp) && !has_customer => {
            Err("A key with the scope `mcp` acts as one customer. Name them with --customer.".to_owned())
        }
        _ => Ok(()),
    }
}

fn listing(row: &Row) -> Result<KeyListing, DeskError> {
    Ok(KeyListing {
        id: row.word("id")?,
        name: row.word("name")?,
        scopes: row.json("scopes")?,
        customer_id: row.word("customer_id")?,
        created_at: row.number("created_at")?,
        revoked_at: row.number("revoked_at")?,
    })
}
