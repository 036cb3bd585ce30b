//! The chat as a page has it: fragments, resent messages and streams that resume.

use crate::{
    shop::{TestShop, fresh_id, rupees},
    stand_in::{Endpoint, Gate, Script},
};
use desk::{DeskError, Reader};
use domain::{
    chat::{Body, Input},
    refund::Status,
};
use futures::StreamExt;

#[tokio::test]
async fn three_quick_fragments_get_one_offer_and_no_stale_question() {
    let shop = TestShop::demo().await;
    shop.desk.warm_up().await.unwrap();
    let mut chat = shop.open_chat("priya").await;
    for fragment in ["earphones came broken", "order 4471", "refund please"] {
        chat.type_in(fragment).await;
    }
    chat.type_in("no").await;
    chat.type_in("hello").await;
    chat.until(|body| matches!(body, Body::Said { text, .. } if text.starts_with("Hello"))).await;

    let said = chat.said();
    assert_eq!(
        said.iter().filter(|text| text.starts_with("I can ask a supervisor to approve ₹2,499")).count(),
        1,
        "{said:?}"
    );
    assert!(!said.iter().any(|text| text.contains("Which order")), "{said:?}");
    assert_eq!(shop.desk.all_refunds().await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_yes_typed_before_the_offer_was_shown_is_no_yes_to_it() {
    let shop = TestShop::demo().await;
    shop.desk.warm_up().await.unwrap();
    let (mut chat, gate) = (shop.open_chat("arjun").await, Gate::new());
    shop.ollama.script(Endpoint::Writer, Script::new().wait(&gate).done());
    chat.type_in("How much does express delivery cost?").await;
    shop.ollama.received(Endpoint::Writer, 1).await;
    chat.type_in("Order 5208 arrived torn, please refund it").await;
    chat.type_in("yes").await;
    gate.open();

    for _ in 0..3 {
        chat.until_done().await;
    }
    assert_eq!(shop.ledger().await, [("5208".into(), rupees(499), Status::Offered)]);
}

#[tokio::test]
async fn a_resent_message_counts_once_and_a_stream_resumes_where_it_stopped() {
    let shop = TestShop::demo().await;
    let (mut chat, id) = (shop.open_chat("priya").await, fresh_id());
    for _ in 0..2 {
        chat.send(id.clone(), Input::Text("hello".parse().unwrap())).await;
    }
    chat.until_done().await;
    let reloaded = shop.desk.chat(&chat.customer, None).await.unwrap();
    assert_eq!((reloaded.events.len(), &reloaded.events), (3, &chat.seen));

    let resumed =
        shop.desk.follow(Reader::Customer(&chat.customer), &chat.conversation, chat.seen[0].id).await.unwrap();
    assert_eq!(resumed.take(2).collect::<Vec<_>>().await, chat.seen[1..]);
}

#[tokio::test]
async fn another_customers_conversation_and_order_are_not_there() {
    let shop = TestShop::demo().await;
    let (hers, arjun) = (shop.open_chat("priya").await.conversation, shop.customer("arjun").await);
    let attempts = [
        shop.desk.chat(&arjun, Some(&hers)).await.map(drop),
        shop.desk.follow(Reader::Customer(&arjun), &hers, 0).await.map(drop),
        shop.desk.send(&arjun, &hers, fresh_id(), Input::Text("hello".parse().unwrap())).await,
        shop.desk.order(&arjun, &"4471".parse().unwrap()).await.map(drop),
    ];
    assert!(attempts.iter().all(|attempt| matches!(attempt, Err(DeskError::NotFound(_)))), "{attempts:?}");
}

#[tokio::test]
async fn an_old_citation_keeps_its_text_after_the_policy_changes() {
    let shop = TestShop::demo().await;
    let mut priya = shop.talk("priya").await;
    priya.say("How many days do I have to return electronics?").await;
    let path = shop.desk.shop().policies_dir().join("returns.md");
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace("within 10 days", "within 3 days")).unwrap();
    assert!(priya.say("How many days do I have to return electronics?").await.reply.contains("within 3 days"));

    let events = shop.desk.chat(&shop.customer("priya").await, None).await.unwrap().events;
    let first = events
        .iter()
        .find_map(|event| if let Body::Said { citations, .. } = &event.body { citations.first() } else { None });
    assert!(first.unwrap().text.contains("within 10 days"));
}
