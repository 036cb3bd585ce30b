//! The JSON API under `/api/v1`. A handler learns who is asking, makes one `desk` call and gives its answer.

mod approvals;
mod conversations;
mod document;
mod extract;
mod orders;
pub mod problem;

pub use extract::Caller;

use crate::web::Stopping;
use axum::{Extension, Json, Router, extract::DefaultBodyLimit, http::StatusCode, routing::get};
use desk::Desk;
use problem::Problem;
use utoipa_axum::{router::OpenApiRouter, routes};

pub const ROOT: &str = "/api/v1";
/// A message has 8,000 characters, of up to 12 bytes each in JSON.
const BODY_BYTES: usize = 128 * 1024;
const ORDERS_BODY_BYTES: usize = 2 * 1024 * 1024;

pub fn routes(desk: Desk, stopping: Stopping) -> Router {
    let orders = OpenApiRouter::new().routes(routes!(orders::put_orders));
    let (router, document) = OpenApiRouter::with_openapi(document::outline())
        .routes(routes!(conversations::start_conversation))
        .routes(routes!(conversations::get_conversation))
        .routes(routes!(conversations::follow_conversation))
        .routes(routes!(conversations::send_message))
        .routes(routes!(conversations::answer_offer))
        .routes(routes!(approvals::list_approvals))
        .routes(routes!(approvals::decide_approval))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .merge(orders.layer(DefaultBodyLimit::max(ORDERS_BODY_BYTES)))
        .split_for_parts();
    let document = document::with_refusals(document);
    let router = router
        .route("/openapi.json", get(|| async { Json(document) }))
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "This route takes another method.")
        })
        .fallback(async || {
            Problem::new(StatusCode::NOT_FOUND, format!("There is no such route. See {ROOT}/openapi.json."))
        })
        .layer(Extension(stopping));
    Router::new().nest(ROOT, router).with_state(desk)
}
