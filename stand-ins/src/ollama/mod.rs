//! A scripted Ollama on loopback, for tests of faults and of what goes over the wire.
//!
//! ```ignore
//! let ollama = StandIn::start().await;
//! ollama.script(Endpoint::Chooser, Script::call("get_order", json!({ "order_id": "4471" })));
//! ollama.script(Endpoint::Writer, Script::text("Electronics have 10 days [1]."));
//! let models = ollama.models();
//! ```
//!
//! With nothing scripted, the chooser and the writer answer with no text and no call, and the rest succeeds.

mod embedding;
mod routes;
mod script;

pub use script::{Gate, Script};

use desk::models::{ChooserStyle, ModelSet, ModelSettings, Models, OllamaHost};
use serde_json::Value;
use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    net::SocketAddr,
    sync::Arc,
    time::Duration,
};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::watch,
    task::JoinSet,
};

/// Turns a test that would hang into one that fails.
const NEVER: Duration = Duration::from_secs(300);

/// A chat with `tools` or `format` is the chooser's, one without messages is a load, and any other is the writer's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Endpoint {
    Chooser,
    Writer,
    Load,
    Embed,
    Pull,
    Create,
}

/// Makes up the reply to a request, or leaves it to the default.
type Improviser = Box<dyn FnMut(Endpoint, &Value) -> Option<Script> + Send + Sync>;

#[derive(Default)]
struct State {
    down: bool,
    models: BTreeSet<String>,
    holds_every_blob: bool,
    has_other_builds: bool,
    scripts: HashMap<Endpoint, VecDeque<Script>>,
    improviser: Option<Improviser>,
    requests: HashMap<Endpoint, Vec<Value>>,
    open_replies: usize,
}

type SharedState = Arc<watch::Sender<State>>;

pub struct StandIn {
    address: SocketAddr,
    state: SharedState,
    _tasks: JoinSet<()>,
}

impl StandIn {
    /// It holds the models of [`StandIn::settings_for`], and both shipped sets.
    pub async fn start() -> Self {
        let styles = [ChooserStyle::NativeCalls, ChooserStyle::Json, ChooserStyle::FunctionGemma];
        let sets = styles
            .map(Self::settings_for)
            .into_iter()
            .chain([ModelSet::Gemma, ModelSet::Small].map(ModelSet::settings));
        let models = sets.flat_map(|set| [set.chooser, set.writer, set.embedder]).collect();
        let state = Arc::new(watch::Sender::new(State { models, ..State::default() }));

        let (front, back) = (listen().await, listen().await);
        let address = front.local_addr().unwrap();
        let mut tasks = JoinSet::new();
        tasks.spawn(relay(front, back.local_addr().unwrap(), state.clone()));
        let back = axum::serve::ListenerExt::tap_io(back, |socket| drop(socket.set_nodelay(true)));
        let server = axum::serve(back, routes::router(state.clone()));
        tasks.spawn(async { server.await.unwrap() });
        Self { address, state, _tasks: tasks }
    }

    pub fn host(&self) -> OllamaHost {
        self.address.to_string().parse().unwrap()
    }

    /// This one, then the other.
    pub fn host_with(&self, other: &Self) -> OllamaHost {
        format!("{},{}", self.address, other.address).parse().unwrap()
    }

    /// Settings whose chooser makes native calls.
    pub fn settings() -> ModelSettings {
        Self::settings_for(ChooserStyle::NativeCalls)
    }

    pub fn settings_for(style: ChooserStyle) -> ModelSettings {
        let chooser = match style {
            ChooserStyle::NativeCalls => "stand-in-tools",
            ChooserStyle::FunctionGemma => "stand-in-tuned",
            ChooserStyle::Json => "stand-in-plain",
        };
        ModelSettings {
            chooser: chooser.into(),
            writer: "stand-in-writer".into(),
            embedder: "stand-in-embedder".into(),
            timeout_seconds: 60,
        }
    }

    pub fn models(&self) -> Models {
        Models::new(self.host(), Self::settings())
    }

    /// Queues the reply to one request.
    pub fn script(&self, endpoint: Endpoint, script: Script) {
        self.state.send_modify(|state| state.scripts.entry(endpoint).or_default().push_back(script));
    }

    /// For a long run. It takes the place of the queued scripts, and requests are no longer kept.
    pub fn improvise(&self, reply: impl FnMut(Endpoint, &Value) -> Option<Script> + Send + Sync + 'static) {
        self.state.send_modify(|state| state.improviser = Some(Box::new(reply)));
    }

    /// The bodies received so far, oldest first.
    pub fn requests(&self, endpoint: Endpoint) -> Vec<Value> {
        self.state.borrow().requests.get(&endpoint).cloned().unwrap_or_default()
    }

    /// Waits until `count` requests have come in all.
    pub async fn received(&self, endpoint: Endpoint, count: usize) {
        self.until(|state| state.requests.get(&endpoint).map_or(0, Vec::len) >= count).await;
    }

    /// Waits until every reply has ended, or its client has hung up.
    pub async fn idle(&self) {
        self.until(|state| state.open_replies == 0).await;
    }

    /// Cuts every connection, and each new one, until [`StandIn::come_back`].
    pub fn go_down(&self) {
        self.state.send_modify(|state| state.down = true);
    }

    pub fn come_back(&self) {
        self.state.send_modify(|state| state.down = false);
    }

    pub fn remove_model(&self, name: &str) {
        self.state.send_modify(|state| assert!(state.models.remove(name), "{name} was not held"));
    }

    /// As if its models had been pulled again after an update.
    pub fn change_digests(&self) {
        self.state.send_modify(|state| state.has_other_builds = true);
    }

    pub fn hold_every_blob(&self) {
        self.state.send_modify(|state| state.holds_every_blob = true);
    }

    async fn until(&self, holds: impl FnMut(&State) -> bool) {
        let mut state = self.state.subscribe();
        tokio::time::timeout(NEVER, state.wait_for(holds)).await.expect("the test waited in vain").unwrap();
    }
}

async fn listen() -> TcpListener {
    TcpListener::bind("127.0.0.1:0").await.unwrap()
}

/// Stands between the client and the server, so that going down cuts connections and yet keeps the port.
async fn relay(front: TcpListener, back: SocketAddr, state: SharedState) {
    let mut connections = JoinSet::new();
    while let Ok((mut client, _)) = front.accept().await {
        while connections.try_join_next().is_some() {}
        let mut state = state.subscribe();
        connections.spawn(async move {
            let mut server = TcpStream::connect(back).await?;
            client.set_nodelay(true)?;
            server.set_nodelay(true)?;
            tokio::select! {
                biased;
                _ = state.wait_for(|state| state.down) => Ok(()),
                copied = tokio::io::copy_bidirectional(&mut client, &mut server) => copied.map(drop),
            }
        });
    }
}
