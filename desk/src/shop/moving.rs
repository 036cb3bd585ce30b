//! Moves a shop from SQLite to Postgres. Until `postgres.id` is written the file is the shop, and after that it is not.

use super::{InitOptions, Shop};
use crate::{
    DeskError,
    store::{Connection, DatabaseUrl, Db, Place, Role, columns::new_id, copy::copy_shop, schema},
};
use serde::Serialize;
use sqlx::{Connection as _, Executor as _, Transaction};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Moved {
    pub rows: u64,
    pub orders: i64,
    pub refunds: i64,
    /// The SQLite file, which no longer opens as a shop.
    pub old_file: PathBuf,
}

/// A Postgres database that was found to be empty, and fit for a shop.
pub(crate) struct Vacancy {
    url: DatabaseUrl,
    db: Connection,
}

impl Vacancy {
    pub async fn find(url: &DatabaseUrl) -> Result<Self, DeskError> {
        let place = Place::Postgres(url.clone());
        let mut db = place.connect(Role::Keeper).await.map_err(|cause| place.cannot_open(cause))?;
        reserve(&mut db, url).await?.rollback().await?;
        Ok(Self { url: url.clone(), db })
    }

    /// Moves a shop in, and leaves no old file. For one that was only just made or restored.
    pub async fn take_new(self, shop: &mut Shop) -> Result<(), DeskError> {
        let Moved { old_file, .. } = self.take(shop).await?;
        fs::remove_file(&old_file).map_err(DeskError::io(&old_file))
    }

    async fn take(self, shop: &mut Shop) -> Result<Moved, DeskError> {
        let (Self { url, mut db }, place) = (self, shop.file_place()?);
        let in_use = || DeskError::Setup(format!("{place} is in use; stop `cartwise serve` first"));
        let monopoly = place.monopolise(Duration::from_secs(1)).await.map_err(|cause| place.cannot_open(cause))?;
        let mut file = monopoly.ok_or_else(in_use)?;
        schema::migrate(&mut file).await.map_err(|cause| place.cannot_open(cause))?;
        shop.refuse_if_moved(&mut file).await?;

        let mut tx = reserve(&mut db, &url).await?;
        schema::migrate(&mut tx).await.map_err(|cause| DeskError::Setup(format!("{url}: {cause}")))?;
        let rows = copy_shop(&mut file, &mut tx).await?;
        let counts = "SELECT (SELECT COUNT(*) FROM orders), (SELECT COUNT(*) FROM refunds)";
        let (orders, refunds) = sqlx::query_as(counts).fetch_one(&mut *tx).await?;
        let id: String = new_id();
        let mark = || sqlx::query("INSERT INTO postgres_home (id) VALUES ($1)").bind(&id);
        mark().execute(&mut *tx).await?;
        // Without figures on the large tables, the planner would start out with poor plans.
        tx.execute("ANALYZE orders, customers, runs, events").await?;
        tx.commit().await?;
        db.close().await?;

        write_durably(&shop.dir, &shop.home_path(), &id).map_err(DeskError::io(&shop.home_path()))?;
        shop.database_url = Some(url);
        mark().execute(&mut file).await?;
        file.close().await?;
        let old_file = shop.moved_path();
        fs::rename(shop.database_path(), &old_file).map_err(DeskError::io(&old_file))?;
        Ok(Moved { rows, orders, refunds, old_file })
    }
}

impl Shop {
    /// `url` names an empty database. No other process may have the shop open.
    pub async fn move_to_postgres(&mut self, url: &DatabaseUrl) -> Result<Moved, DeskError> {
        if self.is_in_postgres() {
            return Err(DeskError::Setup(format!("the shop in {} is already kept in Postgres", self.dir.display())));
        }
        Vacancy::find(url).await?.take(self).await
    }

    /// As `init`, but in Postgres if there is a `url`. One that cannot take the shop is refused before anything is made.
    pub async fn init_at(dir: &Path, options: &InitOptions, url: Option<&DatabaseUrl>) -> Result<Self, DeskError> {
        let Some(url) = url else { return Self::init(dir, options).await };
        let vacancy = Vacancy::find(url).await?;
        let mut shop = Self::init(dir, options).await?;
        vacancy.take_new(&mut shop).await?;
        Ok(shop)
    }

    /// What a move left of the SQLite database, until the owner deletes it.
    pub fn moved_path(&self) -> PathBuf {
        self.database_path().with_extension("db.moved")
    }
}

/// A transaction that no other move can join. Unless it commits, the database stays empty.
async fn reserve<'c>(db: &'c mut Connection, url: &DatabaseUrl) -> Result<Transaction<'c, Db>, DeskError> {
    let mut tx = db.begin_with(Place::Postgres(url.clone()).begin()).await?;
    if let Some(table) = schema::postgres_tables(&mut tx).await?.first() {
        return Err(DeskError::Setup(format!(
            "{url} is not empty (it has the table {table}), and nothing was changed. Make a database for this shop \
             alone. Another node of a shop that is already there needs only that shop's folder"
        )));
    }
    let encoding: String = sqlx::query_scalar("SELECT current_setting('server_encoding')").fetch_one(&mut *tx).await?;
    if encoding != "UTF8" {
        return Err(DeskError::Setup(format!("{url} has the encoding {encoding}; make it with ENCODING 'UTF8'")));
    }
    tx.execute("CREATE EXTENSION IF NOT EXISTS vector").await.map_err(|cause| {
        DeskError::Setup(format!(
            "{url} lacks pgvector. Install it, and run `CREATE EXTENSION vector` there as a superuser: {cause}"
        ))
    })?;
    Ok(tx)
}

fn write_durably(dir: &Path, path: &Path, line: &str) -> io::Result<()> {
    let draft = path.with_extension("draft");
    let mut file = File::create(&draft)?;
    writeln!(file, "{line}")?;
    file.sync_all()?;
    fs::rename(draft, path)?;
    File::open(dir)?.sync_all()
}
