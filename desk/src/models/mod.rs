//! Every call to a model goes through [`Models`], which owns the queues, the deadlines and each model's quirks.

mod catalogue;
mod chat;
mod connection;
mod defuse;
mod embed;
mod error;
mod host;
mod lane;
mod pull;
mod settings;
mod tuned;

pub use catalogue::{ChooserStyle, HeldModel};
pub use chat::{Chat, FUNCTION_GEMMA_TRIGGER, Job, Piece, Reply, Shape};
pub use defuse::defuse;
pub use embed::EmbedInput;
pub use error::ModelError;
pub use host::OllamaHost;
pub use ollama_rs::generation::{
    chat::{ChatMessage, MessageRole},
    tools::{ToolCall, ToolCallFunction, ToolFunctionInfo, ToolInfo, ToolType},
};
pub use pull::{Hub, Progress};
pub use settings::{ModelSet, ModelSettings};
pub use tuned::Base;

pub(crate) use error::root_cause;

use connection::Connection;
use lane::Lane;
use std::{path::PathBuf, sync::Arc};
use tokio::sync::OnceCell;

#[derive(Clone)]
pub struct Models(Arc<Shared>);

struct Shared {
    settings: ModelSettings,
    connection: Connection,
    chooser: Lane,
    writer: Lane,
    embedder: Lane,
    embedder_key: OnceCell<String>,
}

impl Models {
    /// Makes no request, so it works with Ollama down.
    pub fn new(host: OllamaHost, settings: ModelSettings) -> Self {
        let timeout = settings.timeout();
        Self(Arc::new(Shared {
            connection: Connection::new(host),
            chooser: Lane::for_chat(&settings.chooser, timeout),
            writer: Lane::for_chat(&settings.writer, timeout),
            embedder: Lane::for_embedding(&settings.embedder, timeout),
            embedder_key: OnceCell::new(),
            settings,
        }))
    }

    pub fn settings(&self) -> &ModelSettings {
        &self.0.settings
    }

    pub fn host(&self) -> &OllamaHost {
        &self.0.connection.host
    }

    /// Has Ollama load all three models, so that the first customer does not wait for that.
    pub async fn warm_up(&self) -> Result<(), ModelError> {
        self.embed(&[EmbedInput::Query("warm up")]).await?;
        self.load(Job::Chooser).await?;
        self.load(Job::Writer).await
    }

    fn lane(&self, job: Job) -> &Lane {
        match job {
            Job::Chooser => &self.0.chooser,
            Job::Writer => &self.0.writer,
        }
    }
}

/// Where things that can be made again are kept, such as downloads. Never customer data.
pub fn cache_dir() -> PathBuf {
    match std::env::var_os("CARTWISE_CACHE").filter(|dir| !dir.is_empty()) {
        Some(dir) => dir.into(),
        None => dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("cartwise"),
    }
}
