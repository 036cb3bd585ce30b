//! Fine-tuned choosers: what they are trained from, and how they get into Ollama.

use super::{Chat, ModelError, ModelSettings, Models, catalogue::same_model, gateway::Place, pull::small::SMOLLM2};
use reqwest::Method;
use serde::Serialize;
use serde_json::{Value, json};

/// A chooser whose name starts so is served the short prompt.
const TUNED_PREFIX: &str = "cartwise-tuned-";

/// A chooser that can be tuned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Base {
    /// Its name in Ollama.
    pub model: &'static str,
    pub repository: &'static str,
    pub revision: &'static str,
    #[serde(skip)]
    family: &'static str,
}

const BASES: [Base; 2] = [
    Base {
        model: "functiongemma",
        repository: "google/functiongemma-270m-it",
        revision: "main",
        family: "functiongemma",
    },
    Base { model: SMOLLM2.name, repository: SMOLLM2.repository, revision: SMOLLM2.revision, family: "smollm2" },
];

impl Base {
    /// A tuned chooser's base is the one that it was tuned from: each round of training starts afresh.
    pub fn of(chooser: &str) -> Option<Self> {
        let untagged = chooser.split(':').next().unwrap_or_default();
        BASES.into_iter().find(|base| {
            same_model(base.model, untagged)
                || same_model(base.repository, untagged)
                || chooser.starts_with(&base.tuned_name(""))
        })
    }

    pub fn tuned_name(self, version: &str) -> String {
        format!("{TUNED_PREFIX}{}-{version}", self.family)
    }
}

impl Models {
    pub fn chooser_is_tuned(&self) -> bool {
        self.settings().chooser.starts_with(TUNED_PREFIX)
    }

    pub fn with_chooser(&self, chooser: &str) -> Self {
        Self::new(self.host().clone(), ModelSettings { chooser: chooser.to_owned(), ..self.settings().clone() })
    }

    /// The text that Ollama would give the model for this chat.
    pub async fn rendered_prompt(&self, chat: &Chat) -> Result<String, ModelError> {
        let mut body = self.request_body(chat).await?;
        (body["stream"], body["_debug_render_only"]) = (json!(false), json!(true));
        self.shared.gateway.run(self.lane_for(chat.job), self.need(), |place| render(place, &body)).await
    }
}

async fn render(place: Place, body: &Value) -> Result<String, ModelError> {
    let exchange = place.exchange();
    let answer: Value = exchange.json(place.connection().request(Method::POST, "chat").json(body)).await?;
    let prompt = answer["_debug_info"]["rendered_template"].as_str();
    prompt.map(str::to_owned).ok_or_else(|| exchange.broken("this Ollama does not show the prompts that it renders"))
}
