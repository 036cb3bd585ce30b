//! Copies a whole shop from one kind of database to the other.

use super::{Connection, Db, ROWS_PER_STATEMENT, Row, built, is_postgres};
use crate::DeskError;
use futures::TryStreamExt;
use sqlx::{AssertSqlSafe, Executor as _, QueryBuilder, Row as _, query_builder::Separated};

/// A statement takes no more rows once it holds this much, so that a table of large rows needs little memory.
const BYTES_PER_STATEMENT: usize = 4_000_000;

struct Table {
    name: String,
    /// Each with its declared type.
    columns: Vec<(String, String)>,
}

enum Cell {
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

/// Both are migrated, and the caller holds each still. It gives the number of rows, which both then count alike.
pub(crate) async fn copy_shop(from: &mut Connection, to: &mut Connection) -> Result<u64, DeskError> {
    let mut rows = 0;
    for table in tables(if is_postgres(from) { &mut *to } else { &mut *from }).await? {
        // A migration may have given it a first row.
        to.execute(AssertSqlSafe(format!("DELETE FROM {}", table.name))).await?;
        let failed = |cause| DeskError::Setup(format!("the table {} cannot be copied: {cause}", table.name));
        table.copy(from, to).await.map_err(failed)?;
        let (had, has) = (table.count(from).await?, table.count(to).await?);
        if had != has {
            return Err(DeskError::Setup(format!("the table {} has {had} rows, and its copy has {has}", table.name)));
        }
        rows += has as u64;
    }
    Ok(rows)
}

/// In the order in which they were made, so that each comes after those that it refers to.
async fn tables(sqlite: &mut Connection) -> Result<Vec<Table>, DeskError> {
    let names = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'
                 AND name NOT IN ('_sqlx_migrations', 'postgres_home') ORDER BY rowid";
    let names: Vec<String> = sqlx::query_scalar(names).fetch_all(&mut *sqlite).await?;
    let mut tables = Vec::new();
    for name in names {
        let columns = sqlx::query_as("SELECT name, type FROM pragma_table_info($1) ORDER BY cid").bind(&name);
        let columns: Vec<(String, String)> = columns.fetch_all(&mut *sqlite).await?;
        let columns = columns.into_iter().map(|(name, kind)| (quoted(&name), kind)).collect();
        tables.push(Table { name: quoted(&name), columns });
    }
    Ok(tables)
}

/// A restored database came from outside, and so did the names in it.
fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

impl Table {
    async fn count(&self, db: &mut Connection) -> Result<i64, sqlx::Error> {
        sqlx::query_scalar(AssertSqlSafe(format!("SELECT COUNT(*) FROM {}", self.name))).fetch_one(db).await
    }

    async fn copy(&self, from: &mut Connection, to: &mut Connection) -> Result<(), sqlx::Error> {
        let names = self.columns.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
        let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT {names} FROM {}", self.name))).fetch(from);
        loop {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while batch.len() < ROWS_PER_STATEMENT
                && bytes < BYTES_PER_STATEMENT
                && let Some(row) = rows.try_next().await?
            {
                let cells = self.cells(&row)?;
                bytes += cells.iter().map(Cell::bytes).sum::<usize>();
                batch.push(cells);
            }
            let is_last = batch.len() < ROWS_PER_STATEMENT && bytes < BYTES_PER_STATEMENT;
            if !batch.is_empty() {
                let mut insert = QueryBuilder::new(format!("INSERT INTO {} ({names}) ", self.name));
                insert.push_values(batch, |mut row, cells| cells.into_iter().for_each(|cell| cell.push(&mut row)));
                built(insert, to).execute(&mut *to).await?;
            }
            if is_last {
                return Ok(());
            }
        }
    }

    fn cells(&self, row: &Row) -> Result<Vec<Cell>, sqlx::Error> {
        let cell = |(at, (_, kind)): (usize, &(String, String))| match kind.as_str() {
            "BIGINT" => row.try_get(at).map(Cell::Integer),
            "DOUBLE PRECISION" => row.try_get(at).map(Cell::Real),
            "BYTEA" => row.try_get(at).map(Cell::Bytes),
            _ => row.try_get(at).map(Cell::Text),
        };
        self.columns.iter().enumerate().map(cell).collect()
    }
}

impl Cell {
    fn bytes(&self) -> usize {
        match self {
            Self::Text(Some(text)) => text.len(),
            Self::Bytes(Some(bytes)) => bytes.len(),
            _ => size_of::<i64>(),
        }
    }

    fn push(self, row: &mut Separated<'_, Db, &'static str>) {
        match self {
            Self::Integer(value) => row.push_bind(value),
            Self::Real(Some(value)) => row.push_bind(value),
            // sqlx would bind it as a NULL of the narrower float, and cache the statement with that type.
            Self::Real(None) => row.push("NULL"),
            Self::Text(value) => row.push_bind(value.as_deref().map(super::columns::storable)),
            Self::Bytes(value) => row.push_bind(value),
        };
    }
}
