//! The shop's database. Queries live with the things that they are about.

pub mod columns;

use crate::DeskError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use std::{path::Path, time::Duration};

pub type Db = sqlx::Sqlite;
pub type Pool = sqlx::Pool<Db>;
pub type Connection = <Db as sqlx::Database>::Connection;
pub type Row = <Db as sqlx::Database>::Row;
pub type Tx = sqlx::Transaction<'static, Db>;

/// Bulk work goes this many rows at a time, which keeps a statement under any limit on its parameters.
pub(crate) const ROWS_PER_STATEMENT: usize = 250;
const READERS: u32 = 4;
const LOCK_WAIT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// A commit survives a power cut.
    Full,
    /// For a temporary shop, which nobody opens again.
    Scratch,
}

#[derive(Debug, Clone)]
pub struct Store {
    reader: Pool,
    /// One connection, so that writers queue here and not in SQLite's sleep-and-retry loop.
    writer: Pool,
}

impl Store {
    /// Creates the database if it is missing, and migrates it.
    pub async fn open(path: &Path, durability: Durability) -> Result<Self, DeskError> {
        let options = SqliteConnectOptions::new().filename(path).busy_timeout(LOCK_WAIT).foreign_keys(true);
        let write_options = options.clone().create_if_missing(true).journal_mode(SqliteJournalMode::Wal).synchronous(
            match durability {
                Durability::Full => SqliteSynchronous::Full,
                Durability::Scratch => SqliteSynchronous::Off,
            },
        );
        let cannot_open = |cause: String| DeskError::Setup(format!("cannot open {}: {cause}", path.display()));
        let pool = |size| SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
        let writer = pool(1).connect_with(write_options).await.map_err(|error| cannot_open(error.to_string()))?;
        sqlx::migrate!().run(&writer).await.map_err(|error| cannot_open(error.to_string()))?;
        Ok(Self { reader: pool(READERS).connect_lazy_with(options.pragma("query_only", "on")), writer })
    }

    pub fn reader(&self) -> &Pool {
        &self.reader
    }

    /// Takes the shop-wide write lock, which other processes respect too: what is read inside stays true until commit.
    pub async fn write(&self) -> Result<Tx, DeskError> {
        Ok(self.writer.begin_with("BEGIN IMMEDIATE").await?)
    }

    /// Rewrites the file and empties its log, where deleted text would otherwise stay readable.
    pub async fn scrub(&self) -> Result<(), DeskError> {
        for statement in ["VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"] {
            sqlx::query(statement).execute(&self.writer).await?;
        }
        Ok(())
    }

    pub async fn close(&self) {
        self.reader.close().await;
        self.writer.close().await;
    }
}

/// The statements that put `IN (…)` after `start`, and cover all the keys between them.
pub(crate) fn among(start: &str, keys: &[String]) -> Vec<sqlx::QueryBuilder<Db>> {
    let statement = |keys: &[String]| {
        let mut query = sqlx::QueryBuilder::new(format!("{start} IN ("));
        let mut list = query.separated(", ");
        keys.iter().for_each(|key| _ = list.push_bind(key));
        list.push_unseparated(")");
        query
    };
    keys.chunks(ROWS_PER_STATEMENT).map(statement).collect()
}
