//! Where a customer answers an offer when their assistant cannot ask them itself.

use super::assets::{self, LINKS};
use app::{error::PageError, offer};
use axum::{
    Form, Router,
    extract::{DefaultBodyLimit, Path, State},
    http::header::CONTENT_SECURITY_POLICY,
    response::{Html, IntoResponse, Redirect, Response},
    routing::get,
};
use desk::{Desk, DeskError};
use serde::Deserialize;
use std::{io, net::Ipv4Addr};
use tokio::net::TcpListener;

const FORM_BYTES: usize = 1024;

pub fn path(secret: &str) -> String {
    format!("/offer/{secret}")
}

pub fn routes(desk: Desk) -> Router {
    Router::new()
        .route(&path("{secret}"), get(show).post(answer))
        .layer(DefaultBodyLimit::max(FORM_BYTES))
        .with_state(desk)
}

/// Serves these pages alone, on this machine, for as long as the process lives. Gives their origin.
pub async fn serve_locally(desk: Desk) -> io::Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let origin = format!("http://{}", listener.local_addr()?);
    let router = super::guarded(routes(desk.clone()).merge(assets::routes()), &desk);
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(origin)
}

#[derive(Deserialize)]
struct Answer {
    accept: bool,
}

async fn show(State(desk): State<Desk>, Path(secret): Path<String>) -> Response {
    match desk.offer_page(&secret).await {
        Ok(offer) => page(offer::offer(LINKS, offer)).into_response(),
        Err(error) => refusal(&desk, error),
    }
}

async fn answer(State(desk): State<Desk>, Path(secret): Path<String>, Form(form): Form<Answer>) -> Response {
    match desk.answer_by_link(&secret, form.accept).await {
        Ok(()) => Redirect::to(&path(&secret)).into_response(),
        Err(error) => refusal(&desk, error),
    }
}

fn refusal(desk: &Desk, error: DeskError) -> Response {
    let error = PageError::from(error);
    (error.status(), page(offer::no_offer(LINKS, desk.shop().settings.name.clone(), error.to_string()))).into_response()
}

fn page(html: String) -> impl IntoResponse {
    ([(CONTENT_SECURITY_POLICY, offer::POLICY)], Html(html))
}
