use super::PayingShop;
use desk::{DeskError, payouts::Provider};
use domain::{payouts::PayoutAction, refund::Status};

#[tokio::test]
async fn by_default_staff_pay_and_record_it_once() {
    let shop = PayingShop::start(None).await;
    let id = shop.approved().await;
    assert_eq!((shop.count().await, shop.times_told("arjun", "issued").await), (1, 0));
    for reference in [" ", "two\nlines", &"9".repeat(121)] {
        assert!(shop.record(&id, reference).await.unwrap_err().contains("reference"));
    }

    let (first, second) = tokio::join!(shop.record(&id, "UTR1"), shop.record(&id, " UTR1 "));
    assert_eq!((first, second), (Ok(()), Ok(())));
    let late = shop.record(&id, "UTR2").await.unwrap_err();
    assert_eq!(late, "Supervisor has paid this refund already, with the reference UTR1.");
    assert_eq!((shop.count().await, shop.times_told("arjun", "issued").await), (0, 1));
}

#[tokio::test]
async fn a_refund_that_awaits_approval_cannot_be_recorded_as_paid() {
    let shop = PayingShop::start(None).await;
    let id = shop.accept("priya", "4471", None).await;
    assert!(shop.record(&id, "UTR1").await.unwrap_err().contains("awaiting approval"));
}

#[tokio::test]
async fn a_customer_who_paid_cash_gives_a_upi_id_that_staff_then_see() {
    let mut shop = PayingShop::start(Some(Provider::Stripe)).await;
    shop.sql("UPDATE orders SET cash_on_delivery = 1").await;
    let id = shop.approved().await;
    shop.pay().await;
    assert_eq!(shop.times_told("arjun", "UPI id").await, 1);

    let (arjun, priya) = (shop.shop.customer("arjun").await, shop.shop.customer("priya").await);
    let give = async |customer, typed| shop.desk().give_upi_id(customer, &id, typed).await;
    assert!(matches!(give(&priya, "priya@bank").await, Err(DeskError::NotFound(_))));
    assert!(matches!(give(&arjun, "arjun@example.com").await, Err(DeskError::Invalid(_))));
    give(&arjun, "arjnu@bank").await.unwrap();
    give(&arjun, "Arjun@Bank").await.unwrap();
    assert!(shop.board().await.by_hand[0].how.ends_with(" arjun@bank"));

    shop.record(&id, "UTR1").await.unwrap();
    assert!(matches!(give(&arjun, "other@bank").await, Err(DeskError::Invalid(_))));
    assert_eq!(shop.provider.amounts(), [0; 0]);
}

#[tokio::test]
async fn staff_are_warned_off_a_refund_that_the_rules_no_longer_allow() {
    let shop = PayingShop::start(None).await;
    let id = shop.approved().await;
    assert_eq!(shop.board().await.by_hand[0].problem, None);
    shop.sql("UPDATE orders SET disputed = 1").await;
    assert!(shop.board().await.by_hand[0].problem.as_ref().unwrap().starts_with("Do not pay this"));
    shop.act(&id, PayoutAction::ApplyRules).await.unwrap();
    assert_eq!((shop.status(&id).await, shop.count().await), (Status::Withdrawn, 0));
}

#[tokio::test]
async fn a_refund_that_staff_cannot_pay_fails_and_goes_to_the_inbox() {
    let shop = PayingShop::start(None).await;
    let id = shop.approved().await;
    shop.act(&id, PayoutAction::CannotPay).await.unwrap();
    let counts = shop.desk().inbox_counts(&shop.staff).await.unwrap();
    assert_eq!((shop.status(&id).await, counts.payouts, counts.hand_overs), (Status::Failed, 0, 1));
}

#[tokio::test]
async fn the_export_has_the_payment_and_runs_no_formula() {
    let shop = PayingShop::start(None).await;
    shop.sql("UPDATE customers SET name = '=SUM(1,2) अर्जुन' WHERE id = 'arjun'").await;
    let id = shop.approved().await;
    shop.record(&id, "+UTR1").await.unwrap();
    let awaiting = shop.accept("priya", "4471", None).await;

    let csv = String::from_utf8(shop.desk().refunds_csv().await.unwrap()).unwrap();
    let refund = shop.desk().ledger().await.unwrap().into_iter().find(|refund| refund.id == id).unwrap();
    let (asked, paid) = (refund.requested_on, shop.desk().clock().date_of(refund.updated_at));
    let row = format!(
        "{id},5208,arjun,\"'=SUM(1,2) अर्जुन\",499.00,INR,issued,damaged,offer,{asked},,{paid},,by_hand,'+UTR1,Supervisor\r\n"
    );
    assert!(csv.starts_with("\u{feff}refund_id,order_id,") && csv.contains(&row), "{csv}");
    assert!(!csv.contains(awaiting.as_str()));
}
