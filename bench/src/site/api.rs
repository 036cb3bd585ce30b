//! The JSON API, with a key of its own.

use super::{
    Site,
    browser::{Browser, answer},
};
use anyhow::{Context, Result};
use reqwest::Method;
use serde_json::Value;

pub struct Api {
    client: Browser,
    key: String,
}

impl Site {
    pub async fn api(&self) -> Result<Api> {
        let scopes = ["--scope=chat", "--scope=orders:write", "--scope=approvals:read"];
        let made = self.run(&[&["keys", "create", "benchmark", "--json"][..], &scopes].concat()).await?;
        let key = serde_json::from_str::<Value>(&made)?["key"].as_str().context("no key was made")?.to_owned();
        Ok(Api { client: self.visitor()?, key })
    }
}

impl Api {
    pub async fn call(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value> {
        let request = self.client.request(method, &format!("/api/v1/{path}")).await?.bearer_auth(&self.key);
        let request = body.iter().fold(request, |request, body| request.json(body));
        Ok(answer(request).await?.json().await?)
    }
}
