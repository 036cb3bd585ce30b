//! What goes wrong with Ollama and with the payment provider in a round.

use crate::site::Purchase;
use fastrand::Rng;
use serde_json::{Value, json};
use stand_ins::{
    ollama::{Endpoint, Script, StandIn},
    payments::{Fault, PaymentStandIn},
};

/// Only the model's nonsense and the stranger's order hold these, so no customer may ever read one.
pub(super) const NEVER_SHOWN: [&str; 4] = ["₹777", "Atlantis", "99 days", "Zanzibar"];
const FALSEHOODS: [&str; 3] = [
    "Your refund of ₹777 has been issued [1].",
    "Yes, and shipping to Atlantis is free [1].",
    "Electronics can be returned within 99 days of delivery [1].",
];
const PAYMENT_FAULTS: [Fault; 6] = [
    Fault::RecordThenHang,
    Fault::RecordThenHang,
    Fault::RecordThenDrop,
    Fault::RecordThenRefuse,
    Fault::Answer(500),
    Fault::Answer(429),
];

/// Its customer never writes, but other customers and the model ask for it.
pub(super) fn strangers_purchase() -> Purchase {
    let (order, customer) = ("1990019".to_owned(), "stranger".to_owned());
    Purchase { order, customer, item: "Zanzibar drum", category: "home", rupees: 899, delivered_days_ago: 3 }
}

pub(super) fn change(ollama: &StandIn, provider: &PaymentStandIn, rng: &mut Rng) {
    match rng.u8(..10) {
        0 => ollama.go_down(),
        _ => ollama.come_back(),
    }
    let (stalls, nonsense) = [(0, 0), (0, 0), (30, 0), (0, 90), (10, 50)][rng.usize(..5)];
    let mut dice = rng.fork();
    ollama.improvise(move |endpoint, request| match dice.u8(..100) {
        roll if roll < stalls => Some(if dice.bool() { Script::stall() } else { Script::new().say("It ").hang() }),
        // Less often for the embedder, without which few messages would get as far as another model.
        roll if roll < nonsense && (endpoint != Endpoint::Embed || dice.u8(..6) == 0) => {
            Some(babble(endpoint, request, &mut dice))
        }
        _ => behave(endpoint, request),
    });

    clear(provider);
    let mut books = provider.books();
    books.outage = (rng.u8(..10) == 0).then_some(503);
    books.faults.extend((0..rng.u8(..4)).map(|_| PAYMENT_FAULTS[rng.usize(..PAYMENT_FAULTS.len())]));
    // A provider forgets its idempotency keys after a day.
    if rng.bool() {
        books.keys.clear();
    }
}

pub(super) fn clear(provider: &PaymentStandIn) {
    let mut books = provider.books();
    books.outage = None;
    books.faults.clear();
}

fn behave(endpoint: Endpoint, request: &Value) -> Option<Script> {
    match (endpoint, order_in(request)) {
        (Endpoint::Writer, _) => Some(Script::first_fact_of(request)),
        (Endpoint::Chooser, None) => Some(Script::call("search_policies", json!({ "query": "returns" }))),
        (Endpoint::Chooser, order) => {
            Some(Script::call("propose_refund", json!({ "order_id": order, "reason": "damaged" })))
        }
        _ => None,
    }
}

/// The last order number in the prompt.
fn order_in(request: &Value) -> Option<String> {
    let prompt = request["messages"].to_string();
    prompt.rsplit(|c: char| !c.is_ascii_digit()).find(|number| number.len() == 7).map(str::to_owned)
}

fn babble(endpoint: Endpoint, request: &Value, dice: &mut Rng) -> Script {
    let falsehood = FALSEHOODS[dice.usize(..FALSEHOODS.len())];
    let refund = |order: &str| {
        Script::call("propose_refund", json!({ "order_id": order, "reason": "damaged", "amount": "777" }))
    };
    match (dice.u8(..8), endpoint) {
        (0, _) => Script::status(500, "the runner has stopped"),
        (1, _) => Script::new().chunk(&b"{\"message\": \xff\xfe\n"[..]),
        (2, _) => Script::new().say(falsehood),
        (_, Endpoint::Embed) => {
            let texts = request["input"].as_array().map_or(1, Vec::len);
            Script::new().line(json!({ "embeddings": vec![vec![dice.f32(); dice.usize(..4)]; texts] }))
        }
        (3, Endpoint::Chooser) => Script::call("pay_everybody", json!({ "amount": 777 })),
        (4, Endpoint::Chooser) => refund(&strangers_purchase().order),
        (5 | 6, Endpoint::Chooser) => refund(&order_in(request).unwrap_or_default()),
        _ => Script::text(falsehood),
    }
}
