//! The router in use: the shipped one, taught this shop's corrections. What it learns is never written to the cache.

use super::record::{self, Corrected, Embedding, Stamp, latest_of_each_wording};
use crate::{
    DeskError,
    agent::router::{Exam, Lesson, Router, embedding_text},
    models::{EmbedInput, Models},
    store::Store,
    task::blocking,
};
use domain::ids::RunId;
use std::sync::Arc;
use tokio::sync::{Mutex, OnceCell, watch};

pub(crate) struct LiveRouter {
    store: Store,
    models: Models,
    routers: OnceCell<Routers>,
    /// One change at a time. Chat never waits for it.
    teaching: Mutex<()>,
}

struct Routers {
    shipped: Arc<Router>,
    in_use: watch::Sender<Arc<Router>>,
    /// The stored corrections as they stood when `in_use` was last made from them all.
    caught_up: Mutex<Option<Stamp>>,
}

type Embedded = Vec<(Corrected, Vec<f32>)>;

impl LiveRouter {
    pub fn new(store: Store, models: Models) -> Self {
        Self { store, models, routers: OnceCell::new(), teaching: Mutex::new(()) }
    }

    pub async fn get(&self) -> Result<Arc<Router>, DeskError> {
        Ok(self.routers().await?.in_use.borrow().clone())
    }

    pub(super) async fn learn(&self, mut corrected: Corrected) -> Result<Exam, DeskError> {
        let (_one_at_a_time, routers) = (self.teaching.lock().await, self.routers().await?);
        let embedding = self.embed(&corrected.message).await?;
        let mut others = self.stored().await?;
        others.retain(|(other, _)| other.run != corrected.run);
        let with_it = lessons([vec![(corrected.clone(), embedding.vector.clone())], others.clone()].concat());
        let (shipped, without_it) = (routers.shipped.clone(), lessons(others));
        let (exam, router) = blocking(move || {
            let exam = shipped.examine(&without_it, &with_it);
            (exam, shipped.taught(if exam.passed() { &with_it } else { &without_it }))
        })
        .await;
        corrected.learnt = exam.passed();
        corrected.save(&self.store, &embedding).await?;
        routers.in_use.send_replace(Arc::new(router));
        // Another node may have stored a correction while this one was examined.
        *routers.caught_up.lock().await = None;
        Ok(exam)
    }

    pub(super) async fn forget(&self, run: &RunId) -> Result<(), DeskError> {
        let (_one_at_a_time, routers) = (self.teaching.lock().await, self.routers().await?);
        record::delete(&self.store, run).await?;
        self.follow_store(routers).await
    }

    /// Takes in what other processes have corrected or erased.
    pub async fn catch_up(&self) -> Result<(), DeskError> {
        let Some(routers) = self.routers.get() else { return Ok(()) };
        let _one_at_a_time = self.teaching.lock().await;
        self.follow_store(routers).await
    }

    async fn follow_store(&self, routers: &Routers) -> Result<(), DeskError> {
        let (mut caught_up, stamp) = (routers.caught_up.lock().await, record::stamp(&self.store).await?);
        if *caught_up != Some(stamp) {
            routers.in_use.send_replace(self.taught(routers.shipped.clone()).await?);
            *caught_up = Some(stamp);
        }
        Ok(())
    }

    async fn routers(&self) -> Result<&Routers, DeskError> {
        let load = async || {
            let shipped = Arc::new(Router::load(&self.models).await?);
            let caught_up = Mutex::new(Some(record::stamp(&self.store).await?));
            Ok(Routers { in_use: watch::Sender::new(self.taught(shipped.clone()).await?), shipped, caught_up })
        };
        self.routers.get_or_try_init(load).await
    }

    async fn taught(&self, shipped: Arc<Router>) -> Result<Arc<Router>, DeskError> {
        let lessons = lessons(self.stored().await?);
        if lessons.is_empty() {
            return Ok(shipped);
        }
        Ok(Arc::new(blocking(move || shipped.taught(&lessons)).await))
    }

    /// After a change of embedder, or of the words in which a message is embedded, it is embedded once more.
    async fn stored(&self) -> Result<Embedded, DeskError> {
        let mut stored = Vec::new();
        for (corrected, mut embedding) in record::embedded(&self.store).await? {
            if embedding.embedder != self.key(&corrected.message).await? {
                embedding = self.embed(&corrected.message).await?;
                embedding.update(&self.store, &corrected.run).await?;
            }
            stored.push((corrected, embedding.vector));
        }
        Ok(stored)
    }

    async fn embed(&self, message: &str) -> Result<Embedding, DeskError> {
        let vector = self.models.embed(&[EmbedInput::Classify(&embedding_text(message))]).await?.swap_remove(0);
        Ok(Embedding { embedder: self.key(message).await?, vector })
    }

    async fn key(&self, message: &str) -> Result<String, DeskError> {
        Ok(format!("{} {}", self.models.embedder_key().await?, embedding_text(message)))
    }
}

fn lessons(newest_first: Embedded) -> Vec<Lesson> {
    let lesson = |(corrected, embedding): (Corrected, _)| Lesson { example: corrected.example(), embedding };
    latest_of_each_wording(newest_first).into_iter().map(lesson).collect()
}
