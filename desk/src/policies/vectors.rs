//! Embeds paragraphs, once for each text and embedder, and says how close a query is to each in meaning.

use super::{
    embedded::{Embedded, Passage, YARDSTICK},
    examples::SearchExamples,
    index::Entry,
    pgvector,
};
use crate::{
    DeskError,
    models::{EmbedInput, Models},
    store::Store,
    words::sentences,
};
use futures::TryStreamExt;
use linear::dot;
use sha2::{Digest, Sha256};
use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};
use tokio::sync::OnceCell;

/// No token is shorter than a byte, so a title and a passage fit the 512 tokens of the smallest embedder.
const PASSAGE_BYTES: usize = 400;
const TITLE_BYTES: usize = 100;
/// Stored after each of these, so that an interrupted start keeps its work.
const TEXTS_PER_COMMIT: usize = 128;

type Vector = Arc<[f32]>;

pub(super) struct Vectors {
    pub(super) store: Store,
    models: Models,
    /// By digest: the vectors of the files as they last read.
    latest: Mutex<HashMap<String, Vector>>,
    examples: Arc<OnceCell<Arc<SearchExamples>>>,
}

impl Vectors {
    pub(super) fn new(store: Store, models: Models) -> Self {
        Self { store, models, latest: Mutex::default(), examples: Arc::default() }
    }

    pub(super) fn fork(&self, store: Store) -> Self {
        Self {
            store,
            models: self.models.clone(),
            latest: Mutex::new(self.latest().clone()),
            examples: self.examples.clone(),
        }
    }

    pub(super) async fn closeness(&self, embedded: &Embedded, query: &[f32]) -> Result<Vec<f32>, DeskError> {
        let searched =
            if self.store.is_postgres() { pgvector::cosines(&self.store, query).await? } else { HashMap::new() };
        // On Postgres a passage is missing only if another node has just seen its file change.
        Ok(embedded.closeness(|own| searched.get(&own.digest).copied().unwrap_or_else(|| dot(&own.vector, query))))
    }

    pub(super) async fn embed(&self, entries: &[Arc<Entry>]) -> Result<Embedded, DeskError> {
        let texts: Vec<(String, Vec<&str>)> =
            entries.iter().map(|entry| (title(entry), passages(entry.text()))).collect();
        let mut inputs = Vec::new();
        for (question, text) in YARDSTICK {
            inputs.extend([EmbedInput::Query(question), EmbedInput::Document { title: "", text }]);
        }
        for (title, passages) in &texts {
            inputs.extend(passages.iter().map(|text| EmbedInput::Document { title, text }));
        }
        let mut vectors = self.vectors(&inputs).await?.into_iter();
        let yardstick: Vec<Passage> = vectors.by_ref().take(2 * YARDSTICK.len()).collect();
        let passages = texts.iter().map(|(_, passages)| vectors.by_ref().take(passages.len()).collect()).collect();
        let load = async || SearchExamples::load(&self.models).await.map(Arc::new);
        Ok(Embedded::new(passages, &yardstick, self.examples.get_or_try_init(load).await?.clone()))
    }

