//! Gets the router for an embedder: from the cache, or else by embedding the examples and training.

use super::examples;
use super::{Router, embedding_text};
use crate::DeskError;
use crate::models::{Cache, EmbedInput, Models, cache_dir, fingerprint};
use crate::task::blocking;
use crate::words::glossary_bytes;
use std::path::Path;

/// The code that decides what a trained router holds. As part of its key, a change needs no version number raised.
const RECIPE: [&[u8]; 8] = [
    include_bytes!("classifier.rs"),
    include_bytes!("examples.rs"),
    include_bytes!("familiarity.rs"),
    include_bytes!("features.rs"),
    include_bytes!("grams.rs"),
    include_bytes!("mixtures.rs"),
    include_bytes!("scope.rs"),
    include_bytes!("text.rs"),
];

impl Router {
    /// The router for the shipped examples. Only the first call for an embedder is slow.
    pub async fn load(models: &Models) -> Result<Self, DeskError> {
        Self::load_from(&cache_dir(), models).await
    }

    /// As `load`, with the cache in a folder of the caller's choice.
    pub async fn load_from(cache_root: &Path, models: &Models) -> Result<Self, DeskError> {
        let cache = Cache::new(cache_root, "router", &models.embedder_key().await?);
        let recipe = RECIPE.into_iter().chain(linear::RECIPE).chain(examples::shipped_bytes()).chain(glossary_bytes());
        let key = fingerprint(recipe);
        let train = async {
            let texts = || examples::shipped_examples().iter().map(|example| embedding_text(&example.text)).collect();
            let texts: Vec<String> = blocking(texts).await;
            let vectors = cache.embed(models, &texts, |text| EmbedInput::Classify(text)).await?;
            let train = move || {
                let embeddings: Vec<&[f32]> = vectors.iter().map(Vec::as_slice).collect();
                Self::train(&examples::shipped_examples(), &embeddings)
            };
            Ok(blocking(train).await)
        };
        Ok(cache.get_or_make(&key, "router", train).await?)
    }
}
