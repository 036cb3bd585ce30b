//! The vectors of shipped examples, and what is made from them, for one embedder. It only saves time: what cannot be read is made again, and what cannot be
//! written is done without.

use super::{EmbedInput, ModelError, Models};
use crate::task::blocking;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const CHECKSUM_BYTES: usize = 32;
const LOCK_RETRY: Duration = Duration::from_millis(100);

/// Vectors are saved batch by batch, so an interrupted first start goes on where it stopped.
const BATCH: usize = 256;
/// Several versions of the program may share a cache.
const VERSIONS_KEPT: usize = 4;

/// By the text as it was embedded.
type Vectors = HashMap<String, Vec<f32>>;

#[derive(Clone)]
pub(crate) struct Cache {
    folder: PathBuf,
    owner: &'static str,
}

impl Cache {
    pub fn new(root: &Path, owner: &'static str, embedder_key: &str) -> Self {
        Self { folder: root.join(owner).join(fingerprint([embedder_key.as_bytes()])), owner }
    }

    /// What is stored as `{key}.{kind}`, or else what `make` gives. Of several who lack it, one makes it.
    pub async fn get_or_make<T: Serialize + DeserializeOwned + Send + 'static>(
        &self,
        key: &str,
        kind: &'static str,
        make: impl Future<Output = Result<T, ModelError>>,
    ) -> Result<T, ModelError> {
        let name = format!("{key}.{kind}");
        let stored = || {
            let name = name.clone();
            self.on_disk(move |cache| cache.read(&name))
        };
        if let Some(stored) = stored().await {
            return Ok(stored);
        }
        // Without a lock the work may be done twice, which is slow but right.
        let _lock = self.lock().await.inspect_err(|error| tracing::warn!("cannot lock the cache: {error}"));
        if let Some(stored) = stored().await {
            return Ok(stored);
        }
        let made = make.await?;
        let keep = move |cache: &Self| {
            cache.write(&name, &made);
            cache.names(kind).iter().skip(VERSIONS_KEPT).for_each(|old| cache.remove(old));
            made
        };
        Ok(self.on_disk(keep).await)
    }

    /// A vector for each of the texts. The embedder is asked only for those that the cache lacks.
    pub async fn embed(
        &self,
        models: &Models,
        texts: &[String],
        purpose: fn(&str) -> EmbedInput<'_>,
    ) -> Result<Vec<Vec<f32>>, ModelError> {
        let mut vectors = self.on_disk(Self::vectors).await;
        let missing: BTreeSet<&String> = texts.iter().filter(|text| !vectors.contains_key(*text)).collect();
        let missing: Vec<String> = missing.into_iter().cloned().collect();
        if !missing.is_empty() {
            let (count, owner, embedder) = (missing.len(), self.owner, &models.settings().embedder);
            tracing::info!(
                "embedding {count} {owner} examples with {embedder}; this is done once and can take minutes"
            );
        }
        for texts in missing.chunks(BATCH) {
            let inputs: Vec<EmbedInput<'_>> = texts.iter().map(|text| purpose(text)).collect();
            let batch: Vectors = texts.iter().cloned().zip(models.embed(&inputs).await?).collect();
            let name = format!("{}.vectors", fingerprint(texts.iter().map(String::as_bytes)));
            let save = move |cache: &Self| {
                cache.write(&name, &batch);
                batch
            };
            vectors.extend(self.on_disk(save).await);
        }
        Ok(texts.iter().map(|text| vectors[text].clone()).collect())
    }

    fn vectors(&self) -> Vectors {
        self.names("vectors").iter().filter_map(|name| self.read::<Vectors>(name)).flatten().collect()
    }

    async fn on_disk<T: Send + 'static>(&self, work: impl FnOnce(&Self) -> T + Send + 'static) -> T {
        let cache = self.clone();
        blocking(move || work(&cache)).await
    }

    /// Waits until no other process or task is filling the folder. The lock ends with the file, or with its process.
    async fn lock(&self) -> io::Result<File> {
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

    fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let bytes = fs::read(self.folder.join(name)).ok()?;
        let (checksum, body) = bytes.split_at_checked(CHECKSUM_BYTES)?;
        (Sha256::digest(body)[..] == *checksum).then(|| postcard::from_bytes(body).ok())?
    }

    fn write(&self, name: &str, value: &impl Serialize) {
        if let Err(error) = self.write_atomically(name, value) {
            tracing::warn!("cannot write to {}, so the next start will be slow too: {error}", self.folder.display());
        }
    }

    /// The names that end in `.{kind}`, newest first.
    fn names(&self, kind: &str) -> Vec<String> {
        let mut found: Vec<_> = (fs::read_dir(&self.folder).into_iter().flatten().flatten())
            .filter(|entry| entry.path().extension().is_some_and(|ending| ending == kind))
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.file_name().into_string().ok()?)))
            .collect();
        found.sort();
        found.into_iter().rev().map(|(_, name)| name).collect()
    }

    fn remove(&self, name: &str) {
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
pub(crate) fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let hash = parts.into_iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0]));
    hex::encode(&hash.finalize()[..12])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_changed_or_shortened_file_reads_as_missing() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), "router", "embedder");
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
        let cache = Cache::new(root.path(), "router", "embedder");
        let first = cache.lock().await.unwrap();
        let mut second = Box::pin(cache.lock());
        assert!(futures::FutureExt::now_or_never(&mut second).is_none());
        drop(first);
        second.await.unwrap();
    }
}
