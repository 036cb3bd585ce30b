//! The plain forms that change who a visitor is. Each ends in a fresh page load.

use app::{caller::Caller, error::PageError, paths, staff::SignInProblem};
use axum::{Extension, Form, Router, response::Redirect, routing::post};
use desk::access::Admission;
use domain::ids::CustomerId;
use serde::Deserialize;

pub fn routes() -> Router {
    Router::new()
        .route(paths::SIGN_IN_FORM, post(sign_in))
        .route(paths::SIGN_OUT_FORM, post(sign_out))
        .route(paths::PICK_CUSTOMER_FORM, post(pick_customer))
        .route(paths::PICK_SUPERVISOR_FORM, post(pick_supervisor))
}

#[derive(Deserialize)]
struct Credentials {
    name: String,
    password: String,
    #[serde(flatten)]
    onward: Onward,
}

#[derive(Deserialize)]
struct Onward {
    #[serde(default)]
    next: String,
}

#[derive(Deserialize)]
struct Pick {
    customer: CustomerId,
}

impl Onward {
    /// Only ever a page of this console.
    fn page(&self) -> &str {
        let in_console = self.next.starts_with("/staff/") && self.next.bytes().all(|byte| byte.is_ascii_graphic());
        if in_console && !self.next.contains("..") { &self.next } else { paths::APPROVALS }
    }
}

async fn sign_in(Extension(caller): Extension<Caller>, Form(form): Form<Credentials>) -> Result<Redirect, PageError> {
    let problem = match caller.desk.sign_in(&form.name, &form.password).await? {
        Admission::Granted(pass) => {
            caller.sign_in(pass).await?;
            return Ok(Redirect::to(form.onward.page()));
        }
        Admission::Wrong => SignInProblem::Wrong,
        Admission::TooManyTries => SignInProblem::TooManyTries,
    };
    Ok(Redirect::to(&format!("{}&problem={}", paths::sign_in(form.onward.page()), problem.key())))
}

async fn sign_out(Extension(caller): Extension<Caller>) -> Result<Redirect, PageError> {
    caller.sign_out().await?;
    Ok(Redirect::to(paths::SIGN_IN))
}

async fn pick_customer(Extension(caller): Extension<Caller>, Form(form): Form<Pick>) -> Result<Redirect, PageError> {
    caller.pick_customer(form.customer).await?;
    Ok(Redirect::to("/"))
}

async fn pick_supervisor(
    Extension(caller): Extension<Caller>,
    Form(form): Form<Onward>,
) -> Result<Redirect, PageError> {
    caller.pick_supervisor().await?;
    Ok(Redirect::to(form.page()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signing_in_leads_only_to_a_page_of_the_console() {
        let page = |next: &str| Onward { next: next.into() }.page().to_owned();
        assert_eq!(page("/staff/traces?days=7"), "/staff/traces?days=7");
        for next in ["", "//shop.example", "https://shop.example/staff/", "/staff/..//shop.example", "/staff/\r\nx: y"]
        {
            assert_eq!(page(next), paths::APPROVALS, "{next}");
        }
    }
}
