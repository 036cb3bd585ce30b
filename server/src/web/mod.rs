//! The web server: its routes, and the layers that every request passes.

mod assets;
mod callers;
mod clients;
mod forms;
mod health;
pub mod offers;
mod pages;
mod refunds_csv;
mod sessions;
mod streams;
mod throttle;
mod upload;
mod widget;

use axum::{
    Extension, Router,
    http::{HeaderName, HeaderValue, header},
    middleware,
    routing::get,
};
use desk::{Desk, monitoring::ScrapeToken};
use std::{net::SocketAddr, time::Duration};
use tokio::{net::TcpListener, sync::watch};
use tower_http::{
    compression::CompressionLayer, csrf::CsrfLayer, limit::RequestBodyLimitLayer, set_header::SetResponseHeaderLayer,
};

/// The largest thing that a visitor sends is a message: 8,000 characters, of up to 12 bytes each in JSON.
const VISITOR_BODY_BYTES: usize = 128 * 1024;
/// Staff also save policy files.
const STAFF_BODY_BYTES: usize = 2 * 1024 * 1024;
/// How long requests under way may take once the server is told to stop.
const GRACE: Duration = Duration::from_secs(3);

/// How a visitor comes by a role.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SignIn {
    /// Somebody at this machine may also pick a sample customer or the supervisor.
    Demo,
    /// Staff have passwords, and everyone else is a guest.
    Accounts,
}

/// Serves the pages until `shutdown` completes.
pub async fn serve(
    desk: Desk,
    listener: TcpListener,
    sign_in: SignIn,
    shutdown: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    // This fails only if the executor is already set.
    _ = any_spawner::Executor::init_tokio();
    let demo = sign_in == SignIn::Demo && listener.local_addr()?.ip().is_loopback();
    let (stop, stopping) = watch::channel(());
    let stopping = Stopping(stopping);
    let service = router(desk, demo, stopping.clone(), ScrapeToken::from_env()?)
        .into_make_service_with_connect_info::<SocketAddr>();
    // Events are small, and each should leave at once.
    let listener = axum::serve::ListenerExt::tap_io(listener, |connection| _ = connection.set_nodelay(true));
    let server = axum::serve(listener, service).with_graceful_shutdown(stopping.begun());
    let grace = async {
        shutdown.await;
        drop(stop);
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        served = server => Ok(served?),
        () = grace => Ok(()),
    }
}

/// Ends the event streams, which would otherwise hold the server open.
#[derive(Clone)]
pub struct Stopping(watch::Receiver<()>);

impl Stopping {
    pub async fn begun(mut self) {
        _ = self.0.changed().await;
    }
}

fn router(desk: Desk, demo: bool, stopping: Stopping, scrape_token: Option<ScrapeToken>) -> Router {
    let visitors = Router::new()
        .merge(pages::visitor_functions())
        .merge(forms::routes())
        .merge(streams::routes().layer(Extension(stopping.clone())))
        .layer(RequestBodyLimitLayer::new(VISITOR_BODY_BYTES));
    let routes = Router::new()
        .merge(visitors)
        .merge(pages::staff_functions().layer(RequestBodyLimitLayer::new(STAFF_BODY_BYTES)))
        .route(app::paths::UPLOAD, axum::routing::post(upload::receive))
        .route(app::paths::REFUNDS_CSV, get(refunds_csv::download))
        .fallback(get(pages::render))
        .layer(middleware::from_fn_with_state(callers::Site { desk: desk.clone(), demo }, callers::identify))
        .layer(sessions::layer(desk.clone()))
        .layer(middleware::from_fn(sessions::secure_behind_tls))
        .layer(middleware::from_fn_with_state(desk.clone(), widget::allow_frames))
        .layer(CompressionLayer::new())
        .merge(crate::api::routes(desk.clone(), stopping.clone()))
        .merge(crate::mcp::http::routes(desk.clone(), stopping))
        .merge(offers::routes(desk.clone()))
        .layer(middleware::from_fn_with_state(throttle::Throttle::new(desk.clone()), throttle::admit))
        .layer(middleware::from_fn_with_state(desk.clone(), health::observe))
        .merge(health::routes(desk.clone(), scrape_token))
        .merge(assets::routes());
    guarded(routes, &desk)
}

fn guarded(routes: Router, desk: &Desk) -> Router {
    routes
        .layer(origin_check(desk))
        .layer(unless_set(header::CACHE_CONTROL, "no-store"))
        .layer(unless_set(header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"))
        .layer(unless_set(header::REFERRER_POLICY, "same-origin"))
        .layer(unless_set(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
}

/// `public_url` counts as this server's own origin, whatever `Host` a proxy passes on.
fn origin_check(desk: &Desk) -> CsrfLayer {
    let public = desk.shop().settings.public_url.as_ref();
    public.and_then(|origin| CsrfLayer::new().add_trusted_origin(origin.to_string()).ok()).unwrap_or_default()
}

fn unless_set(name: HeaderName, value: &'static str) -> SetResponseHeaderLayer<HeaderValue> {
    SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value))
}
