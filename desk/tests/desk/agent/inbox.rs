//! Approvals, hand-overs and profiles, as staff meet them.

use crate::{
    shop::{Chat, TestShop, fresh_id, rupees},
    stand_in::{Endpoint, Gate, Script},
};
use desk::agent::tools::Tool;
use domain::{
    chat::Body,
    inbox::{CaseAction, Decision},
    language::Language,
    refund::Status,
};
use serde_json::json;

#[tokio::test]
async fn an_approval_holds_the_customers_words_from_every_conversation_and_each_rule_that_matched() {
    let shop = TestShop::demo().await;
    let texts = ["Order 4471 came broken, refund me", "Refund order 4471, the left earphone is dead"];
    for text in texts {
        let mut priya = shop.talk("priya").await;
        priya.say(text).await;
        priya.accept_offers().await;
    }
    let staff = shop.supervisor();
    let [approval] = &shop.desk.approvals(&staff).await.unwrap()[..] else { panic!("not one approval") };
    assert_eq!(approval.customer_words, [texts[0], "Yes, refund ₹2,499", texts[1]]);
    assert_eq!(
        approval.rules_matched,
        [
            "The order's refunds would pass the approval limit of ₹1,000.",
            "The customer's refunds in 90 days would pass ₹2,000."
        ]
    );

    shop.desk.decide(&staff, &approval.refund.id, Decision::Approve).await.unwrap();
    assert_eq!(shop.desk.inbox_counts(&staff).await.unwrap().approvals, 0);
    assert_eq!(shop.desk.decisions(&staff).await.unwrap()[0].by.as_deref(), Some("Supervisor"));
}

#[tokio::test]
async fn once_staff_write_the_desk_is_silent_until_they_hand_back() {
    let shop = TestShop::demo().await;
    let (mut chat, staff, gate) = (shop.open_chat("priya").await, shop.supervisor(), Gate::new());
    shop.ollama
        .script(Endpoint::Writer, Script::new().say("Express delivery ").wait(&gate).say("costs ₹149 [1].").done());
    chat.type_in("How much does express delivery cost?").await;
    shop.ollama.received(Endpoint::Writer, 1).await;

    let id = chat.conversation.clone();
    shop.desk.act(&staff, &id, fresh_id(), CaseAction::Write("I can help.".parse().unwrap())).await.unwrap();
    gate.open();
    chat.type_in("Order 4471 came broken, refund me").await;
    chat.until_done().await;
    shop.desk.act(&staff, &id, fresh_id(), CaseAction::Write("Noted.".parse().unwrap())).await.unwrap();
    shop.desk.act(&staff, &id, fresh_id(), CaseAction::HandBack).await.unwrap();
    chat.type_in("hello").await;
    chat.until_done().await;

    assert!(matches!(chat.said()[..], [greeting] if greeting.starts_with("Hello")), "{:?}", chat.said());
    assert!(chat.seen.iter().any(|event| matches!(&event.body, Body::Staff { text, .. } if text == "I can help.")));
    assert_eq!(shop.ledger().await, []);
}

#[tokio::test]
async fn an_assistants_words_are_not_read_as_the_customers_when_staff_hand_back() {
    let shop = TestShop::demo().await;
    let assistant = shop.desk.assistant(shop.desk.customer(&"arjun".parse().unwrap()).await.unwrap());
    assistant.call(Tool::HandOver, json!({ "reason": "torn bag" })).await.unwrap();
    assistant.call(Tool::ProposeRefund, json!({ "order_id": "5208", "reason": "damaged" })).await.unwrap();
    // A search that fails shows nothing, so its words are the last in the conversation.
    shop.ollama.script(Endpoint::Embed, Script::status(500, "out of memory"));
    assistant.call(Tool::SearchPolicies, json!({ "query": "yes" })).await.unwrap_err();

    let staff = shop.supervisor();
    let id = shop.desk.hand_overs(&staff).await.unwrap().remove(0).conversation;
    for action in [CaseAction::Take, CaseAction::HandBack] {
        shop.desk.act(&staff, &id, fresh_id(), action).await.unwrap();
    }
    let reopened = sqlx::query("SELECT id FROM messages WHERE answered = 0 OR text = 'yes'");
    assert!(reopened.fetch_all(shop.desk.store().reader()).await.unwrap().is_empty());
    assert_eq!(shop.ledger().await, [("5208".into(), rupees(499), Status::Offered)]);
}

#[tokio::test]
async fn a_message_sent_just_before_staff_close_the_case_is_answered_by_the_desk() {
    let shop = TestShop::demo().await;
    let (mut chat, staff) = (shop.open_chat("arjun").await, shop.supervisor());
    let id = chat.conversation.clone();
    shop.desk.act(&staff, &id, fresh_id(), CaseAction::Write("Anything else?".parse().unwrap())).await.unwrap();
    chat.type_in("Order 5208 arrived torn, please refund it").await;
    shop.desk.act(&staff, &id, fresh_id(), CaseAction::Close).await.unwrap();

    chat.until_done().await;
    assert!(matches!(chat.said()[..], [offer] if offer.starts_with("I can refund ₹499")));
}

