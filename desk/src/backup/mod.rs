//! A backup is one tar file: the settings, the policies, a snapshot of the database, and a manifest of their checksums.

mod restore;

pub use restore::{Existing, Restored, restore};

use crate::{
    DeskError,
    clock::Clock,
    shop::Shop,
    store::{Durability, Place, Role, copy::copy_shop, schema},
};
use domain::time::UnixMs;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sqlx::Connection as _;
use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};
use tempfile::{NamedTempFile, TempDir};

const MANIFEST: &str = "manifest.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    made_at: UnixMs,
    /// By path within the shop's folder.
    sha256: BTreeMap<PathBuf, String>,
}

/// Writes a backup to the file `to`, or under a dated name into the folder `to`, and gives its path. A server may go
/// on running. It never overwrites a file, and leaves none behind if it fails.
pub async fn back_up(shop: &Shop, to: &Path) -> Result<PathBuf, DeskError> {
    let clock = Clock::new(shop.settings.time_zone.clone());
    let made_at = clock.now();
    let path = if to.is_dir() { to.join(format!("cartwise-backup-{}.tar", stamp(made_at))) } else { to.to_owned() };
    if path.exists() {
        return Err(DeskError::Setup(format!("{} already exists; name another file", path.display())));
    }
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let staging = staging_in(folder)?;
    let copy = Shop { dir: staging.path().to_owned(), ..shop.clone() };
    snapshot(shop, &copy.database_path()).await?;
    let mut files = vec![copy.database_path()];
    let mut originals = vec![shop.settings_path()];
    for (original, duplicate) in folders(shop).iter().zip(folders(&copy)) {
        fs::create_dir(duplicate).map_err(DeskError::io(folder))?;
        originals.extend(files_in(original)?);
    }
    for original in originals {
        let duplicate = copy.dir.join(within(&shop.dir, &original));
        fs::copy(&original, &duplicate).map_err(DeskError::io(&original))?;
        files.push(duplicate);
    }
    let sums = files.iter().map(|file| Ok((within(&copy.dir, file).to_owned(), checksum(file)?)));
    let manifest = Manifest { format: FORMAT, made_at, sha256: sums.collect::<Result<_, DeskError>>()? };
    pack(&copy.dir, &manifest, &path).map_err(DeskError::io(&path))?;
    Ok(path)
}

/// What the owner and staff wrote: the policies, and the shop's own eval cases.
fn folders(shop: &Shop) -> [PathBuf; 2] {
    [shop.policies_dir(), shop.dir.join("evals")]
}

/// The database as it stood at one commit, always as a SQLite file. Writers are not held up.
async fn snapshot(shop: &Shop, to: &Path) -> Result<(), DeskError> {
    let to = std::path::absolute(to).map_err(DeskError::io(to))?;
    if shop.is_in_postgres() {
        return snapshot_of_postgres(shop, to).await;
    }
    let place = shop.place().await?;
    let failed = |cause: sqlx::Error| DeskError::Setup(format!("cannot copy {place}: {cause}"));
    let mut db = place.connect(Role::Keeper).await.map_err(failed)?;
    // A file from an older version lacks the table that says so, and has not moved.
    if let Err(moved @ DeskError::Setup(_)) = shop.refuse_if_moved(&mut db).await {
        return Err(moved);
    }
    sqlx::query("VACUUM INTO $1").bind(to.to_string_lossy().into_owned()).execute(&mut db).await.map_err(failed)?;
    db.close().await.map_err(failed)
}

async fn snapshot_of_postgres(shop: &Shop, to: PathBuf) -> Result<(), DeskError> {
    File::create(&to).map_err(DeskError::io(&to))?;
    let (store, place) = (shop.store().await?, Place::File(to, Durability::Full));
    let mut file = place.connect(Role::Keeper).await?;
    schema::migrate(&mut file).await.map_err(|cause| place.cannot_open(cause))?;
    let mut tx = file.begin().await?;
    copy_shop(&mut *store.reader().begin().await?, &mut tx).await?;
    tx.commit().await?;
    store.close().await;
    Ok(file.close().await?)
}

fn pack(dir: &Path, manifest: &Manifest, to: &Path) -> io::Result<()> {
    fs::write(dir.join(MANIFEST), serde_json::to_vec_pretty(manifest)?)?;
    // Readable by its owner alone, as a file of customers' data should be.
    let draft = NamedTempFile::new_in(dir)?;
    let mut archive = tar::Builder::new(BufWriter::new(draft.as_file()));
    for name in [Path::new(MANIFEST)].into_iter().chain(manifest.sha256.keys().map(PathBuf::as_path)) {
        archive.append_path_with_name(dir.join(name), name)?;
    }
    archive.into_inner()?.flush()?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(to)?;
    Ok(())
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, DeskError> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(DeskError::io(folder))?;
    paths.retain(|path| path.is_file());
    Ok(paths)
}

fn within<'p>(dir: &Path, path: &'p Path) -> &'p Path {
    path.strip_prefix(dir).expect("the path was built from the folder")
}

/// Beside the destination, so that finished files can be renamed into place.
fn staging_in(folder: &Path) -> Result<TempDir, DeskError> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(".cartwise-").tempdir_in(folder).map_err(DeskError::io(folder))
}

fn checksum(path: &Path) -> Result<String, DeskError> {
    let mut hasher = Sha256::new();
    File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher)).map_err(DeskError::io(path))?;
    Ok(hex::encode(hasher.finalize()))
}

/// `20270102T083000Z`
fn stamp(at: UnixMs) -> String {
    jiff::Timestamp::from_millisecond(at.0).unwrap_or_default().strftime("%Y%m%dT%H%M%SZ").to_string()
}
