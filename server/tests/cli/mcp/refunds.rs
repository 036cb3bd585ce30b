use super::{Client, damaged, fetch, statuses};
use crate::{
    api::{Api, text},
    workplace::assert_says,
};
use reqwest::Method;
use serde_json::{Value, json};

fn link_path(api: &Api, outcome: &Value) -> String {
    text(&outcome["link"]).strip_prefix(&api.url).unwrap().to_owned()
}

#[test]
fn only_a_ticked_form_from_the_offers_own_customer_is_a_yes() {
    let api = Api::demo();
    let (arjun, priya) = (Client::of(&api, "arjun").with_forms(), Client::of(&api, "priya").with_forms());
    let asked = arjun.call("propose_refund", damaged("5208"));
    let question = text(&asked["inputRequests"]["confirm"]["params"]["message"]);
    assert!(question.contains("₹499") && !question.contains('['), "{question}");
    let answer = |client: &Client, state: &Value, answer: Value| {
        let answers = json!({ "confirm": answer });
        let call = json!({ "name": "propose_refund", "arguments": damaged("5208"), "requestState": state, "inputResponses": answers });
        client.ask("tools/call", call)
    };
    let (state, yes) = (&asked["requestState"], json!({ "action": "accept", "content": { "confirm": true } }));

    for no_answer in [json!({ "action": "cancel" }), json!({ "action": "accept", "content": {} }), json!("yes")] {
        let outcome = &answer(&arjun, state, no_answer)["structuredContent"];
        assert_eq!((&outcome["outcome"], &outcome["link"]), (&json!("offered"), &Value::Null));
    }
    assert_eq!(answer(&priya, state, yes.clone())["isError"], true);
    assert_eq!(answer(&arjun, &json!("made-up"), yes.clone())["isError"], true);
    assert_eq!(statuses(&api), ["offered"]);
    for _ in 0..2 {
        assert_eq!(answer(&arjun, state, yes.clone())["structuredContent"]["refund"]["status"], "issued");
    }
    assert_eq!(arjun.result("propose_refund", damaged("5208"))["outcome"], "refused");
    assert_eq!(statuses(&api), ["issued"]);
}

#[test]
fn a_link_answers_its_offer_only_when_posted_from_its_page_and_ends_with_its_key() {
    let api = Api::demo();
    let priya = Client::of(&api, "priya");
    let path = link_path(&api, &priya.result("propose_refund", damaged("4471")));
    let accept = || api.at(Method::POST, &path).form(&[("accept", "true")]);
    assert_says(&fetch(&api, api.at(Method::GET, &format!("{path}?accept=true"))).1, &["Yes, refund ₹2,499"]);
    assert_eq!(fetch(&api, accept().header("origin", "https://other.example")).0, 403);
    assert_eq!(statuses(&api), ["offered"]);

    assert_says(&fetch(&api, accept()).1, &["Awaiting approval"]);
    assert_says(
        &api.ok(api.get("/approvals"))["approvals"][0]["customer_words"].to_string(),
        &["sent by your assistant"],
    );
    api.place.succeed(&["keys", "revoke", &priya.key_id]);
    assert_eq!(fetch(&api, api.at(Method::GET, &path)).0, 404);
}

#[test]
fn the_table_refuses_asks_and_hands_over_as_in_chat() {
    let api = Api::demo();
    let priya = Client::of(&api, "priya");
    for (arguments, outcome, words) in [
        (damaged("#3918"), "refused", "10-day"),
        (json!({ "order_id": 4471, "reason": "not_given" }), "asked", "What went wrong"),
        (json!({ "order_id": "4471", "reason": "damaged", "amount": "-5" }), "asked", "up to ₹2,499"),
        (json!({ "order_id": "4471", "reason": "damaged", "amount": 9_999 }), "asked", "up to ₹2,499"),
        (json!({ "order_id": "4471", "reason": "damaged", "items": "laptop" }), "asked", "Which items"),
        (json!({ "order_id": "4471", "reason": "other" }), "handed_over", ""),
    ] {
        let result = priya.result("propose_refund", arguments);
        assert_eq!(result["outcome"], outcome, "{result}");
        assert_says(&text(&result["message"]), &[words]);
    }
    assert!(statuses(&api).is_empty());
    let part = priya.result("propose_refund", json!({ "order_id": "4471", "reason": "damaged", "amount": 900.5 }));
    assert_eq!(part["refund"]["amount_minor"], 90_050);
}

#[test]
fn an_option_or_a_count_picks_part_of_an_order_and_its_name_stays_text_on_the_page() {
    let api = Api::real();
    let item = |name, quantity, price| json!({ "name": name, "quantity": quantity, "price_minor": price });
    let items = [item("Mug <b>blue</b>", 3, 30_000), item("Teapot", 2, 50_000)];
    let order = json!({ "order_id": "A1", "customer": { "id": "c" }, "paid_minor": 80_000, "state": "delivered", "items": items });
    api.ok(api.put_orders(json!([order])));
    let client = Client::of(&api, "c");
    let propose = |items: &Value| {
        client.result("propose_refund", json!({ "order_id": "A1", "reason": "damaged", "items": items }))
    };
    assert_eq!(propose(&json!("one teapot"))["refund"]["amount_minor"], 25_000);
    let how_many = propose(&propose(&Value::Null)["options"][0]);
    let offer = propose(&how_many["options"][1]);
    assert_eq!(offer["refund"]["amount_minor"], 20_000, "{how_many}");
    let page = fetch(&api, api.at(Method::GET, &link_path(&api, &offer))).1;
    assert!(page.contains("blue") && !page.contains("<b>"), "{page}");
}