    /// From memory, else from the database, else from the embedder.
    async fn vectors(&self, inputs: &[EmbedInput<'_>]) -> Result<Vec<Passage>, DeskError> {
        let embedder = self.models.embedder_key().await?;
        let digests: Vec<String> =
            inputs.iter().map(|input| hex::encode(Sha256::digest(format!("{embedder}\n{input:?}")))).collect();
        let wanted: HashSet<&String> = digests.iter().collect();
        let mut known = self.latest().clone();
        if known.is_empty() {
            known = self.stored().await?;
        }
        let outdated: Vec<String> =
            known.extract_if(|digest, _| !wanted.contains(digest)).map(|(digest, _)| digest).collect();
        let mut queued = HashSet::new();
        let missing: Vec<(&String, EmbedInput)> = std::iter::zip(&digests, inputs.iter().copied())
            .filter(|(digest, _)| !known.contains_key(*digest) && queued.insert(*digest))
            .collect();
        for batch in missing.chunks(TEXTS_PER_COMMIT) {
            let inputs: Vec<EmbedInput> = batch.iter().map(|(_, input)| *input).collect();
            let vectors = self.models.embed(&inputs).await?;
            let mut tx = self.store.write().await?;
            for ((digest, _), vector) in std::iter::zip(batch, vectors) {
                sqlx::query("INSERT INTO policy_vectors (digest, vector) VALUES ($1, $2) ON CONFLICT DO NOTHING")
                    .bind(*digest)
                    .bind(vector.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>())
                    .execute(&mut *tx)
                    .await?;
                let vector = Vector::from(vector);
                self.latest().insert((*digest).clone(), vector.clone());
                known.insert((*digest).clone(), vector);
            }
            tx.commit().await?;
        }
        self.forget(&outdated).await?;
        if self.store.is_postgres() {
            pgvector::add(&self.store, &known).await?;
        }
        let vectors =
            digests.iter().map(|digest| Passage { digest: digest.clone(), vector: known[digest].clone() }).collect();
        *self.latest() = known;
        Ok(vectors)
    }

    async fn stored(&self) -> Result<HashMap<String, Vector>, DeskError> {
        let rows = sqlx::query_as("SELECT digest, vector FROM policy_vectors").fetch(self.store.reader());
        let floats = |bytes: Vec<u8>| bytes.as_chunks().0.iter().map(|value| f32::from_le_bytes(*value)).collect();
        let stored: HashMap<String, Vector> =
            rows.map_ok(|(digest, bytes)| (digest, floats(bytes))).try_collect().await?;
        self.latest().clone_from(&stored);
        Ok(stored)
    }

    async fn forget(&self, digests: &[String]) -> Result<(), DeskError> {
        if digests.is_empty() {
            return Ok(());
        }
        let mut tx = self.store.write().await?;
        for digest in digests {
            sqlx::query("DELETE FROM policy_vectors WHERE digest = $1").bind(digest).execute(&mut *tx).await?;
        }
        if self.store.is_postgres() {
            pgvector::remove(&mut tx, digests).await?;
        }
        Ok(tx.commit().await?)
    }

    fn latest(&self) -> MutexGuard<'_, HashMap<String, Vector>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn title(entry: &Entry) -> String {
    let heading = entry.section.as_deref().unwrap_or_default();
    heading[..heading.floor_char_boundary(TITLE_BYTES)].to_owned()
}

/// The line that leads into a list says what all of it is about, so it is also a passage by itself.
fn passages(text: &str) -> Vec<&str> {
    let lead_in = text.split_once('\n').map(|(line, _)| line).filter(|line| line.len() <= PASSAGE_BYTES);
    lead_in.into_iter().chain(runs(text)).collect()
}

/// Runs of whole sentences. A sentence that is too long by itself is cut at a space.
fn runs(text: &str) -> Vec<&str> {
    let mut passages = Vec::new();

    let mut rest = text;
    while rest.len() > PASSAGE_BYTES {
        let head = &rest[..rest.floor_char_boundary(PASSAGE_BYTES)];
        let unfinished = sentences(head).pop().and_then(|last| head.rfind(last)).filter(|&start| start > 0);
        let (passage, after) = rest.split_at(unfinished.or_else(|| head.rfind(' ')).unwrap_or(head.len()));
        passages.push(passage.trim_end());
        rest = after.trim_start();
    }
    passages.push(rest);
    passages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_paragraph_is_split_between_sentences_and_loses_nothing() {
        let text = ["Parcels leave our warehouse every morning."; 30].join(" ");
        let split = passages(&text);
        assert!(split.iter().all(|passage| passage.len() <= PASSAGE_BYTES && passage.ends_with('.')));
        assert_eq!(split.join(" "), text);
    }

    #[test]
    fn the_line_before_a_list_is_a_passage_too() {
        let list = "We take these cards:\n- Visa\n- RuPay";
        assert_eq!(passages(list), ["We take these cards:", list]);
    }

    #[test]
    fn text_with_no_spaces_is_cut_between_characters() {
        let text = "वापसी".repeat(200);
        let split = passages(&text);
        assert!(split.iter().all(|passage| passage.len() <= PASSAGE_BYTES));
        assert_eq!(split.concat(), text);
    }
}
