use crate::workplace::{Workplace, assert_says};
use assert_cmd::assert::OutputAssertExt;
use serde_json::{Value, json};

#[test]
fn the_demo_shops_orders_and_refunds_are_listed_with_ollama_down() {
    let place = Workplace::with_demo_shop();
    place.ollama.go_down();

    let orders = place.json(&["orders", "list", "--json"]);
    let mut bag = orders.as_array().unwrap().iter().find(|order| order["order_id"] == "5208").unwrap().clone();
    assert!(bag["delivered_on"].take().is_string());
    assert_eq!(
        bag,
        json!({
            "order_id": "5208", "customer_id": "arjun", "paid_minor": 49_900, "refunded_minor": 0, "currency": "INR",
            "delivered_on": null, "items": [{ "name": "Jute bag, large", "category": "home", "quantity": 1 }],
        })
    );
    assert_says(&place.succeed(&["orders", "list"]), &["4471", "priya", "₹2,499", "Wireless earphones"]);
    assert_eq!(place.json(&["refunds", "list", "--json"]), json!([]));
}

#[test]
fn search_follows_the_files_and_gives_as_many_paragraphs_as_asked() {
    let place = Workplace::with_demo_shop();
    let text = "Gift wrapping costs ₹40 for each parcel.";
    std::fs::write(place.path("shop/policies/gifts.md"), format!("# Gifts\n\n{text}\n")).unwrap();

    let hits = place.json(&["policies", "search", "-k", "2", "--json", "what does gift wrapping cost"]);
    let [best, next] = &hits.as_array().unwrap()[..] else { panic!("not two hits: {hits}") };
    assert_eq!([&best["id"], &best["source"], &best["text"]], ["gifts-0", "gifts.md", text]);
    assert!(best["score"].as_f64() > next["score"].as_f64());
}

#[test]
fn search_names_a_missing_model_and_an_ollama_that_is_down() {
    let place = Workplace::with_demo_shop();
    place.ollama.remove_model("stand-in-embedder");
    place.fail(&["policies", "search", "--json", "returns"], 1, &["stand-in-embedder", "cartwise models pull"]);
    place.ollama.go_down();
    place.fail(&["policies", "search", "--json", "returns"], 1, &["ollama serve"]);
}

#[test]
fn traces_export_gives_a_json_line_for_each_step() {
    let place = Workplace::with_demo_shop();
    let report = place.json(&["ask", "--as", "priya", "--json", "Where is my order 4471?"]);

    let export = place.succeed(&["traces", "export"]);
    let steps: Vec<Value> = export.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let lookup = steps.iter().find(|step| step["tool"] == "get_order").unwrap();
    assert_eq!([&lookup["run"], &lookup["args"]["order_id"]], [&report["run"], &json!("4471")]);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let place = Workplace::with_demo_shop();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    place.command(&["orders", "list"]).stdout(writer).assert().success().stderr("");
}
