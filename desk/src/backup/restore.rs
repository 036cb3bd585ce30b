//! Unpacks and checks a backup on the side, and only then puts it in place.

use super::{FORMAT, MANIFEST, Manifest, checksum, folders, staging_in, stamp, within};
use crate::{
    DeskError,
    bounded::{MEGABYTE, read_file},
    clock::Clock,
    payouts::pause_for_restore,
    shop::{Shop, Vacancy},
    store::{DatabaseUrl, Durability, Place, Role},
};
use domain::time::{Moment, UnixMs};
use sqlx::Connection as _;
use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufReader, Seek},
    path::{Path, PathBuf},
    time::Duration,
};

const MAX_MANIFEST_BYTES: usize = 16 * MEGABYTE;
const MAX_ENTRIES: usize = 100_000;
const MAX_NAME_BYTES: u64 = 4_096;

/// What to do with a shop that is already in the folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    SetAside,
}

#[derive(Debug)]
pub struct Restored {
    pub backup_made: Moment,
    /// The folder that now holds the earlier shop.
    pub set_aside: Option<PathBuf>,
}

/// The restored shop pays nothing, and approves nothing by itself, until staff resume. With a `url`, which names an
/// empty database, it is kept in Postgres.
pub async fn restore(
    backup: &Path,
    dir: &Path,
    existing: Existing,
    url: Option<&DatabaseUrl>,
) -> Result<Restored, DeskError> {
    let file = File::open(backup).map_err(DeskError::io(backup))?;
    fs::create_dir_all(dir).map_err(DeskError::io(dir))?;
    let staging = staging_in(dir)?;
    let unusable = |cause: String| DeskError::Setup(format!("{} cannot be restored: {cause}", backup.display()));
    let (mut staged, made_at) = unpack(file, staging.path()).map_err(unusable)?;
    let clock = Clock::new(staged.settings.time_zone.clone());
    prepare(&staged, made_at, clock.now()).await.map_err(|cause| unusable(cause.to_string()))?;

    let shop = Shop { dir: dir.to_owned(), ..staged.clone() };
    if shop.is_in_postgres() {
        // Its nodes may be on other machines, where nothing here can tell whether they still pay from its ledger.
        return Err(DeskError::Setup(format!(
            "{} holds a shop that is kept in Postgres; stop its nodes, and restore into another folder",
            dir.display()
        )));
    }
    let mut in_the_way = parts(&shop);
    in_the_way.retain(|part| part.symlink_metadata().is_ok());
    let set_aside = (!in_the_way.is_empty()).then(|| dir.join(format!("replaced-{}", stamp(clock.now()))));
    if set_aside.is_some() {
        if existing == Existing::Refuse {
            return Err(DeskError::Setup(format!(
                "{} is already there; restore into another folder, or add --replace to set the present shop aside",
                in_the_way[0].display()
            )));
        }
        refuse_if_open(&shop.database_path()).await?;
    }
    if let Some(url) = url {
        Vacancy::find(url).await?.take_new(&mut staged).await?;
    }
    if let Some(aside) = &set_aside {
        fs::create_dir(aside).map_err(DeskError::io(aside))?;
        move_all(in_the_way, dir, aside)?;
    }
    move_all(parts(&staged).into_iter().rev(), &staged.dir, dir)?;
    Ok(Restored { backup_made: clock.moment(made_at), set_aside })
}

/// The settings leave first and arrive last, so a folder that is half moved does not open as a shop.
fn parts(shop: &Shop) -> Vec<PathBuf> {
    let database = shop.database_path();
    let journals = ["db-wal", "db-shm"].map(|extension| database.with_extension(extension));
    [shop.settings_path(), shop.home_path(), database].into_iter().chain(journals).chain(folders(shop)).collect()
}

fn move_all(parts: impl IntoIterator<Item = PathBuf>, from: &Path, to: &Path) -> Result<(), DeskError> {
    for part in parts.into_iter().filter(|part| part.symlink_metadata().is_ok()) {
        fs::rename(&part, to.join(within(from, &part))).map_err(DeskError::io(&part))?;
    }
    Ok(())
}

