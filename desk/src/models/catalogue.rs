//! What Ollama says of itself and of the models that it holds.

use super::{Job, ModelError, Models, connection::Exchange};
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
        let request = self.0.connection.request(Method::GET, "version");
        Ok(self.lookup("its version").json::<Answer>(request).await?.version)
    }

    pub async fn held(&self, model: &str) -> Result<Option<HeldModel>, ModelError> {
        #[derive(Deserialize)]
        struct Answer {
            models: Option<Vec<HeldModel>>,
        }
        let request = self.0.connection.request(Method::GET, "tags");
        let answer: Answer = self.lookup("its list of models").json(request).await?;
        Ok(answer.models.into_iter().flatten().find(|held| same_model(&held.name, model)))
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
        self.lookup(model).call(self.0.connection.ollama.show_model_info(model.to_owned())).await
    }

    pub(super) fn lookup(&self, subject: &str) -> Exchange {
        self.0.connection.about(subject, self.settings().timeout().min(MAX_LOOKUP_TIME))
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
