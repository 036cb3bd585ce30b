use super::Api;
use serde_json::{Value, json};

fn order(number: &str) -> Value {
    let items = json!([{ "name": "Mug", "category": "home", "quantity": 2, "price_minor": 80_000 }]);
    json!({ "order_id": number, "customer": { "email": "Asha@Example.com" }, "paid_minor": 80_000, "items": items })
}

fn with(field: &str, value: Value) -> Value {
    let mut order = order("B");
    order[field] = value;
    order
}

fn listed(api: &Api) -> Value {
    api.place.json(&["orders", "list", "--json"])
}

#[test]
fn orders_merge_as_imported_ones_do() {
    let api = Api::real();
    assert_eq!(api.ok(api.put_orders(json!([order("#1001")])))["added"], 1);
    assert_eq!(api.ok(api.put_orders(json!([order("#1001")])))["unchanged"], 1);
    let update = |number| json!({ "order_id": number, "delivered_on": "2026-12-30", "refunded_minor": 10_000 });
    let put = api.ok(api.put_orders(json!([update("1001"), update("unheard-of")])));
    assert_eq!([&put["changed"], &put["not_found"], &put["refunds_recorded"]], [1, 1, 1]);
    assert_eq!(api.ok(api.put_orders(json!([update("1001")])))["refunds_recorded"], 0);
    let expected = json!([{
        "order_id": "#1001", "customer_id": "asha@example.com", "paid_minor": 80_000, "refunded_minor": 10_000,
        "currency": "INR", "delivered_on": "2026-12-30", "items": [{ "name": "Mug", "category": "home", "quantity": 2 }]
    }]);
    assert_eq!(listed(&api), expected);

    let filler = json!({ "id": "guest", "email": "noemail@example.com" });
    let put = api.ok(api.put_orders(json!([with("customer", filler)])));
    assert!(put["notes"].to_string().contains("fillers or malformed: 2"), "{put}");
    assert_eq!(listed(&api)[1]["customer_id"], "order-B");
}

#[test]
fn a_replay_gives_the_first_result_and_does_not_undo_a_later_write() {
    let api = Api::real();
    let first = || api.put_orders(json!([order("B")])).header("idempotency-key", "batch-1");
    let raced = api.race(first());
    assert_eq!(raced.body["added"], 1);
    let cheaper = || api.put_orders(json!([with("paid_minor", json!(70_000))]));
    api.call(cheaper().header("idempotency-key", "batch-1")).assert_refused(409, "another request");
    api.ok(cheaper());
    assert_eq!(api.call(first()), raced);
    assert_eq!(listed(&api)[0]["paid_minor"], 70_000);
}

#[test]
fn one_bad_order_stores_none_and_is_named() {
    let api = Api::real();
    for (bad, status, words) in [
        (with("paid_minor", json!(-1)), 400, "orders[1].paid_minor: an amount cannot be negative"),
        (with("paid_minor", json!(499.5)), 400, "orders[1].paid_minor"),
        (with("paid", json!(1)), 400, "unknown field `paid`"),
        (with("currency", json!("rupees")), 400, "not a currency code"),
        (with("delivered_on", json!("01/02/2027")), 400, "orders[1].delivered_on"),
        (with("order_id", json!("a\u{0}b")), 400, "no control characters"),
        (with("delivered_on", json!("0027-01-02")), 422, "orders[1] (B): the date 0027-01-02"),
        (with("fees_minor", json!(80_001)), 422, "`fees_minor` is more than"),
        (with("payment", json!("unpaid")), 422, "an unpaid order"),
        (with("items", json!([{ "name": "Mug", "quantity": 0 }])), 422, "`quantity` is 0"),
        (with("items", json!(vec![json!({ "name": "Mug" }); 501])), 422, "the limit is 500"),
        (with("tracking", json!("x".repeat(301))), 422, "`tracking` has over 300"),
        (order("#A"), 422, "listed twice"),
    ] {
        api.call(api.put_orders(json!([order("A"), bad]))).assert_refused(status, words);
    }
    let many: Value = (0..1_001).map(|number| order(&number.to_string())).collect();
    api.call(api.put_orders(many)).assert_refused(422, "the limit is 1000");
    assert_eq!(listed(&api), json!([]));
}

#[test]
fn a_demo_shop_takes_no_orders() {
    let api = Api::demo();
    api.call(api.put_orders(json!([order("A")]))).assert_refused(422, "demo shop");
}
