//! Which database is the shop's. An empty or an old ledger in its place would let orders be refunded again, so the
//! folder and the database must name each other.

use super::Shop;
use crate::{
    DeskError,
    store::{Connection, DATABASE_URL, DatabaseUrl, Durability, Place, Role, Store, schema},
};
use sqlx::Connection as _;
use std::{fs, path::PathBuf, time::Duration};

impl Shop {
    /// Gives it the address in `CARTWISE_DATABASE_URL`.
    pub fn with_database_from_env(self) -> Result<Self, DeskError> {
        Ok(Self { database_url: DatabaseUrl::from_env()?, ..self })
    }

    pub fn is_in_postgres(&self) -> bool {
        self.home_path().symlink_metadata().is_ok()
    }

    /// Holds the id of the shop's Postgres database. A shop in SQLite has no such file.
    pub fn home_path(&self) -> PathBuf {
        self.dir.join("postgres.id")
    }

    /// Opens the shop's own database, and never another or a new one.
    pub(crate) async fn store(&self) -> Result<Store, DeskError> {
        let store = Store::at(self.place().await?).await?;
        if !store.is_postgres() {
            self.refuse_if_moved(&mut *store.reader().acquire().await?).await?;
        }
        Ok(store)
    }

    /// Whether no process has the shop open. Only a SQLite file can tell.
    pub(crate) async fn is_open_nowhere(&self) -> bool {
        let (Ok(place), false) = (self.file_place(), self.is_in_postgres()) else { return false };
        let Ok(Some(db)) = place.monopolise(Duration::ZERO).await else { return false };
        db.close().await.is_ok()
    }

    pub(crate) fn file_place(&self) -> Result<Place, DeskError> {
        let path = self.database_path();
        if !path.exists() {
            return Err(DeskError::Setup(format!("{} is missing; restore it from a backup", path.display())));
        }
        Ok(Place::File(path, Durability::Full))
    }

    pub(crate) async fn place(&self) -> Result<Place, DeskError> {
        let dir = self.dir.display();
        match (self.is_in_postgres(), &self.database_url) {
            (false, None) => self.file_place(),
            (true, Some(url)) => self.own_postgres(url).await,
            (true, None) => Err(DeskError::Setup(format!(
                "the shop in {dir} is kept in Postgres; set {DATABASE_URL} to its address"
            ))),
            (false, Some(url)) => Err(DeskError::Setup(format!(
                "{DATABASE_URL} names {url}, but the shop in {dir} is not kept there, and has no postgres.id. Move it \
                 there with `cartwise move-to-postgres`, or unset the variable"
            ))),
        }
    }

    /// It looks before anything is migrated, so that a wrong address changes nothing.
    async fn own_postgres(&self, url: &DatabaseUrl) -> Result<Place, DeskError> {
        let (path, place) = (self.home_path(), Place::Postgres(url.clone()));
        let own = fs::read(&path).map_err(DeskError::io(&path))?;
        let mut db = place.connect(Role::Reader).await.map_err(|cause| place.cannot_open(cause))?;
        let has_shop = schema::postgres_tables(&mut db).await?.iter().any(|table| table == "postgres_home");
        let found = if has_shop { home_id(&mut db).await? } else { None };
        db.close().await?;
        let holds = match found {
            Some(id) if id == encoding_rs::UTF_8.decode(&own).0.trim() => return Ok(place),
            Some(_) => format!("another shop than the one that {} names", path.display()),
            None => "no shop".to_owned(),
        };
        Err(DeskError::Setup(format!("{url} holds {holds}; correct {DATABASE_URL}")))
    }

    pub(crate) async fn refuse_if_moved(&self, file: &mut Connection) -> Result<(), DeskError> {
        match home_id(file).await? {
            None => Ok(()),
            Some(id) => Err(DeskError::Setup(format!(
                "{} is out of date: its shop has moved to Postgres. Write `{id}` in {} and set {DATABASE_URL}",
                self.database_path().display(),
                self.home_path().display()
            ))),
        }
    }
}

async fn home_id(db: &mut Connection) -> Result<Option<String>, DeskError> {
    Ok(sqlx::query_scalar("SELECT id FROM postgres_home").fetch_optional(db).await?)
}