fn unpack(file: File, into: &Path) -> Result<(Shop, UnixMs), String> {
    const NO_BACKUP: &str = "it is damaged, cut short, or not a file from `cartwise backup`";
    let mut names = extract(file, into).map_err(|error| match error.raw_os_error() {
        Some(_) => error.to_string(),
        // The tar library's words would quote the file's bytes.
        None => NO_BACKUP.to_owned(),
    })?;
    let manifest =
        read_file(&into.join(MANIFEST), MAX_MANIFEST_BYTES).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let Manifest { format, made_at, sha256 } = manifest.ok_or(NO_BACKUP)?;
    if format != FORMAT {
        return Err("a newer version of Cartwise Desk made it".to_owned());
    }
    names.remove(Path::new(MANIFEST));
    if !names.iter().eq(sha256.keys()) {
        return Err("it does not hold the files that its manifest lists".to_owned());
    }
    for (name, sum) in &sha256 {
        if checksum(&into.join(name)).map_err(|error| error.to_string())? != *sum {
            return Err(format!("{} in it is damaged", name.display()));
        }
    }
    let shop = Shop::open(into).map_err(|error| error.to_string())?;
    fs::create_dir_all(shop.policies_dir()).map_err(|error| error.to_string())?;
    Ok((shop, made_at))
}

/// Plain files only, and only inside the folder.
fn extract(mut file: File, into: &Path) -> io::Result<BTreeSet<PathBuf>> {
    check_headers(&file)?;
    file.rewind()?;
    let mut names = BTreeSet::new();
    for entry in tar::Archive::new(BufReader::new(file)).entries()? {
        let mut entry = entry?;
        if !entry.header().entry_type().is_file() || !entry.unpack_in(into)? {
            return Err(io::ErrorKind::InvalidData.into());
        }
        names.insert(entry.path()?.into_owned());
    }
    Ok(names)
}

/// A long name is an entry of its own, which the tar library would read into memory whatever its size.
fn check_headers(file: &File) -> io::Result<()> {
    for (entry, count) in tar::Archive::new(file).entries_with_seek()?.raw(true).zip(1..) {
        let entry = entry?;
        let is_long_name = !entry.header().entry_type().is_file() && entry.size() > MAX_NAME_BYTES;
        let is_long_manifest = entry.path()? == Path::new(MANIFEST) && entry.size() > MAX_MANIFEST_BYTES as u64;
        if is_long_name || is_long_manifest || count > MAX_ENTRIES {
            return Err(io::ErrorKind::InvalidData.into());
        }
    }
    Ok(())
}

/// Checks the database, brings it up to this version, and pauses it.
async fn prepare(shop: &Shop, made_at: UnixMs, now: UnixMs) -> Result<(), DeskError> {
    let mut db = shop.file_place()?.connect(Role::Keeper).await?;
    let soundness: String = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut db).await?;
    db.close().await?;
    if soundness != "ok" {
        return Err(DeskError::Setup(format!("its database is damaged: {soundness}")));
    }
    let store = shop.store().await?;
    let mut tx = store.write().await?;
    pause_for_restore(&mut tx, made_at, now).await?;
    // Sessions that have ended since must not come back.
    sqlx::query("DELETE FROM sessions").execute(&mut *tx).await?;
    // Nor may keys that have been revoked since.
    sqlx::query("UPDATE api_keys SET revoked_at = COALESCE(revoked_at, $1)").bind(now.0).execute(&mut *tx).await?;
    tx.commit().await?;
    store.close().await;
    Ok(())
}

/// A running server would go on paying from the file that was set aside. A database too damaged to open has none.
async fn refuse_if_open(database: &Path) -> Result<(), DeskError> {
    match Place::File(database.to_owned(), Durability::Full).monopolise(Duration::from_secs(1)).await {
        Ok(Some(db)) => Ok(db.close().await?),
        Ok(None) => Err(DeskError::Setup(format!("{} is in use; stop `cartwise serve` first", database.display()))),
        Err(_) => Ok(()),
    }
}
