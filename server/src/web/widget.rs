//! The chat in a frame on the shop's own site, where the browser withholds the usual cookie.

use super::sessions::COOKIE_NAME;
use app::paths;
use axum::{
    extract::{Request, State},
    http::{
        HeaderMap, HeaderValue,
        header::{CONTENT_SECURITY_POLICY, COOKIE, SET_COOKIE},
    },
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use desk::Desk;
use tower_sessions::cookie::{Cookie, SameSite};

const FRAME_COOKIE_NAME: &str = "cartwise-frame";
const NO_FRAMING: &str = "frame-ancestors 'none'";

/// Marks a request whose session came from the frame's cookie. It never counts as staff's.
#[derive(Clone, Copy)]
pub struct Framed;

/// Lets the listed sites frame the widget's pages, and keeps the session in a second, partitioned cookie, which
/// browsers allow in a frame when they block third-party ones. With no site listed it does nothing.
pub async fn allow_frames(State(desk): State<Desk>, mut request: Request, next: Next) -> Response {
    let origins = &desk.shop().settings.widget.origins;
    if origins.is_empty() {
        return next.run(request).await;
    }
    let path = request.uri().path();
    // A page load from inside the frame, as after signing out.
    if path == "/" && request.headers().get("sec-fetch-dest").is_some_and(|place| place == "iframe") {
        return Redirect::to(paths::WIDGET).into_response();
    }
    let may_be_framed = [paths::WIDGET, paths::WIDGET_ENTRANCE].contains(&path);
    if let Some(cookie) = session_from_frame(request.headers()) {
        request.headers_mut().insert(COOKIE, cookie);
        request.extensions_mut().insert(Framed);
    }

    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    if let Some(cookie) = headers.get(SET_COOKIE).and_then(copy_for_frame) {
        headers.append(SET_COOKIE, cookie);
    }
    if may_be_framed && let Some(policy) = headers.get(CONTENT_SECURITY_POLICY).and_then(|it| it.to_str().ok()) {
        let sites: String = origins.iter().map(|origin| format!(" {origin}")).collect();
        let policy = policy.replace(NO_FRAMING, &format!("frame-ancestors{sites}"));
        headers.insert(CONTENT_SECURITY_POLICY, policy.parse().expect("an origin is plain ASCII"));
    }
    response
}

/// The frame's cookie under the usual name, unless the usual one came too.
fn session_from_frame(headers: &HeaderMap) -> Option<HeaderValue> {
    let lines = headers.get_all(COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    let cookies: Vec<_> = lines.flat_map(Cookie::split_parse).flatten().collect();
    let named = |name| cookies.iter().find(|cookie| cookie.name() == name);
    let frames = named(FRAME_COOKIE_NAME).filter(|_| named(COOKIE_NAME).is_none())?;
    format!("{COOKIE_NAME}={}", frames.value()).parse().ok()
}

fn copy_for_frame(set_cookie: &HeaderValue) -> Option<HeaderValue> {
    let mut cookie = Cookie::parse(set_cookie.to_str().ok()?).ok()?;
    cookie.set_name(FRAME_COOKIE_NAME);
    cookie.set_same_site(SameSite::None);
    cookie.set_secure(true);
    cookie.set_partitioned(true);
    cookie.to_string().parse().ok()
}
