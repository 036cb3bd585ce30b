use super::{Client, damaged, fetch, statuses};
use crate::{api::Api, workplace::Workplace};
use reqwest::{Method, RequestBuilder};
use serde_json::json;

fn initialize(client: &Client) -> RequestBuilder {
    let params =
        json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } });
    client.post(json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params }))
}

#[test]
fn a_session_is_reached_with_its_own_key_alone_and_ends_with_it() {
    let api = Api::demo();
    let (priya, arjun) = (Client::of(&api, "priya"), Client::of(&api, "arjun"));
    let send = |request: RequestBuilder| api.place.runtime.block_on(async { request.send().await }).unwrap();
    let session = send(initialize(&priya)).headers()["mcp-session-id"].clone();
    let in_session = |client: &Client, message| client.post(message).header("mcp-session-id", &session);
    fetch(&api, in_session(&priya, json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })));
    let params = json!({ "name": "get_order", "arguments": { "order_id": "4471" } });
    let look_up = |client| {
        fetch(&api, in_session(client, json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params })))
    };
    let without_body = |method, client: &Client| {
        let request = api.at(method, "/mcp").bearer_auth(&client.key).header("accept", "text/event-stream");
        send(request.header("mcp-session-id", &session))
    };
    assert_eq!(look_up(&arjun).0, 404);
    assert_eq!(without_body(Method::GET, &arjun).status(), 404);
    without_body(Method::DELETE, &arjun);
    assert!(look_up(&priya).1.contains("Wireless earphones"));

    let listening = without_body(Method::GET, &priya);
    assert_eq!(listening.status(), 200);
    api.place.succeed(&["keys", "revoke", &priya.key_id]);
    assert_eq!(look_up(&priya).0, 401);
    api.place.runtime.block_on(listening.text()).expect("the stream ends");
}

#[test]
fn another_customers_order_reads_as_one_that_does_not_exist() {
    let api = Api::demo();
    let arjun = Client::of(&api, "arjun");
    let absent = arjun.error("get_order", json!({ "order_id": "9999" }));
    assert!(absent.contains("5208"), "{absent}");
    assert_eq!(arjun.error("get_order", json!({ "order_id": "4471" })), absent);
    assert_eq!(arjun.error("propose_refund", damaged("4471")), absent);
    assert!(statuses(&api).is_empty());
}

#[test]
fn strangers_pages_other_hosts_and_large_messages_are_refused() {
    let api = Api::demo();
    let client = Client::of(&api, "priya");
    let list = || client.request("tools/list", json!({}));
    api.call(api.at(Method::POST, "/mcp")).assert_refused(401, "Bearer");
    let (_, chat_key) = api.new_key(&["--scope", "chat", "--customer", "priya"]);
    api.call(api.at(Method::POST, "/mcp").bearer_auth(chat_key)).assert_refused(403, "`mcp`");
    assert_eq!(fetch(&api, list().header("origin", &api.url)).0, 403);
    assert_eq!(fetch(&api, list().header("host", "rebound.example")).0, 403);
    assert_eq!(fetch(&api, client.request("tools/list", json!({ "cursor": "x".repeat(128 * 1024) }))).0, 413);
    let deep = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{}"#, "[".repeat(50_000));
    assert!((400..500).contains(&fetch(&api, list().body(deep)).0));
}

#[test]
fn past_the_limit_of_sessions_the_one_idle_longest_ends() {
    let api = Api::demo();
    let client = Client::of(&api, "priya");
    let open = || {
        api.place.runtime.block_on(async { initialize(&client).send().await }).unwrap().headers()["mcp-session-id"]
            .clone()
    };
    let ready = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    let status = |session| fetch(&api, client.post(ready.clone()).header("mcp-session-id", session)).0;
    let sessions: Vec<_> = (0..32).map(|_| open()).collect();
    assert_eq!(status(&sessions[0]), 202);
    let newest = open();
    assert_eq!([&sessions[0], &sessions[1], &newest].map(status), [202, 404, 202]);
}

#[test]
fn behind_a_proxy_links_use_the_public_address_whatever_the_host() {
    let place = Workplace::with_demo_shop();
    place.edit("shop/cartwise.toml", "demo = true", "demo = true\npublic_url = \"https://help.example\"");
    let api = Api::serve(place);
    let call = json!({ "name": "propose_refund", "arguments": damaged("5208") });
    let (_, body) = fetch(&api, Client::of(&api, "arjun").request("tools/call", call).header("host", "upstream:3000"));
    assert!(body.contains("https://help.example/offer/"), "{body}");
}

#[test]
fn on_standard_input_an_unknown_customer_is_refused_and_a_closed_input_ends_it_silently() {
    let place = Workplace::with_demo_shop();
    place.fail(&["mcp", "--as", "nobody"], 1, &["no customer `nobody`"]);
    assert_eq!(place.succeed(&["mcp", "--as", "priya"]), "");
}

#[test]
fn tool_calls_and_api_messages_share_the_customers_rate_limit() {
    let place = Workplace::with_demo_shop();
    place.edit("shop/cartwise.toml", "messages_per_minute = 30", "messages_per_minute = 1");
    let api = Api::serve(place);
    let arjun = Client::of(&api, "arjun");
    let messages = format!("{}/messages", api.conversation("arjun"));
    arjun.result("get_order", json!({ "order_id": "5208" }));
    api.call(api.post(&messages, json!({ "choice": "person" }))).assert_refused(429, "rate limit");
    assert!(arjun.error("propose_refund", damaged("5208")).contains("too fast"));
    assert!(statuses(&api).is_empty());
}
