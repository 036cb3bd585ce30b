//! Every call to a model goes through [`Models`], which owns the hosts, queues, deadlines and each model's quirks.

mod cache;
mod catalogue;
mod chat;
mod connection;
mod defuse;
mod embed;
mod error;
mod gateway;
mod host;
mod pull;
mod settings;
mod tuned;
mod warmth;

pub use catalogue::{ChooserStyle, HeldModel};
pub use chat::{Chat, FUNCTION_GEMMA_TRIGGER, Job, Piece, Reply, Shape};
pub use defuse::{defuse, one_line};
pub use embed::EmbedInput;
pub use error::ModelError;
pub use gateway::{HostLoad, ModelLoad};
pub use host::OllamaHost;
pub use ollama_rs::generation::{
    chat::{ChatMessage, MessageRole},
    tools::{ToolCall, ToolCallFunction, ToolFunctionInfo, ToolInfo, ToolType},
};
pub use pull::{Hub, Progress};
pub use settings::{ModelSet, ModelSettings};
pub use tuned::Base;

pub(crate) use cache::{Cache, fingerprint};
pub(crate) use error::root_cause;

use futures::{
    FutureExt,
    future::{self, BoxFuture},
};
use gateway::{Gateway, Lane, LaneId, Need};
use std::{path::PathBuf, sync::Arc};
use tokio::sync::OnceCell;

const EMBEDDER: LaneId = 0;
const CHOOSER: LaneId = 1;

#[derive(Clone)]
pub struct Models {
    shared: Arc<Shared>,
    /// Set where chats are optional. It completes when nobody waits for them any more.
    unwanted: Option<future::Shared<BoxFuture<'static, ()>>>,
}

struct Shared {
    settings: ModelSettings,
    host: OllamaHost,
    gateway: Arc<Gateway>,
    /// The first embedder found. Every vector of this process comes from one with its digest.
    embedder: OnceCell<HeldModel>,
}

impl Models {
    /// Makes no request, so it works with Ollama down.
    pub fn new(host: OllamaHost, settings: ModelSettings) -> Self {
        let timeout = settings.timeout();
        let mut lanes =
            vec![Lane::for_embedding(&settings.embedder, timeout), Lane::for_chat(&settings.chooser, timeout)];
        if !catalogue::same_model(&settings.chooser, &settings.writer) {
            lanes.push(Lane::for_chat(&settings.writer, timeout));
        }
        let shared = Shared { gateway: Gateway::new(&host, lanes), settings, host, embedder: OnceCell::new() };
        Self { shared: Arc::new(shared), unwanted: None }
    }

    /// For chats that the desk can do without. They fail with [`ModelError::Busy`] rather than wait in a long queue,
    /// and with [`ModelError::Abandoned`] once `unwanted` completes.
    pub fn optional(&self, unwanted: impl Future<Output = ()> + Send + 'static) -> Self {
        Self { shared: self.shared.clone(), unwanted: Some(unwanted.boxed().shared()) }
    }

    /// The same models on each host alone.
    pub fn on_each_host(&self) -> Vec<Self> {
        self.host().each().map(|host| Self::new(host, self.settings().clone())).collect()
    }

    pub fn settings(&self) -> &ModelSettings {
        &self.shared.settings
    }

    pub fn host(&self) -> &OllamaHost {
        &self.shared.host
    }

    pub fn queues(&self) -> Vec<ModelLoad> {
        self.shared.gateway.load()
    }

    /// One model with both jobs has one queue.
    fn lane_for(&self, job: Job) -> LaneId {
        match job {
            Job::Chooser => CHOOSER,
            Job::Writer => self.shared.gateway.lanes.len() - 1,
        }
    }

    fn lane(&self, job: Job) -> &Lane {
        &self.shared.gateway.lanes[self.lane_for(job)]
    }

    fn need(&self) -> Need {
        if self.unwanted.is_some() { Need::Optional } else { Need::Essential }
    }

    async fn while_wanted<T>(&self, work: impl Future<Output = Result<T, ModelError>>) -> Result<T, ModelError> {
        let Some(unwanted) = self.unwanted.clone() else { return work.await };
        tokio::select! {
            biased;
            () = unwanted => Err(ModelError::Abandoned),
            ended = work => ended,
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
