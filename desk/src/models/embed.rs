use super::{ModelError, Models, lane::KEEP_ALIVE};
use ollama_rs::generation::embeddings::request::GenerateEmbeddingsRequest;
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
        let prefixes = Prefixes::of(&self.settings().embedder);
        let texts: Vec<String> = inputs.iter().map(|input| prefixes.apply(*input)).collect();
        let mut seen = HashSet::new();
        let mut vectors = HashMap::new();
        // Documents go first, so that a query with the same text cannot stand in for one with a truncated vector.
        for documents in [true, false] {
            let distinct: Vec<&str> = std::iter::zip(inputs, &texts)
                .filter(|(input, text)| matches!(input, EmbedInput::Document { .. }) == documents && seen.insert(*text))
                .map(|(_, text)| text.as_str())
                .collect();
            for batch in distinct.chunks(BATCH_TEXTS) {
                let embedded = self.embed_batch(batch, !documents).await?;
                vectors.extend(batch.iter().copied().zip(embedded));
            }
        }
        Ok(texts.iter().map(|text| vectors[text.as_str()].clone()).collect())
    }

    /// Changes whenever stored vectors stop being comparable with new ones.
    pub async fn embedder_key(&self) -> Result<String, ModelError> {
        if let Some(key) = self.0.embedder_key.get() {
            return Ok(key.clone());
        }
        let model = &self.settings().embedder;
        let held = self.held(model).await?.ok_or_else(|| ModelError::Missing { model: model.clone() })?;
        let prefixes = match Prefixes::of(model) {
            Prefixes::EmbeddingGemma => "task-prefixes",
            Prefixes::Plain => "plain",
        };
        let key = format!("{}@{}+{prefixes}", held.name, held.digest);
        Ok(self.0.embedder_key.get_or_init(async || key).await.clone())
    }

    async fn embed_batch(&self, texts: &[&str], truncate: bool) -> Result<Vec<Vec<f32>>, ModelError> {
        let (lane, connection) = (&self.0.embedder, &self.0.connection);
        let request = GenerateEmbeddingsRequest::new(lane.model.clone(), texts.to_vec().into());
        let request = request.truncate(truncate).keep_alive(KEEP_ALIVE);
        let _place = lane.enter().await?;
        let exchange = connection.about(&lane.model, lane.patience());
        let vectors = exchange.call(connection.ollama.generate_embeddings(request)).await?.embeddings;
        if vectors.len() != texts.len() {
            return Err(exchange.broken(format!("{} vectors came for {} texts", vectors.len(), texts.len())));
        }
        if vectors.iter().any(|vector| vector.is_empty() || vector.len() != vectors[0].len()) {
            return Err(exchange.broken("its vectors are empty or differ in length"));
        }
        Ok(vectors)
    }
}
