use super::{
    extract::{Body, Caller, Idempotency, Ids, Resume, WantsStream},
    problem::Problem,
};
use crate::web::Stopping;
use axum::{
    Extension, Json,
    http::StatusCode,
    response::{
        IntoResponse, Response,
        sse::{Event, KeepAlive, Sse},
    },
};
use desk::api::{
    ChatEvent, NewConversation, NewMessage, OfferAnswer, Reply, ReplyStatus, Sent, StartedConversation, Transcript,
};
use domain::ids::{ConversationId, RefundId};
use futures::{Stream, StreamExt, stream};

/// Start a conversation
#[utoipa::path(
    post, path = "/conversations", tag = "Chat", security(("key" = ["chat"])),
    params(Idempotency),
    request_body = NewConversation,
    responses((status = 201, description = "The new conversation.", body = StartedConversation))
)]
pub async fn start_conversation(
    Caller { desk, key }: Caller,
    Idempotency(token): Idempotency,
    Body(request): Body<NewConversation>,
) -> Result<(StatusCode, Json<StartedConversation>), Problem> {
    Ok((StatusCode::CREATED, Json(desk.open_conversation(&key, token.as_ref(), request).await?)))
}

/// Read a conversation
#[utoipa::path(
    get, path = "/conversations/{id}", tag = "Chat", security(("key" = ["chat"])),
    params(("id" = String, Path), Resume),
    responses((status = 200, description = "Its events so far.", body = Transcript))
)]
pub async fn get_conversation(
    Caller { desk, key }: Caller,
    Ids(id): Ids<ConversationId>,
    Resume { after }: Resume,
) -> Result<Json<Transcript>, Problem> {
    Ok(Json(desk.transcript(&key, id, after).await?))
}

/// Follow a conversation
///
/// The stored events, then each new one: replies, messages from staff, and refunds as they are decided and paid.
#[utoipa::path(
    get, path = "/conversations/{id}/events", tag = "Chat", security(("key" = ["chat"])),
    params(("id" = String, Path), Resume),
    responses((status = 200, description = "Each `data` is an event.", body = ChatEvent, content_type = "text/event-stream"))
)]
pub async fn follow_conversation(
    Caller { desk, key }: Caller,
    Ids(id): Ids<ConversationId>,
    Resume { after }: Resume,
    Extension(stopping): Extension<Stopping>,
) -> Result<Response, Problem> {
    Ok(streamed(desk.follow_transcript(&key, &id, after).await?.take_until(stopping.begun())))
}

/// Send a message, and get its reply
///
/// With `Accept: text/event-stream` the reply comes as events. To resume it, repeat the request with the same
/// `Idempotency-Key`, and with `Last-Event-ID`.
#[utoipa::path(
    post, path = "/conversations/{id}/messages", tag = "Chat", security(("key" = ["chat"])),
    params(("id" = String, Path), Idempotency, Resume),
    request_body = NewMessage,
    responses(
        (status = 200, description = "The reply.", content((Reply = "application/json"), (ChatEvent = "text/event-stream"))),
        (status = 202, description = "The message is stored, and its reply is pending.", body = Reply)
    )
)]
pub async fn send_message(
    Caller { desk, key }: Caller,
    Ids(id): Ids<ConversationId>,
    Idempotency(token): Idempotency,
    form: (WantsStream, Resume),
    Body(message): Body<NewMessage>,
) -> Result<Response, Problem> {
    reply(desk.post_message(&key, token.as_ref(), id, message).await?, form).await
}

/// Give the customer's answer to an offer
///
/// It counts as their press of the button, and is replied to as a message is.
#[utoipa::path(
    post, path = "/conversations/{id}/offers/{refund_id}", tag = "Chat", security(("key" = ["chat"])),
    params(("id" = String, Path), ("refund_id" = String, Path), Idempotency, Resume),
    request_body = OfferAnswer,
    responses(
        (status = 200, description = "The reply.", content((Reply = "application/json"), (ChatEvent = "text/event-stream"))),
        (status = 202, description = "The answer is stored, and its reply is pending.", body = Reply)
    )
)]
pub async fn answer_offer(
    Caller { desk, key }: Caller,
    Ids(offer): Ids<(ConversationId, RefundId)>,
    Idempotency(token): Idempotency,
    form: (WantsStream, Resume),
    Body(answer): Body<OfferAnswer>,
) -> Result<Response, Problem> {
    reply(desk.post_answer(&key, token.as_ref(), offer, answer).await?, form).await
}

async fn reply(sent: Sent, (WantsStream(as_stream), resume): (WantsStream, Resume)) -> Result<Response, Problem> {
    if as_stream {
        return Ok(streamed(sent.events(resume.after).await?));
    }
    let reply = sent.whole().await?;
    let status = if reply.status == ReplyStatus::Pending { StatusCode::ACCEPTED } else { StatusCode::OK };
    Ok((status, Json(reply)).into_response())
}

fn streamed(events: impl Stream<Item = ChatEvent> + Send + 'static) -> Response {
    let events = events.map(|event| Event::default().id(event.id.to_string()).json_data(event));
    // Some proxies wait for a first byte before they pass the headers on, and nginx holds events back unless told.
    let events = stream::iter([Ok(Event::DEFAULT_KEEP_ALIVE)]).chain(events);
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::new())).into_response()
}
