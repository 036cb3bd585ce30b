//! Statements that are put together at run time.

use super::{Connection, Db, Query, is_postgres};
use sqlx::{AssertSqlSafe, Execute as _, QueryBuilder};
use std::fmt::Write;

/// Bulk work goes this many rows at a time, which keeps a statement under any limit on its parameters.
pub(crate) const ROWS_PER_STATEMENT: usize = 250;

/// Use this, and never the builder's own `build`, whose `?` placeholders Postgres does not read. SQLite keeps them: it
/// finds a numbered one by searching them all, which takes far too long in a bulk statement.
pub(crate) fn built(mut builder: QueryBuilder<Db>, db: &Connection) -> Query<'static> {
    let arguments = builder.build().take_arguments().ok().flatten().expect("a builder's arguments are already encoded");
    let sql = builder.into_string();
    sqlx::query_with(AssertSqlSafe(if is_postgres(db) { numbered(&sql) } else { sql }), arguments)
}

/// Values are always bound, so every `?` is a placeholder.
fn numbered(sql: &str) -> String {
    let mut parts = sql.split('?');
    let mut numbered = parts.next().unwrap_or_default().to_owned();
    for (number, part) in (1..).zip(parts) {
        write!(numbered, "${number}{part}").expect("memory takes any text");
    }
    numbered
}

/// The statements that put `IN (…)` after `start`, and cover all the keys between them.
pub(crate) fn among(start: &str, keys: &[String], db: &Connection) -> Vec<Query<'static>> {
    let statement = |keys: &[String]| {
        let mut query = QueryBuilder::new(format!("{start} IN ("));
        let mut list = query.separated(", ");
        keys.iter().for_each(|key| _ = list.push_bind(key));
        list.push_unseparated(")");
        built(query, db)
    };
    keys.chunks(ROWS_PER_STATEMENT).map(statement).collect()
}
