//! Keeps the models loaded on every host, so that no customer waits for that.

use super::{
    EmbedInput, ModelError, Models,
    gateway::{HostId, LaneId, Need, Place},
};
use futures::future::join_all;
use std::time::Duration;

impl Models {
    /// Loads every model on every host. It fails only if some model loads on none.
    pub async fn warm_up(&self) -> Result<(), ModelError> {
        let gateway = &self.shared.gateway;
        for lane in 0..gateway.lanes.len() {
            let loads = join_all((0..gateway.hosts.len()).map(|host| self.load(host, lane))).await;
            if loads.iter().all(Result::is_err) {
                return loads.into_iter().collect();
            }
        }
        Ok(())
    }

    /// Loads again what has not answered for `idle`, or has failed since: Ollama unloads an idle model, and one that
    /// restarted has none loaded.
    pub async fn keep_warm(&self, idle: Duration) {
        for (host, lane) in self.shared.gateway.idle_for(idle) {
            if let Err(error) = self.load(host, lane).await {
                tracing::debug!(%error, "a model could not be kept loaded");
            }
        }
    }

    async fn load(&self, host: HostId, lane: LaneId) -> Result<(), ModelError> {
        let place = self.shared.gateway.enter(lane, Need::Essential, &[host]).await?;
        place.attempt(|place| self.load_at(place, lane)).await
    }

    async fn load_at(&self, place: Place, lane: LaneId) -> Result<(), ModelError> {
        if lane != super::EMBEDDER {
            return self.load_chat_model(place, lane).await;
        }
        let text = self.prefixed(EmbedInput::Query("warm up"));
        self.embed_at(place, &[&text], true).await.map(drop)
    }
}
