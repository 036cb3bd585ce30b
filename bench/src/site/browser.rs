//! One visitor's session with the pages' own endpoints. It outlasts the server, as a browser's does.

use super::{PASSWORD, SITE_SECRET, Site};
use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use domain::{
    ids::RefundId,
    inbox::{Decided, Decision},
};
use reqwest::{
    Client, Method, RequestBuilder, Response, StatusCode,
    header::{COOKIE, SET_COOKIE},
    redirect::Policy,
};
use ring::hmac;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::fmt;
use tokio::sync::watch;

#[derive(Clone)]
pub struct Browser {
    http: Client,
    address: watch::Receiver<Option<String>>,
    cookie: String,
}

/// The server answered, with an error.
#[derive(Debug)]
pub struct Refused {
    pub status: StatusCode,
    path: String,
    body: String,
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} answered {}: {:.200}", self.path, self.status, self.body)
    }
}

impl std::error::Error for Refused {}

impl Site {
    pub fn visitor(&self) -> Result<Browser> {
        let http = Client::builder().no_proxy().tls_built_in_root_certs(false).redirect(Policy::none()).build()?;
        Ok(Browser { http, address: self.address.subscribe(), cookie: String::new() })
    }

    /// Signed in as the widget does it, by a token from the shop's site.
    pub async fn customer(&self, id: &str) -> Result<Browser> {
        let now = jiff::Timestamp::now().as_second();
        let claims = json!({ "aud": "cartwise-desk", "sub": id, "iat": now, "exp": now + 300 });
        let signed = [json!({ "alg": "HS256" }), claims].map(|part| BASE64.encode(part.to_string())).join(".");
        let signature = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, SITE_SECRET.as_bytes()), signed.as_bytes());
        let body = json!({ "token": format!("{signed}.{}", BASE64.encode(signature)) });
        self.sign_in("/api/visitor/enter-token", |request| request.json(&body)).await
    }

    pub async fn supervisor(&self, name: &str) -> Result<Browser> {
        self.sign_in("/session/sign-in", |request| request.form(&[("name", name), ("password", PASSWORD)])).await
    }

    async fn sign_in(&self, path: &str, fill: impl FnOnce(RequestBuilder) -> RequestBuilder) -> Result<Browser> {
        let browser = self.visitor()?;
        let response = answer(fill(browser.request(Method::POST, path).await?)).await?;
        let cookie = response.headers().get(SET_COOKIE).with_context(|| format!("{path} signed nobody in"))?;
        Ok(Browser { cookie: cookie.to_str()?.split(';').take(1).collect(), ..browser })
    }
}

impl Browser {
    /// The same session, at a copy of the shop.
    pub fn at(&self, site: &Site) -> Self {
        Self { address: site.address.subscribe(), ..self.clone() }
    }

    /// While no server runs, it waits for the next.
    pub(super) async fn request(&self, method: Method, path: &str) -> Result<RequestBuilder> {
        let address = self.address.clone().wait_for(Option::is_some).await?.clone().unwrap_or_default();
        Ok(self.http.request(method, address + path).header(COOKIE, &self.cookie))
    }

    pub async fn page(&self, path: &str) -> Result<String> {
        let response = answer(self.request(Method::GET, path).await?).await?;
        ensure!(response.status().is_success(), "{path} leads elsewhere");
        Ok(response.text().await?)
    }

    /// A server function, such as `staff/approvals`.
    pub async fn call<T: DeserializeOwned>(&self, function: &str, arguments: Value) -> Result<T> {
        let request = self.request(Method::POST, &format!("/api/{function}")).await?;
        Ok(answer(request.json(&arguments)).await?.json().await?)
    }

    pub async fn decide(&self, refund: &RefundId, decision: &Decision) -> Result<Decided> {
        self.call("staff/decide", json!({ "refund": refund, "decision": decision })).await
    }
}

pub(super) async fn answer(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await?;
    if response.error_for_status_ref().is_ok() {
        return Ok(response);
    }
    let (status, path) = (response.status(), response.url().path().to_owned());
    Err(Refused { status, path, body: response.text().await? }.into())
}
