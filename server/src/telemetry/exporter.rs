//! Sends spans by OTLP over HTTP. They wait in a bounded queue for a thread of their own, so no turn waits for them.

use super::spans::Spans;
use anyhow::{Context, Result, ensure};
use desk::{Desk, shop::is_loopback};
use opentelemetry::{KeyValue, trace::TracerProvider};
use opentelemetry_http::{Bytes, HttpClient, HttpError, Request, Response};
use opentelemetry_otlp::{SpanExporter, WithHttpConfig};
use opentelemetry_sdk::{Resource, trace::SdkTracerProvider};
use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};
use tokio::runtime::Handle;

const SERVICE: &str = "cartwise-desk";
const DEFAULT_TIMEOUT_MS: u64 = 10_000;
/// How long a dead collector can delay the exit.
const FLUSH_WITHIN: Duration = Duration::from_secs(2);

/// Does nothing unless the environment names a collector.
pub struct Exporter(Option<SdkTracerProvider>);

impl Exporter {
    /// A mistake in the variables is logged, and does not keep the desk from its customers.
    pub fn watch(desk: &Desk) -> Self {
        let provider = provider().unwrap_or_else(|error| {
            tracing::warn!("no spans are exported: {error:#}");
            None
        });
        if let Some(provider) = &provider {
            let with_content = is_set_to("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true");
            let spans = Spans { tracer: provider.tracer(SERVICE), with_content };
            desk.monitor().watch_runs(move |run| spans.emit(run));
        }
        Self(provider)
    }

    pub async fn flush(self) {
        if let Some(provider) = self.0 {
            // The client has logged why, if this fails.
            _ = tokio::task::spawn_blocking(move || provider.shutdown_with_timeout(FLUSH_WITHIN)).await;
        }
    }
}

fn provider() -> Result<Option<SdkTracerProvider>> {
    let is_off = is_set_to("OTEL_SDK_DISABLED", "true") || is_set_to("OTEL_TRACES_EXPORTER", "none");
    let Some(endpoint) = otlp_setting("ENDPOINT").filter(|_| !is_off) else { return Ok(None) };
    let protocol = otlp_setting("PROTOCOL");
    ensure!(
        protocol.is_none_or(|protocol| protocol == "http/protobuf"),
        "OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf, which a collector usually takes on port 4318"
    );
    let exporter = SpanExporter::builder().with_http().with_http_client(Client::to(&endpoint)?).build()?;
    let mut resource = Resource::builder().with_attribute(KeyValue::new("service.version", env!("CARGO_PKG_VERSION")));
    let name = Resource::builder().build().get(&"service.name".into());
    if name.is_none_or(|name| name.as_str().starts_with("unknown_service")) {
        resource = resource.with_service_name(SERVICE);
    }
    Ok(Some(SdkTracerProvider::builder().with_resource(resource.build()).with_batch_exporter(exporter).build()))
}

/// The variable for traces, else the one for all signals.
fn otlp_setting(name: &str) -> Option<String> {
    let set = |prefix| std::env::var(format!("{prefix}{name}")).ok().filter(|value| !value.is_empty());
    set("OTEL_EXPORTER_OTLP_TRACES_").or_else(|| set("OTEL_EXPORTER_OTLP_"))
}

fn is_set_to(name: &str, wanted: &str) -> bool {
    std::env::var(name).is_ok_and(|value| value.eq_ignore_ascii_case(wanted))
}

/// The exporter's own client would be a second reqwest, and one without TLS.
#[derive(Debug)]
struct Client {
    http: reqwest::Client,
    /// The exporter's thread has no runtime.
    runtime: Handle,
    is_failing: AtomicBool,
}

impl Client {
    fn to(endpoint: &str) -> Result<Self> {
        let url = reqwest::Url::parse(endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.context("OTEL_EXPORTER_OTLP_ENDPOINT must be an address such as http://127.0.0.1:4318")?;
        let timeout_ms = otlp_setting("TIMEOUT").and_then(|ms| ms.parse().ok()).unwrap_or(DEFAULT_TIMEOUT_MS);
        let mut http = reqwest::Client::builder().timeout(Duration::from_millis(timeout_ms));
        if url.host_str().is_some_and(is_loopback) {
            http = http.no_proxy();
        }
        Ok(Self { http: http.build()?, runtime: Handle::current(), is_failing: AtomicBool::new(false) })
    }

    async fn send(&self, request: Request<Bytes>) -> Result<Response<Bytes>> {
        let (http, request) = (self.http.clone(), request.try_into()?);
        let answered =
            self.runtime.spawn(async move { http.execute(request).await.map_err(|error| error.without_url()) });
        let answer = answered.await??;
        let mut response = Response::new(Bytes::new());
        (*response.status_mut(), *response.headers_mut()) = (answer.status(), answer.headers().clone());
        Ok(response)
    }
}

#[async_trait::async_trait]
impl HttpClient for Client {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        let sent = self.send(request).await;
        let problem = match &sent {
            Ok(response) => Some(response.status()).filter(|status| !status.is_success()).map(|it| it.to_string()),
            Err(error) => Some(error.root_cause().to_string()),
        };
        // Once for each outage, not for each batch.
        if !self.is_failing.swap(problem.is_some(), Relaxed) && problem.is_some() {
            tracing::warn!(problem, "the OpenTelemetry collector does not take spans");
        }
        Ok(sent?)
    }
}
