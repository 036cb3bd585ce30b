//! HTTP to a provider. Only this file sees the keys, and it has no `Debug`.

use super::{Call, Provider, Remote};
use crate::{
    DeskError,
    bounded::{MEGABYTE, read_body},
    models::root_cause,
    payouts::settings::BaseUrl,
};
use reqwest::{RequestBuilder, StatusCode, header::CONTENT_TYPE, redirect};
use serde_json::Value;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_ANSWER_BYTES: usize = 4 * MEGABYTE;
const MAX_QUOTED_CHARS: usize = 300;

pub struct Client {
    pub provider: Provider,
    base_url: String,
    /// The values of the provider's key variables.
    keys: Vec<String>,
    http: reqwest::Client,
}

/// A request that gave no result, in words for staff.
#[derive(Debug)]
pub struct Trouble {
    pub words: String,
    /// The provider understood the request and said no. A timeout or a 500 is not a refusal.
    pub is_refusal: bool,
}

impl Client {
    pub fn new(
        provider: Provider,
        base_url: Option<&BaseUrl>,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, DeskError> {
        let key = |variable: &&str| {
            environment(variable).ok_or_else(|| {
                DeskError::Setup(format!("{provider} is to pay this shop's refunds, but {variable} is not set"))
            })
        };
        let keys = provider.key_variables().iter().map(key).collect::<Result<_, _>>()?;
        let mut http = reqwest::Client::builder().timeout(TIMEOUT).redirect(redirect::Policy::none());
        if base_url.is_some_and(BaseUrl::is_loopback) {
            http = http.no_proxy();
        }
        let base_url = base_url.map_or(provider.dialect().base_url(), BaseUrl::as_str).to_owned();
        let http = http.tls_built_in_root_certs(base_url.starts_with("https:")).build();
        let http = http.map_err(|error| DeskError::Setup(format!("cannot call {provider}: {}", root_cause(&error))))?;
        Ok(Self { provider, base_url, keys, http })
    }

    pub(in crate::payouts) async fn send(&self, call: &Call) -> Result<Remote, Trouble> {
        let dialect = self.provider.dialect();
        let request = (self.http.post(format!("{}{}", self.base_url, dialect.send_path(&call.payment_id))))
            .header(dialect.key_header(), &call.key)
            .header(CONTENT_TYPE, dialect.content_type())
            .body(call.body.clone());
        dialect.remote(&self.exchange(request).await?).ok_or_else(|| self.unreadable())
    }

    /// Every refund of the payment, whoever made it.
    pub(in crate::payouts) async fn refunds_of(&self, payment: &str) -> Result<Vec<Remote>, Trouble> {
        let dialect = self.provider.dialect();
        let answer = self.get(&dialect.list_path(payment)).await?;
        let listed = dialect.listed(&answer).and_then(|all| all.iter().map(|refund| dialect.remote(refund)).collect());
        listed.ok_or_else(|| self.unreadable())
    }

    /// The code of the currency that the payment was made in.
    pub async fn currency_of(&self, payment: &str) -> Result<String, Trouble> {
        let answer = self.get(&self.provider.dialect().payment_path(payment)).await?;
        answer["currency"].as_str().map(str::to_uppercase).ok_or_else(|| self.unreadable())
    }

    async fn get(&self, path: &str) -> Result<Value, Trouble> {
        self.exchange(self.http.get(format!("{}{path}", self.base_url))).await
    }

    async fn exchange(&self, request: RequestBuilder) -> Result<Value, Trouble> {
        let provider = self.provider;
        let response = request.basic_auth(&self.keys[0], self.keys.get(1)).send().await;
        let response =
            response.map_err(|error| unclear(format!("{provider} did not answer: {}.", root_cause(&error))))?;
        let status = response.status();
        let should_retry = response.headers().get("stripe-should-retry").is_some_and(|value| value == "true");
        if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            // The provider's own words would quote a part of the key.
            let variables = provider.key_variables().join(" and ");
            return Err(unclear(format!("{provider} does not accept the key for this. Check {variables}.")));
        }
        let body = read_body(response, MAX_ANSWER_BYTES).await.ok().and_then(Result::ok);
        let answer: Option<Value> = body.and_then(|body| serde_json::from_slice(&body).ok());
        if status.is_success() {
            return answer.ok_or_else(|| self.unreadable());
        }
        let answer = answer.unwrap_or_default();
        let Some(complaint) = provider.dialect().complaint(&answer) else {
            return Err(unclear(format!("{provider} answered {status}.")));
        };
        // A complaint about the idempotency key means that an earlier try did arrive.
        let is_about_key = answer["error"].to_string().to_lowercase().contains("idempoten");
        let is_refusal = matches!(status.as_u16(), 400 | 402 | 404) && !should_retry && !is_about_key;
        Err(Trouble { words: format!("{provider} answered {status}: {}", self.quote(complaint)), is_refusal })
    }

    fn quote(&self, complaint: &str) -> String {
        let without_keys = self.keys.iter().fold(complaint.to_owned(), |text, key| text.replace(key, "[key]"));
        without_keys.chars().filter(|c| !c.is_control()).take(MAX_QUOTED_CHARS).collect()
    }

    fn unreadable(&self) -> Trouble {
        unclear(format!("{}'s answer was incomplete or could not be read.", self.provider))
    }
}

fn unclear(words: String) -> Trouble {
    Trouble { words, is_refusal: false }
}
