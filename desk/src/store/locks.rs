//! Locks for work that spans many transactions, or touches files. However a process ends, its locks are freed.

use super::{Connection, Place, Role, Store};
use crate::DeskError;
use std::{
    fs::{File, TryLockError},
    time::Duration,
};

const RETRY_EVERY: Duration = Duration::from_millis(100);

/// What only one process of a shop may do at a time.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Job {
    Import = 1,
    PolicyEdit = 2,
}

/// Held until it is dropped.
#[expect(dead_code, reason = "each variant's value is the lock")]
pub(crate) enum Lock {
    File(File),
    Session(Connection),
}

impl Store {
    pub(crate) async fn lock(&self, job: Job) -> Result<Lock, DeskError> {
        loop {
            if let Some(lock) = self.try_lock(job).await? {
                return Ok(lock);
            }
            tokio::time::sleep(RETRY_EVERY).await;
        }
    }

    /// `None` while another has it.
    pub(crate) async fn try_lock(&self, job: Job) -> Result<Option<Lock>, DeskError> {
        let Place::File(database, _) = &*self.place else {
            let mut db = self.place.connect(Role::Keeper).await?;
            let query = sqlx::query_scalar("SELECT pg_try_advisory_lock(1668444788, $1)").bind(job as i32);
            let is_ours: bool = query.fetch_one(&mut db).await?;
            return Ok(is_ours.then_some(Lock::Session(db)));
        };
        let path = database.with_file_name(match job {
            Job::Import => "import.lock",
            Job::PolicyEdit => "policies.lock",
        });
        let file =
            File::options().create(true).write(true).truncate(false).open(&path).map_err(DeskError::io(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock::File(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(DeskError::io(&path)(cause)),
        }
    }
}
