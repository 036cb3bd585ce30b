//! What a supervisor process, a load balancer and Prometheus ask.

use axum::{
    Json, Router,
    extract::{MatchedPath, Query, Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
    routing::get,
};
use desk::{
    Desk,
    monitoring::{METRICS_CONTENT_TYPE, Readiness, ScrapeToken},
};
use serde::Deserialize;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::sync::Mutex;

/// Anyone may ask, and must not be able to keep the database and Ollama busy by it.
const READINESS_KEEPS: Duration = Duration::from_secs(1);

struct Health {
    desk: Desk,
    token: Option<ScrapeToken>,
    last_check: Mutex<Option<(Instant, Readiness)>>,
}

#[derive(Deserialize)]
struct Probe {
    exclude: Option<Excluded>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Excluded {
    Models,
}

pub fn routes(desk: Desk, token: Option<ScrapeToken>) -> Router {
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
        .with_state(Arc::new(Health { desk, token, last_check: Mutex::default() }))
}

async fn readiness(State(health): State<Arc<Health>>, Query(probe): Query<Probe>) -> (StatusCode, Json<Readiness>) {
    let mut last_check = health.last_check.lock().await;
    let readiness = match *last_check {
        Some((at, readiness)) if at.elapsed() < READINESS_KEEPS => readiness,
        _ => {
            let readiness = health.desk.readiness().await;
            last_check.insert((Instant::now(), readiness)).1
        }
    };
    let is_ready = readiness.database && (readiness.models || probe.exclude.is_some());
    (if is_ready { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, Json(readiness))
}

async fn metrics(State(health): State<Arc<Health>>, headers: HeaderMap) -> Response {
    let Some(token) = &health.token else { return StatusCode::NOT_FOUND.into_response() };
    let shown = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    if !shown.is_some_and(|(scheme, shown)| scheme.eq_ignore_ascii_case("bearer") && token.matches(shown.trim())) {
        return (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")]).into_response();
    }
    ([(header::CONTENT_TYPE, METRICS_CONTENT_TYPE)], health.desk.metrics().await).into_response()
}

/// Counts and logs a request by its route, since the path and the query can hold ids and secrets.
pub async fn observe(State(desk): State<Desk>, request: Request, next: Next) -> Response {
    let (began, method) = (Instant::now(), request.method().clone());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let response = next.run(request).await;
    let (route, status) = (route.as_ref().map_or("page", MatchedPath::as_str), response.status().as_u16());
    let took = began.elapsed();
    desk.monitor().count_request(route, status, took);
    tracing::debug!(%method, route, status, ms = took.as_secs_f64() * 1_000.0, "a request was answered");
    response
}
