//! The JSON API of a real `cartwise serve`.

mod chat;
mod keys;
mod nodes;
mod orders;
mod refusals;

use crate::{servers::Server, workplace::Workplace};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};

const EVERY_SCOPE: &str = "chat,orders:write,approvals:read,approvals:write";

pub struct Api {
    _server: Server,
    pub place: Workplace,
    pub url: String,
    client: reqwest::Client,
    /// It has every scope that covers the whole shop.
    key: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub status: u16,
    pub body: Value,
}

/// Server-sent events, read as they come.
struct Events {
    response: Response,
    unread: Vec<u8>,
}

impl Api {
    pub fn demo() -> Self {
        Self::serve(Workplace::with_demo_shop())
    }

    pub fn real() -> Self {
        let place = Workplace::new();
        place.succeed(&["init"]);
        Self::serve(place)
    }

    pub fn serve(place: Workplace) -> Self {
        let key = place.succeed(&["keys", "create", "storefront", "--scope", EVERY_SCOPE]).trim().to_owned();
        let mut server = Server::start(&place, &["serve"]);
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        Self { url: server.url(), _server: server, place, client, key }
    }

    /// Gives its id and its secret.
    pub fn new_key(&self, options: &[&str]) -> (String, String) {
        let new = self.place.json(&[&["keys", "create", "another", "--json"], options].concat());
        (text(&new["id"]), text(&new["key"]))
    }

    pub fn at(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.url))
    }

    fn request(&self, key: &str, method: Method, path: &str) -> RequestBuilder {
        self.at(method, &format!("/api/v1{path}")).bearer_auth(key)
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.request(&self.key, Method::GET, path)
    }

    pub fn post(&self, path: &str, body: Value) -> RequestBuilder {
        self.request(&self.key, Method::POST, path).json(&body)
    }

    pub fn put_orders(&self, orders: Value) -> RequestBuilder {
        self.request(&self.key, Method::PUT, "/orders").json(&json!({ "orders": orders }))
    }

    pub fn call(&self, request: RequestBuilder) -> Answer {
        self.place.runtime.block_on(Answer::to(request))
    }

    #[track_caller]
    pub fn ok(&self, request: RequestBuilder) -> Value {
        let Answer { status, body } = self.call(request);
        assert!(matches!(status, 200 | 201), "{status}: {body}");
        body
    }

    /// Sends it several times at once, asserts that every answer is the same, and gives that.
    #[track_caller]
    fn race(&self, request: RequestBuilder) -> Answer {
        let tries = (0..8).map(|_| Answer::to(request.try_clone().unwrap()));
        let mut answers = self.place.runtime.block_on(futures::future::join_all(tries));
        answers.dedup();
        assert_eq!(answers.len(), 1, "{answers:#?}");
        answers.remove(0)
    }

    /// Gives the new conversation's path.
    pub fn conversation(&self, customer: &str) -> String {
        format!(
            "/conversations/{}",
            text(&self.ok(self.post("/conversations", json!({ "customer_id": customer })))["id"])
        )
    }

    fn stream(&self, request: RequestBuilder) -> Events {
        let response =
            self.place.runtime.block_on(async { request.header("accept", "text/event-stream").send().await });
        let response = response.unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Events { response, unread: Vec::new() }
    }

    fn next_event(&self, events: &mut Events) -> Option<Value> {
        loop {
            while let Some(end) = events.unread.iter().position(|&byte| byte == b'\n') {
                let line: Vec<u8> = events.unread.drain(..=end).collect();
                if let Some(data) = line.strip_prefix(b"data: ") {
                    return Some(serde_json::from_slice(data).unwrap());
                }
            }
            events.unread.extend(self.place.runtime.block_on(events.response.chunk()).unwrap()?);
        }
    }

    fn rest_of(&self, mut events: Events) -> Vec<Value> {
        std::iter::from_fn(|| self.next_event(&mut events)).collect()
    }
}

impl Answer {
    async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        Self { status: response.status().as_u16(), body: response.json().await.unwrap() }
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, words: &str) {
        assert_eq!(self.status, status, "{}", self.body);
        assert!(text(&self.body["error"]["message"]).contains(words), "{words:?} is not in {}", self.body);
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).to_owned()
}

#[test]
fn the_openapi_document_needs_no_key_and_changes_only_on_purpose() {
    let api = Api::real();
    insta::assert_json_snapshot!(api.ok(api.at(Method::GET, "/api/v1/openapi.json")));
}