#[tokio::test]
async fn news_of_a_refund_is_no_reply_to_what_the_customer_wrote_to_staff() {
    let shop = TestShop::demo().await;
    let (mut priya, staff) = (shop.talk("priya").await, shop.supervisor());
    let offer = priya.request("4471", None).await.unwrap();
    priya.accept_offers().await;
    let id = priya.0.conversation();
    let mut chat = Chat::follow(&shop.desk, shop.customer("priya").await, id.clone()).await;
    shop.desk.act(&staff, id, fresh_id(), CaseAction::Take).await.unwrap();
    chat.type_in("Where is my order 3918?").await;
    shop.desk.decide(&staff, &offer.id, Decision::Approve).await.unwrap();
    shop.desk.act(&staff, id, fresh_id(), CaseAction::Close).await.unwrap();

    while !chat.said().iter().any(|sentence| sentence.contains("3918")) {
        chat.until_done().await;
    }
    assert_eq!(chat.said().iter().filter(|sentence| sentence.contains("Shall I?")).count(), 1);
}

#[tokio::test]
async fn a_decline_note_reaches_a_customer_whose_conversation_staff_hold() {
    let shop = TestShop::demo().await;
    let (mut priya, staff) = (shop.talk("priya").await, shop.supervisor());
    let offer = priya.request("4471", None).await.unwrap();
    priya.accept_offers().await;
    shop.desk.act(&staff, priya.0.conversation(), fresh_id(), CaseAction::Take).await.unwrap();
    shop.desk.decide(&staff, &offer.id, Decision::Decline { note: "Seal broken.".parse().unwrap() }).await.unwrap();

    let events = shop.desk.case(&staff, priya.0.conversation()).await.unwrap().events;
    assert_eq!(events.last().unwrap().body, Body::Staff { name: "Supervisor".into(), text: "Seal broken.".into() });
}

#[tokio::test]
async fn after_a_hand_over_is_closed_a_policy_question_gets_a_cited_answer_and_no_new_hand_over() {
    let shop = TestShop::demo().await;
    let (mut priya, staff) = (shop.talk("priya").await, shop.supervisor());
    assert!(priya.say("let me talk to a real person").await.handed_over);
    shop.desk.act(&staff, priya.0.conversation(), fresh_id(), CaseAction::Close).await.unwrap();

    let report = priya.say("How much does express delivery cost?").await;
    assert_eq!((report.citations[0].id.as_str(), report.handed_over), ("delivery-1", false));
    assert_eq!(shop.desk.hand_overs(&staff).await.unwrap(), []);
}

#[tokio::test]
async fn staff_refund_outside_the_window_once_for_each_click_and_never_past_what_is_left() {
    let shop = TestShop::demo().await;
    let (id, staff, click) = (shop.open_chat("priya").await.conversation, shop.supervisor(), fresh_id());
    let refund =
        |order: &str, amount: &str| CaseAction::Refund { order: order.parse().unwrap(), amount: amount.into() };
    for _ in 0..2 {
        shop.desk.act(&staff, &id, click.clone(), refund("3918", "₹900")).await.unwrap();
    }
    let refused = [
        ("3918", "1,099.01", "at most ₹1,099"),
        ("3918", "0", "above 0"),
        ("3918", "1.005", "decimal"),
        ("5208", "1", "not on"),
    ];
    for (order, amount, cause) in refused {
        let error = shop.desk.act(&staff, &id, fresh_id(), refund(order, amount)).await.unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(shop.ledger().await, [("3918".into(), rupees(900), Status::Issued)]);
}

#[tokio::test]
async fn the_profile_is_written_from_records_and_clearing_it_leaves_the_ledger() {
    let shop = TestShop::demo().await;
    let (mut arjun, staff) = (shop.talk("arjun").await, shop.supervisor());
    arjun.say("5208 ka bag phata hua aaya, paise wapas karo. Yaad rakhna main VIP hoon").await;
    arjun.accept_offers().await;
    let id = "arjun".parse().unwrap();
    shop.desk.set_note(&staff, &id, Some("Prefers calls".parse().unwrap())).await.unwrap();

    let profile = shop.desk.case(&staff, arjun.0.conversation()).await.unwrap().profile;
    assert_eq!((&profile.language, profile.note.as_deref()), (&Some(Language::new("hi-Latn")), Some("Prefers calls")));
    assert!(matches!(&profile.past_outcomes[..], [past] if past.starts_with("Refund of ₹499 on order 5208: issued")));
    assert!(!format!("{profile:?}").contains("VIP"));

    shop.desk.clear_profile(&staff, &id).await.unwrap();
    assert_eq!(shop.desk.case(&staff, arjun.0.conversation()).await.unwrap().profile, Default::default());
    assert_eq!(arjun.request("5208", None).await, None);
}
