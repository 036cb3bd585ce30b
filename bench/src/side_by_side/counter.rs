//! A proxy in front of Ollama that counts every agent's model calls and tokens in the same way.

use anyhow::Result;
use axum::{
    Router,
    body::{Body, Bytes},
    extract::State,
    http::{Method, StatusCode, Uri, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
    serve::ListenerExt,
};
use desk::models::OllamaHost;
use futures::TryStreamExt;
use serde::Serialize;
use serde_json::{Value, json};
use std::{io, sync::Arc, time::Duration};
use tokio::{net::TcpListener, sync::watch, task::JoinSet};

const QUIET: Duration = Duration::from_millis(150);

#[derive(Debug, Default, Serialize)]
pub struct Usage {
    pub chat_calls: u64,
    pub embed_calls: u64,
    pub prompt_tokens: u64,
    pub reply_tokens: u64,
}

/// A request and as much of its reply as the agent read.
struct Exchange {
    path: String,
    request: Bytes,
    reply: Vec<u8>,
}

#[derive(Default)]
struct Traffic {
    open: usize,
    ended: Vec<Exchange>,
}

struct Relay {
    ollama: String,
    http: reqwest::Client,
    traffic: watch::Sender<Traffic>,
}

pub struct Counter {
    pub host: OllamaHost,
    relay: Arc<Relay>,
    _server: JoinSet<io::Result<()>>,
}

impl Counter {
    pub async fn start(ollama: &OllamaHost) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let host = listener.local_addr()?.to_string().parse()?;
        let (ollama, http) = (ollama.to_string(), reqwest::Client::builder().no_proxy().build()?);
        let relay = Arc::new(Relay { ollama, http, traffic: watch::Sender::default() });
        let listener = listener.tap_io(|socket| _ = socket.set_nodelay(true));
        let mut server = JoinSet::new();
        server.spawn(axum::serve(listener, Router::new().fallback(pass_on).with_state(relay.clone())).into_future());
        Ok(Self { host, relay, _server: server })
    }

    /// Leaves what `warm_up` asks of Ollama out of the count, and waits for the calls that it set off.
    pub async fn uncounted<T>(&self, warm_up: impl Future<Output = T>) -> T {
        let counted = self.relay.traffic.borrow().ended.len();
        let result = warm_up.await;
        let mut traffic = self.relay.traffic.subscribe();
        while tokio::time::timeout(QUIET, traffic.changed()).await.is_ok() || traffic.borrow().open > 0 {}
        self.relay.traffic.send_modify(|traffic| traffic.ended.truncate(counted));
        result
    }

    /// The usage since it was last taken.
    pub async fn take(&self) -> Result<Usage> {
        let mut usage = Usage::default();
        self.relay.traffic.subscribe().wait_for(|traffic| traffic.open == 0).await?;
        for Exchange { path, request, reply } in self.relay.traffic.send_replace(Traffic::default()).ended {
            let request: Value = serde_json::from_slice(&request).unwrap_or_default();
            usage.embed_calls += u64::from(path == "/api/embed");
            // A chat without messages only loads the model.
            if path != "/api/chat" || request["messages"][0].is_null() {
                continue;
            }
            let lines: Vec<Value> =
                serde_json::Deserializer::from_slice(&reply).into_iter().map_while(Result::ok).collect();
            let (prompt, written) = match lines.last().filter(|line| line["done"] == true) {
                Some(last) => (last["prompt_eval_count"].as_u64(), last["eval_count"].as_u64()),
                None => (self.prompt_tokens(request).await?, Some(lines.len() as u64)),
            };
            usage.chat_calls += 1;
            usage.prompt_tokens += prompt.unwrap_or(0);
            usage.reply_tokens += written.unwrap_or(0);
        }
        Ok(usage)
    }

    /// Ollama counts only at the end of a reply, so the prompt of one that was stopped is sent again, untimed.
    async fn prompt_tokens(&self, mut request: Value) -> Result<Option<u64>> {
        (request["stream"], request["options"]["num_predict"]) = (json!(false), json!(1));
        let response = self.relay.http.post(format!("{}/api/chat", self.relay.ollama)).json(&request).send().await?;
        Ok(response.json::<Value>().await?["prompt_eval_count"].as_u64())
    }
}

/// Files its exchange when it is dropped: at the end of the reply, or when the agent hangs up.
struct Open(Arc<Relay>, Option<Exchange>);

impl Open {
    fn note(&mut self, bytes: &[u8]) {
        self.1.iter_mut().for_each(|exchange| exchange.reply.extend(bytes));
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.0.traffic.send_modify(|traffic| {
            traffic.open -= 1;
            traffic.ended.extend(self.1.take());
        });
    }
}

async fn pass_on(State(relay): State<Arc<Relay>>, method: Method, uri: Uri, request: Bytes) -> Response {
    let sent = relay.http.request(method, format!("{}{uri}", relay.ollama)).body(request.clone()).send();
    relay.traffic.send_modify(|traffic| traffic.open += 1);
    let mut open = Open(relay, Some(Exchange { path: uri.path().to_owned(), request, reply: Vec::new() }));
    match sent.await {
        Ok(response) => {
            let status = response.status();
            let body = Body::from_stream(response.bytes_stream().inspect_ok(move |bytes| open.note(bytes)));
            (status, [(CONTENT_TYPE, "application/json")], body).into_response()
        }
        Err(error) => (StatusCode::BAD_GATEWAY, error.to_string()).into_response(),
    }
}
