//! Several processes on one shop.

use crate::{
    shop::{Chat, TestShop},
    stand_in::{Endpoint, Gate, Script},
};
use desk::Desk;
use domain::chat::Body;

const QUESTION: &str = "How much does express delivery cost?";
const PAST_A_CLAIM_MS: i64 = 60_000;

/// A chat whose question waits at the writer until the gate opens.
async fn held_at_the_writer(shop: &TestShop) -> (Chat, Gate) {
    let (chat, gate) = (shop.open_chat("arjun").await, Gate::new());
    shop.ollama.script(Endpoint::Writer, Script::new().wait(&gate).done());
    chat.type_in(QUESTION).await;
    shop.ollama.received(Endpoint::Writer, 1).await;
    (chat, gate)
}

async fn join(desk: &Desk, chat: &Chat) -> Chat {
    desk.start().await.unwrap();
    Chat::follow(desk, chat.customer.clone(), chat.conversation.clone()).await
}

/// What the desk said in all, once no process has anything left to say.
async fn settled(shop: &TestShop, other: Desk, chat: &Chat) -> Vec<String> {
    tokio::join!(shop.desk.stop(), other.stop());
    let view = shop.another_process().await.chat(&chat.customer, Some(&chat.conversation)).await.unwrap();
    let said = |body| match body {
        Body::Said { text, .. } => Some(text),
        Body::Done { .. } => Some("done".to_owned()),
        _ => None,
    };
    view.events.into_iter().filter_map(|event| said(event.body)).collect()
}

#[track_caller]
fn assert_answered_once(said: &[String]) {
    let count = |words: &str| said.iter().filter(|text| text.contains(words)).count();
    assert_eq!((count("₹149"), count("done")), (1, 1), "{said:?}");
}

#[tokio::test]
async fn a_message_at_another_node_waits_for_the_turn_under_way_which_is_not_taken_over() {
    let shop = TestShop::demo().await;
    let (chat, gate) = held_at_the_writer(&shop).await;
    let other = shop.another_process().await;
    other.warm_up().await.unwrap();
    let mut there = join(&other, &chat).await;
    // A bare "no" is never taken as a part of the message before it, and needs no model.
    there.type_in("no").await;
    there.until(|body| matches!(body, Body::Customer { text, .. } if text == "no")).await;
    tokio::time::sleep(std::time::Duration::from_millis(700)).await;
    gate.open();
    there.until_done().await;
    there.until_done().await;

    let said = settled(&shop, other, &chat).await;
    let turns: Vec<_> = said.split_inclusive(|text| text == "done").collect();
    assert_eq!((turns.len(), shop.ollama.requests(Endpoint::Writer).len()), (2, 1), "{said:?}");
    assert_answered_once(turns[0]);
}

#[tokio::test]
async fn a_silent_nodes_message_is_taken_over_and_that_node_says_nothing_when_it_wakes() {
    let shop = TestShop::demo().await;
    let (chat, gate) = held_at_the_writer(&shop).await;
    let other = shop.another_process().await;
    other.clock().advance(PAST_A_CLAIM_MS);
    join(&other, &chat).await.until_done().await;
    gate.open();
    assert_answered_once(&settled(&shop, other, &chat).await);
}

#[tokio::test]
async fn a_node_that_stops_hands_on_the_turn_that_it_cannot_finish() {
    let shop = TestShop::demo().await;
    let (chat, _never_opened) = held_at_the_writer(&shop).await;
    let other = shop.another_process().await;
    shop.desk.stop().await;
    let query = sqlx::query_scalar("SELECT COUNT(*) FROM messages WHERE answered = 0 AND claimed_until > $1");
    let claimed: i64 = query.bind(shop.desk.clock().now().0).fetch_one(other.store().reader()).await.unwrap();
    assert_eq!(claimed, 0);
    join(&other, &chat).await.until_done().await;
    assert_answered_once(&settled(&shop, other, &chat).await);
}

#[tokio::test]
async fn of_two_nodes_edits_to_one_policy_the_second_is_refused_and_both_search_the_first() {
    let shop = TestShop::demo().await;
    let nodes = [shop.desk.clone(), shop.another_process().await];
    let before = std::fs::read_to_string(shop.desk.shop().policies_dir().join("delivery.md")).unwrap();
    let edits = ["₹177", "₹188"].map(|price| before.replace("₹149", price));
    for node in &nodes {
        node.policies().warm_up().await.unwrap();
    }
    let save = |at: usize| nodes[at].policies().save("delivery", &edits[at], Some(&before));
    let (first, second) = tokio::join!(save(0), save(1));
    assert_ne!(first.is_ok(), second.is_ok());
    for node in &nodes {
        let found = node.policies().find(QUESTION, 1).await.unwrap().remove(0).paragraph.text;
        assert!(found.contains(if first.is_ok() { "₹177" } else { "₹188" }), "{found}");
    }
}
