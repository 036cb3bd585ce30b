//! Gives each request its `Caller`.

use super::clients::came_directly;
use app::caller::Caller;
use axum::{
    extract::{ConnectInfo, Request, State},
    middleware::Next,
    response::Response,
};
use desk::Desk;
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
