//! The parts of a request, each refused as a `Problem`.

use super::problem::Problem;
use axum::{
    Json,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::{StatusCode, header, request::Parts},
};
use desk::{
    Desk,
    api::{IdempotencyKey, Key},
};
use serde::{Deserialize, de::DeserializeOwned};
use std::{fmt::Display, str::FromStr};
use utoipa::IntoParams;

/// It comes first among a handler's arguments, so that no body is read for a stranger.
pub struct Caller {
    pub desk: Desk,
    pub key: Key,
}

#[derive(IntoParams)]
#[into_params(names("Idempotency-Key"), parameter_in = Header)]
pub struct Idempotency(
    /// Makes the write safe to repeat: the same key and request give the first result again.
    #[param(value_type = Option<String>, nullable = false, max_length = 255)]
    pub Option<IdempotencyKey>,
);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Resume {
    /// Leaves out the events up to this id. The header `Last-Event-ID` does the same.
    #[serde(default)]
    pub after: i64,
}

/// Whether the caller accepts server-sent events.
pub struct WantsStream(pub bool);
pub struct Ids<T>(pub T);
pub struct Body<T>(pub T);

impl FromRequestParts<Desk> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, desk: &Desk) -> Result<Self, Problem> {
        let credentials =
            parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let Some((_, secret)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            let advice = "Send a key as `Authorization: Bearer KEY`. `cartwise keys create` makes one.";
            return Err(Problem::new(StatusCode::UNAUTHORIZED, advice));
        };
        Ok(Self { key: desk.key(secret.trim()).await?, desk: desk.clone() })
    }
}

impl FromRequestParts<Desk> for Idempotency {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Desk) -> Result<Self, Problem> {
        parsed_header(parts, "Idempotency-Key").map(Self)
    }
}

impl FromRequestParts<Desk> for Resume {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Desk) -> Result<Self, Problem> {
        let Query(Self { after }) = Query::try_from_uri(&parts.uri)?;
        Ok(Self { after: after.max(parsed_header(parts, "Last-Event-ID")?.unwrap_or_default()) })
    }
}

impl FromRequestParts<Desk> for WantsStream {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Desk) -> Result<Self, Problem> {
        Ok(Self(parsed_header::<String>(parts, "Accept")?.is_some_and(|types| types.contains("text/event-stream"))))
    }
}

impl<T: DeserializeOwned + Send> FromRequestParts<Desk> for Ids<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, desk: &Desk) -> Result<Self, Problem> {
        Ok(Self(Path::from_request_parts(parts, desk).await?.0))
    }
}

impl<T: DeserializeOwned> FromRequest<Desk> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, desk: &Desk) -> Result<Self, Problem> {
        Ok(Self(Json::from_request(request, desk).await?.0))
    }
}

fn parsed_header<T: FromStr<Err: Display>>(parts: &Parts, name: &str) -> Result<Option<T>, Problem> {
    let parsed = parts.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).parse());
    parsed.transpose().map_err(|cause: T::Err| Problem::malformed(format!("The header {name} cannot be read: {cause}")))
}
