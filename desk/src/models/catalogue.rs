//! What Ollama says of itself and of the models that it holds.

use super::{
    Job, ModelError, Models,
    connection::{Connection, Exchange},
};
use ollama_rs::models::ModelInfo;
use reqwest::Method;
use serde::Deserialize;
use std::time::Duration;

/// These calls load no model, so an Ollama that is well answers them at once.
const MAX_LOOKUP_TIME: Duration = Duration::from_secs(15);

/// How the chooser is asked for a tool call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChooserStyle {
    /// Native calls, but it sees no `enum` in a schema, takes no system prompt and makes one useful step.
    FunctionGemma,
    NativeCalls,
    /// It cannot call tools, so its output is held to a JSON schema.
    Json,
}

pub(super) struct Traits {
    pub style: ChooserStyle,
    /// The model's own stop words, which a request's list would replace.
    pub stop: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct HeldModel {
    pub name: String,
    #[serde(default)]
    pub digest: String,
    #[serde(default, rename = "size")]
    pub bytes: u64,
}

impl Models {
    pub async fn chooser_style(&self) -> Result<ChooserStyle, ModelError> {
        Ok(self.traits(Job::Chooser).await?.style)
    }

    pub async fn chooser_calls_tools(&self) -> Result<bool, ModelError> {
        Ok(self.chooser_style().await? != ChooserStyle::Json)
    }

    pub async fn ollama_version(&self) -> Result<String, ModelError> {
        #[derive(Deserialize)]
        struct Answer {
            version: String,
        }
        let answer = self.shared.gateway.ask(|host| async move {
            self.lookup(host, "its version").json::<Answer>(host.request(Method::GET, "version")).await
        });
        Ok(answer.await?.version)
    }

    pub async fn held(&self, model: &str) -> Result<Option<HeldModel>, ModelError> {
        match self.require(model).await {
            Err(ModelError::Missing { .. }) => Ok(None),
            found => found.map(Some),
        }
    }

    /// The model on the first host that has it.
    pub async fn require(&self, model: &str) -> Result<HeldModel, ModelError> {
        self.shared.gateway.ask(|host| self.held_at(host, model)).await
    }

    /// Asks all hosts at once, so that a silent one delays nothing.
    pub(crate) async fn find_usable(&self, model: &str) -> Result<(), ModelError> {
        let on_hosts = self.shared.gateway.hosts.iter().map(|host| Box::pin(self.check_build(host, model)));
        futures::future::select_ok(on_hosts).await.map(drop)
    }

    /// Two builds of one embedder give vectors that look alike and cannot be compared.
    pub(super) async fn check_build(&self, host: &Connection, model: &str) -> Result<(), ModelError> {
        let here = self.held_at(host, model).await?;
        match self.shared.embedder.get() {
            Some(first) if same_model(&first.name, model) && first.digest != here.digest => {
                Err(ModelError::OtherEmbedder { model: model.to_owned(), host: host.address.to_string() })
            }
            _ => Ok(()),
        }
    }

    pub(super) async fn held_at(&self, host: &Connection, model: &str) -> Result<HeldModel, ModelError> {
        #[derive(Deserialize)]
        struct Answer {
            models: Option<Vec<HeldModel>>,
        }
        let answer: Answer = self.lookup(host, "its list of models").json(host.request(Method::GET, "tags")).await?;
        let held = answer.models.into_iter().flatten().find(|held| same_model(&held.name, model));
        held.ok_or_else(|| ModelError::Missing { model: model.to_owned() })
    }

    /// Ollama's words for what a model can do: `completion`, `tools`, `embedding` and others.
    pub async fn capabilities(&self, model: &str) -> Result<Vec<String>, ModelError> {
        Ok(self.show(model).await?.capabilities)
    }

    pub(super) async fn traits(&self, job: Job) -> Result<&Traits, ModelError> {
        let lane = self.lane(job);
        if let Some(traits) = lane.traits.get() {
            return Ok(traits);
        }
        // Asked outside the cell: behind a stalled Ollama, callers would otherwise time out one after another.
        let info = self.show(&lane.model).await?;
        Ok(lane.traits.get_or_init(async || Traits::of(&lane.model, &info)).await)
    }

    pub(super) async fn show(&self, model: &str) -> Result<ModelInfo, ModelError> {
        let info = self.shared.gateway.ask(|host| async move {
            let request = host.request(Method::POST, "show").json(&serde_json::json!({ "model": model }));
            self.lookup(host, model).json::<ModelInfo>(request).await
        });
        info.await
    }

    pub(super) fn lookup(&self, host: &Connection, subject: &str) -> Exchange {
        host.about(subject, self.settings().timeout().min(MAX_LOOKUP_TIME))
    }
}

impl Traits {
    fn of(model: &str, info: &ModelInfo) -> Self {
        // A fine-tuned copy has a name of its own, but keeps the renderer.
        let function_gemma = model.to_lowercase().contains("functiongemma")
            || info.modelfile.lines().any(|line| line.trim() == "RENDERER functiongemma");
        let style = match info.capabilities.iter().any(|capability| capability == "tools") {
            true if function_gemma => ChooserStyle::FunctionGemma,
            true => ChooserStyle::NativeCalls,
            false => ChooserStyle::Json,
        };
        let quoted_stops = info.parameters.lines().filter_map(|line| line.strip_prefix("stop "));
        Self { style, stop: quoted_stops.filter_map(|quoted| serde_json::from_str(quoted).ok()).collect() }
    }
}

/// Ollama ignores case, and takes a name without a tag for `:latest`.
pub(super) fn same_model(one: &str, other: &str) -> bool {
    one.trim_end_matches(":latest").eq_ignore_ascii_case(other.trim_end_matches(":latest"))
}
