use super::{Api, text};
use crate::workplace::{Workplace, assert_says};
use reqwest::Method;
use serde_json::json;

#[test]
fn each_route_needs_a_key_and_its_own_scope() {
    let api = Api::demo();
    let chat = api.conversation("priya");
    let routes = [
        ("orders:write", Method::PUT, "/orders".to_owned(), json!({ "orders": [] })),
        ("approvals:read", Method::GET, "/approvals".to_owned(), json!(null)),
        ("approvals:write", Method::POST, "/approvals/none".to_owned(), json!({ "decision": "approve" })),
        ("chat", Method::POST, "/conversations".to_owned(), json!({})),
        ("chat", Method::GET, chat.clone(), json!(null)),
        ("chat", Method::GET, format!("{chat}/events"), json!(null)),
        ("chat", Method::POST, format!("{chat}/messages"), json!({ "text": "Hello" })),
        ("chat", Method::POST, format!("{chat}/offers/none"), json!({ "accept": true })),
    ];
    for (scope, method, path, body) in routes {
        let others: Vec<&str> = super::EVERY_SCOPE.split(',').filter(|other| *other != scope).collect();
        let (_, key) = api.new_key(&["--scope", &others.join(",")]);
        api.call(api.request(&key, method.clone(), &path).json(&body)).assert_refused(403, scope);
        api.call(api.request("cw_guess", method.clone(), &path).json(&body)).assert_refused(401, "unknown");
        api.call(api.at(method, &format!("/api/v1{path}")).json(&body)).assert_refused(401, "Bearer");
    }
}

#[test]
fn a_key_for_one_customer_reaches_no_other() {
    let api = Api::demo();
    let (priyas, (_, key)) = (api.conversation("priya"), api.new_key(&["--scope", "chat", "--customer", "arjun"]));
    let post = |path: &str, body| api.request(&key, Method::POST, path).json(&body);
    api.call(post("/conversations", json!({ "customer_id": "priya" }))).assert_refused(403, "one customer");
    api.call(post(&format!("{priyas}/messages"), json!({ "text": "Hi" }))).assert_refused(404, "no such conversation");
    for path in [priyas.clone(), format!("{priyas}/events")] {
        api.call(api.request(&key, Method::GET, &path)).assert_refused(404, "no such conversation");
    }
    let own = text(&api.ok(post("/conversations", json!({})))["id"]);
    assert_eq!(api.ok(api.get(&format!("/conversations/{own}")))["customer_id"], "arjun");

    api.place.succeed(&["customers", "erase", "arjun", "--yes"]);
    api.call(post("/conversations", json!({}))).assert_refused(401, "unknown");
}

#[test]
fn revoking_a_key_refuses_its_requests_and_ends_its_streams() {
    let api = Api::demo();
    let (chat, (id, key)) = (api.conversation("priya"), api.new_key(&["--scope", "chat"]));
    let events = api.stream(api.request(&key, Method::GET, &format!("{chat}/events")));
    assert!(api.place.json(&["keys", "revoke", &id, "--json"])["revoked_at"].is_i64());
    api.call(api.request(&key, Method::GET, &chat)).assert_refused(401, "revoked");
    assert!(api.rest_of(events).is_empty());
    api.ok(api.get(&chat));
}

#[test]
fn a_key_is_shown_once_is_not_in_a_backup_and_does_not_survive_a_restore() {
    let place = Workplace::with_demo_shop();
    let key = text(&place.json(&["keys", "create", "till", "--scope", "chat", "--json"])["key"]);
    let listed = place.succeed(&["keys", "list"]);
    assert_says(&listed, &["till", "chat"]);
    place.succeed(&["backup", "shop.tar"]);
    let backup = String::from_utf8_lossy(&std::fs::read(place.path("shop.tar")).unwrap()).into_owned();
    for shown in [listed, place.succeed(&["keys", "list", "--json"]), backup] {
        assert!(shown.contains("till") && !shown.contains(&key));
    }
    place.succeed(&["restore", "shop.tar", "--replace"]);
    assert!(place.json(&["keys", "list", "--json"])[0]["revoked_at"].is_i64());
}

#[test]
fn a_key_that_makes_no_sense_is_not_made() {
    let place = Workplace::with_demo_shop();
    let refuse =
        |options: &[&str], code, words| place.fail(&[&["keys", "create", "k"], options].concat(), code, &[words]);
    refuse(&["--scope", "admin"], 2, "approvals:write");
    refuse(&["--scope", "mcp"], 1, "--customer");
    refuse(&["--scope", "chat,approvals:write", "--customer", "priya"], 1, "whole shop");
    refuse(&["--scope", "chat", "--customer", "nobody"], 1, "no customer `nobody`");
    place.fail(&["keys", "revoke", "none"], 1, &["No key has that id"]);
    assert_eq!(place.json(&["keys", "list", "--json"]), json!([]));
}
