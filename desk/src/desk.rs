//! An open shop, and the life of its background work.

use crate::{
    DeskError, Staff,
    agent::router::{Router, detect_language},
    clock::Clock,
    conversations::live::Live,
    corrections::LiveRouter,
    models::{Models, OllamaHost},
    monitoring::Monitor,
    notify::{Channel, Presence},
    orders::OnSale,
    outside::Outside,
    policies::{Policies, query_text},
    rate_limits::Limiter,
    shop::Shop,
    store::{Db, Store},
};
use domain::rules::Rules;
use sqlx::pool::PoolConnection;
use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};
use tempfile::TempDir;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// How soon a page sees what another process wrote.
const FOLLOW_EVERY: Duration = Duration::from_millis(500);
/// With several nodes, that is the usual way for news to come.
const FOLLOW_NODES_EVERY: Duration = Duration::from_millis(100);
const RESUME_EVERY: Duration = Duration::from_secs(1);
const RELEARN_EVERY: Duration = Duration::from_secs(2);
const PAY_EVERY: Duration = Duration::from_secs(1);
const NOTIFY_EVERY: Duration = Duration::from_secs(1);
const FORGET_EVERY: Duration = Duration::from_secs(3600);
const LAPSE_EVERY: Duration = Duration::from_secs(60);
const WARM_EVERY: Duration = Duration::from_secs(60);
const WARM_AFTER_IDLE: Duration = Duration::from_secs(5 * 60);
/// Turns that outlast this are handed to another node, or to the next start.
const STOP_WAIT: Duration = Duration::from_secs(5);
const HAND_ON_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Desk {
    pub(crate) shop: Arc<Shop>,
    pub(crate) store: Store,
    pub(crate) clock: Clock,
    pub(crate) models: Models,
    pub(crate) policies: Policies,
    pub(crate) router: Arc<LiveRouter>,
    pub(crate) live: Arc<Live>,
    pub(crate) presence: Arc<Presence>,
    pub(crate) message_limit: Arc<Limiter>,
    pub(crate) monitor: Arc<Monitor>,
    pub(crate) outside: Arc<OnceLock<Outside>>,
    pub(crate) on_sale: Arc<OnSale>,
    pub(crate) tasks: TaskTracker,
    pub(crate) stopping: CancellationToken,
    /// A stop has waited long enough for the turns under way.
    pub(crate) out_of_time: CancellationToken,
    /// A temporary shop's folder, which goes with the last clone.
    pub(crate) scratch_dir: Option<Arc<TempDir>>,
}

impl Desk {
    /// Needs no Ollama.
    pub async fn open(shop: Shop, host: OllamaHost) -> Result<Self, DeskError> {
        let opened_at = Clock::new(shop.settings.time_zone.clone()).now();
        let is_alone = shop.is_open_nowhere().await;
        let store = shop.store().await?;
        let models = Models::new(host, shop.settings.models.clone());
        let desk = Self::assemble(shop, store, models);
        if is_alone {
            desk.void_claims_from_before(opened_at).await?;
        }
        if let Err(error) = desk.finish_imports().await {
            tracing::error!(%error, "an unfinished import could not be finished");
        }
        Ok(desk)
    }

    pub(crate) fn assemble(shop: Shop, store: Store, models: Models) -> Self {
        Self {
            clock: Clock::new(shop.settings.time_zone.clone()),
            policies: Policies::new(shop.policies_dir(), store.clone(), models.clone()),
            router: Arc::new(LiveRouter::new(store.clone(), models.clone())),
            message_limit: Arc::new(Limiter::per_minute(shop.settings.rate_limits.messages_per_minute)),
            monitor: Arc::default(),
            shop: Arc::new(shop),
            store,
            models,
            live: Arc::default(),
            presence: Arc::default(),
            outside: Arc::default(),
            on_sale: Arc::default(),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
            out_of_time: CancellationToken::new(),
            scratch_dir: None,
        }
    }

