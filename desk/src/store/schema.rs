//! The tables. One set of migrations makes them in either database.

use super::{Connection, is_postgres};
use sqlx::{
    AssertSqlSafe, SqlSafeStr as _,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
};

static MIGRATIONS: Migrator = sqlx::migrate!();
const FIRST_OF_POSTGRES_ALONE: i64 = 100_001;

pub(crate) async fn migrate(db: &mut Connection) -> Result<(), MigrateError> {
    if !is_postgres(db) {
        return MIGRATIONS.run_direct(None, db, false).await;
    }
    // Text then sorts byte by byte, as in SQLite, whatever the server's locale.
    let collated = |migration: &Migration| {
        let sql = migration.sql.as_str().replace(" TEXT", r#" TEXT COLLATE "C""#);
        Migration { sql: AssertSqlSafe(sql).into_sql_str(), ..migration.clone() }
    };
    let sql = include_str!("../../migrations/postgres/policy_embeddings.sql").into_sql_str();
    let own = Migration::new(FIRST_OF_POSTGRES_ALONE, "policy embeddings".into(), MigrationType::Simple, sql, false);
    Migrator::with_migrations(MIGRATIONS.iter().chain([&own]).map(collated).collect()).run_direct(None, db, false).await
}

/// Every table where the shop's are or would be, quoted for use in SQL.
pub(crate) async fn postgres_tables(db: &mut Connection) -> Result<Vec<String>, sqlx::Error> {
    let query = "SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1";
    sqlx::query_scalar(query).fetch_all(db).await
}
