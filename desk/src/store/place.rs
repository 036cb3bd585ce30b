//! Where a database is, and the settings that make the two kinds behave alike.

use super::{Connection, DatabaseUrl, Pool};
use crate::DeskError;
use sqlx::{
    ConnectOptions as _, Connection as _, Executor as _,
    any::{AnyConnectOptions, AnyPoolOptions},
};
use std::{fmt, io, path::PathBuf, time::Duration};

const CONNECT_WAIT: Duration = Duration::from_secs(10);
const SQLITE_BUSY: &str = "5";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// A commit survives a power cut.
    Full,
    /// For a temporary shop, which nobody opens again.
    Scratch,
}

#[derive(Debug, Clone)]
pub(crate) enum Place {
    File(PathBuf, Durability),
    Postgres(DatabaseUrl),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Creates a file that is missing.
    Writer,
    Reader,
    /// For copying and checking. It neither creates a file nor changes its mode, and may take its time.
    Keeper,
}

impl Place {
    pub async fn connect(&self, role: Role) -> Result<Connection, sqlx::Error> {
        let options = self.options(role)?;
        let connecting = tokio::time::timeout(CONNECT_WAIT, options.connect());
        let mut db = connecting.await.map_err(|_| io::Error::from(io::ErrorKind::TimedOut))??;
        db.execute(self.settings(role)).await?;
        Ok(db)
    }

    pub(super) fn readers(&self) -> Result<Pool, sqlx::Error> {
        let settings = self.settings(Role::Reader);
        let is_remote = matches!(self, Self::Postgres(_));
        let pool = AnyPoolOptions::new()
            .max_connections(if is_remote { 8 } else { 4 })
            .test_before_acquire(false)
            // A server may have restarted under a connection that lay idle.
            .before_acquire(move |db, about| {
                Box::pin(async move { Ok(!is_remote || about.idle_for.as_secs() < 1 || db.ping().await.is_ok()) })
            })
            .after_connect(move |db, _| Box::pin(async move { db.execute(settings).await.map(drop) }));
        Ok(pool.connect_lazy_with(self.options(Role::Reader)?))
    }

    /// Starts a transaction under the shop-wide write lock.
    pub(crate) fn begin(&self) -> &'static str {
        match self {
            Self::File(..) => "BEGIN IMMEDIATE",
            // At this level, each later statement sees all that the lock's last holder committed.
            Self::Postgres(_) => "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(1668444788, 0)",
        }
    }

    /// A connection to a file that shuts all others out until it closes. `None` while another has the file open.
    pub async fn monopolise(&self, patience: Duration) -> Result<Option<Connection>, sqlx::Error> {
        let mut db = self.options(Role::Keeper)?.connect().await?;
        let wait_ms = patience.as_millis();
        let probe =
            format!("PRAGMA busy_timeout = {wait_ms}; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
        let Err(error) = db.execute(sqlx::AssertSqlSafe(probe)).await else { return Ok(Some(db)) };
        db.close().await?;
        let is_busy = error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == SQLITE_BUSY);
        if is_busy { Ok(None) } else { Err(error) }
    }

    pub fn cannot_open(&self, cause: impl fmt::Display) -> DeskError {
        DeskError::Setup(format!("cannot open {self}: {cause}"))
    }

    fn options(&self, role: Role) -> Result<AnyConnectOptions, sqlx::Error> {
        sqlx::any::install_default_drivers();
        match self {
            Self::Postgres(url) => url.with_password().parse(),
            Self::File(path, _) => {
                let path = std::path::absolute(path)?;
                let name: String = form_urlencoded::byte_serialize(path.as_os_str().as_encoded_bytes()).collect();
                let mode = if role == Role::Writer { "rwc" } else { "rw" };
                format!("sqlite:{}?mode={mode}", name.replace('+', "%20")).parse()
            }
        }
    }

    fn settings(&self, role: Role) -> &'static str {
        match (self, role) {
            (Self::File(_, Durability::Full), Role::Writer) => {
                "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"
            }
            (Self::File(_, Durability::Scratch), Role::Writer) => {
                "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF"
            }
            (Self::File(..), Role::Reader) => "PRAGMA busy_timeout = 30000; PRAGMA query_only = ON",
            (Self::File(..), Role::Keeper) => "PRAGMA busy_timeout = 30000",
            // A node that freezes with the write lock loses it before the others give up waiting.
            (Self::Postgres(_), Role::Writer) => {
                "SET lock_timeout = '30s'; SET idle_in_transaction_session_timeout = '20s';
                 SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
            }
            (Self::Postgres(_), Role::Reader) => {
                "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            }
            // The locks of a machine that has vanished are freed within a minute.
            (Self::Postgres(_), Role::Keeper) => {
                "SET synchronous_commit = on; SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10;
                 SET tcp_keepalives_count = 3"
            }
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path, _) => path.display().fmt(f),
            Self::Postgres(url) => url.fmt(f),
        }
    }
}
