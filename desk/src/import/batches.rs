//! All or nothing, without keeping chat from the write lock. Checked drafts are stored in batches, one small commit
//! accepts them all, and then each batch is applied in a transaction of its own. Before that commit a crash leaves
//! nothing. After it, the next process to open the shop applies the rest.

use super::{
    Tally,
    categories::Catalogue,
    draft::{self, Draft, Drafts},
    plan::Plan,
};
use crate::{
    Desk, DeskError,
    store::{Job, columns::new_id},
};
use std::time::Instant;

impl Desk {
    pub(super) async fn rehearse(&self, drafts: &Drafts, categories: &Catalogue) -> Result<Tally, DeskError> {
        let (mut db, mut tally) = (self.read().await?, Tally::default());
        let mut catalogue = Catalogue::load(&mut db).await?;
        catalogue.extend(categories);
        for batch in drafts.batches() {
            Plan::make(self, &mut db, decode(&batch)?, &catalogue, &mut tally).await?;
        }
        Ok(tally)
    }

    pub(super) async fn commit(&self, name: &str, drafts: Drafts, categories: &Catalogue) -> Result<Tally, DeskError> {
        let _lock = self.store.lock(Job::Import).await?;
        self.apply_accepted().await?;

        let id: String = new_id();
        let mut tx = self.store.write().await?;
        let query = sqlx::query("INSERT INTO imports (id, file_name, started_at, accepted) VALUES ($1, $2, $3, 0)");
        query.bind(&id).bind(name).bind(self.clock.now().0).execute(&mut *tx).await?;
        tx.commit().await?;
        for (position, batch) in (0_i64..).zip(drafts.batches()) {
            let mut tx = self.store.write().await?;
            let locked_at = Instant::now();
            let query = sqlx::query("INSERT INTO import_batches (import_id, position, content) VALUES ($1, $2, $3)");
            query.bind(&id).bind(position).bind(batch).execute(&mut *tx).await?;
            tx.commit().await?;
            give_way(locked_at).await;
        }
        drop(drafts);
        let mut tx = self.store.write().await?;
        categories.save(&mut tx).await?;
        sqlx::query("UPDATE imports SET accepted = 1 WHERE id = $1").bind(&id).execute(&mut *tx).await?;
        tx.commit().await?;

        self.apply_accepted().await.map_err(|cause| {
            DeskError::Setup(format!(
                "the import stopped part way, and will go on when the shop is next opened: {cause}"
            ))
        })
    }

    /// Finishes an import whose process ended part way, or clears it away if it was not yet accepted.
    pub(crate) async fn finish_imports(&self) -> Result<(), DeskError> {
        let waiting = sqlx::query("SELECT position FROM import_batches LIMIT 1").fetch_optional(self.store.reader());
        if waiting.await?.is_none() {
            return Ok(());
        }
        let Some(_lock) = self.store.try_lock(Job::Import).await? else { return Ok(()) };
        self.apply_accepted().await.map(drop)
    }

    /// The caller holds the import lock.
    async fn apply_accepted(&self) -> Result<Tally, DeskError> {
        let mut tx = self.store.write().await?;
        let abandoned = "DELETE FROM import_batches WHERE import_id IN (SELECT id FROM imports WHERE accepted = 0)";
        sqlx::query(abandoned).execute(&mut *tx).await?;
        sqlx::query("DELETE FROM imports WHERE accepted = 0").execute(&mut *tx).await?;
        tx.commit().await?;

        let catalogue = Catalogue::load(&mut *self.read().await?).await?;
        let next = "SELECT import_id, position, content FROM import_batches ORDER BY import_id, position LIMIT 1";
        let mut tally = Tally::default();
        while let Some::<(String, i64, Vec<u8>)>((import, position, batch)) =
            sqlx::query_as(next).fetch_optional(self.store.reader()).await?
        {
            let drafts = decode(&batch)?;
            let mut tx = self.store.write().await?;
            let locked_at = Instant::now();
            let claim = sqlx::query("DELETE FROM import_batches WHERE import_id = $1 AND position = $2");
            if claim.bind(import).bind(position).execute(&mut *tx).await?.rows_affected() == 0 {
                continue;
            }
            Plan::make(self, &mut tx, drafts, &catalogue, &mut tally).await?.write(&mut tx).await?;
            tx.commit().await?;
            give_way(locked_at).await;
        }
        Ok(tally)
    }
}

/// Another process does not queue for the write lock. It tries now and then, less often the longer it has waited.
async fn give_way(locked_at: Instant) {
    tokio::time::sleep(locked_at.elapsed() / 3).await;
}

fn decode(batch: &[u8]) -> Result<Vec<Draft>, DeskError> {
    draft::decode(batch).map_err(|cause| DeskError::Setup(format!("an unfinished import cannot be read: {cause}")))
}
