//! The policy index and the answers written from it, against a scripted Ollama.

mod answers;
mod files;
mod search;
mod settings;

use crate::stand_in::StandIn;
use desk::{
    policies::Policies,
    store::{Durability, Store},
};
use domain::policy::Paragraph;
use tempfile::TempDir;

const RETURNS: &str = include_str!("../../../../policies/returns.md");
const DELIVERY: &str = include_str!("../../../../policies/delivery.md");

struct Shelf {
    ollama: StandIn,
    dir: TempDir,
    store: Store,
    policies: Policies,
}

impl Shelf {
    async fn empty() -> Self {
        let (ollama, dir) = (StandIn::start().await, tempfile::tempdir().unwrap());
        let store = Store::open(&dir.path().join("shop.db"), Durability::Scratch).await.unwrap();
        let policies = Policies::new(dir.path().to_owned(), store.clone(), ollama.models());
        Self { ollama, dir, store, policies }
    }

    async fn demo() -> Self {
        let shelf = Self::empty().await;
        shelf.write("returns.md", RETURNS);
        shelf.write("delivery.md", DELIVERY);
        shelf
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.dir.path().join(name), bytes).unwrap();
    }

    async fn paragraphs(&self) -> Vec<Paragraph> {
        self.policies.documents().await.unwrap().into_iter().flat_map(|document| document.paragraphs).collect()
    }

    /// The best paragraph that answers.
    async fn answering(&self, question: &str) -> Option<Paragraph> {
        self.policies.find(question, 3).await.unwrap().into_iter().find(|hit| hit.answers).map(|hit| hit.paragraph)
    }
}
