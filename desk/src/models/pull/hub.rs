//! Downloads from Hugging Face into the cache. One that was cut off goes on where it stopped.

use super::small::{HubFile, HubModel};
use crate::models::{ModelError, cache_dir, connection::CONNECT_TIMEOUT, error::root_cause};
use reqwest::{StatusCode, header::RANGE};
use sha2::{Digest, Sha256};
use std::{
    fs::File,
    io::{self, Seek},
    path::{Path, PathBuf},
    time::Duration,
};
use tokio::io::AsyncWriteExt;

const MAX_SILENCE: Duration = Duration::from_secs(120);

#[derive(Debug, Clone)]
pub struct Hub {
    pub endpoint: String,
    pub cache: PathBuf,
}

impl Hub {
    /// `HF_ENDPOINT` names a mirror, as it does for Hugging Face's own clients.
    pub fn from_env() -> Self {
        let mirror = std::env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
        Self { endpoint: mirror.unwrap_or_else(|| "https://huggingface.co".into()), cache: cache_dir().join("models") }
    }

    /// The file, checked against its SHA-256 and open at its start. `progress` hears how many bytes are there.
    pub(super) async fn fetch(
        &self,
        model: &HubModel,
        wanted: &HubFile,
        progress: impl Fn(u64),
    ) -> Result<tokio::fs::File, ModelError> {
        let endpoint = self.endpoint.trim_end_matches('/');
        let url = format!("{endpoint}/{}/resolve/{}/{}", model.repository, model.revision, wanted.path);
        let download = Download { url, path: self.cache.join(wanted.sha256), wanted };
        let path = download.path.clone();
        let mut file = download.on_disk(move || open_locked(&path)).await?;
        if !download.is_intact(&file).await? {
            download.complete(&mut file, progress).await?;
            if !download.is_intact(&file).await? {
                file.set_len(0).map_err(|error| download.cache_failed(error))?;
                return Err(download.failed("its SHA-256 is not the expected one"));
            }
        }
        Ok(file.into())
    }
}

struct Download<'a> {
    url: String,
    path: PathBuf,
    wanted: &'a HubFile,
}

impl Download<'_> {
    async fn complete(&self, file: &mut File, progress: impl Fn(u64)) -> Result<(), ModelError> {
        let network = |error: reqwest::Error| self.failed(&root_cause(&error));
        let disk = |error| self.cache_failed(error);
        let mut file = tokio::fs::File::from(file.try_clone().map_err(disk)?);
        let mut held = file.metadata().await.map_err(disk)?.len();

        let client = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).read_timeout(MAX_SILENCE).build();
        let mut request = client.map_err(network)?.get(&self.url);
        if (1..self.wanted.bytes).contains(&held) {
            request = request.header(RANGE, format!("bytes={held}-"));
        }
        let mut response = request.send().await.map_err(network)?;
        match response.status() {
            StatusCode::PARTIAL_CONTENT => {}
            StatusCode::OK => held = 0,
            status => return Err(self.failed(&format!("HTTP {status}"))),
        }
        file.set_len(held).await.map_err(disk)?;
        while held <= self.wanted.bytes
            && let Some(chunk) = response.chunk().await.map_err(network)?
        {
            file.write_all(&chunk).await.map_err(disk)?;
            file.flush().await.map_err(disk)?;
            held += chunk.len() as u64;
            progress(held);
        }
        Ok(())
    }

    /// Leaves the file at its start.
    async fn is_intact(&self, file: &File) -> Result<bool, ModelError> {
        let mut file = file.try_clone().map_err(|error| self.cache_failed(error))?;
        let digest = self.on_disk(move || {
            let mut hasher = Sha256::new();
            file.rewind()?;
            io::copy(&mut file, &mut hasher)?;
            file.rewind()?;
            Ok(hex::encode(hasher.finalize()))
        });
        Ok(digest.await? == self.wanted.sha256)
    }

    async fn on_disk<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> Result<T, ModelError> {
        let done = tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(panic.into()));
        done.map_err(|error| self.cache_failed(error))
    }

    fn failed(&self, cause: &str) -> ModelError {
        ModelError::Download { url: self.url.clone(), cause: cause.to_owned() }
    }

    fn cache_failed(&self, error: io::Error) -> ModelError {
        ModelError::Cache { path: self.path.clone(), cause: error.to_string() }
    }
}

/// The lock makes a second pull wait for the first, rather than write into the same file.
fn open_locked(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let file = File::options().read(true).append(true).create(true).open(path)?;
    file.lock()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::pull::small::MINILM;
    use axum::http::HeaderMap;
    use tokio::io::AsyncReadExt;

    const HELLO: HubFile = HubFile {
        path: "hello.txt",
        bytes: 5,
        sha256: "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
    };

    /// Fetches with `cached` already on disk, from a hub that answers `whole`, or `tail` when asked for bytes 3 on.
    async fn fetch(
        cached: &str,
        whole: &'static str,
        tail: Option<&'static str>,
    ) -> (Result<String, ModelError>, String) {
        let answer = move |headers: HeaderMap| async move {
            match tail.filter(|_| headers.get(RANGE).is_some_and(|range| range == "bytes=3-")) {
                Some(tail) => (StatusCode::PARTIAL_CONTENT, tail),
                None => (StatusCode::OK, whole),
            }
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let cache = tempfile::tempdir().unwrap();
        let hub = Hub { endpoint: format!("http://{}", listener.local_addr().unwrap()), cache: cache.path().into() };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        let path = cache.path().join(HELLO.sha256);
        std::fs::write(&path, cached).unwrap();

        let fetched = async {
            let mut content = String::new();
            hub.fetch(&MINILM, &HELLO, |_| ()).await?.read_to_string(&mut content).await.unwrap();
            Ok(content)
        };
        (fetched.await, std::fs::read_to_string(path).unwrap())
    }

    #[tokio::test]
    async fn a_cached_file_is_not_downloaded_again() {
        assert_eq!(fetch("hello", "wrong", None).await.0.unwrap(), "hello");
    }

    #[tokio::test]
    async fn a_partial_file_is_continued_or_begun_again_as_the_hub_allows() {
        assert_eq!(fetch("hel", "wrong", Some("lo")).await.0.unwrap(), "hello");
        assert_eq!(fetch("hel", "hello", None).await.0.unwrap(), "hello");
    }

    #[tokio::test]
    async fn a_damaged_cache_is_replaced() {
        assert_eq!(fetch("jello", "hello", None).await, (Ok("hello".into()), "hello".into()));
    }

    #[tokio::test]
    async fn a_download_with_the_wrong_checksum_is_refused_and_not_kept() {
        let (fetched, cached) = fetch("", "jello", None).await;
        assert!(fetched.unwrap_err().to_string().contains("SHA-256"));
        assert_eq!(cached, "");
    }
}
