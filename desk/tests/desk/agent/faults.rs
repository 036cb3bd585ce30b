//! An accepted message is answered or is in the inbox, whatever becomes of Ollama or of the process.

use crate::{
    shop::{Chat, TestShop, fresh_id, rupees},
    stand_in::{Endpoint, Script, StandIn},
};
use desk::models::ModelSettings;
use domain::{
    chat::{Body, Choice, Input},
    inbox::Decision,
    refund::Status,
    time::HOUR_MS,
};

#[tokio::test]
async fn with_ollama_down_the_message_is_kept_and_buttons_and_approvals_still_work() {
    let shop = TestShop::demo().await;
    shop.ollama.go_down();
    let mut priya = shop.talk("priya").await;
    let report = priya.say("Can I pay by UPI?").await;
    assert!(report.handed_over && report.reply.contains("Your message is saved"));
    assert!(priya.0.failure().unwrap().contains("Ollama"));
    assert_eq!(shop.desk.hand_overs(&shop.supervisor()).await.unwrap()[0].last_message, "Can I pay by UPI?");

    let offer = priya.request("4471", None).await.unwrap();
    priya.say("yes").await;
    shop.desk.decide(&shop.supervisor(), &offer.id, Decision::Approve).await.unwrap();
    assert_eq!(shop.ledger().await, [("4471".into(), rupees(2_499), Status::Issued)]);
}

#[tokio::test]
async fn a_message_sent_again_after_ollama_stopped_shows_the_outcome_again_and_refunds_once() {
    const TEXT: &str = "Order 5208 arrived torn, please refund it";
    let shop = TestShop::demo().await;
    let mut arjun = shop.talk("arjun").await;
    arjun.say(TEXT).await;
    shop.ollama.go_down();
    arjun.accept_offers().await;

    for report in [arjun.0.report().await.unwrap(), arjun.say(TEXT).await] {
        assert!(report.reply.contains("₹499 on order 5208 was issued"), "{report:?}");
    }
    assert_eq!(shop.ledger().await, [("5208".into(), rupees(499), Status::Issued)]);
}

#[tokio::test]
async fn a_stalled_ollama_ends_in_a_hand_over() {
    let shop = TestShop::with_models(ModelSettings { timeout_seconds: 1, ..StandIn::settings() }).await;
    shop.desk.warm_up().await.unwrap();
    shop.ollama.script(Endpoint::Embed, Script::stall());
    assert!(shop.talk("priya").await.say("Can I pay by UPI?").await.handed_over);
}

#[tokio::test]
async fn a_button_does_not_wait_behind_a_stalled_turn() {
    let shop = TestShop::demo().await;
    let mut arjun = shop.talk("arjun").await;
    let offer = arjun.request("5208", None).await.unwrap();
    let mut chat = Chat::follow(&shop.desk, shop.customer("arjun").await, arjun.0.conversation().clone()).await;
    shop.ollama.script(Endpoint::Embed, Script::stall());
    chat.type_in("how long will it take?").await;
    shop.ollama.received(Endpoint::Embed, 1).await;

    chat.send(fresh_id(), Input::Choice(Choice::Answer { refund: offer.id, accept: true })).await;
    chat.until(|body| matches!(body, Body::Said { text, .. } if text.contains("was issued"))).await;
    assert!(!chat.said().iter().any(|text| text.contains("Your message is saved")));
}

#[tokio::test]
async fn a_message_that_a_dead_process_accepted_is_answered_by_the_next() {
    let mut shop = TestShop::demo().await;
    let chat = shop.open_chat("arjun").await;
    shop.ollama.script(Endpoint::Embed, Script::stall());
    chat.type_in("Order 5208 arrived torn, please refund it").await;
    shop.ollama.received(Endpoint::Embed, 1).await;

    shop.desk.store().close().await;
    shop.restart().await;
    // Alone with a SQLite file, it need not wait for the claim to run out, which by this clock would take an hour.
    shop.desk.clock().advance(if shop.desk.store().is_postgres() { HOUR_MS } else { -HOUR_MS });
    let mut chat = Chat::follow(&shop.desk, chat.customer, chat.conversation).await;
    chat.until_done().await;
    assert!(matches!(chat.said()[..], [offer] if offer.starts_with("I can refund ₹499")));
}

#[tokio::test]
async fn a_writer_whose_stream_breaks_is_a_traced_failure_and_the_paragraph_is_quoted() {
    let shop = TestShop::demo().await;
    shop.ollama.script(Endpoint::Writer, Script::new().say("Express delivery costs").error("the runner crashed"));
    let mut priya = shop.talk("priya").await;
    let report = priya.say("How much does express delivery cost?").await;
    assert!(report.reply.contains("₹149") && report.citations[0].id == "delivery-1", "{report:?}");
    assert!(
        priya.last_run().steps.iter().any(|step| step.error.as_ref().is_some_and(|it| it.contains("runner crashed")))
    );
}
