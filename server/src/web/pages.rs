//! Leptos's part of the site: the pages and their server functions.

use super::assets::LINKS;
use app::{caller::Caller, document::document, error::PageError, paths};
use axum::{
    Extension, Router,
    extract::Request,
    http::{StatusCode, header::ACCEPT},
    response::{IntoResponse, Redirect, Response},
    routing::post,
};
use leptos::server_fn::{axum::server_fn_paths, error::SERVER_FN_ERROR_HEADER};

pub async fn render(Extension(caller): Extension<Caller>, request: Request) -> Result<Response, PageError> {
    let path = request.uri().path();
    let section = path.split('/').find(|segment| !segment.is_empty());
    if section == Some("staff") && path != paths::SIGN_IN {
        if caller.staff().await?.is_none() {
            let here = request.uri().path_and_query().map_or(path, |whole| whole.as_str());
            return Ok(Redirect::to(&paths::sign_in(here)).into_response());
        }
        if path.trim_matches('/') == "staff" {
            return Ok(Redirect::to(paths::APPROVALS).into_response());
        }
    }
    // The page is sent whole, with its data, so that it reads well without scripts and has the right status.
    Ok(leptos_axum::render_app_async(|| document(LINKS))(request).await)
}

pub fn visitor_functions() -> Router {
    server_fn_paths()
        .filter(|(path, _)| path.starts_with(paths::VISITOR_FUNCTIONS))
        .fold(Router::new(), |router, (path, _)| router.route(path, post(call)))
}

/// Every function that is not marked as a visitor's. Each checks the role itself; this check spares reading the body,
/// and covers one that forgot.
pub fn staff_functions() -> Router {
    let as_staff = |Extension(caller): Extension<Caller>, request| async move {
        caller.staff().await?.ok_or(PageError::StaffOnly)?;
        call(request).await
    };
    server_fn_paths()
        .filter(|(path, _)| !path.starts_with(paths::VISITOR_FUNCTIONS))
        .fold(Router::new(), |router, (path, _)| router.route(path, post(as_staff)))
}

async fn call(mut request: Request) -> Result<Response, PageError> {
    // Asked for HTML, Leptos would redirect to the referrer. No form posts here.
    request.headers_mut().remove(ACCEPT);
    let response = leptos_axum::handle_server_fns(request).await.into_response();
    if response.status() != StatusCode::INTERNAL_SERVER_ERROR
        || !response.headers().contains_key(SERVER_FN_ERROR_HEADER)
    {
        return Ok(response);
    }
    // Leptos gives every error the status 500. Ours know their own.
    let body = axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
    Err(serde_json::from_slice(&body).unwrap_or(PageError::Internal))
}
