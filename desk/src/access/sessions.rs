//! Session records. What they hold is the web app's business.

use super::fingerprint;
use crate::{Desk, DeskError};
use domain::time::UnixMs;

impl Desk {
    /// Also sweeps out the sessions that have expired.
    pub async fn save_session(&self, id: &str, data: &str, expires_at: UnixMs) -> Result<(), DeskError> {
        let mut tx = self.store().write().await?;
        sqlx::query("DELETE FROM sessions WHERE expires_at <= $1").bind(self.clock().now().0).execute(&mut *tx).await?;
        sqlx::query(
            "INSERT INTO sessions (id_hash, data, expires_at) VALUES ($1, $2, $3)
             ON CONFLICT (id_hash) DO UPDATE SET data = excluded.data, expires_at = excluded.expires_at",
        )
        .bind(fingerprint(id))
        .bind(data)
        .bind(expires_at.0)
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }

    /// The session's data and when it expires, unless it has.
    pub async fn session(&self, id: &str) -> Result<Option<(String, UnixMs)>, DeskError> {
        let record: Option<(String, i64)> =
            sqlx::query_as("SELECT data, expires_at FROM sessions WHERE id_hash = $1 AND expires_at > $2")
                .bind(fingerprint(id))
                .bind(self.clock().now().0)
                .fetch_optional(self.store().reader())
                .await?;
        Ok(record.map(|(data, expires_at)| (data, UnixMs(expires_at))))
    }

    pub async fn end_session(&self, id: &str) -> Result<(), DeskError> {
        let mut tx = self.store().write().await?;
        sqlx::query("DELETE FROM sessions WHERE id_hash = $1").bind(fingerprint(id)).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}
