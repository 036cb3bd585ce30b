//! Empty databases on the tests' own Postgres server, which `./run test` starts and throws away.

use desk::store::Connection;
use sqlx::{AssertSqlSafe, Connection as _, Executor as _};

/// The server's address, with no database: `postgres://USER@HOST:PORT`.
const SERVER: &str = "CARTWISE_TEST_POSTGRES";

/// The address of a new database, or `None` where the tests have no server and run on SQLite.
pub async fn new_database() -> Option<String> {
    let server = std::env::var(SERVER).ok()?;
    sqlx::any::install_default_drivers();
    let mut db = Connection::connect(&format!("{server}/postgres")).await.expect("the tests' Postgres answers");
    let name = format!("shop_{:032x}", fastrand::u128(..));
    db.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.expect("the tests may make databases");
    Some(format!("{server}/{name}"))
}

/// For a test that means nothing without Postgres.
pub async fn required_database() -> String {
    new_database().await.unwrap_or_else(|| panic!("this test needs {SERVER}; `./run test` sets it"))
}
