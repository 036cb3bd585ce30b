use super::{OWNER, PRIYA, RealShop};
use crate::shop::{Chat, fresh_id};
use axum::http::StatusCode;
use domain::{
    chat::Choice,
    inbox::{CaseAction, Decision},
    time::DAY_MS,
};

const MINUTE_MS: i64 = 60_000;

#[tokio::test]
async fn an_approval_request_outlasts_an_outage_and_a_restart_and_arrives_once() {
    let mut it = RealShop::start().await;
    it.post.received().refusing = Some(StatusCode::BAD_GATEWAY);
    it.awaiting_approval().await;
    it.deliver_after(0).await;
    assert!(it.post.mails_to(OWNER).is_empty());

    it.post.received().refusing = None;
    it.restart().await;
    it.deliver_after(MINUTE_MS).await;
    it.deliver_after(DAY_MS).await;

    let mails = it.post.mails_to(OWNER);
    assert_eq!(mails.len(), 1);
    assert!(mails[0].text.contains("https://help.example.com/staff/approvals"), "{mails:?}");
    let calls = it.post.received().calls.clone();
    assert!(calls.len() == 2 && calls[0] == calls[1], "{calls:?}");
}

#[tokio::test]
async fn a_webhook_gets_ten_tries_or_one_if_it_is_gone() {
    for (answer, tries) in [(StatusCode::INTERNAL_SERVER_ERROR, 10), (StatusCode::GONE, 1)] {
        let it = RealShop::start().await;
        it.post.received().refusing = Some(answer);
        it.awaiting_approval().await;
        for _ in 0..12 {
            it.deliver_after(DAY_MS).await;
        }
        assert_eq!(it.post.received().calls.len(), tries);
    }
}

#[tokio::test]
async fn staff_hear_of_a_hand_over_once_and_not_of_stepping_in_themselves() {
    let it = RealShop::start().await;
    let mut talk = it.shop.talk("arjun").await;
    for _ in 0..2 {
        talk.0.press(Choice::Person).await.unwrap();
    }
    let priyas = it.desk().new_conversation(&it.shop.customer("priya").await).await.unwrap();
    for text in ["Hello", "Are you there?"] {
        it.desk().act(&it.staff, &priyas, fresh_id(), CaseAction::Write(text.parse().unwrap())).await.unwrap();
    }
    it.deliver_after(MINUTE_MS).await;

    assert_eq!((it.post.mails_to(OWNER).len(), it.post.received().calls.len()), (1, 1));
    let to_priya = it.post.mails_to(PRIYA);
    assert!(to_priya.len() == 1 && to_priya[0].text.contains("has replied"), "{to_priya:?}");
}

#[tokio::test]
async fn a_customer_who_has_left_is_mailed_the_decision_in_their_language() {
    let it = RealShop::start().await;
    it.sql("UPDATE customers SET language = 'hi'").await;
    let refund = it.awaiting_approval().await;
    for _ in 0..2 {
        let decline = Decision::Decline { note: "सील टूटी है".parse().unwrap() };
        it.desk().decide(&it.staff, &refund, decline).await.unwrap();
    }
    it.deliver_after(MINUTE_MS).await;

    let mails = it.post.mails_to(PRIYA);
    assert_eq!(mails.len(), 1);
    for words in ["₹2,499", "सील टूटी है", "चैट खोलें"] {
        assert!(mails[0].text.contains(words), "{mails:?}");
    }
    assert!(!mails[0].text.contains("[1]"));
}

#[tokio::test]
async fn a_customer_is_spared_the_mail_only_if_they_stay_in_the_chat() {
    for (stays, mails) in [(true, 0), (false, 1)] {
        let it = RealShop::start().await;
        let (refund, priya) = (it.awaiting_approval().await, it.shop.customer("priya").await);
        let conversation = it.desk().chat(&priya, None).await.unwrap().conversation;
        let chat = Chat::follow(it.desk(), priya, conversation).await;
        it.desk().decide(&it.staff, &refund, Decision::Approve).await.unwrap();
        it.deliver_after(MINUTE_MS).await;
        let _chat = stays.then_some(chat);
        it.deliver_after(2 * MINUTE_MS).await;
        assert_eq!(it.post.mails_to(PRIYA).len(), mails);
    }
}

#[tokio::test]
async fn line_breaks_in_a_name_or_an_address_add_no_header_and_no_recipient() {
    let name = r#""Tea\r\nBcc: thief@example.com""#;
    let it = RealShop::with_settings(|text| text.replace("demo = true", "").replace(r#""Cartwise""#, name)).await;
    it.sql("UPDATE orders SET email = 'a@example.com\r\nBcc: thief@example.com'").await;
    let refund = it.awaiting_approval().await;
    it.desk().decide(&it.staff, &refund, Decision::Approve).await.unwrap();
    it.deliver_after(MINUTE_MS).await;

    let mails = it.post.received().mails.clone();
    assert!(mails.len() == 1 && mails[0].to == [OWNER], "{mails:?}");
    assert!(!mails[0].headers.iter().any(|header| header.starts_with("Bcc")), "{mails:?}");
}

#[tokio::test]
async fn a_demo_shop_sends_nothing_whatever_its_settings() {
    let it = RealShop::with_settings(|text| text).await;
    let refund = it.awaiting_approval().await;
    it.desk().decide(&it.staff, &refund, Decision::Approve).await.unwrap();
    it.deliver_after(MINUTE_MS).await;

    assert!(it.desk().request_code(PRIYA).await.is_err());
    let received = it.post.received();
    assert!(received.mails.is_empty() && received.calls.is_empty());
}
