//! Limits the requests from each address, before they cost a session or a body.

use super::clients::{Client, Clients};
use crate::api::problem::Problem;
use app::error::PageError;
use axum::{
    extract::{ConnectInfo, Request, State},
    http::{StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use desk::{
    Desk,
    monitoring::Limit,
    rate_limits::{Limiter, RetryAfter},
};
use std::{
    net::SocketAddr,
    sync::{Arc, Once},
};

const PROGRAMS_PATHS: [&str; 2] = ["/api/v1", "/mcp"];

pub struct Throttle {
    desk: Desk,
    clients: Clients,
    limiter: Limiter,
    warned: Once,
}

impl Throttle {
    pub fn new(desk: Desk) -> Arc<Self> {
        let settings = &desk.shop().settings;
        let limits = &settings.rate_limits;
        let clients = Clients { trusted: limits.trusted_proxies.clone(), expects_proxy: settings.public_url.is_some() };
        let limiter = Limiter::per_minute(limits.requests_per_minute);
        Arc::new(Self { desk, clients, limiter, warned: Once::new() })
    }

    fn warn_of_proxy(&self, peer: SocketAddr) {
        if self.desk.shop().settings.rate_limits.requests_per_minute > 0 {
            tracing::warn!(
                proxy = %peer.ip(),
                "visitors behind this proxy are not limited by address: list it in rate_limits.trusted_proxies, and \
                 have it send X-Forwarded-For"
            );
        }
    }

    fn refusal(&self, request: &Request, retry_after @ RetryAfter { seconds }: RetryAfter) -> Response {
        if PROGRAMS_PATHS.iter().any(|prefix| request.uri().path().starts_with(prefix)) {
            return Problem::too_fast(retry_after).into_response();
        }
        let accepts = request.headers().get(header::ACCEPT).and_then(|accept| accept.to_str().ok());
        if accepts.is_some_and(|accepts| accepts.contains("text/html")) {
            let words = self.desk.default_labels().words.remove("too-fast").unwrap_or_default();
            return (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, seconds)], words).into_response();
        }
        PageError::TooFast { seconds }.into_response()
    }
}

pub async fn admit(
    State(throttle): State<Arc<Throttle>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    match throttle.clients.identify(peer.ip(), request.headers()) {
        Client::BehindProxy => throttle.warned.call_once(|| throttle.warn_of_proxy(peer)),
        Client::At(address) => {
            if let Err(retry_after) = throttle.limiter.admit(address) {
                throttle.desk.monitor().count_refusal(Limit::Address);
                return throttle.refusal(&request, retry_after);
            }
        }
    }
    next.run(request).await
}
