use super::{Api, text};
use serde_json::{Value, json};

fn refund_button(order: &str) -> Value {
    let request = json!({ "reason": "damaged", "items": "unstated", "amount": "unstated" });
    json!({ "choice": { "refund": { "order": order, "request": request } } })
}

/// Gives the conversation's path, and the id of a refund on order 4471 that awaits approval.
fn pending_refund(api: &Api) -> (String, String) {
    let chat = api.conversation("priya");
    let offer = text(&api.ok(api.post(&format!("{chat}/messages"), refund_button("4471")))["refunds"][0]["id"]);
    let reply = api.ok(api.post(&format!("{chat}/offers/{offer}"), json!({ "accept": true })));
    assert_eq!(reply["refunds"][0]["status"], "awaiting_approval");
    (chat, offer)
}

#[test]
fn a_typed_request_is_offered_and_racing_yeses_under_one_idempotency_key_are_one_yes() {
    let api = Api::demo();
    let chat = api.conversation("arjun");
    let request = json!({ "text": "Order 5208 arrived damaged. I want a refund." });
    let reply = api.ok(api.post(&format!("{chat}/messages"), request));
    let offer = &reply["refunds"][0];
    assert_eq!([&reply["status"], &offer["status"], &offer["order_id"]], ["answered", "offered", "5208"]);
    assert_eq!(offer["amount_minor"], 49_900);
    assert!(text(&reply["text"]).contains("₹499"), "{reply}");
    assert_eq!(reply["citations"][0]["id"], "order-5208");

    let answer = |accept: bool| {
        let path = format!("{chat}/offers/{}", text(&offer["id"]));
        api.post(&path, json!({ "accept": accept })).header("idempotency-key", "yes-1")
    };
    let mistyped = api.post(&format!("{chat}/offers/none"), json!({ "accept": true }));
    assert_eq!(api.call(mistyped.header("idempotency-key", "yes-1")).status, 404);
    assert_eq!(api.race(answer(true)).body["refunds"][0]["status"], "issued");
    api.call(answer(false)).assert_refused(409, "another request");
    let events = api.ok(api.get(&chat))["events"].as_array().unwrap().clone();
    assert_eq!(events.iter().filter(|event| event["type"] == "customer").count(), 2);
    assert_eq!(api.place.json(&["refunds", "list", "--json"]).as_array().unwrap().len(), 1);
}

#[test]
fn a_streamed_reply_ends_with_its_run_and_resumes_without_sending_again() {
    let api = Api::demo();
    let messages = format!("{}/messages", api.conversation("arjun"));
    let send = || api.post(&messages, refund_button("5208")).header("idempotency-key", "first");
    let events = api.rest_of(api.stream(send()));
    let kinds: Vec<&Value> = events.iter().map(|event| &event["type"]).collect();
    assert_eq!(kinds, ["customer", "said", "refund", "done"]);

    assert_eq!(api.ok(api.post(&messages, json!({ "choice": "person" })))["handed_over"], true);
    let resumed = api.rest_of(api.stream(send().header("last-event-id", events[1]["id"].to_string())));
    assert_eq!(resumed, events[2..]);
    let whole = api.ok(send());
    assert_eq!((&whole["text"], &whole["handed_over"]), (&events[1]["text"], &json!(false)));
}

#[test]
fn an_approval_is_listed_decided_once_and_seen_on_the_conversations_stream() {
    let api = Api::demo();
    let (chat, refund) = pending_refund(&api);
    let listed = &api.ok(api.get("/approvals"))["approvals"][0];
    assert_eq!([&listed["refund"]["id"], &listed["customer_id"]], [refund.as_str(), "priya"]);
    let last = api.ok(api.get(&chat))["events"].as_array().unwrap().last().unwrap()["id"].clone();
    let mut events = api.stream(api.get(&format!("{chat}/events?after={last}")));

    let decide = |body: Value| api.post(&format!("/approvals/{refund}"), body);
    api.call(decide(json!({ "decision": "decline" }))).assert_refused(422, "needs a `note`");
    let decided = api.race(decide(json!({ "decision": "approve" })).header("idempotency-key", "a")).body;
    assert_eq!([&decided["refund"]["status"], &decided["decided_by"]], ["issued", "storefront (API)"]);
    assert_eq!(api.ok(decide(json!({ "decision": "decline", "note": "Too late" }))), decided);
    assert_eq!(api.next_event(&mut events).unwrap()["refund"]["status"], "issued");
    assert_eq!(api.ok(api.get("/approvals"))["approvals"], json!([]));
}

#[test]
fn no_key_approves_an_offer_or_answers_it_from_another_customers_conversation() {
    let api = Api::demo();
    let (priyas, arjuns) = (api.conversation("priya"), api.conversation("arjun"));
    let offer = text(&api.ok(api.post(&format!("{priyas}/messages"), refund_button("4471")))["refunds"][0]["id"]);
    api.call(api.post(&format!("/approvals/{offer}"), json!({ "decision": "approve" })))
        .assert_refused(422, "not accepted");
    api.call(api.post(&format!("{arjuns}/offers/{offer}"), json!({ "accept": true }))).assert_refused(404, "no such");
    api.call(api.post(&format!("{arjuns}/messages"), refund_button("4471"))).assert_refused(404, "");
    assert_eq!(api.place.json(&["refunds", "list", "--json"])[0]["status"], "offered");
}

#[test]
fn an_idempotency_key_belongs_to_one_api_key_and_a_refused_write_leaves_it_free() {
    let api = Api::demo();
    let start = |key: &str, body: Value| {
        api.request(key, reqwest::Method::POST, "/conversations").json(&body).header("idempotency-key", "k")
    };
    api.call(start(&api.key, json!({ "customer_id": "nobody" }))).assert_refused(404, "no customer `nobody`");
    let first = api.race(start(&api.key, json!({})));
    assert_eq!(first.status, 201);
    assert_ne!(api.ok(start(&api.new_key(&["--scope", "chat"]).1, json!({}))), first.body);
}
