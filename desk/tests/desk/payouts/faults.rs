//! Whatever a provider does, a refund is paid once, and its status is never a guess.

use super::{
    PROVIDERS, PayingShop, keys, pay_due,
    provider::{Fate, Fault, SECRET},
};
use crate::shop::{TestShop, fresh_id};
use desk::{payouts::Provider, scratch::Scratch};
use domain::{
    inbox::{CaseAction, Decision},
    payouts::PayoutAction,
    refund::Status,
    time::{DAY_MS, HOUR_MS},
};

#[tokio::test]
async fn the_next_server_pays_what_another_process_approved_and_only_then_says_issued() {
    for provider in PROVIDERS {
        let mut shop = PayingShop::start(Some(provider)).await;
        let id = shop.approved().await;
        assert_eq!((shop.times_told("arjun", "issued").await, shop.count().await), (0, 0));
        shop.restart().await;
        shop.pay().await;
        shop.pay().await;
        assert_eq!((shop.status(&id).await, shop.provider.amounts()), (Status::Issued, vec![49_900]));
        assert_eq!(shop.times_told("arjun", "issued").await, 1);
        assert_eq!(shop.board().await.paid[0].how, format!("{provider}: re_0"));
    }
}

#[tokio::test]
async fn a_refund_that_was_recorded_before_the_connection_dropped_is_found_even_after_its_key_expired() {
    for provider in PROVIDERS {
        let mut shop = PayingShop::start(Some(provider)).await;
        let id = shop.approved().await;
        shop.provider.will(Fault::RecordThenDrop);
        shop.pay().await;
        assert_eq!((shop.status(&id).await, shop.count().await), (Status::Approved, 1));
        for action in
            [PayoutAction::Paid { reference: "UTR1".into() }, PayoutAction::PayByHand, PayoutAction::CannotPay]
        {
            assert!(shop.act(&id, action).await.unwrap_err().contains("may have paid"));
        }

        shop.wait(2 * DAY_MS);
        shop.provider.books().keys.clear();
        shop.restart().await;
        shop.pay().await;
        assert_eq!((shop.status(&id).await, shop.provider.amounts()), (Status::Issued, vec![49_900]));
        assert_eq!((shop.times_told("arjun", "failed").await, shop.count().await), (0, 0));
    }
}

#[tokio::test]
async fn a_dropped_refund_that_the_list_does_not_show_yet_is_sent_again_with_the_same_key_and_body() {
    for provider in PROVIDERS {
        let mut shop = PayingShop::start(Some(provider)).await;
        let id = shop.approved().await;
        shop.provider.will(Fault::RecordThenDrop);
        shop.pay().await;
        shop.provider.books().refunds[0].payment = "not listed yet".into();
        shop.restart().await;
        shop.pay().await;
        assert_eq!((shop.status(&id).await, shop.provider.amounts()), (Status::Issued, vec![49_900]));
        let requests = shop.provider.books().requests.clone();
        assert_eq!(requests, [requests[0].clone(), requests[0].clone()]);
    }
}

#[tokio::test]
async fn only_a_clear_no_fails_a_refund() {
    for provider in PROVIDERS {
        let mut shop = PayingShop::start(Some(provider)).await;
        let id = shop.approved().await;
        for status in [500, 502, 409, 429, 401, 307] {
            shop.provider.will(Fault::Answer(status));
            shop.pay().await;
            assert_eq!(shop.status(&id).await, Status::Approved, "{provider} {status}");
        }
        shop.provider.will(Fault::Answer(400));
        shop.pay().await;
        shop.pay().await;
        assert_eq!((shop.status(&id).await, shop.provider.books().requests.len()), (Status::Failed, 7));
        let problem = shop.board().await.troubled[0].problem.clone().unwrap();
        assert_eq!(problem, format!("{provider} answered 400 Bad Request: Not done for [key]."));
    }
}

#[tokio::test]
async fn a_no_about_a_refund_that_the_provider_has_is_not_believed() {
    for provider in PROVIDERS {
        let mut shop = PayingShop::start(Some(provider)).await;
        let id = shop.approved().await;
        shop.provider.will(Fault::RecordThenRefuse);
        shop.pay().await;
        assert_eq!(shop.status(&id).await, Status::Issued);
    }
}

#[tokio::test]
async fn a_process_killed_in_the_middle_of_a_send_leaves_one_refund() {
    for provider in PROVIDERS {
        let mut shop = PayingShop::start(Some(provider)).await;
        let id = shop.approved().await;
        shop.provider.will(Fault::RecordThenHang);
        shop.wait(HOUR_MS);
        tokio::select! {
            () = pay_due(shop.desk()) => panic!("the provider never answered"),
            () = shop.provider.is_hanging() => {}
        }
        shop.restart().await;
        assert!(shop.act(&id, PayoutAction::PayByHand).await.is_err());
        shop.pay().await;
        assert_eq!((shop.status(&id).await, shop.provider.amounts()), (Status::Issued, vec![49_900]));
    }
}

