//! A refusal as JSON. It holds only what the caller may read; the cause of a fault goes to the log.

use axum::{
    Json,
    extract::rejection::{JsonRejection, PathRejection, QueryRejection},
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use desk::{DeskError, api::ApiError, rate_limits::RetryAfter};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    #[serde(skip)]
    status: StatusCode,
    #[serde(skip)]
    retry_after: Option<RetryAfter>,
    #[schema(inline)]
    error: Cause,
}

#[derive(Debug, Serialize, ToSchema)]
struct Cause {
    /// For programs. Each status has one.
    code: &'static str,
    /// For people.
    message: String,
}

/// Each status that a refusal can have, with its code and its meaning.
pub const KINDS: [(StatusCode, &str, &str); 11] = [
    (StatusCode::BAD_REQUEST, "malformed", "The JSON, a field, a parameter or a header cannot be read."),
    (StatusCode::UNAUTHORIZED, "unauthorized", "The key is missing, unknown or revoked."),
    (StatusCode::FORBIDDEN, "forbidden", "The key lacks the scope, or speaks for another customer."),
    (StatusCode::NOT_FOUND, "not_found", "There is no such thing, or it is another customer's."),
    (StatusCode::METHOD_NOT_ALLOWED, "wrong_method", "The route takes another method."),
    (StatusCode::CONFLICT, "idempotency_key_reused", "The Idempotency-Key was first used with another request."),
    (StatusCode::PAYLOAD_TOO_LARGE, "too_large", "The body is past the route's limit."),
    (StatusCode::UNSUPPORTED_MEDIA_TYPE, "not_json", "The Content-Type is not application/json."),
    (StatusCode::UNPROCESSABLE_ENTITY, "refused", "The request was understood, and the desk refuses it."),
    (StatusCode::TOO_MANY_REQUESTS, "too_fast", "A rate limit was met. Retry-After says how long to wait."),
    (StatusCode::INTERNAL_SERVER_ERROR, "internal", "The desk hit a fault, and its log has the cause."),
];

impl Problem {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        let code = KINDS.iter().find(|(known, ..)| *known == status).map_or("internal", |(_, code, _)| code);
        Self { status, retry_after: None, error: Cause { code, message: message.into() } }
    }

    pub fn too_fast(retry_after: RetryAfter) -> Self {
        let words = format!("A rate limit was met. Try again in {} s.", retry_after.seconds);
        Self { retry_after: Some(retry_after), ..Self::new(StatusCode::TOO_MANY_REQUESTS, words) }
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        if let Some(RetryAfter { seconds }) = self.retry_after {
            response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
        }
        response
    }
}

impl From<ApiError> for Problem {
    fn from(error: ApiError) -> Self {
        let status = match error {
            ApiError::UnknownKey => StatusCode::UNAUTHORIZED,
            ApiError::Forbidden(_) => StatusCode::FORBIDDEN,
            ApiError::IdempotencyKeyReused => StatusCode::CONFLICT,
            ApiError::Desk(error) => return error.into(),
        };
        Self::new(status, error.to_string())
    }
}

impl From<DeskError> for Problem {
    fn from(error: DeskError) -> Self {
        match error {
            DeskError::Invalid(words) => Self::new(StatusCode::UNPROCESSABLE_ENTITY, words),
            DeskError::NotFound(words) => Self::new(StatusCode::NOT_FOUND, words),
            DeskError::TooFast { retry_after } => Self::too_fast(retry_after),
            cause => {
                tracing::error!("a request failed: {cause}");
                Self::new(StatusCode::INTERNAL_SERVER_ERROR, "The desk hit a fault. Its log has the cause.")
            }
        }
    }
}

impl From<JsonRejection> for Problem {
    fn from(rejection: JsonRejection) -> Self {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                let (orders, others) = (super::ORDERS_BODY_BYTES / 1024, super::BODY_BYTES / 1024);
                Self::new(
                    status,
                    format!("The body is too large. The limit is {orders} KiB for orders, else {others} KiB."),
                )
            }
            status @ StatusCode::UNSUPPORTED_MEDIA_TYPE => Self::new(status, rejection.body_text()),
            _ => Self::malformed(rejection.body_text()),
        }
    }
}

impl From<PathRejection> for Problem {
    fn from(rejection: PathRejection) -> Self {
        Self::malformed(rejection.body_text())
    }
}

impl From<QueryRejection> for Problem {
    fn from(rejection: QueryRejection) -> Self {
        Self::malformed(rejection.body_text())
    }
}
