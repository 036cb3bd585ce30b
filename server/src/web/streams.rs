//! Server-sent events. A stream is checked when it opens, and again for as long as it runs.

use super::Stopping;
use app::{caller::Caller, error::PageError, live::PING_EVERY, paths};
use axum::{
    Extension, Router,
    extract::Query,
    http::HeaderMap,
    response::{
        IntoResponse, Response,
        sse::{self, KeepAlive, Sse},
    },
    routing::get,
};
use desk::Reader;
use domain::{chat::Event, ids::ConversationId};
use futures::{Stream, StreamExt, stream};
use serde::Deserialize;
use std::time::Duration;

/// How soon a quiet stream ends after its session has.
const RECHECK_EVERY: Duration = Duration::from_secs(3);

pub fn routes() -> Router {
    Router::new()
        .route(paths::CHAT_STREAM, get(chat))
        .route(paths::CASE_STREAM, get(case))
        .route(paths::INBOX_STREAM, get(inbox))
}

#[derive(Deserialize)]
struct Place {
    conversation: ConversationId,
    #[serde(default)]
    after: i64,
}

impl Place {
    /// A browser that reconnects by itself repeats the address, and names the last event that it saw in a header.
    fn resume_after(&self, headers: &HeaderMap) -> i64 {
        let last_seen = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
        self.after.max(last_seen.unwrap_or_default())
    }
}

#[derive(Clone, Copy)]
enum Role {
    Customer,
    Staff,
}

async fn chat(
    Extension(caller): Extension<Caller>,
    Extension(stopping): Extension<Stopping>,
    Query(place): Query<Place>,
    headers: HeaderMap,
) -> Result<Response, PageError> {
    let customer = caller.known_customer().await?;
    let after = place.resume_after(&headers);
    let events = caller.desk.follow(Reader::Customer(&customer), &place.conversation, after).await?;
    Ok(respond(events.map(numbered), caller, Role::Customer, stopping))
}

async fn case(
    Extension(caller): Extension<Caller>,
    Extension(stopping): Extension<Stopping>,
    Query(place): Query<Place>,
    headers: HeaderMap,
) -> Result<Response, PageError> {
    let staff = caller.staff().await?.ok_or(PageError::StaffOnly)?;
    let events = caller.desk.follow(Reader::Staff(&staff), &place.conversation, place.resume_after(&headers)).await?;
    Ok(respond(events.map(numbered), caller, Role::Staff, stopping))
}

async fn inbox(
    Extension(caller): Extension<Caller>,
    Extension(stopping): Extension<Stopping>,
) -> Result<Response, PageError> {
    let staff = caller.staff().await?.ok_or(PageError::StaffOnly)?;
    let events = caller.desk.follow_inbox(&staff).map(|counts| sse::Event::default().json_data(counts));
    Ok(respond(events, caller, Role::Staff, stopping))
}

fn numbered(event: Event) -> Result<sse::Event, axum::Error> {
    sse::Event::default().id(event.id.to_string()).json_data(event)
}

fn respond(
    events: impl Stream<Item = Result<sse::Event, axum::Error>> + Send + 'static,
    caller: Caller,
    role: Role,
    stopping: Stopping,
) -> Response {
    let watched = caller.clone();
    let session_over = async move {
        loop {
            tokio::time::sleep(RECHECK_EVERY).await;
            if !still_has(&watched, role).await {
                return;
            }
        }
    };
    // Staff read other people's words, so not one event may follow their signing out.
    let allowed = move |_: &_| {
        let caller = caller.clone();
        async move { matches!(role, Role::Customer) || still_has(&caller, role).await }
    };
    // Some browsers and proxies wait for a first byte before they call the stream open.
    let events = stream::iter([Ok(ping())]).chain(events.take_while(allowed));
    let events = Sse::new(events.take_until(session_over).take_until(stopping.begun()));
    // The header stops nginx from holding events back.
    ([("x-accel-buffering", "no")], events.keep_alive(KeepAlive::new().interval(PING_EVERY).event(ping())))
        .into_response()
}

fn ping() -> sse::Event {
    sse::Event::default().event("ping").data("-")
}

/// A session that changes role gets a new id, so whoever has the role under this id is who opened the stream.
async fn still_has(caller: &Caller, role: Role) -> bool {
    caller.refresh().await.is_ok()
        && match role {
            Role::Customer => matches!(caller.customer().await, Ok(Some(_))),
            Role::Staff => matches!(caller.staff().await, Ok(Some(_))),
        }
}