    /// Loads the models, the router and the policy index, so that the first customer does not wait for them.
    pub async fn warm_up(&self) -> Result<(), DeskError> {
        self.router().await?;
        // Their tables are built on first use.
        query_text("warm up", &detect_language("warm up").unwrap_or_default());
        self.policies.warm_up().await?;
        Ok(self.models.warm_up().await?)
    }

    /// For a server: answers and pays what an earlier process left, and keeps pages and offers up to date until `stop`.
    pub async fn start(&self) -> Result<(), DeskError> {
        self.connect(|name| std::env::var(name).ok())?;
        if let Some(payer) = self.payer(|name| std::env::var(name).ok())?.map(Arc::new) {
            self.repeat(PAY_EVERY, move |_| {
                let payer = payer.clone();
                async move { payer.pay_due().await }
            });
        }
        self.announce_new_events().await?;
        self.repeat(RESUME_EVERY, |desk| async move { desk.resume_unanswered().await });
        self.repeat(RELEARN_EVERY, |desk| async move {
            desk.stopping.run_until_cancelled(desk.router.catch_up()).await.unwrap_or(Ok(()))
        });
        let follow_every = if self.store.is_postgres() { FOLLOW_NODES_EVERY } else { FOLLOW_EVERY };
        self.repeat(follow_every, |desk| async move { desk.announce_new_events().await });
        for channel in [Channel::Mail, Channel::Webhook] {
            self.repeat(NOTIFY_EVERY, move |desk| async move { desk.deliver_notices(channel).await });
        }
        self.repeat(WARM_EVERY, |desk| async move {
            desk.stopping.run_until_cancelled(desk.models.keep_warm(WARM_AFTER_IDLE)).await;
            Ok(())
        });
        self.repeat(FORGET_EVERY, |desk| async move { desk.forget_old_records().await });
        self.repeat(LAPSE_EVERY, |desk| async move { desk.lapse_offers().await });
        self.repeat(LAPSE_EVERY, |desk| async move { desk.finish_imports().await });
        Ok(())
    }

    /// Ends the event streams, and gives the turns under way a moment to finish. The rest it hands on.
    pub async fn stop(&self) {
        self.stopping.cancel();
        self.tasks.close();
        if tokio::time::timeout(STOP_WAIT, self.tasks.wait()).await.is_err() {
            self.out_of_time.cancel();
        }
        if tokio::time::timeout(HAND_ON_WAIT, self.tasks.wait()).await.is_ok() {
            self.store.close().await;
        }
    }

    fn repeat<Job>(&self, period: Duration, job: impl Fn(Desk) -> Job + Send + 'static)
    where
        Job: Future<Output = Result<(), DeskError>> + Send,
    {
        let desk = self.clone();
        self.tasks.spawn(async move {
            while !desk.stopping.is_cancelled() {
                if let Err(error) = job(desk.clone()).await {
                    tracing::error!(%error, "background work failed");
                }
                desk.stopping.run_until_cancelled(tokio::time::sleep(period)).await;
            }
        });
    }

    pub fn shop(&self) -> &Shop {
        &self.shop
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn models(&self) -> &Models {
        &self.models
    }

    pub fn policies(&self) -> &Policies {
        &self.policies
    }

    pub fn rules(&self) -> &Rules {
        &self.shop.settings.rules
    }

    /// Only a demo shop has a supervisor who needs no password.
    pub fn demo_supervisor(&self) -> Option<Staff> {
        self.shop.settings.demo.then(|| Staff::new("Supervisor"))
    }

    pub(crate) async fn router(&self) -> Result<Arc<Router>, DeskError> {
        self.router.get().await
    }

    /// Hold one at a time: the pool is small.
    pub(crate) async fn read(&self) -> Result<PoolConnection<Db>, DeskError> {
        Ok(self.store.reader().acquire().await?)
    }
}
