//! The parts of the OpenAPI document that no single route holds.

use super::{
    ROOT,
    problem::{KINDS, Problem},
};
use axum::http::StatusCode;
use utoipa::{
    OpenApi as _,
    openapi::{
        self, Content, Ref, ResponseBuilder, Server,
        path::Operation,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "Cartwise Desk",
        version = "1",
        description = "Put orders, hold conversations and decide refunds. Amounts are integer minor units."
    ),
    components(schemas(Problem))
)]
struct Outline;

pub fn outline() -> openapi::OpenApi {
    let mut document = Outline::openapi();
    document.servers = Some(vec![Server::new(ROOT)]);
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("key", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    for (_, code, meaning) in KINDS.into_iter().filter(|(status, ..)| *status != StatusCode::METHOD_NOT_ALLOWED) {
        let body = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new().description(meaning).content("application/json", body);
        components.responses.insert(code.to_owned(), response.build().into());
    }
    document
}

pub fn with_refusals(mut document: openapi::OpenApi) -> openapi::OpenApi {
    for path in document.paths.paths.values_mut() {
        [&mut path.get, &mut path.put, &mut path.post].into_iter().flatten().for_each(add_refusals);
    }
    document
}

fn add_refusals(operation: &mut Operation) {
    for (status, code, _) in KINDS {
        let applies = match status.as_u16() {
            405 => false,
            409 | 413 | 415 | 422 => operation.request_body.is_some(),
            _ => true,
        };
        if applies {
            operation.responses.responses.insert(status.as_str().to_owned(), Ref::from_response_name(code).into());
        }
    }
}
