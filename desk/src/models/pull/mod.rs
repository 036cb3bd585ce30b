//! Gets the shop's models into Ollama: from its library, or for the `small` set from Hugging Face.

mod folder;
mod hub;
pub(super) mod small;

pub use hub::Hub;

use super::{
    ModelError, Models,
    connection::{Connection, Exchange},
};
use futures::{Stream, StreamExt, TryStreamExt};
use ollama_rs::models::pull::PullModelStatus;
use reqwest::{Body, Method};
use serde_json::{Map, Value, json};
use small::{HubFile, HubModel};
use std::time::Duration;
use tokio_util::io::ReaderStream;

/// Ollama says nothing while it verifies or converts gigabytes.
const MAX_SILENCE: Duration = Duration::from_secs(15 * 60);
const MAX_PROGRESS_BYTES: usize = 16 * crate::bounded::MEGABYTE;
const UPLOAD_CHUNK_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress<'a> {
    pub model: &'a str,
    pub stage: &'a str,
    pub done_bytes: u64,
    /// Zero for a stage that has no measure.
    pub total_bytes: u64,
}

type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

impl Models {
    /// Gets each model that a host lacks, and leaves alone those that it has. A host that fails does not keep the
    /// others from theirs.
    pub async fn pull(&self, hub: &Hub, listener: Listener<'_>) -> Result<(), ModelError> {
        let mut outcome = Ok(());
        for host in &self.shared.gateway.hosts {
            outcome = outcome.and(self.pull_to(host, hub, listener).await);
        }
        outcome
    }

    async fn pull_to(&self, host: &Connection, hub: &Hub, listener: Listener<'_>) -> Result<(), ModelError> {
        for model in self.settings().names() {
            let pull = Pull::new(self, host, model, listener);
            match (self.held_at(host, model).await, small::named(model)) {
                (Err(ModelError::Missing { .. }), Some(source)) => pull.import(hub, source).await?,
                (Err(ModelError::Missing { .. }), None) => pull.ask_library().await?,
                (held, _) => drop(held?),
            }
            pull.report("ready", 0, 0);
        }
        Ok(())
    }
}

/// One model on its way to one host.
struct Pull<'a> {
    models: &'a Models,
    host: &'a Connection,
    model: &'a str,
    /// The model's name, with its host if there are several.
    title: String,
    exchange: Exchange,
    listener: Listener<'a>,
}

impl<'a> Pull<'a> {
    fn new(models: &'a Models, host: &'a Connection, model: &'a str, listener: Listener<'a>) -> Self {
        let title = if models.host().is_several() { format!("{model} at {}", host.address) } else { model.to_owned() };
        Self { models, host, model, title, exchange: host.about(model, MAX_SILENCE), listener }
    }

    async fn ask_library(&self) -> Result<(), ModelError> {
        let ollama = &self.host.ollama;
        let mut statuses = self.exchange.call(ollama.pull_model_stream(self.model.to_owned(), false)).await?;
        self.follow(async_stream::try_stream! {
            while let Some(status) = self.exchange.call(statuses.try_next()).await? {
                yield status;
            }
        })
        .await
    }

    async fn import(&self, hub: &Hub, source: &HubModel) -> Result<(), ModelError> {
        let mut files = Map::new();
        for file in source.files {
            files.insert(file.path.to_owned(), self.upload(hub, source, file).await?.into());
        }
        let mut body = json!({ "model": self.model, "files": files });
        if let Some(chat) = &source.chat {
            body["template"] = json!(chat.template);
            body["parameters"] = json!({ "stop": chat.stop });
            body["quantize"] = json!("q8_0");
        }
        self.create(&body).await
    }

    async fn create(&self, body: &Value) -> Result<(), ModelError> {
        let response = self.exchange.send(self.host.request(Method::POST, "create").json(body)).await?;
        self.follow(self.exchange.clone().lines(response, MAX_PROGRESS_BYTES)).await
    }

    /// Gives the digest by which Ollama knows the file.
    async fn upload(&self, hub: &Hub, source: &HubModel, file: &HubFile) -> Result<String, ModelError> {
        let digest = format!("sha256:{}", file.sha256);
        if !self.holds_blob(&digest).await? {
            let stage = format!("downloading {}", file.path);
            let content = hub.fetch(source, file, |done| self.report(&stage, done, file.bytes)).await?;
            self.post_blob(&digest, content).await?;
        }
        Ok(digest)
    }

    /// Ask first: posting a blob that Ollama holds can reset the connection.
    async fn holds_blob(&self, digest: &str) -> Result<bool, ModelError> {
        let request = self.host.request(Method::HEAD, &format!("blobs/{digest}"));
        Ok(self.models.lookup(self.host, self.model).attempt(request).await?.status().is_success())
    }

    async fn post_blob(&self, digest: &str, content: tokio::fs::File) -> Result<(), ModelError> {
        let request = self.host.request(Method::POST, &format!("blobs/{digest}"));
        let body = Body::wrap_stream(ReaderStream::with_capacity(content, UPLOAD_CHUNK_BYTES));
        self.exchange.send(request.body(body)).await.map(drop)
    }

    /// A pull that fails still has status 200, so only its `success` line counts.
    async fn follow(
        &self,
        statuses: impl Stream<Item = Result<PullModelStatus, ModelError>>,
    ) -> Result<(), ModelError> {
        let mut statuses = std::pin::pin!(statuses);
        while let Some(status) = statuses.next().await.transpose()? {
            if status.message == "success" {
                return Ok(());
            }
            self.report(&status.message, status.completed.unwrap_or(0), status.total.unwrap_or(0));
        }
        Err(self.exchange.broken("it ended before the model was complete"))
    }

    fn report(&self, stage: &str, done_bytes: u64, total_bytes: u64) {
        (self.listener)(Progress { model: &self.title, stage, done_bytes, total_bytes });
    }
}
