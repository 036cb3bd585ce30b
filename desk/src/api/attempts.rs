//! Idempotent writes. A unique insert claims the idempotency key inside the write's own transaction, so the database
//! settles a race, and a write that fails leaves the key free.

use super::{ApiError, Key};
use crate::{
    DeskError,
    access::fingerprint,
    conversations::Change,
    store::{Row, columns::Columns},
};
use domain::time::DAY_MS;
use serde::{Serialize, de::DeserializeOwned};
use std::str::FromStr;

pub(crate) const KEPT_MS: i64 = 7 * DAY_MS;
const MAX_KEY_BYTES: usize = 255;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IdempotencyKey(String);

impl FromStr for IdempotencyKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fits = (1..=MAX_KEY_BYTES).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic());
        let wrong = || format!("An Idempotency-Key has 1 to {MAX_KEY_BYTES} ASCII characters, and no spaces.");
        fits.then(|| Self(text.to_owned())).ok_or_else(wrong)
    }
}

/// One try at a write. Without an idempotency key it is always the first.
pub(super) struct Attempt<'k> {
    key: &'k Key,
    token_hash: Option<String>,
    request_hash: String,
}

impl<'k> Attempt<'k> {
    /// `request` is the operation's name with all that it was given, so the spelling of the JSON does not count.
    pub fn new(key: &'k Key, token: Option<&IdempotencyKey>, request: &impl Serialize) -> Result<Self, DeskError> {
        let token_hash = token.map(|token| fingerprint(&token.0));
        Ok(Self { key, token_hash, request_hash: fingerprint(&serde_json::to_string(request)?) })
    }

    /// The first try's result, if this is a replay. Either way the caller ends with `commit`: writes that
    /// queue share one, so the first try may not be durable yet.
    pub async fn claim<T: DeserializeOwned>(&self, change: &mut Change<'_>) -> Result<Option<T>, ApiError> {
        match self.first_try(change).await? {
            None => Ok(None),
            Some(first) if first.word::<String>("request_hash")? == self.request_hash => {
                Ok(Some(first.json("result")?))
            }
            Some(_) => Err(ApiError::IdempotencyKeyReused),
        }
    }

    pub async fn commit<T: Serialize>(&self, mut change: Change<'_>, result: T) -> Result<T, DeskError> {
        if let Some(token) = &self.token_hash {
            let query = sqlx::query("UPDATE api_attempts SET result = $3 WHERE key_id = $1 AND token_hash = $2");
            query.bind(self.key.id()).bind(token).bind(serde_json::to_string(&result)?).execute(change.db()).await?;
        }
        change.commit().await.map(|()| result)
    }

    /// The same for every try of this write, and for no other.
    pub fn fingerprint(&self) -> Option<String> {
        Some(fingerprint(&format!("{} {} {}", self.key.id(), self.token_hash.as_ref()?, self.request_hash)))
    }

    /// Frees the idempotency key of a write that was refused after it was claimed.
    pub async fn release(&self, mut change: Change<'_>) -> Result<(), DeskError> {
        let query = sqlx::query("DELETE FROM api_attempts WHERE key_id = $1 AND token_hash = $2");
        query.bind(self.key.id()).bind(&self.token_hash).execute(change.db()).await?;
        change.commit().await
    }

    async fn first_try(&self, change: &mut Change<'_>) -> Result<Option<Row>, DeskError> {
        let Some(token) = &self.token_hash else { return Ok(None) };
        let claim = "INSERT INTO api_attempts (key_id, token_hash, request_hash, result, created_at)
                     VALUES ($1, $2, $3, '', $4) ON CONFLICT DO NOTHING";
        let claim = sqlx::query(claim).bind(self.key.id()).bind(token).bind(&self.request_hash).bind(change.now.0);
        if claim.execute(change.db()).await?.rows_affected() == 1 {
            return Ok(None);
        }
        let first = sqlx::query("SELECT request_hash, result FROM api_attempts WHERE key_id = $1 AND token_hash = $2");
        Ok(Some(first.bind(self.key.id()).bind(token).fetch_one(change.db()).await?))
    }
}
