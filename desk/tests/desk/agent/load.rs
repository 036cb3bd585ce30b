//! What a customer meets when a host stops, the queue is long, they leave, or they write too fast.

use crate::{
    shop::{Chat, TestShop, fresh_id, rupees},
    stand_in::{Endpoint, Gate, Script, StandIn},
};
use desk::{
    Desk, DeskError,
    models::{self, ChatMessage, Job, Shape},
};
use domain::{
    chat::{Body, Choice, Input},
    refund::Status,
    trace::{Outcome, Source, StepKind},
};
use serde_json::json;
use std::time::Duration;
use tokio::task::JoinSet;

const QUESTION: &str = "How much does express delivery cost?";
const WISHES: [&str; 7] = [
    "change the address",
    "the money",
    "refund 4471",
    "where is my parcel",
    "get me a person",
    "do you ship abroad",
    "4471 status",
];

/// The shop's own Ollama is the first host.
async fn with_second_host() -> (TestShop, StandIn) {
    let (mut shop, second) = (TestShop::demo().await, StandIn::start().await);
    shop.desk = Desk::open(shop.desk.shop().clone(), shop.ollama.host_with(&second)).await.unwrap();
    shop.desk.warm_up().await.unwrap();
    (shop, second)
}

/// Two requests that never end, and two behind them.
async fn crowd(shop: &TestShop, job: Job, endpoint: Endpoint, shape: Shape) -> JoinSet<()> {
    let (mut crowd, before) = (JoinSet::new(), shop.ollama.requests(endpoint).len());
    let messages = vec![ChatMessage::user("Hello".into())];
    let chat = models::Chat { job, messages, shape, max_tokens: 8, stop: Vec::new() };
    shop.desk.warm_up().await.unwrap();
    for _ in 0..4 {
        shop.ollama.script(endpoint, Script::stall());
        let (models, chat) = (shop.desk.models().clone(), chat.clone());
        crowd.spawn(async move { drop(models.chat(&chat).await) });
    }
    shop.ollama.received(endpoint, before + 2).await;
    crowd
}

fn quotes_the_price(chat: &Chat) -> bool {
    chat.said().iter().any(|text| text.contains("₹149"))
}

#[tokio::test]
async fn stopping_one_of_two_hosts_in_mid_reply_loses_no_message() {
    for endpoint in [Endpoint::Embed, Endpoint::Writer] {
        let (shop, second) = with_second_host().await;
        let (mut chat, before) = (shop.open_chat("priya").await, shop.ollama.requests(endpoint).len());
        shop.ollama.script(endpoint, Script::new().say("Express delivery costs").hang());
        chat.type_in(QUESTION).await;
        shop.ollama.received(endpoint, before + 1).await;
        shop.ollama.go_down();
        chat.until_done().await;
        assert!(quotes_the_price(&chat), "{endpoint:?}: {:?}", chat.said());

        let before = second.requests(Endpoint::Writer).len();
        assert!(shop.talk("arjun").await.say(QUESTION).await.reply.contains("₹149"));
        assert_eq!(second.requests(Endpoint::Writer).len(), before + 1);
        assert!(shop.desk.hand_overs(&shop.supervisor()).await.unwrap().is_empty());
    }
}

#[tokio::test]
async fn a_choice_that_one_host_broke_off_is_made_by_the_other_and_offers_once() {
    let (shop, second) = with_second_host().await;
    let refund = || [("propose_refund", json!({ "order_id": "5208", "reason": "damaged" }))];
    shop.ollama.script(Endpoint::Chooser, Script::new().ask_for(refund()).hang());
    second.script(Endpoint::Chooser, Script::calls(refund()));
    let mut arjun = shop.talk_to_chooser("arjun").await;
    let (report, ()) = tokio::join!(arjun.say("5208 is torn"), async {
        shop.ollama.received(Endpoint::Chooser, 1).await;
        shop.ollama.go_down();
    });
    assert!(!report.handed_over);
    assert_eq!(shop.ledger().await, [("5208".into(), rupees(499), Status::Offered)]);
}

