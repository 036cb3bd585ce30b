//! HTTP to Ollama. ollama-rs makes the calls that it gets right. The rest use the direct reader here, because its chat
//! stream drops a chunk that ends inside a character and skips error lines, and it reads a body of any length.

use super::{ModelError, error::root_cause, host::Address};
use crate::bounded::{MEGABYTE, check_size, read_body};
use futures::{StreamExt, stream::BoxStream};
use ollama_rs::{
    Ollama,
    error::{InternalOllamaError, OllamaError},
};
use reqwest::{Method, RequestBuilder, Response};
use serde::de::DeserializeOwned;
use std::{io, time::Duration};
use tokio_util::{
    codec::{FramedRead, LinesCodec},
    io::StreamReader,
};

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_BODY_BYTES: usize = 4 * MEGABYTE;
const MAX_QUOTED_CHARS: usize = 300;

pub(super) struct Connection {
    pub address: Address,
    pub ollama: Ollama,
    http: reqwest::Client,
}

impl Connection {
    pub fn new(address: Address) -> Self {
        let mut builder = reqwest::Client::builder()
            .connect_timeout(CONNECT_TIMEOUT)
            // Reading the system's certificates would slow down every command.
            .tls_built_in_root_certs(address.url().scheme() == "https");
        if address.is_local() {
            builder = builder.no_proxy();
        }
        let http = builder.build().expect("rustls starts with these settings");
        let ollama = Ollama::builder().url(address.url().clone()).reqwest_client(http.clone()).build();
        Self { address, ollama, http }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}api/{path}", self.address.url()))
    }

    /// Begins an exchange about `subject`, usually a model, in which Ollama may be silent for `patience` at a time.
    pub fn about(&self, subject: &str, patience: Duration) -> Exchange {
        Exchange { host: self.address.clone(), subject: subject.to_owned(), patience }
    }
}

/// One request's deadline, and the words for whatever goes wrong with it.
#[derive(Clone)]
pub(super) struct Exchange {
    host: Address,
    subject: String,
    patience: Duration,
}

impl Exchange {
    pub async fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T, ModelError> {
        tokio::time::timeout(self.patience, work)
            .await
            .map_err(|_| ModelError::Stalled { subject: self.subject.clone(), seconds: self.patience.as_secs() })
    }

    /// Waits for a call of ollama-rs's.
    pub async fn call<T>(&self, call: impl Future<Output = Result<T, OllamaError>>) -> Result<T, ModelError> {
        self.wait(call).await?.map_err(|error| match error {
            OllamaError::ReqwestError(error) => self.transport_failed(&error),
            OllamaError::InternalError(error) => self.refused(&error.message),
            OllamaError::Other(body) => self.refused(&error_in(&body).unwrap_or(body)),
            other => self.broken(root_cause(&other)),
        })
    }

    /// The response, whatever its status.
    pub async fn attempt(&self, request: RequestBuilder) -> Result<Response, ModelError> {
        self.wait(request.send()).await?.map_err(|error| self.transport_failed(&error))
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Response, ModelError> {
        let response = self.attempt(request).await?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = self.wait(read_body(response, MAX_BODY_BYTES)).await?.ok().and_then(Result::ok).unwrap_or_default();
        Err(self.refused(&match error_in(&String::from_utf8_lossy(&body)) {
            Some(message) => format!("{message} (HTTP {})", status.as_u16()),
            None => format!("HTTP {status}"),
        }))
    }

    pub async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, ModelError> {
        let body = self.wait(read_body(self.send(request).await?, MAX_BODY_BYTES)).await?;
        let body = body.map_err(|error| self.transport_failed(&error))?.map_err(|too_long| self.broken(too_long))?;
        serde_json::from_slice(&body).map_err(|error| self.broken(error))
    }

    /// A JSON value for each line, wherever the network cut the bytes. An error line ends the stream as an error.
    pub fn lines<T>(self, response: Response, most_bytes: usize) -> BoxStream<'static, Result<T, ModelError>>
    where
        T: DeserializeOwned + Send + 'static,
    {
        let mut received = 0;
        let chunks = response.bytes_stream().map(move |chunk| {
            let chunk = chunk.map_err(io::Error::other)?;
            received += chunk.len();
            check_size("it", received, most_bytes).map(|()| chunk).map_err(io::Error::other)
        });
        let mut lines = FramedRead::new(StreamReader::new(chunks), LinesCodec::new());
        Box::pin(async_stream::try_stream! {
            while let Some(line) = self.wait(lines.next()).await? {
                let line = line.map_err(|error| self.broken(root_cause(&error)))?;
                if let Some(message) = error_in(&line) {
                    Err(self.refused(&message))?;
                }
                if !line.trim().is_empty() {
                    yield serde_json::from_str(&line).map_err(|error| self.broken(error))?;
                }
            }
        })
    }

    pub fn broken(&self, cause: impl ToString) -> ModelError {
        ModelError::Broken { subject: self.subject.clone(), cause: cause.to_string() }
    }

    fn transport_failed(&self, error: &reqwest::Error) -> ModelError {
        if error.is_connect() || error.is_request() {
            return ModelError::Unreachable { host: self.host.to_string(), cause: root_cause(error) };
        }
        self.broken(root_cause(error))
    }

    /// Goes by Ollama's words, since ollama-rs loses the status and an error line has none.
    fn refused(&self, message: &str) -> ModelError {
        let model = self.subject.clone();
        let message: String = message.trim().chars().filter(|c| !c.is_control()).take(MAX_QUOTED_CHARS).collect();
        let says = |words: &str| message.contains(words);
        if message.starts_with("model ") && says(" not found") {
            ModelError::Missing { model }
        } else if says("exceeds") && says("context") {
            ModelError::TooLong { model }
        } else if says("pull model manifest") && says("file does not exist") {
            ModelError::NotInLibrary { model }
        } else if (says("pull model manifest") && !says("newer version")) || says("max retries exceeded") {
            ModelError::LibraryUnreachable { model, cause: message }
        } else {
            ModelError::Refused { subject: model, message }
        }
    }
}

fn error_in(json: &str) -> Option<String> {
    serde_json::from_str::<InternalOllamaError>(json).ok().map(|error| error.message)
}
