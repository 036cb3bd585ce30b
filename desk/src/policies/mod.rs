//! The shop's policy files: their paragraphs, and which of them answers a question.

mod disagreements;
mod embedded;
mod examples;
mod folder;
mod found;
mod index;
mod markdown;
mod matches;
mod pgvector;
mod precedents;
mod query;
mod question;
mod ranking;
mod stating;
mod terms;
mod themes;
mod vectors;
mod verdict;

#[cfg(test)]
pub(crate) use examples::example_questions;
pub use {
    examples::SearchExamples,
    query::{Query, query_text},
    verdict::Asking,
};
pub(crate) use {question::Question, terms::terms_of};

use crate::{
    DeskError,
    models::{EmbedInput, Models},
    store::Store,
    task::blocking,
};
use domain::{
    language::Language,
    policy::{Disagreement, Document, Hit, Paragraph},
    rules::Rules,
};
use embedded::Embedded;
use index::Index;
use stating::stating;
use std::{path::PathBuf, sync::Arc};
use tokio::sync::Mutex;
use vectors::Vectors;

/// Every call first looks whether the files have changed.
#[derive(Clone)]
pub struct Policies {
    folder: PathBuf,
    models: Models,
    index: Arc<Mutex<Arc<Index>>>,
    vectors: Arc<Vectors>,
}

impl Policies {
    pub fn new(folder: PathBuf, store: Store, models: Models) -> Self {
        Self { folder, vectors: Arc::new(Vectors::new(store, models.clone())), models, index: Arc::default() }
    }

    /// The policies of a temporary shop, which start from the vectors that these already have.
    pub fn sharing_vectors(&self, folder: PathBuf, store: Store) -> Self {
        Self { folder, models: self.models.clone(), index: Arc::default(), vectors: Arc::new(self.vectors.fork(store)) }
    }

    /// What to embed and search for. A folder that cannot be read is left for the search to report.
    pub async fn query(&self, question: &str, language: &Language) -> Query {
        Query::new(question, language, &self.index().await.unwrap_or_default())
    }

    /// The best `k` paragraphs. `embedding` is of `EmbedInput::Query(&query.text)`.
    pub async fn search(
        &self,
        query: &Query,
        embedding: &[f32],
        asking: Asking,
        k: usize,
    ) -> Result<Vec<Hit>, DeskError> {
        let index = self.index().await?;
        let embedded = self.embedded(&index).await?;
        let closeness = self.vectors.closeness(embedded, embedding).await?;
        let compare = |entries: &[usize]| embedded.compare(embedding, entries);
        let doubt = if query.is_reworded { 1.0 } else { 1.0 - embedded.trust() };
        Ok(ranking::rank(&index, &Question::new(&query.text, &index), asking, &closeness, compare, doubt, k))
    }

    pub async fn find(&self, question: &str, k: usize) -> Result<Vec<Hit>, DeskError> {
        if question.trim().is_empty() {
            return Err(DeskError::Invalid("The question is empty.".to_owned()));
        }
        let query = self.query(question, &Language::english()).await;
        let embedding = self.models.embed(&[EmbedInput::Query(&query.text)]).await?;
        self.search(&query, &embedding[0], Asking::OfTheShop, k).await
    }

    /// The paragraph that states a rule, and holds `number`. It needs no model, and gives none rather than a guess.
    pub async fn rule_paragraph(&self, keywords: &str, number: Option<&str>) -> Option<Paragraph> {
        let index = self.index().await.inspect_err(|error| tracing::warn!(%error, "cannot cite a rule")).ok()?;
        stating(&index, keywords, number).cloned()
    }

    pub async fn documents(&self) -> Result<Vec<Document>, DeskError> {
        Ok(self.index().await?.files.iter().map(|file| file.document.clone()).collect())
    }

    pub async fn disagreements(&self, rules: &Rules) -> Result<Vec<Disagreement>, DeskError> {
        let index = self.index().await?;
        let mut last = index.disagreements.lock().await;
        if let Some((_, found)) = last.as_ref().filter(|(checked, _)| checked == rules) {
            return Ok(found.clone());
        }
        let (entries, checked) = (index.entries.clone(), rules.clone());
        let find = move || entries.iter().flat_map(|entry| disagreements::find(&entry.paragraph, &checked)).collect();
        Ok(last.insert((rules.clone(), blocking(find).await)).1.clone())
    }

    /// `based_on` is the Markdown that the editor started from, or `None` for a new file.
    pub async fn save(&self, stem: &str, markdown: &str, based_on: Option<&str>) -> Result<Document, DeskError> {
        // Held throughout, so that of two edits of one text the second is refused, on any node.
        let _editing = self.vectors.store.lock(crate::store::Job::PolicyEdit).await?;
        let mut index = self.index.lock().await;
        self.follow(&mut index).await?;
        let (folder, index) = (self.folder.clone(), index.clone());
        let (stem, markdown, based_on) = (stem.to_owned(), markdown.to_owned(), based_on.map(str::to_owned));
        blocking(move || folder::save(&folder, &index.files, &stem, &markdown, based_on.as_deref())).await
    }

    pub async fn warm_up(&self) -> Result<(), DeskError> {
        self.embedded(&self.index().await?).await.map(drop)
    }

    async fn index(&self) -> Result<Arc<Index>, DeskError> {
        let mut index = self.index.lock().await;
        self.follow(&mut index).await?;
        Ok(index.clone())
    }

    async fn follow(&self, index: &mut Arc<Index>) -> Result<(), DeskError> {
        let (folder, known) = (self.folder.clone(), index.clone());
        *index = blocking(move || {
            let files = folder::read(&folder, &known.files)?;
            let same = files.len() == known.files.len()
                && std::iter::zip(&files, &known.files).all(|(now, before)| Arc::ptr_eq(now, before));
            Ok::<_, DeskError>(if same { known } else { Arc::new(Index::new(files)) })
        })
        .await?;
        Ok(())
    }

    async fn embedded<'a>(&self, index: &'a Arc<Index>) -> Result<&'a Embedded, DeskError> {
        index.embedded.get_or_try_init(|| self.vectors.embed(&index.entries)).await
    }
}
