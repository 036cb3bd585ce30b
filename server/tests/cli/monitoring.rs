use crate::{
    servers::Server,
    workplace::{Workplace, assert_says, stderr},
};
use assert_cmd::assert::OutputAssertExt;
use axum::{Router, body::Bytes, http::HeaderMap, routing::post};
use serde_json::Value;
use std::{net::TcpListener, sync::mpsc};

const TOKEN: &str = "a-token-for-the-scraper";
const ENDPOINT: &str = "OTEL_EXPORTER_OTLP_ENDPOINT";
const CONVERSATION: [&str; 5] =
    ["ask", "--as", "priya", "My zebra earphones from order 4471 are broken", "How much does express delivery cost?"];

/// All that a collector receives from one `ask`. Protobuf keeps its strings as they are.
fn exported(place: &Workplace, variables: &[(&str, &str)]) -> String {
    let (sender, received) = mpsc::channel();
    let collect = async move |headers: HeaderMap, body: Bytes| {
        sender.send(format!("{headers:?} {}", String::from_utf8_lossy(&body))).unwrap();
    };
    let listener = place.runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    place.runtime.spawn(async { axum::serve(listener, Router::new().route("/v1/traces", post(collect))).await });
    place.command(&CONVERSATION).env(ENDPOINT, address).envs(variables.iter().copied()).assert().success();
    received.try_iter().collect()
}

#[test]
fn spans_have_the_conventions_names_and_hold_no_text_unless_asked() {
    let place = Workplace::with_demo_shop();
    let spans = exported(&place, &[("OTEL_EXPORTER_OTLP_HEADERS", "x-tenant=shop")]);
    let names = ["invoke_agent cartwise-desk", "embeddings stand-in-embedder", "execute_tool get_order"];
    assert_says(&spans, &names);
    assert_says(&spans, &["retrieval policies", "chat stand-in-writer", "gen_ai.provider.name", "x-tenant"]);
    for private in ["zebra", "earphones", "priya", "xpress", "gen_ai.input.messages"] {
        assert!(!spans.contains(private), "{private:?} was exported");
    }

    let spans = exported(&place, &[("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true")]);
    assert_says(&spans, &["gen_ai.input.messages", "zebra", "gen_ai.tool.call.result", "delivery-1"]);
    assert_eq!(exported(&place, &[("OTEL_SDK_DISABLED", "true")]), "");
}

#[test]
fn a_collector_that_never_answers_or_is_set_up_wrongly_does_not_stop_the_desk() {
    let (place, silent) = (Workplace::with_demo_shop(), TcpListener::bind("127.0.0.1:0").unwrap());
    let ask = |variable, value| {
        let mut command = place.command(&CONVERSATION);
        command.env(ENDPOINT, format!("http://{}", silent.local_addr().unwrap()));
        stderr(&command.env(variable, value).assert().success())
    };
    ask("OTEL_EXPORTER_OTLP_TIMEOUT", "3600000");
    assert_says(&ask("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"), &["no spans are exported", "http/protobuf"]);
}

#[test]
fn json_logs_have_a_line_for_each_run_and_for_the_last_error_and_none_of_the_text() {
    let place = Workplace::with_demo_shop();
    let log = |args: &[&str]| {
        let mut command = place.command(args);
        stderr(&command.env("CARTWISE_LOG_FORMAT", "json").env("CARTWISE_LOG", "info").assert())
    };
    let lines = |log: &str| log.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
    let runs = log(&CONVERSATION);
    let ended: Vec<_> = lines(&runs).into_iter().filter(|line| line["run"].is_string()).collect();
    assert!(matches!(&ended[..], [_, last] if last["outcome"] == "answered" && last["total_ms"].is_f64()), "{runs}");
    assert!(!runs.contains("zebra") && !runs.contains("priya"), "{runs}");
    assert_eq!(lines(&log(&["ask", "--as", "nobody", "Hello"]))[0]["message"], "There is no customer `nobody`.");
}

#[test]
fn a_server_is_ready_only_with_its_models_and_healthy_without() {
    let place = Workplace::with_demo_shop();
    assert_eq!(Server::start(&place, &["serve"]).get(&place, "/readyz", &[]).status, 200);
    place.ollama.remove_model("stand-in-writer");
    let mut server = Server::start(&place, &["serve"]);
    let answer = server.get(&place, "/readyz", &[]);
    assert_eq!((answer.status, &*answer.body), (503, r#"{"database":true,"models":false}"#));
    assert_eq!((server.get(&place, "/readyz?exclude=models", &[]).status, server.health(&place)), (200, 200));
}

#[test]
fn metrics_are_only_for_the_holder_of_the_token() {
    let place = Workplace::with_demo_shop();
    let bearer = format!("Bearer {TOKEN}");
    assert_eq!(Server::start(&place, &["serve"]).get(&place, "/metrics", &[("authorization", "Bearer ")]).status, 404);
    let short = place.command(&["serve", "--listen", "127.0.0.1:0"]).env("CARTWISE_METRICS_TOKEN", "x").assert();
    assert_says(&stderr(&short.code(1)), &["CARTWISE_METRICS_TOKEN", "16 characters"]);

    let mut server = Server::start_with(&place, &["serve"], &[("CARTWISE_METRICS_TOKEN", TOKEN)]);
    for headers in [&[][..], &[("authorization", &bearer[..bearer.len() - 1])]] {
        assert_eq!(server.get(&place, "/metrics", headers).status, 401);
    }
    server.get(&place, "/no-such-zebra", &[]);
    let metrics = server.get(&place, "/metrics", &[("authorization", &bearer)]).body;
    let request = r#"cartwise_http_requests_total{route="page",status="404"} 1"#;
    assert_says(&metrics, &[request, r#"cartwise_inbox_waiting{kind="approvals"} 0"#, "cartwise_model_up{"]);
    assert!(!metrics.contains("zebra"), "{metrics}");
}

#[test]
fn an_address_is_limited_by_what_a_named_proxy_says_and_an_unnamed_one_locks_nobody_out() {
    let place = Workplace::with_demo_shop();
    let limit = ("CARTWISE_REQUESTS_PER_MINUTE", "1");
    let from = |server: &mut Server, address| server.get(&place, "/", &[("x-forwarded-for", address)]);

    let mut server = Server::start_with(&place, &["serve"], &[limit, ("CARTWISE_TRUSTED_PROXIES", "127.0.0.1")]);
    let answers = ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"].map(|address| from(&mut server, address));
    assert_eq!(answers.each_ref().map(|answer| answer.status), [200, 200, 429]);
    let seconds: u64 = answers[2].headers["retry-after"].to_str().unwrap().parse().unwrap();
    assert!((1..=60).contains(&seconds), "{seconds}");

    let mut server = Server::start_with(&place, &["serve"], &[limit]);
    assert_eq!(["192.0.2.1", "192.0.2.2"].map(|address| from(&mut server, address).status), [200, 200]);
    let [first, second] = [(); 2].map(|()| server.get(&place, "/", &[("accept", "text/html")]));
    assert_eq!((first.status, second.status, server.health(&place)), (200, 429, 200));
    assert_says(&second.body, &["Please wait"]);
    assert_says(&server.stop_with("TERM"), &["trusted_proxies"]);
}
