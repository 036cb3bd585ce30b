//! Limits guesses at one name. The count is in the database, so it holds across restarts and nodes.

use super::fingerprint;
use crate::{DeskError, store::Store};
use domain::time::UnixMs;

const MOST_TRIES: i64 = 5;
const PERIOD_MS: i64 = 5 * 60_000;

/// Counts a try before it is checked, so that guesses sent at once count too. False when none is left.
pub async fn take(store: &Store, login: &str, now: UnixMs) -> Result<bool, DeskError> {
    let mut tx = store.write().await?;
    sqlx::query("DELETE FROM sign_in_tries WHERE first_at <= $1").bind(now.0 - PERIOD_MS).execute(&mut *tx).await?;
    let tries: i64 = sqlx::query_scalar(
        "INSERT INTO sign_in_tries (login_hash, tries, first_at) VALUES ($1, 1, $2)
         ON CONFLICT (login_hash) DO UPDATE SET tries = sign_in_tries.tries + 1 RETURNING tries",
    )
    .bind(fingerprint(login))
    .bind(now.0)
    .fetch_one(&mut *tx)
    .await?;
    if tries > MOST_TRIES {
        return Ok(false);
    }
    tx.commit().await?;
    Ok(true)
}

pub async fn forget(store: &Store, login: &str) -> Result<(), DeskError> {
    let mut tx = store.write().await?;
    sqlx::query("DELETE FROM sign_in_tries WHERE login_hash = $1").bind(fingerprint(login)).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}
