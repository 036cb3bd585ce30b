use super::{
    EMBEDDER, HeldModel, ModelError, Models,
    gateway::{KEEP_ALIVE, Need, Place},
};
use ollama_rs::generation::embeddings::{GenerateEmbeddingsResponse, request::GenerateEmbeddingsRequest};
use reqwest::Method;
use std::collections::{HashMap, HashSet};

/// Small, because a customer's message waits behind whatever batch is running, and a batch has to finish within
/// the timeout on a busy machine too.
const BATCH_TEXTS: usize = 8;

/// A text with its use, which some embedders must be told.
#[derive(Debug, Clone, Copy)]
pub enum EmbedInput<'a> {
    Query(&'a str),
    /// The title may be empty. A document that is too long is an error; other texts lose their end.
    Document {
        title: &'a str,
        text: &'a str,
    },
    Classify(&'a str),
    Similarity(&'a str),
}

#[derive(Clone, Copy)]
enum Prefixes {
    EmbeddingGemma,
    Plain,
}

impl Prefixes {
    fn of(model: &str) -> Self {
        let name = model.to_lowercase().replace(['-', '_'], "");
        if name.contains("embeddinggemma") { Self::EmbeddingGemma } else { Self::Plain }
    }

    fn apply(self, input: EmbedInput) -> String {
        use EmbedInput::{Classify, Document, Query, Similarity};
        match (self, input) {
            (Self::EmbeddingGemma, Query(text)) => format!("task: search result | query: {text}"),
            (Self::EmbeddingGemma, Document { title: "", text }) => format!("title: none | text: {text}"),
            (Self::EmbeddingGemma, Document { title, text }) => format!("title: {title} | text: {text}"),
            (Self::EmbeddingGemma, Classify(text)) => format!("task: classification | query: {text}"),
            (Self::EmbeddingGemma, Similarity(text)) => format!("task: sentence similarity | query: {text}"),
            (Self::Plain, Query(text) | Classify(text) | Similarity(text) | Document { title: "", text }) => {
                text.to_owned()
            }
            (Self::Plain, Document { title, text }) => format!("{title}: {text}"),
        }
    }
}

impl Models {
    /// One vector of unit length for each input, in order.
    pub async fn embed(&self, inputs: &[EmbedInput<'_>]) -> Result<Vec<Vec<f32>>, ModelError> {
        let texts: Vec<String> = inputs.iter().map(|input| self.prefixed(*input)).collect();
        let mut seen = HashSet::new();
        let mut vectors = HashMap::new();
        // Documents go first, so that a query with the same text cannot stand in for one with a truncated vector.
        for documents in [true, false] {
            let distinct: Vec<&str> = std::iter::zip(inputs, &texts)
                .filter(|(input, text)| matches!(input, EmbedInput::Document { .. }) == documents && seen.insert(*text))
                .map(|(_, text)| text.as_str())
                .collect();
            for batch in distinct.chunks(BATCH_TEXTS) {
                let embed = |place| self.embed_at(place, batch, !documents);
                let embedded = self.shared.gateway.run(EMBEDDER, Need::Essential, embed).await?;
                vectors.extend(batch.iter().copied().zip(embedded));
            }
        }
        Ok(texts.iter().map(|text| vectors[text.as_str()].clone()).collect())
    }

    /// Changes whenever stored vectors stop being comparable with new ones.
    pub async fn embedder_key(&self) -> Result<String, ModelError> {
        let held = self.embedder().await?;
        let prefixes = match Prefixes::of(&self.settings().embedder) {
            Prefixes::EmbeddingGemma => "task-prefixes",
            Prefixes::Plain => "plain",
        };
        Ok(format!("{}@{}+{prefixes}", held.name, held.digest))
    }

    pub(super) fn prefixed(&self, input: EmbedInput) -> String {
        Prefixes::of(&self.settings().embedder).apply(input)
    }

    /// As the first host that has it holds it.
    async fn embedder(&self) -> Result<&HeldModel, ModelError> {
        if let Some(held) = self.shared.embedder.get() {
            return Ok(held);
        }
        let held = self.require(&self.settings().embedder).await?;
        Ok(self.shared.embedder.get_or_init(async || held).await)
    }

    pub(super) async fn embed_at(
        &self,
        place: Place,
        texts: &[&str],
        truncate: bool,
    ) -> Result<Vec<Vec<f32>>, ModelError> {
        if !place.is_vouched_for() {
            self.embedder().await?;
            self.check_build(place.connection(), place.model()).await?;
            place.vouch();
        }
        let request = GenerateEmbeddingsRequest::new(place.model().to_owned(), texts.to_vec().into());
        let (request, exchange) = (request.truncate(truncate).keep_alive(KEEP_ALIVE), place.exchange());
        let request = place.connection().request(Method::POST, "embed").json(&request);
        let vectors = exchange.json::<GenerateEmbeddingsResponse>(request).await?.embeddings;
        if vectors.len() != texts.len() {
            return Err(exchange.broken(format!("{} vectors came for {} texts", vectors.len(), texts.len())));
        }
        if vectors.iter().any(|vector| vector.is_empty() || vector.len() != vectors[0].len()) {
            return Err(exchange.broken("its vectors are empty or differ in length"));
        }
        Ok(vectors)
    }
}
