//! A restored ledger lacks whatever was paid after its backup, so nothing moves by itself until staff have caught it up.

use crate::{
    Desk, DeskError, Staff,
    store::Connection,
    switches::{self, Switch},
};
use domain::{payouts::Pause, time::UnixMs};

pub(crate) async fn pause_for_restore(db: &mut Connection, backup_made: UnixMs, now: UnixMs) -> Result<(), DeskError> {
    let was_paused = switches::is_on(db, Switch::AutomaticRefundsPaused).await?;
    switches::set(db, Switch::AutomaticRefundsPaused, true).await?;
    switches::set(db, Switch::PayoutsPaused, true).await?;
    let query = sqlx::query("INSERT INTO restores (restored_at, backup_made_at, paused_automatic) VALUES ($1, $2, $3)");
    query.bind(now.0).bind(backup_made.0).bind(i64::from(!was_paused)).execute(&mut *db).await?;
    sqlx::query("UPDATE payouts SET state = 'unchecked' WHERE state = 'queued'").execute(db).await?;
    Ok(())
}

impl Desk {
    /// Staff have reconciled. Automatic refunds resume too, unless they were paused before the restore.
    pub async fn resume_payouts(&self, staff: &Staff) -> Result<(), DeskError> {
        let mut change = self.change().await?;
        let query = "UPDATE restores SET reconciled_by = $1 WHERE reconciled_by IS NULL RETURNING paused_automatic";
        let paused_automatic: Vec<i64> = sqlx::query_scalar(query).bind(staff.name()).fetch_all(change.db()).await?;
        if paused_automatic.contains(&1) {
            switches::set(change.db(), Switch::AutomaticRefundsPaused, false).await?;
        }
        switches::set(change.db(), Switch::PayoutsPaused, false).await?;
        let query = sqlx::query("UPDATE payouts SET next_turn_at = $1 WHERE state IN ('queued', 'unchecked', 'sent')");
        query.bind(change.now.0).execute(change.db()).await?;
        change.commit().await
    }

    pub(super) async fn pause(&self, db: &mut Connection) -> Result<Option<Pause>, DeskError> {
        if !switches::is_on(db, Switch::PayoutsPaused).await? {
            return Ok(None);
        }
        let query = sqlx::query_scalar("SELECT MIN(backup_made_at) FROM restores WHERE reconciled_by IS NULL");
        let backup_made: Option<i64> = query.fetch_one(db).await?;
        Ok(Some(Pause { backup_made: backup_made.map(|at| self.clock.moment(UnixMs(at))) }))
    }
}
