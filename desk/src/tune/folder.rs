//! `tune/` in the shop's folder. It holds customers' words, so none of it goes in the shared cache.

use crate::{DeskError, shop::Shop};
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

pub struct Folder(PathBuf);

impl Folder {
    pub fn of(shop: &Shop) -> Self {
        Self(shop.dir.join("tune"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn training(&self) -> PathBuf {
        self.0.join("train.jsonl")
    }

    pub fn held_out(&self) -> PathBuf {
        self.0.join("held-out.jsonl")
    }

    /// Tells `train.py` which model to start from.
    pub fn base(&self) -> PathBuf {
        self.0.join("base.json")
    }

    /// The name of the model last registered.
    pub(super) fn registered(&self) -> PathBuf {
        self.0.join("registered.txt")
    }

    /// Where `train.py` leaves the tuned weights.
    pub fn merged(&self) -> PathBuf {
        self.0.join("merged")
    }
}

/// Writes all of the file or none of it.
pub(crate) fn replace_file(path: &Path, text: &str) -> Result<(), DeskError> {
    let write = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.persist(path)?.sync_all()
    };
    write().map_err(DeskError::io(path))
}