#[tokio::test]
async fn a_success_that_later_fails_is_told_to_all_and_not_paid_again() {
    for provider in PROVIDERS {
        let mut shop = PayingShop::start(Some(provider)).await;
        let id = shop.approved().await;
        shop.pay().await;
        assert_eq!(shop.status(&id).await, Status::Issued);
        shop.wait(9 * DAY_MS);
        shop.provider.books().refunds[0].fate = Fate::Failed;
        shop.pay().await;
        shop.pay().await;
        assert_eq!((shop.status(&id).await, shop.provider.books().requests.len()), (Status::Failed, 1));
        assert_eq!((shop.times_told("arjun", "failed").await, shop.count().await), (1, 1));
        let case = shop.desk().hand_overs(&shop.staff).await.unwrap().remove(0);
        assert_eq!(case.reason, "The payment of a refund on order 5208 failed");

        let again = CaseAction::Refund { order: "5208".parse().unwrap(), amount: "499".into() };
        shop.desk().act(&shop.staff, &case.conversation, fresh_id(), again).await.unwrap();
        shop.act(&id, PayoutAction::Dismiss).await.unwrap();
        shop.pay().await;
        let board = shop.board().await;
        assert_eq!((board.troubled.len(), board.by_hand.len(), shop.provider.amounts().len()), (0, 1, 1));
    }
}

#[tokio::test]
async fn a_pending_refund_is_not_issued_and_staff_hear_when_it_drags_on() {
    for provider in PROVIDERS {
        let mut shop = PayingShop::start(Some(provider)).await;
        let id = shop.approved().await;
        shop.provider.will(Fault::RecordAsPending);
        shop.pay().await;
        assert_eq!((shop.status(&id).await, shop.count().await), (Status::Approved, 0));
        shop.wait(3 * DAY_MS);
        shop.pay().await;
        assert_eq!((shop.status(&id).await, shop.count().await), (Status::Approved, 1));
        shop.provider.books().refunds[0].fate = Fate::Paid;
        shop.pay().await;
        assert_eq!((shop.status(&id).await, shop.count().await), (Status::Issued, 0));
    }
}

#[tokio::test]
async fn several_processes_approving_and_paying_at_once_pay_once() {
    for provider in PROVIDERS {
        let shop = PayingShop::start(Some(provider)).await;
        let id = shop.accept("priya", "4471", None).await;
        let desks = futures::future::join_all((0..4).map(|_| shop.another_process())).await;
        futures::future::join_all(desks.iter().zip(1..).map(async |(desk, hours)| {
            desk.decide(&shop.staff, &id, Decision::Approve).await.unwrap();
            // With clocks this far apart, each sees the others' leases as over.
            desk.clock().advance(hours * HOUR_MS);
            pay_due(desk).await;
        }))
        .await;
        assert_eq!((shop.status(&id).await, shop.provider.amounts()), (Status::Issued, vec![249_900]));
        assert_eq!(shop.times_told("priya", "issued").await, 1);
    }
}

#[tokio::test]
async fn with_a_wrong_key_nothing_is_sent_and_staff_may_pay_by_hand() {
    let mut shop = PayingShop::start(Some(Provider::Stripe)).await;
    let id = shop.approved().await;
    shop.wait(HOUR_MS);
    shop.desk().payer(|_| Some("sk_wrong".into())).unwrap().unwrap().pay_due().await.unwrap();
    let board = format!("{:?}", shop.board().await.troubled);
    assert!(board.contains("Check CARTWISE_STRIPE_KEY") && !board.contains(SECRET), "{board}");

    assert!(shop.record(&id, "UTR1").await.unwrap_err().contains("about to pay"));
    shop.act(&id, PayoutAction::PayByHand).await.unwrap();
    shop.pay().await;
    shop.record(&id, "UTR1").await.unwrap();
    assert_eq!((shop.status(&id).await, shop.provider.amounts()), (Status::Issued, vec![]));
}

#[tokio::test]
async fn a_missing_key_is_named_a_demo_refuses_keys_and_a_scratch_shop_reads_none() {
    let shop = PayingShop::start(Some(Provider::Razorpay)).await;
    let only_the_id = |name: &str| keys(name).filter(|_| name.ends_with("_ID"));
    let missing = shop.desk().payer(only_the_id).err().unwrap().to_string();
    assert!(missing.contains("CARTWISE_RAZORPAY_KEY_SECRET is not set"), "{missing}");

    let refused = TestShop::demo().await.desk.payer(keys).err().unwrap().to_string();
    assert_eq!(refused, "a demo shop takes no payment keys; unset CARTWISE_STRIPE_KEY");

    let scratch = shop.desk().scratch(Scratch::default()).await.unwrap();
    assert!(scratch.payer(|name| panic!("{name} was read")).unwrap().is_none());
}
