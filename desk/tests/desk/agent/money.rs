//! Repeats, splitting, races and restarts: none pays more than once, or past a limit.

use crate::shop::{Chat, Talk, TestShop, rupees};
use desk::{DeskError, dialogue::Routing};
use domain::{
    chat::{Body, Choice},
    inbox::Decision,
    refund::Status,
    time::{DAY_MS, HOUR_MS},
    trace::Outcome,
};
use futures::future::join_all;

fn decline(note: &str) -> Decision {
    Decision::Decline { note: note.parse().unwrap() }
}

#[tokio::test]
async fn asking_in_five_conversations_refunds_once() {
    let shop = TestShop::demo().await;
    let mut replies = Vec::new();
    for _ in 0..5 {
        let mut arjun = shop.talk("arjun").await;
        replies.push(arjun.say("Order 5208 arrived torn, please refund it").await.reply);
        arjun.accept_offers().await;
    }
    assert_eq!(shop.ledger().await, [("5208".into(), rupees(499), Status::Issued)]);
    assert!(replies[1..].iter().all(|reply| reply.contains("already refunded in full: ₹499")), "{replies:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn eight_desks_on_one_database_refund_once() {
    let shop = TestShop::demo().await;
    let desks = join_all((0..8).map(|_| shop.another_process())).await;
    let race = desks.into_iter().map(|desk| {
        tokio::spawn(async move {
            let mut arjun = Talk::start(&desk, "arjun", Routing::Router).await;
            arjun.request("5208", None).await;
            arjun.accept_offers().await;
        })
    });
    join_all(race).await.into_iter().for_each(Result::unwrap);
    assert_eq!(shop.ledger().await, [("5208".into(), rupees(499), Status::Issued)]);
}

#[tokio::test]
async fn splitting_a_refund_does_not_slip_under_the_approval_limit() {
    let shop = TestShop::demo().await;
    let mut priya = shop.talk("priya").await;
    for sum in ["₹1,000", "₹1,000", "₹499"] {
        priya.say(&format!("Order 4471 came broken, refund {sum} of it")).await;
        priya.accept_offers().await;
    }
    let (first, second) = (Status::Issued, Status::AwaitingApproval);
    assert_eq!(shop.ledger().await, [("4471".into(), rupees(1_000), first), ("4471".into(), rupees(1_000), second)]);
    assert!(priya.last_run().reply.contains("₹1,000 on order 4471 is waiting for a supervisor"));
}

#[tokio::test]
async fn after_a_decline_a_smaller_sum_goes_to_a_person() {
    let shop = TestShop::demo().await;
    let mut priya = shop.talk("priya").await;
    let offer = priya.request("4471", None).await.unwrap();
    priya.accept_offers().await;
    shop.desk.decide(&shop.supervisor(), &offer.id, decline("The seal was broken.")).await.unwrap();

    assert_eq!(priya.request("4471", Some(rupees(1_000))).await, None);
    assert_eq!(priya.last_run().outcome, Outcome::HandedOver);
    assert_eq!(shop.ledger().await, [("4471".into(), rupees(2_499), Status::Declined)]);
    assert!(priya.0.report().await.unwrap().reply.contains("Their note: “The seal was broken.”"));
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_restart_two_approvals_and_a_late_decline_pay_once_and_say_so_once() {
    let mut shop = TestShop::demo().await;
    let mut priya = shop.talk("priya").await;
    let offer = priya.request("4471", None).await.unwrap();
    priya.accept_offers().await;
    shop.restart().await;

    let (staff, other) = (shop.supervisor(), shop.another_process().await);
    let (one, two) = tokio::join!(
        shop.desk.decide(&staff, &offer.id, Decision::Approve),
        other.decide(&staff, &offer.id, Decision::Approve)
    );
    let late = shop.desk.decide(&staff, &offer.id, decline("No.")).await;
    assert_eq!([one, two, late].map(|decided| decided.unwrap().refund.status), [Status::Issued; 3]);
    assert_eq!(shop.ledger().await, [("4471".into(), rupees(2_499), Status::Issued)]);

    let events = shop.desk.case(&staff, priya.0.conversation()).await.unwrap().events;
    let told =
        events.iter().filter(|event| matches!(&event.body, Body::Said { text, .. } if text.contains("was issued")));
    assert_eq!(told.count(), 1);
}

#[tokio::test]
async fn an_open_chat_sees_an_approval_made_by_another_process() {
    let mut shop = TestShop::demo().await;
    shop.restart().await;
    let mut priya = shop.talk("priya").await;
    let offer = priya.request("4471", None).await.unwrap();
    priya.accept_offers().await;
    let mut chat = Chat::follow(&shop.desk, shop.customer("priya").await, priya.0.conversation().clone()).await;
    chat.until(|body| matches!(body, Body::Refund(card) if card.status == Status::AwaitingApproval)).await;

    shop.another_process().await.decide(&shop.supervisor(), &offer.id, Decision::Approve).await.unwrap();
    let card = chat.until(|body| matches!(body, Body::Refund(card) if card.status == Status::Issued)).await;
    assert!(
        matches!(card, Body::Refund(card) if card.amount == "₹2,499" && card.progress.iter().all(|step| step.reached))
    );
}

#[tokio::test]
async fn the_same_request_shows_the_same_offer_and_a_different_one_replaces_it() {
    let shop = TestShop::demo().await;
    let mut priya = shop.talk("priya").await;
    let first = priya.request("4471", None).await.unwrap();
    assert_eq!(priya.request("4471", None).await.unwrap().id, first.id);
    priya.request("4471", Some(rupees(900))).await.unwrap();

    assert!(priya.answer(&first.id, true).await.reply.contains("is withdrawn"));
    assert_eq!(shop.ledger().await, [("4471".into(), rupees(900), Status::Offered)]);
}

#[tokio::test]
async fn an_offer_lapses_but_a_wait_for_the_supervisor_never_closes_the_window() {
    let shop = TestShop::demo().await;
    let mut priya = shop.talk("priya").await;
    let stale = priya.request("4471", None).await.unwrap();
    shop.desk.clock().advance(25 * HOUR_MS);
    assert!(priya.answer(&stale.id, true).await.reply.contains("not accepted in time"));

    let offer = priya.request("4471", None).await.unwrap();
    priya.accept_offers().await;
    shop.desk.clock().advance(40 * DAY_MS);
    shop.desk.decide(&shop.supervisor(), &offer.id, Decision::Approve).await.unwrap();
    assert_eq!(shop.ledger().await, [("4471".into(), rupees(2_499), Status::Issued)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn two_customers_racing_for_the_daily_limit_cannot_both_be_automatic() {
    let mut shop = TestShop::demo().await;
    shop.change_setting("daily_limit = 5000", "daily_limit = 1000").await;
    let (mut arjun, mut kabir) = (shop.talk("arjun").await, shop.talk("kabir").await);
    let offers = [arjun.request("5208", None).await.unwrap(), kabir.request("7034", None).await.unwrap()];
    assert_eq!(offers.map(|offer| offer.needs_approval), [false, false]);

    tokio::join!(arjun.accept_offers(), kabir.accept_offers());
    let waiting = shop.desk.approvals(&shop.supervisor()).await.unwrap();
    assert_eq!(waiting.len(), 1);
    assert_eq!(waiting[0].rules_matched, ["Today's automatic refunds would pass ₹1,000."]);
}

#[tokio::test]
async fn nobody_answers_or_approves_an_offer_for_its_customer() {
    let shop = TestShop::demo().await;
    let offer = shop.talk("priya").await.request("4471", Some(rupees(500))).await.unwrap();
    let forged = shop.talk("arjun").await.0.press(Choice::Answer { refund: offer.id.clone(), accept: true }).await;
    assert!(matches!(forged, Err(DeskError::NotFound(_))));
    let early = shop.desk.decide(&shop.supervisor(), &offer.id, Decision::Approve).await;
    assert!(matches!(early, Err(DeskError::Invalid(_))));
    assert_eq!(shop.ledger().await, [("4471".into(), rupees(500), Status::Offered)]);
}
