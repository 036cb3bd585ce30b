//! One embedder's folder in the cache. It only saves time: what cannot be read is made again, and what cannot be
//! written is done without.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const CHECKSUM_BYTES: usize = 32;
const LOCK_RETRY: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn new(root: &Path, embedder_key: &str) -> Self {
        Self { folder: root.join("router").join(fingerprint([embedder_key.as_bytes()])) }
    }

    /// Waits until no other process or task is filling the folder. The lock ends with the file, or with its process.
    pub async fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let file = File::create(self.folder.join("lock"))?;
        // A blocking wait could not be cancelled, and would hold up the runtime's shutdown.
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_RETRY).await,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let bytes = fs::read(self.folder.join(name)).ok()?;
        let (checksum, body) = bytes.split_at_checked(CHECKSUM_BYTES)?;
        (Sha256::digest(body)[..] == *checksum).then(|| postcard::from_bytes(body).ok())?
    }

    pub fn write(&self, name: &str, value: &impl Serialize) {
        if let Err(error) = self.write_atomically(name, value) {
            tracing::warn!("cannot write to {}, so the next start will be slow too: {error}", self.folder.display());
        }
    }

    /// The names that end in `.{kind}`, newest first.
    pub fn names(&self, kind: &str) -> Vec<String> {
        let mut found: Vec<_> = (fs::read_dir(&self.folder).into_iter().flatten().flatten())
            .filter(|entry| entry.path().extension().is_some_and(|ending| ending == kind))
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.file_name().into_string().ok()?)))
            .collect();
        found.sort();
        found.into_iter().rev().map(|(_, name)| name).collect()
    }

    pub fn remove(&self, name: &str) {
        if let Err(error) = fs::remove_file(self.folder.join(name)) {
            tracing::debug!("cannot remove {name} from {}: {error}", self.folder.display());
        }
    }

    fn write_atomically(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&Sha256::digest(&body))?;
        file.write_all(&body)?;
        file.persist(self.folder.join(name))?;
        Ok(())
    }
}

/// A file name that stands for these parts.
pub fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let hash = parts.into_iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0]));
    hex::encode(&hash.finalize()[..12])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_changed_or_shortened_file_reads_as_missing() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), "embedder");
        let _lock = cache.lock().await.unwrap();
        cache.write("a.router", &[1.0_f32, 2.0]);
        assert_eq!(cache.read("a.router"), Some([1.0_f32, 2.0]));

        let path = cache.folder.join("a.router");
        let mut bytes = fs::read(&path).unwrap();
        bytes[CHECKSUM_BYTES] ^= 1;
        for damaged in [&bytes[..], &bytes[..CHECKSUM_BYTES - 1], &[]] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(cache.read::<[f32; 2]>("a.router"), None);
        }
    }

    #[tokio::test]
    async fn the_lock_has_one_holder_at_a_time() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), "embedder");
        let first = cache.lock().await.unwrap();
        let mut second = Box::pin(cache.lock());
        assert!(futures::FutureExt::now_or_never(&mut second).is_none());
        drop(first);
        second.await.unwrap();
    }
}