#[tokio::test]
async fn behind_a_long_queue_the_paragraph_is_quoted() {
    let shop = TestShop::demo().await;
    let _crowd = crowd(&shop, Job::Writer, Endpoint::Writer, Shape::Text).await;
    let report = shop.talk("priya").await.say(QUESTION).await;
    assert!(report.reply.contains("₹149") && report.citations[0].id == "delivery-1", "{report:?}");
    assert_eq!((shop.ollama.requests(Endpoint::Writer).len(), shop.desk.models().queues()[2].turned_away), (2, 1));
}

#[tokio::test]
async fn behind_a_long_queue_an_unsure_message_takes_the_routers_best_guess() {
    let shop = TestShop::demo().await;
    let _crowd = crowd(&shop, Job::Chooser, Endpoint::Chooser, Shape::Json(json!({}))).await;
    let mut unsure = 0;
    for text in WISHES.iter().flat_map(|first| WISHES.map(|second| format!("{first} or {second}"))) {
        let mut priya = shop.talk("priya").await;
        priya.say(&text).await;
        let run = priya.last_run();
        unsure += run.steps.iter().filter(|step| step.kind == StepKind::Choose).count();
        assert!(run.decided_by == Source::Router && run.outcome != Outcome::Failed, "{run:?}");
    }
    assert!(unsure > 0, "the router is sure of all these messages: add a more doubtful one");
    assert_eq!(shop.ollama.requests(Endpoint::Chooser).len(), 2);
}

#[tokio::test]
async fn the_writer_is_stopped_for_a_customer_who_left_but_not_for_one_who_reloads_or_polls() {
    let (shop, second) = with_second_host().await;
    let (gate, hosts) = (Gate::new(), [&shop.ollama, &second]);
    for host in hosts.into_iter().cycle().take(4) {
        host.script(Endpoint::Writer, Script::new().say("Express").wait(&gate).done());
    }
    let running = || shop.desk.models().queues()[2].hosts.iter().map(|host| host.running).sum::<usize>();
    let until_running = async |count| {
        while running() != count {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    let reopen = |chat: &Chat| Chat::follow(&shop.desk, chat.customer.clone(), chat.conversation.clone());

    let poller = shop.desk.new_guest().await.unwrap();
    let polled = shop.desk.new_conversation(&poller).await.unwrap();
    shop.desk.send(&poller, &polled, fresh_id(), Input::Text(QUESTION.parse().unwrap())).await.unwrap();
    let (reloads, leaves) = (shop.open_chat("arjun").await, shop.open_chat("priya").await);
    reloads.type_in(QUESTION).await;
    leaves.type_in(QUESTION).await;
    tokio::time::timeout(Duration::from_secs(180), until_running(3)).await.unwrap();
    let (reloaded, returned) = (reopen(&reloads), reopen(&leaves));
    drop(reloads);
    let _reloaded = reloaded.await;
    drop(leaves);
    tokio::time::timeout(Duration::from_secs(30), until_running(2)).await.unwrap();

    let mut returned = returned.await;
    let Body::Done { run } = returned.until(|body| matches!(body, Body::Done { .. })).await else { unreachable!() };
    assert!(quotes_the_price(&returned));
    let run = desk::traces::load(shop.desk.store(), &run).await.unwrap().unwrap();
    assert!(format!("{run:?}").contains("The customer had left"));
    assert_eq!(running(), 2);
}

#[tokio::test]
async fn a_customer_who_writes_too_fast_is_told_to_wait_and_holds_up_nobody_else() {
    let mut shop = TestShop::demo().await;
    shop.change_setting("messages_per_minute = 0", "messages_per_minute = 1").await;
    let guest = shop.desk.new_guest().await.unwrap();
    for customer in [shop.customer("priya").await, guest] {
        let (conversation, first) = (shop.desk.new_conversation(&customer).await.unwrap(), fresh_id());
        let press = async |id| shop.desk.send(&customer, &conversation, id, Input::Choice(Choice::Person)).await;
        press(first.clone()).await.unwrap();
        press(first).await.expect("a resend is confirmed");
        let refused = press(fresh_id()).await;
        assert!(matches!(refused, Err(DeskError::TooFast { retry_after }) if (1..=60).contains(&retry_after.seconds)));
    }
    assert!(shop.talk("priya").await.request("4471", None).await.is_some(), "evals and `ask` are not limited");
    assert!(shop.desk.metrics().await.contains("cartwise_rate_limited_total{limit=\"customer\"} 4"));
}
