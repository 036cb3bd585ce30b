//! Follows an event stream from the browser, through dropped connections and restarts of the server.

use futures::{
    FutureExt, StreamExt,
    channel::{mpsc, oneshot},
    future::{self, Either},
    stream,
};
use gloo_net::eventsource::futures::EventSource;
use leptos::{ev, prelude::*, task::spawn_local_scoped_with_cancellation};
use serde::de::DeserializeOwned;
use std::time::Duration;

/// The server sends a `ping` event this often, so that a dead connection can be told from a quiet one.
pub const PING_EVERY: Duration = Duration::from_secs(15);
const FIRST_RETRY: Duration = Duration::from_millis(250);
const SLOWEST_RETRY: Duration = Duration::from_secs(3);
// A browser opens six connections to a host, for all its tabs together. So a hidden tab only looks in now and then.
const HIDDEN_STAY: Duration = Duration::from_secs(2);
const HIDDEN_ABSENCE: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Connection {
    Connecting,
    Open,
    Lost,
    /// The server answered, but not with a stream: the session may have ended.
    Refused,
}

impl Connection {
    pub fn is_down(self) -> bool {
        matches!(self, Self::Lost | Self::Refused)
    }
}

/// Hands each event to `receive` until the calling component goes. `address` is asked anew for every connection, so
/// that it can name the last event seen.
pub fn follow<T: DeserializeOwned>(
    address: impl Fn() -> String + 'static,
    receive: impl Fn(T) + 'static,
) -> ReadSignal<Connection> {
    let (connection, set_connection) = signal(Connection::Connecting);
    if cfg!(not(feature = "hydrate")) {
        return connection;
    }
    let (nudge, mut nudges) = mpsc::unbounded();
    let listener = window_event_listener(ev::visibilitychange, move |_| _ = nudge.unbounded_send(()));
    on_cleanup(move || listener.remove());

    spawn_local_scoped_with_cancellation(async move {
        let mut retry = FIRST_RETRY;
        loop {
            let opened = || set_connection.set(Connection::Open);
            let deliver = |json: &str| match serde_json::from_str(json) {
                Ok(event) => receive(event),
                Err(cause) => leptos::logging::error!("an event could not be read: {cause}"),
            };
            let failure = listen(&address(), &mut nudges, opened, deliver).await;
            let was_open = connection.get_untracked() == Connection::Open;
            retry = if was_open { FIRST_RETRY } else { SLOWEST_RETRY.min(retry * 2) };
            // The server ends a stream when the session's id changes. That is no outage if the next try works.
            set_connection.set(failure.filter(|_| !was_open).unwrap_or(Connection::Connecting));
            future::select(sleep(if document().hidden() { HIDDEN_ABSENCE } else { retry }), nudges.next()).await;
        }
    });
    connection
}

/// One connection. Gives how it failed, or `None` if it was merely quiet for too long.
async fn listen(
    address: &str,
    nudges: &mut mpsc::UnboundedReceiver<()>,
    opened: impl Fn(),
    deliver: impl Fn(&str),
) -> Option<Connection> {
    let Ok(mut source) = EventSource::new(address) else { return Some(Connection::Refused) };
    let kinds = ["open", "message", "ping", "error"];
    let mut events = stream::select_all(kinds.into_iter().filter_map(|kind| source.subscribe(kind).ok()));
    loop {
        let patience = if document().hidden() { HIDDEN_STAY } else { PING_EVERY * 2 };
        match future::select(events.next(), future::select(nudges.next(), sleep(patience))).await {
            Either::Left((Some(Ok((kind, event))), _)) if kind != "error" => match kind.as_str() {
                "open" => opened(),
                "message" => deliver(&event.data().as_string().unwrap_or_default()),
                _ => {}
            },
            Either::Left(_) if source.state() == gloo_net::eventsource::State::Closed => {
                return Some(Connection::Refused);
            }
            Either::Left(_) => return Some(Connection::Lost),
            Either::Right((Either::Left(_), _)) => {}
            Either::Right((Either::Right(_), _)) => return None,
        }
    }
}

fn sleep(duration: Duration) -> impl Future<Output = ()> + Unpin {
    let (ring, rung) = oneshot::channel();
    set_timeout(move || _ = ring.send(()), duration);
    rung.map(drop)
}
