//! Gives each request its `Caller`.

use app::caller::Caller;
use axum::{
    extract::{ConnectInfo, Request, State},
    http::{HeaderMap, header::HOST, uri::Authority},
    middleware::Next,
    response::Response,
};
use desk::{Desk, shop::is_loopback};
use std::net::SocketAddr;
use tower_sessions::Session;

#[derive(Clone)]
pub struct Site {
    pub desk: Desk,
    /// This is `cartwise demo`, and it listens on loopback only.
    pub demo: bool,
}

pub async fn identify(
    State(site): State<Site>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    session: Session,
    mut request: Request,
    next: Next,
) -> Response {
    let at_local_demo = site.demo && peer.ip().is_loopback() && came_directly(request.headers());
    let framed = request.extensions().get::<super::widget::Framed>().is_some();
    request.extensions_mut().insert(Caller::new(site.desk, session, at_local_demo, framed));
    next.run(request).await
}

/// A tunnel, a proxy or a rebound DNS name also arrives from loopback, but shows in the headers.
fn came_directly(headers: &HeaderMap) -> bool {
    let forwarded = headers.keys().map(|name| name.as_str()).any(|name| {
        name == "via"
            || name.contains("forwarded")
            || ["-real-ip", "client-ip", "-connecting-ip"].iter().any(|end| name.ends_with(end))
    });
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    !forwarded && host.is_some_and(|host| is_loopback(host.host()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn direct(headers: &[(&'static str, &str)]) -> bool {
        came_directly(&headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect())
    }

    #[test]
    fn only_a_loopback_host_is_local() {
        for host in ["localhost:8080", "127.0.0.1", "[::1]:8080"] {
            assert!(direct(&[("host", host)]), "{host}");
        }
        for host in ["shop.example", "localhost.shop.example", "127.0.0.1.shop.example", "192.0.2.7:8080", ""] {
            assert!(!direct(&[("host", host)]), "{host}");
        }
        assert!(!direct(&[]));
    }

    #[test]
    fn any_sign_of_a_proxy_makes_a_request_remote() {
        for name in ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via", "cf-connecting-ip"] {
            assert!(!direct(&[("host", "localhost"), (name, "127.0.0.1")]), "{name}");
        }
    }
}
