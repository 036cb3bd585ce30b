use super::Api;
use reqwest::Method;
use serde_json::json;

#[test]
fn bad_input_gets_json_that_names_the_cause_and_nothing_is_stored() {
    let api = Api::demo();
    let chat = api.conversation("priya");
    let messages = format!("{chat}/messages");
    let bare = || api.request(&api.key, Method::POST, &messages);
    let raw = |body: Vec<u8>| bare().header("content-type", "application/json").body(body);
    let hello = || api.post(&messages, json!({ "text": "Hello" }));
    for (request, status, words) in [
        (raw(b"{\"text\": ".into()), 400, "EOF"),
        (raw(b"{\"text\": \"\xff\"}".into()), 400, "unicode"),
        (raw(format!("{{\"choice\": {}", "[".repeat(50_000)).into()), 400, "choice"),
        (raw(vec![b' '; 128 * 1024 + 1]), 413, "128 KiB"),
        (bare().body("text=Hello"), 415, "application/json"),
        (api.post(&messages, json!({ "text": " " })), 400, "empty"),
        (api.post(&messages, json!({ "text": "a".repeat(8_001) })), 400, "the limit is 8,000"),
        (api.post(&messages, json!({ "text": "Hello", "customer_id": "arjun" })), 400, "unknown field `customer_id`"),
        (api.post(&messages, json!({})), 422, "either `text` or `choice`"),
        (api.post(&format!("{chat}/offers/any"), json!({ "accept": "yes" })), 400, "expected a boolean"),
        (hello().header("idempotency-key", "k".repeat(256)), 400, "Idempotency-Key"),
        (hello().header("last-event-id", "soon"), 400, "Last-Event-ID"),
        (api.get(&format!("{chat}?after=x")), 400, "after"),
        (api.get("/conversations/a%00b"), 400, "control characters"),
        (api.get("/conversations/none"), 404, "no such conversation"),
        (api.get("/refunds"), 404, "no such route"),
        (api.get("/orders"), 405, "another method"),
    ] {
        api.call(request).assert_refused(status, words);
    }
    assert_eq!(api.ok(api.get(&chat))["events"], json!([]));
}

#[test]
fn a_customer_or_an_address_past_its_limit_gets_429_with_the_time_to_wait() {
    for (setting, limit) in [("messages_per_minute = 30", 1), ("requests_per_minute = 600", 2)] {
        let place = crate::workplace::Workplace::with_demo_shop();
        place.edit("shop/cartwise.toml", setting, &format!("{} = {limit}", setting.split(' ').next().unwrap()));
        let api = Api::serve(place);
        let messages = format!("{}/messages", api.conversation("priya"));
        let hello = || api.post(&messages, json!({ "text": "Hello" }));
        api.ok(hello());

        let refused = api.place.runtime.block_on(async { hello().send().await }).unwrap();
        let seconds: u64 = refused.headers()["retry-after"].to_str().unwrap().parse().unwrap();
        assert!(refused.status() == 429 && (1..=60).contains(&seconds), "{setting}: {refused:?}");
        assert_eq!(api.call(hello()).body["error"]["code"], "too_fast");
    }
}
