//! Calls signed as the Standard Webhooks specification says.

use super::settings::WebhookUrl;
use crate::{
    DeskError,
    mail::{SEND_TIMEOUT, Undelivered},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use domain::time::UnixMs;
use reqwest::{Client, StatusCode, Url, header::CONTENT_TYPE, redirect::Policy};
use ring::hmac;

const SECRET: &str = "CARTWISE_WEBHOOK_SECRET";

pub(crate) struct Webhook {
    client: Client,
    url: Url,
    key: hmac::Key,
}

impl Webhook {
    pub fn new(url: &WebhookUrl, secret: &impl Fn(&str) -> Option<String>) -> Result<Self, DeskError> {
        let key = secret(SECRET).as_deref().and_then(key).ok_or_else(|| {
            DeskError::Setup(format!(
                "notify.webhook needs {SECRET}: `whsec_` and 24 to 64 bytes in base64, \
                 as from `echo whsec_$(openssl rand -base64 32)`"
            ))
        })?;
        let client = Client::builder().redirect(Policy::none()).timeout(SEND_TIMEOUT);
        let client = if url.is_loopback() { client.no_proxy() } else { client };
        let client = client.build().map_err(|cause| DeskError::Setup(format!("notify.webhook: {cause}")))?;
        Ok(Self { client, url: url.0.clone(), key })
    }

    pub async fn call(&self, id: &str, body: String, now: UnixMs) -> Result<(), Undelivered> {
        let timestamp = now.0 / 1000;
        let request = (self.client.post(self.url.clone()))
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", timestamp)
            .header("webhook-signature", signature(&self.key, id, timestamp, &body));
        // The address can hold a token, so no error repeats it.
        let unreached = |cause: reqwest::Error| match cause.is_timeout() {
            true => Undelivered::for_now("the webhook did not answer in time"),
            false => Undelivered::for_now("the webhook cannot be reached"),
        };
        match request.body(body).send().await.map_err(unreached)?.status() {
            status if status.is_success() => Ok(()),
            StatusCode::GONE => Err(Undelivered::for_good("the webhook answered 410 Gone")),
            status => Err(Undelivered::for_now(format!("the webhook answered {status}"))),
        }
    }
}

fn key(secret: &str) -> Option<hmac::Key> {
    let bytes = BASE64_STANDARD.decode(secret.trim().strip_prefix("whsec_")?).ok()?;
    (24..=64).contains(&bytes.len()).then(|| hmac::Key::new(hmac::HMAC_SHA256, &bytes))
}

fn signature(key: &hmac::Key, id: &str, timestamp: i64, body: &str) -> String {
    format!("v1,{}", BASE64_STANDARD.encode(hmac::sign(key, format!("{id}.{timestamp}.{body}").as_bytes())))
}
