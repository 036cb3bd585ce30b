//! Streamable HTTP. Each key has a server and sessions of its own, so no session can be reached with another key.

use super::{MAX_MESSAGE_BYTES, Server};
use crate::{
    api::{Caller, problem::Problem},
    web::Stopping,
};
use axum::{
    Extension, Router,
    body::Body,
    extract::Request,
    http::{HeaderValue, Method},
    response::Response,
    routing::any,
};
use desk::{Desk, agent::assistant::Assistant, api::Key};
use futures::StreamExt;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService,
    session::{SessionId, SessionManager, local::LocalSessionManager},
};
use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

const SESSION_HEADER: &str = "mcp-session-id";
const MAX_SESSIONS_PER_KEY: usize = 32;
const SESSION_IDLE: Duration = Duration::from_secs(30 * 60);

struct Endpoint {
    service: StreamableHttpService<Server, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
    /// The one used last stands last.
    by_use: tokio::sync::Mutex<VecDeque<SessionId>>,
}

/// By key id.
#[derive(Clone, Default)]
struct Endpoints(Arc<Mutex<HashMap<String, Arc<Endpoint>>>>);

pub fn routes(desk: Desk, stopping: Stopping) -> Router {
    Router::new().route("/mcp", any(serve)).layer(Extension((Endpoints::default(), stopping))).with_state(desk)
}

async fn serve(
    Caller { desk, key }: Caller,
    Extension((endpoints, stopping)): Extension<(Endpoints, Stopping)>,
    request: Request,
) -> Result<Response, Problem> {
    let endpoint = endpoints.of(&key, desk.assistant_with(&key).await?);
    let continued = request.headers().get(SESSION_HEADER).cloned();
    // A call under way may finish while the server stops, but a client that only listens must not hold it open.
    let only_listens = request.method() == Method::GET;
    let stopped = async move { if only_listens { stopping.begun().await } else { std::future::pending().await } };
    let mut response = endpoint.service.handle(request).await.map(|body| {
        Body::from_stream(Body::new(body).into_data_stream().take_until(desk.revocation(key)).take_until(stopped))
    });
    if let Some(session) = continued.as_ref().or(response.headers().get(SESSION_HEADER)).and_then(|id| id.to_str().ok())
    {
        endpoint.make_room_beside(session.into()).await;
    }
    response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    Ok(response)
}

impl Endpoints {
    fn of(&self, key: &Key, assistant: Assistant) -> Arc<Endpoint> {
        let mut endpoints = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !endpoints.contains_key(key.id()) {
            endpoints.retain(|_, endpoint| Arc::strong_count(endpoint) > 1 || endpoint.has_sessions());
        }
        endpoints.entry(key.id().to_owned()).or_insert_with(|| Arc::new(Endpoint::new(assistant))).clone()
    }
}

impl Endpoint {
    fn new(assistant: Assistant) -> Self {
        // No page is a client, so any `Origin` is refused.
        let mut config = StreamableHttpServerConfig::default()
            .with_max_request_body_bytes(MAX_MESSAGE_BYTES)
            .enforce_origin_validation();
        // Without an address of its own the desk answers to loopback names only, and builds links from them.
        if assistant.desk().shop().settings.public_url.is_some() {
            config = config.disable_allowed_hosts();
        }
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(SESSION_IDLE);
        let sessions = Arc::new(sessions);
        let service = StreamableHttpService::new(move || Ok(Server::new(assistant.clone())), sessions.clone(), config);
        Self { service, sessions, by_use: Default::default() }
    }

    /// Clients often go without ending their session, so at the limit the one idle longest gives way.
    async fn make_room_beside(&self, used: SessionId) {
        let mut by_use = self.by_use.lock().await;
        by_use.retain(|id| *id != used);
        by_use.push_back(used);
        let open = self.sessions.sessions.read().await;
        by_use.retain(|id| open.contains_key(id));
        drop(open);
        if by_use.len() > MAX_SESSIONS_PER_KEY
            && let Some(idlest) = by_use.pop_front()
            && let Err(error) = self.sessions.close_session(&idlest).await
        {
            tracing::warn!(%error, "an idle MCP session did not close");
        }
    }

    fn has_sessions(&self) -> bool {
        !self.sessions.sessions.try_read().is_ok_and(|sessions| sessions.is_empty())
    }
}
