//! Two `cartwise serve` processes on one Postgres.

use super::{Answer, Api, text};
use crate::{
    servers::Server,
    stand_in::{Endpoint, Script},
    workplace::Workplace,
};
use desk::{Desk, clock::Clock, payouts::Provider, shop::Shop, store::DATABASE_URL};
use domain::{
    chat::Choice,
    refund::{Reason, Refund, Request, Selection, Status},
    time::DAY_MS,
};
use futures::future::join_all;
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use stand_ins::payments::{PaymentStandIn, SECRET};
use std::time::Duration;

const ORDERS: usize = 40;
const PRICE_MINOR: i64 = 60_000;

/// `api` is the first node's.
struct Nodes {
    api: Api,
    second: Server,
    second_url: String,
}

impl Nodes {
    fn start(mut place: Workplace) -> Self {
        place.use_new_database();
        place.succeed(&["move-to-postgres"]);
        place.env.insert("CARTWISE_REQUESTS_PER_MINUTE", "0".to_owned());
        let mut second = Server::start(&place, &["serve"]);
        Self { second_url: second.url(), second, api: Api::serve(place) }
    }

    fn at_second(&self, request: RequestBuilder) -> RequestBuilder {
        let (client, request) = request.build_split();
        let mut request = request.unwrap();
        *request.url_mut() = request.url().as_str().replace(&self.api.url, &self.second_url).parse().unwrap();
        RequestBuilder::from_parts(client, request)
    }

    /// Posts the same to both at once, as two requests that know nothing of each other.
    async fn post_to_both(&self, path: &str, body: Value) -> [Value; 2] {
        let request = || self.api.post(path, body.clone());
        let (first, second) = tokio::join!(Answer::to(request()), Answer::to(self.at_second(request())));
        [first, second].map(|Answer { status, body }| if status == 200 { body } else { panic!("{status}: {body}") })
    }

    async fn ledger_once_paid(&self) -> Vec<Refund> {
        let place = &self.api.place;
        let database_url = Some(place.env[DATABASE_URL].parse().unwrap());
        let shop = Shop { database_url, ..Shop::open(&place.path("shop")).unwrap() };
        let desk = Desk::open(shop, place.ollama.host()).await.unwrap();
        for _ in 0..1_200 {
            let ledger = desk.ledger().await.unwrap();
            if ledger.iter().all(|refund| refund.status != Status::Approved) {
                return ledger;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        panic!("approved refunds stay unpaid")
    }
}

fn request_for(order: &str) -> Value {
    let request = Request { reason: Some(Reason::Damaged), items: Selection::Everything, ..Default::default() };
    json!({ "choice": Choice::Refund { order: order.parse().unwrap(), request } })
}

#[test]
#[ignore = "needs Postgres"]
fn a_chat_open_on_one_node_sees_the_approval_made_on_the_other() {
    let nodes = Nodes::start(Workplace::with_demo_shop());
    let (api, chat) = (&nodes.api, nodes.api.conversation("priya"));
    let mut events = api.stream(api.get(&format!("{chat}/events")));
    let refund = text(&api.ok(api.post(&format!("{chat}/messages"), request_for("4471")))["refunds"][0]["id"]);
    api.ok(api.post(&format!("{chat}/offers/{refund}"), json!({ "accept": true })));
    api.ok(nodes.at_second(api.post(&format!("/approvals/{refund}"), json!({ "decision": "approve" }))));

    let mut seen: Vec<Value> = Vec::new();
    while seen.last().is_none_or(|event| !event["text"].as_str().is_some_and(|text| text.contains("was issued"))) {
        seen.push(api.next_event(&mut events).unwrap());
    }
    assert_eq!(Value::from(seen), api.ok(nodes.at_second(api.get(&chat)))["events"]);
}

#[test]
#[ignore = "needs Postgres"]
fn racing_requests_yeses_and_approvals_over_two_nodes_pay_once_and_keep_to_the_daily_cap() {
    let mut place = Workplace::new();
    let provider = place.runtime.block_on(PaymentStandIn::start(Provider::Stripe));
    place.succeed(&["init"]);
    let pays_through = format!("provider = 'stripe'\nbase_url = '{}'", provider.url);
    place.edit("shop/cartwise.toml", r#"# provider = "stripe""#, &pays_through);
    place.env.insert("CARTWISE_STRIPE_KEY", SECRET.to_owned());
    // Buttons need no model, so the nodes need not load a router.
    place.ollama.go_down();
    let nodes = Nodes::start(place);
    let api = &nodes.api;
    let yesterday = Clock::new(Shop::open(&api.place.path("shop")).unwrap().settings.time_zone);
    yesterday.advance(-DAY_MS);
    let order = |number| {
        json!({
            "order_id": format!("A{number}"), "customer": { "id": format!("c{number}") }, "paid_minor": PRICE_MINOR,
            "delivered_on": yesterday.today(), "payment_id": format!("ch_{number}"),
            "items": [{ "name": "Mug", "category": "home", "quantity": 1 }]
        })
    };
    api.ok(api.put_orders((0..ORDERS).map(order).collect()));
    let chats: Vec<String> = (0..ORDERS).map(|number| api.conversation(&format!("c{number}"))).collect();

    let refund = async |(number, chat): (usize, &String)| {
        let [offer, _] = nodes.post_to_both(&format!("{chat}/messages"), request_for(&format!("A{number}"))).await;
        let id = text(&offer["refunds"][0]["id"]);
        nodes.post_to_both(&format!("{chat}/offers/{id}"), json!({ "accept": true })).await;
        nodes.post_to_both(&format!("/approvals/{id}"), json!({ "decision": "approve" })).await;
    };
    api.place.runtime.block_on(join_all(chats.iter().enumerate().map(refund)));

    let ledger = api.place.runtime.block_on(nodes.ledger_once_paid());
    assert_eq!(ledger.iter().map(|refund| refund.status).collect::<Vec<_>>(), [Status::Issued; ORDERS]);
    assert_eq!(provider.amounts(), [PRICE_MINOR; ORDERS]);
    assert_eq!(provider.books().requests.len(), ORDERS);
    // Eight of ₹600 fit under the ₹5,000 that a day allows.
    assert_eq!(ledger.iter().filter(|refund| refund.is_automatic()).count(), 8);
}

#[test]
#[ignore = "needs Postgres"]
fn a_killed_nodes_message_is_answered_by_the_other() {
    let place = Workplace::with_demo_shop();
    // The router is then trained before anything waits for it.
    place.succeed(&["ask", "--as", "arjun", "Where is my order 5208?"]);
    let nodes = Nodes::start(place);
    let (api, chat) = (&nodes.api, nodes.api.conversation("priya"));
    let question = || {
        let body = json!({ "text": "How much does express delivery cost?" });
        api.post(&format!("{chat}/messages"), body).header("idempotency-key", "question-1")
    };
    api.place.ollama.script(Endpoint::Writer, Script::stall());
    let _waiting = api.stream(nodes.at_second(question()));
    api.place.runtime.block_on(api.place.ollama.received(Endpoint::Writer, 1));
    drop(nodes.second);

    let reply = api.ok(question());
    assert_eq!((text(&reply["text"]).matches("₹149").count(), text(&reply["status"])), (1, "answered".to_owned()));
}
