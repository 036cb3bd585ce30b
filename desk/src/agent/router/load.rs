//! Gets the router for an embedder: from the cache, or else by embedding the examples and training.

use super::cache::{Cache, fingerprint};
use super::examples;
use super::{Router, embedding_text};
use crate::DeskError;
use crate::models::{EmbedInput, Models, cache_dir};
use crate::task::finished;
use crate::words::glossary_bytes;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

/// Vectors are saved batch by batch, so an interrupted first start goes on where it stopped.
const BATCH: usize = 256;
/// Several versions of the program may share a cache.
const ROUTERS_KEPT: usize = 4;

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

/// By the text as it was embedded.
type Vectors = HashMap<String, Vec<f32>>;

impl Router {
    /// The router for the shipped examples. Only the first call for an embedder is slow.
    pub async fn load(models: &Models) -> Result<Self, DeskError> {
        Self::load_from(&cache_dir(), models).await
    }

    /// As `load`, with the cache in a folder of the caller's choice.
    pub async fn load_from(cache_root: &Path, models: &Models) -> Result<Self, DeskError> {
        let cache = Cache::new(cache_root, &models.embedder_key().await?);
        if let Some(router) = in_background(&cache, cached_router).await {
            return Ok(router);
        }
        // Without a lock the work may be done twice, which is slow but right.
        let _lock = cache.lock().await.inspect_err(|error| tracing::warn!("cannot lock the router's cache: {error}"));
        if let Some(router) = in_background(&cache, cached_router).await {
            return Ok(router);
        }
        let examples = examples::shipped_examples();
        let texts: Vec<String> = examples.iter().map(|example| embedding_text(&example.text)).collect();
        let vectors = embed(&texts, &cache, models).await?;
        let train = move |cache: &Cache| {
            let embeddings: Vec<&[f32]> = texts.iter().map(|text| vectors[text].as_slice()).collect();
            let router = Self::train(&examples, &embeddings);
            cache.write(&router_name(), &router);
            cache.names("router").iter().skip(ROUTERS_KEPT).for_each(|old| cache.remove(old));
            router
        };
        Ok(in_background(&cache, train).await)
    }
}

fn router_name() -> String {
    let code = RECIPE.into_iter().chain(linear::RECIPE);
    format!("{}.router", fingerprint(code.chain(examples::shipped_bytes()).chain(glossary_bytes())))
}

fn cached_router(cache: &Cache) -> Option<Router> {
    cache.read(&router_name())
}

fn cached_vectors(cache: &Cache) -> Vectors {
    cache.names("vectors").iter().filter_map(|name| cache.read::<Vectors>(name)).flatten().collect()
}

/// A vector for each of the texts. The embedder is asked only for those that the cache lacks.
async fn embed(texts: &[String], cache: &Cache, models: &Models) -> Result<Vectors, DeskError> {
    let mut vectors = in_background(cache, cached_vectors).await;
    let missing: BTreeSet<&String> = texts.iter().filter(|text| !vectors.contains_key(*text)).collect();
    let missing: Vec<String> = missing.into_iter().cloned().collect();
    if !missing.is_empty() {
        let (count, embedder) = (missing.len(), &models.settings().embedder);
        tracing::info!("embedding {count} router examples with {embedder}; this is done once and can take minutes");
    }
    for texts in missing.chunks(BATCH) {
        let inputs: Vec<EmbedInput<'_>> = texts.iter().map(|text| EmbedInput::Classify(text)).collect();
        let batch: Vectors = texts.iter().cloned().zip(models.embed(&inputs).await?).collect();
        let name = format!("{}.vectors", fingerprint(texts.iter().map(String::as_bytes)));
        let save = move |cache: &Cache| {
            cache.write(&name, &batch);
            batch
        };
        vectors.extend(in_background(cache, save).await);
    }
    Ok(vectors)
}

async fn in_background<T: Send + 'static>(cache: &Cache, work: impl FnOnce(&Cache) -> T + Send + 'static) -> T {
    let cache = cache.clone();
    finished(tokio::task::spawn_blocking(move || work(&cache))).await
}
