//! The shop's database, in SQLite or Postgres. Queries live with the things that they are about, and run on both.

pub mod columns;
pub(crate) mod copy;
mod locks;
mod place;
pub(crate) mod schema;
mod statements;
mod url;
mod writer;

pub(crate) use {
    locks::Job,
    place::{Place, Role},
    statements::{ROWS_PER_STATEMENT, among, built},
};
pub use {
    place::Durability,
    url::{DATABASE_URL, DatabaseUrl},
    writer::Tx,
};

use crate::DeskError;
use sqlx::{AssertSqlSafe, Connection as _, Executor as _};
use std::{path::Path, sync::Arc};
use writer::Writer;

pub type Db = sqlx::Any;
pub type Pool = sqlx::Pool<Db>;
pub type Connection = <Db as sqlx::Database>::Connection;
pub type Row = <Db as sqlx::Database>::Row;
pub type Query<'q> = sqlx::query::Query<'q, Db, <Db as sqlx::Database>::Arguments>;

#[derive(Debug, Clone)]
pub struct Store {
    place: Arc<Place>,
    reader: Pool,
    writer: Writer,
}

impl Store {
    /// Opens a SQLite file, which it creates if it is missing, and migrates it.
    pub async fn open(path: &Path, durability: Durability) -> Result<Self, DeskError> {
        Self::at(Place::File(path.to_owned(), durability)).await
    }

    pub(crate) async fn at(place: Place) -> Result<Self, DeskError> {
        let mut db = place.connect(Role::Writer).await.map_err(|cause| place.cannot_open(cause))?;
        schema::migrate(&mut db).await.map_err(|cause| place.cannot_open(cause))?;
        let place = Arc::new(place);
        Ok(Self { reader: place.readers()?, writer: Writer::start(place.clone(), db), place })
    }

    /// A transaction on one of these sees a single moment of the shop.
    pub fn reader(&self) -> &Pool {
        &self.reader
    }

    /// Takes the shop-wide write lock, which other processes respect too: what is read inside stays true until commit.
    ///
    /// What is read inside may not be durable yet, so commit before telling a caller that something is stored.
    pub async fn write(&self) -> Result<Tx, DeskError> {
        Ok(self.writer.begin().await?)
    }

    pub fn is_postgres(&self) -> bool {
        matches!(*self.place, Place::Postgres(_))
    }

    /// Rewrites the tables, where deleted text would otherwise stay readable.
    pub async fn scrub(&self) -> Result<(), DeskError> {
        let mut db = self.place.connect(Role::Writer).await?;
        let statements = match *self.place {
            Place::File(..) => "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)".to_owned(),
            // The planner's statistics hold samples of each column, so they are taken afresh.
            Place::Postgres(_) => {
                format!("VACUUM (FULL, ANALYZE) {}", schema::postgres_tables(&mut db).await?.join(", "))
            }
        };
        db.execute(AssertSqlSafe(statements)).await?;
        Ok(db.close().await?)
    }

    pub async fn close(&self) {
        self.reader.close().await;
        self.writer.close().await;
    }
}

fn is_postgres(db: &Connection) -> bool {
    db.backend_name() == <sqlx::Postgres as sqlx::Database>::NAME
}
