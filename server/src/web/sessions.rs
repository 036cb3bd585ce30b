//! Sessions live in the shop's database, so they outlast the process.

use async_trait::async_trait;
use axum::{
    extract::Request,
    http::{HeaderValue, header::SET_COOKIE},
    middleware::Next,
    response::Response,
};
use desk::Desk;
use domain::time::UnixMs;
use std::fmt;
use tower_sessions::{
    Expiry, SessionManagerLayer, SessionStore,
    cookie::{SameSite, time::Duration},
    session::{Id, Record},
    session_store::{Error, Result},
};

pub const COOKIE_NAME: &str = "cartwise";

pub fn layer(desk: Desk) -> SessionManagerLayer<ShopSessions> {
    let over_tls = desk.shop().settings.public_url.as_ref().is_some_and(|origin| origin.is_https());
    SessionManagerLayer::new(ShopSessions(desk))
        .with_name(COOKIE_NAME)
        // Strict would show a customer who follows a link from the shop's site an empty chat.
        .with_same_site(SameSite::Lax)
        .with_secure(over_tls)
        .with_expiry(Expiry::OnInactivity(Duration::days(30)))
}

/// Marks the cookie `Secure` where a proxy says that the browser uses HTTPS. Over plain HTTP it would be dropped.
pub async fn secure_behind_tls(request: Request, next: Next) -> Response {
    let over_tls = request.headers().get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
    let mut response = next.run(request).await;
    if over_tls
        && let Some(cookie) = response.headers_mut().get_mut(SET_COOKIE)
        && let Ok(secure) = HeaderValue::from_bytes(&[cookie.as_bytes(), b"; Secure"].concat())
    {
        *cookie = secure;
    }
    response
}

#[derive(Clone)]
pub struct ShopSessions(Desk);

impl fmt::Debug for ShopSessions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ShopSessions")
    }
}

#[async_trait]
impl SessionStore for ShopSessions {
    /// Ids are 128 random bits, so a new one needs no check for a collision.
    async fn create(&self, record: &mut Record) -> Result<()> {
        self.save(record).await
    }

    async fn save(&self, record: &Record) -> Result<()> {
        let data = serde_json::to_string(&record.data).map_err(|cause| Error::Encode(cause.to_string()))?;
        let expires_at = UnixMs(record.expiry_date.unix_timestamp() * 1000);
        self.0.save_session(&record.id.to_string(), &data, expires_at).await.map_err(backend)
    }

    async fn load(&self, id: &Id) -> Result<Option<Record>> {
        let Some((data, expires_at)) = self.0.session(&id.to_string()).await.map_err(backend)? else { return Ok(None) };
        let data = serde_json::from_str(&data).map_err(|cause| Error::Decode(cause.to_string()))?;
        let expiry_date =
            tower_sessions::cookie::time::OffsetDateTime::UNIX_EPOCH + Duration::milliseconds(expires_at.0);
        Ok(Some(Record { id: *id, data, expiry_date }))
    }

    async fn delete(&self, id: &Id) -> Result<()> {
        self.0.end_session(&id.to_string()).await.map_err(backend)
    }
}

fn backend(cause: desk::DeskError) -> Error {
    Error::Backend(cause.to_string())
}
