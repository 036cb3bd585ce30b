//! What can still stop an approved refund before it is first sent.

use super::{
    PayingShop,
    provider::{Fate, Fault, Recorded},
};
use crate::shop::{fresh_id, rupees};
use desk::payouts::Provider;
use domain::{
    inbox::{CaseAction, Decision},
    payouts::PayoutAction,
    refund::Status,
    time::DAY_MS,
};

const STRIPE: Option<Provider> = Some(Provider::Stripe);

#[tokio::test]
async fn a_refund_that_the_rules_no_longer_allow_is_withdrawn_unsent() {
    let mut shop = PayingShop::start(STRIPE).await;
    let id = shop.approved().await;
    shop.sql("UPDATE orders SET disputed = 1").await;
    shop.pay().await;
    assert_eq!((shop.status(&id).await, shop.provider.amounts()), (Status::Withdrawn, vec![]));
    assert_eq!(shop.times_told("arjun", "The order has changed").await, 1);
}

#[tokio::test]
async fn an_automatic_refund_that_now_needs_review_waits_for_it() {
    let mut shop = PayingShop::start(STRIPE).await;
    let id = shop.approved().await;
    shop.sql("UPDATE customers SET always_review = 1").await;
    shop.pay().await;
    assert_eq!((shop.status(&id).await, shop.provider.amounts()), (Status::AwaitingApproval, vec![]));
    shop.desk().decide(&shop.staff, &id, Decision::Approve).await.unwrap();
    shop.pay().await;
    assert_eq!((shop.status(&id).await, shop.provider.amounts()), (Status::Issued, vec![49_900]));
}

#[tokio::test]
async fn a_refund_does_not_count_twice_against_the_days_limit() {
    let mut shop = PayingShop::start(STRIPE).await;
    let path = shop.desk().shop().settings_path();
    let tight = std::fs::read_to_string(&path).unwrap().replace("daily_limit = 5000", "daily_limit = 499");
    std::fs::write(path, tight).unwrap();
    shop.restart().await;
    let id = shop.approved().await;
    shop.wait(2_000);
    super::pay_due(shop.desk()).await;
    assert_eq!(shop.status(&id).await, Status::Issued);
}

#[tokio::test]
async fn a_refund_that_may_have_been_sent_is_not_withdrawn() {
    let mut shop = PayingShop::start(STRIPE).await;
    let id = shop.approved().await;
    shop.provider.will(Fault::Answer(500));
    shop.pay().await;
    shop.sql("UPDATE orders SET disputed = 1").await;
    shop.pay().await;
    assert_eq!(shop.status(&id).await, Status::Issued);
}

#[tokio::test]
async fn staffs_own_refund_is_held_only_to_what_is_left() {
    for (paid_minor, status) in [(50_000, Status::Issued), (49_999, Status::Withdrawn)] {
        let mut shop = PayingShop::start(STRIPE).await;
        let chat = shop.shop.open_chat("priya").await;
        let long_past_the_window = CaseAction::Refund { order: "3918".parse().unwrap(), amount: "500".into() };
        shop.desk().act(&shop.staff, &chat.conversation, fresh_id(), long_past_the_window).await.unwrap();
        shop.sql(format!("UPDATE orders SET paid_minor = {paid_minor} WHERE id = '3918'")).await;
        shop.pay().await;
        let refunds = shop.desk().ledger().await.unwrap();
        assert_eq!(refunds.iter().find(|refund| refund.order.as_str() == "3918").unwrap().status, status);
    }
}

#[tokio::test]
async fn a_refund_at_the_provider_that_the_ledger_lacks_holds_the_payout() {
    let mut shop = PayingShop::start(STRIPE).await;
    let id = shop.accept("arjun", "5208", Some(rupees(200))).await;
    let from_dashboard = Recorded { payment: "ch_5208".into(), amount: 20_000, tag: None, fate: Fate::Paid };
    shop.provider.books().refunds.push(from_dashboard);
    shop.pay().await;
    assert_eq!((shop.status(&id).await, shop.provider.books().requests.len()), (Status::Approved, 0));
    assert!(shop.board().await.troubled[0].problem.as_ref().unwrap().starts_with("Stripe has refunded ₹200 "));
}

#[tokio::test]
async fn an_amount_is_not_sent_against_a_payment_in_another_currency() {
    let mut shop = PayingShop::start(STRIPE).await;
    shop.approved().await;
    shop.provider.books().currency = Some("usd");
    shop.pay().await;
    assert_eq!((shop.count().await, shop.provider.amounts()), (1, vec![]));
}

#[tokio::test]
async fn a_payment_intent_is_named_as_one() {
    let mut shop = PayingShop::start(STRIPE).await;
    shop.sql("UPDATE orders SET payment_id = 'pi_1' WHERE id = '5208'").await;
    let id = shop.approved().await;
    shop.pay().await;
    let body = format!(
        "payment_intent=pi_1&amount=49900&reason=requested_by_customer\
         &metadata%5Bcartwise_refund%5D={id}&metadata%5Border%5D=5208&metadata%5Breason%5D=damaged"
    );
    assert_eq!(shop.provider.books().requests, [(id.to_string(), body)]);
}

#[tokio::test]
async fn changing_the_provider_sends_nothing_new_and_hides_nothing() {
    let mut shop = PayingShop::start(None).await;
    let for_staff = shop.approved().await;
    shop.pay_through(STRIPE).await;
    shop.pay().await;
    assert_eq!((shop.status(&for_staff).await, shop.provider.amounts()), (Status::Approved, vec![]));

    let for_stripe = shop.accept("priya", "4471", Some(rupees(100))).await;
    shop.pay_through(None).await;
    let board = shop.board().await;
    assert_eq!((&board.by_hand[0].refund, &board.troubled[0].refund), (&for_staff, &for_stripe));
}

#[tokio::test]
async fn a_resend_never_takes_an_order_past_what_was_paid() {
    let mut shop = PayingShop::start(STRIPE).await;
    let id = shop.approved().await;
    shop.provider.will(Fault::Answer(500));
    shop.pay().await;
    shop.sql("UPDATE orders SET paid_minor = 10000 WHERE id = '5208'").await;
    shop.pay().await;
    assert_eq!((shop.status(&id).await, shop.count().await), (Status::Approved, 1));
    shop.wait(DAY_MS);
    shop.pay().await;
    assert_eq!((shop.status(&id).await, shop.provider.books().requests.len()), (Status::Withdrawn, 1));
}

#[tokio::test]
async fn a_refund_that_an_import_shows_as_paid_is_not_sent_and_carries_a_warning() {
    let mut shop = PayingShop::start(STRIPE).await;
    let id = shop.approved().await;
    shop.sql("INSERT INTO order_alerts (order_id, kind, raised_at) VALUES ('5208', 'seems_paid', 0)").await;
    shop.pay().await;
    assert_eq!((shop.count().await, shop.provider.amounts()), (1, vec![]));
    shop.act(&id, PayoutAction::PayByHand).await.unwrap();
    assert!(shop.board().await.by_hand[0].problem.as_ref().unwrap().starts_with("Do not pay this twice"));
}
