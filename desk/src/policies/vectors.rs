//! Embeds paragraphs, once for each text and embedder, and says how close a query is to each in meaning.

use super::{
    index::Entry,
    pgvector,
    themes::{Blend, Themes},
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
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};
use tokio::sync::OnceCell;

/// No token is shorter than a byte, so a title and a passage fit the 512 tokens of the smallest embedder.
const PASSAGE_BYTES: usize = 400;
const TITLE_BYTES: usize = 100;
/// Stored after each of these, so that an interrupted start keeps its work.
const TEXTS_PER_COMMIT: usize = 128;

/// Questions with their answers, from no shop in particular. How the embedder scores them, matched and mismatched, sets
/// the scale for its cosines.
const YARDSTICK: [(&str, &str); 6] = [
    ("When does the library shut?", "The reading rooms close at eight on weekdays."),
    ("Can I bring my dog on the train?", "Small pets travel in any carriage if they stay in a basket."),
    ("How do I reset my password?", "Choose the link under the sign-in form, and we mail you a new code."),
    ("Is breakfast part of the room rate?", "Every booking includes a morning meal in the hotel restaurant."),
    ("What if it rains on the day of the match?", "In bad weather the game moves to the following Sunday."),
    ("Where can I leave my car?", "Visitors may park behind the main building for two hours."),
];

type Vector = Arc<[f32]>;

pub(super) struct Vectors {
    pub(super) store: Store,
    models: Models,
    /// By digest: the vectors of the files as they last read.
    latest: Mutex<HashMap<String, Vector>>,
    themes: Arc<OnceCell<Arc<Themes>>>,
}

pub(super) struct Embedded {
    /// For each entry, the digest and the vector of each passage.
    passages: Vec<Vec<(String, Vector)>>,
    themes: Arc<Themes>,
    /// For each entry, once a search has put it among its best.
    blends: Vec<OnceLock<Blend>>,
    unrelated: f32,
    related: f32,
}

impl Embedded {
    /// From an unrelated text's cosine to an answer's. An embedder that barely tells the yardstick apart must not have its
    /// noise magnified.
    fn span(&self) -> f32 {
        (self.related - self.unrelated).max((1.0 - self.unrelated) / 3.0).max(f32::EPSILON)
    }

    /// For any entry: how far it is on the query's theme.
    pub(super) fn agreement(&self, query: &[f32]) -> impl Fn(usize) -> f32 {
        let asked = self.themes.of_question(query);
        // An embedder that barely tells the yardstick apart knows no themes either.
        let trust = ((self.related - self.unrelated) / self.span()).max(0.0);
        move |entry| {
            let passages = || self.passages[entry].iter().map(|(_, vector)| vector).collect::<Vec<_>>();
            trust * asked.agreement(self.blends[entry].get_or_init(|| self.themes.of_paragraph(&passages())))
        }
    }
}

impl Vectors {
    pub(super) fn new(store: Store, models: Models) -> Self {
        Self { store, models, latest: Mutex::default(), themes: Arc::default() }
    }

    pub(super) fn fork(&self, store: Store) -> Self {
        Self {
            store,
            models: self.models.clone(),
            latest: Mutex::new(self.latest().clone()),
            themes: self.themes.clone(),
        }
    }

    /// For each entry: about 0 when it has nothing to do with the query, and about 1 when it is as close as an answer.
    pub(super) async fn closeness(&self, embedded: &Embedded, query: &[f32]) -> Result<Vec<f32>, DeskError> {
        let Embedded { passages, unrelated, .. } = embedded;
        let searched =
            if self.store.is_postgres() { pgvector::cosines(&self.store, query).await? } else { HashMap::new() };
        // On Postgres a passage is missing only if another node has just seen its file change.
        let cosine =
            |(digest, vector): &(String, Vector)| searched.get(digest).copied().unwrap_or_else(|| dot(vector, query));
        let span = embedded.span();
        Ok(passages.iter().map(|own| (own.iter().map(cosine).fold(-1.0, f32::max) - unrelated) / span).collect())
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
        let yardstick: Vec<Vector> = vectors.by_ref().take(2 * YARDSTICK.len()).map(|(_, vector)| vector).collect();
        let load = async || Themes::load(&self.models).await.map(Arc::new);
        let themes = self.themes.get_or_try_init(load).await?.clone();
        let count = YARDSTICK.len();
        let mean = |shift: usize| {
            (0..count).map(|at| dot(&yardstick[2 * at], &yardstick[2 * ((at + shift) % count) + 1])).sum::<f32>()
                / count as f32
        };
        Ok(Embedded {
            passages: texts.iter().map(|(_, passages)| vectors.by_ref().take(passages.len()).collect()).collect(),
            themes,
            blends: entries.iter().map(|_| OnceLock::new()).collect(),
            related: mean(0),
            unrelated: (1..count).map(mean).sum::<f32>() / (count - 1) as f32,
        })
    }

    /// From memory, else from the database, else from the embedder.
    async fn vectors(&self, inputs: &[EmbedInput<'_>]) -> Result<Vec<(String, Vector)>, DeskError> {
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
        let vectors = digests.iter().map(|digest| (digest.clone(), known[digest].clone())).collect();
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

/// Runs of whole sentences. A sentence that is too long by itself is cut at a space.
fn passages(text: &str) -> Vec<&str> {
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
    fn text_with_no_spaces_is_cut_between_characters() {
        let text = "वापसी".repeat(200);
        let split = passages(&text);
        assert!(split.iter().all(|passage| passage.len() <= PASSAGE_BYTES));
        assert_eq!(split.concat(), text);
    }
}
