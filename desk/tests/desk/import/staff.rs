//! The orders page.

use super::OwnShop;
use crate::shop::{fresh_id, rupees};
use desk::DeskError;
use domain::{order_pages::OrderAction, refund::Status};
use std::fmt::Write;

async fn stocked() -> OwnShop {
    let shop = OwnShop::new().await;
    shop.import(
        "Order,Customer name,Email,Phone,Total,Delivered on,Tracking\n\
         #11,Asha Rao,asha@example.com,+91 90000 00001,500,TODAY,TRK-77\n#110,Dev 100% Cotton,dev@example.com,,500,TODAY,",
    )
    .await;
    shop
}

impl OwnShop {
    async fn act(&self, order: &str, action: OrderAction) -> Result<(), DeskError> {
        self.desk.act_on_order(&self.staff, &order.parse().unwrap(), action).await
    }

    async fn rules_matched(&self) -> Vec<String> {
        self.desk.approvals(&self.staff).await.unwrap().into_iter().flat_map(|it| it.rules_matched).collect()
    }
}

#[tokio::test]
async fn search_prefers_a_whole_match_and_takes_wildcards_as_text() {
    let shop = stocked().await;
    for (search, expected) in [
        ("", "#110 #11"),
        ("11", "#11"),
        ("10", "#110"),
        ("ASHA@example.com", "#11"),
        ("rao", "#11"),
        ("090000 00001", "#11"),
        ("trk-7", "#11"),
        ("%", "#110"),
        ("_", ""),
        ("' OR 1=1 --", ""),
    ] {
        let rows = shop.desk.search_orders(&shop.staff, search, 0).await.unwrap().rows;
        assert_eq!(rows.iter().map(|row| row.id.as_str()).collect::<Vec<_>>().join(" "), expected, "{search}");
    }
}

#[tokio::test]
async fn the_list_comes_a_page_at_a_time() {
    let (shop, mut sheet) = (OwnShop::new().await, "Order,Total\n".to_owned());
    (100..151).for_each(|number| writeln!(sheet, "{number},10").unwrap());
    shop.import(&sheet).await;
    let page = async |page| shop.desk.search_orders(&shop.staff, "", page).await.map(|it| (it.rows.len(), it.has_more));
    assert_eq!((page(0).await.unwrap(), page(1).await.unwrap()), ((50, true), (1, false)));
}

#[tokio::test]
async fn a_refund_made_elsewhere_is_recorded_once_even_past_what_was_paid() {
    let shop = stocked().await;
    let elsewhere = |amount: &str| OrderAction::RefundedElsewhere { key: fresh_id(), amount: amount.to_owned() };
    let first = elsewhere("400");
    shop.act("#11", first.clone()).await.unwrap();
    shop.act("#11", first).await.unwrap();
    let offer = shop.talk("asha@example.com").await.request("#11", None).await.unwrap();
    assert_eq!((offer.amount_minor, offer.needs_approval), (rupees(100), true));
    assert!(matches!(shop.act("#11", elsewhere("0")).await, Err(DeskError::Invalid(_))));

    let alerts = async || shop.desk.search_orders(&shop.staff, "", 0).await.unwrap().alerts.len();
    assert_eq!(alerts().await, 0);
    shop.act("#11", elsewhere("₹150")).await.unwrap();
    assert_eq!((shop.books().await[0].as_str(), alerts().await), ("#11 asha@example.com 50000 55000", 1));
    shop.act("#11", OrderAction::DismissAlerts).await.unwrap();
    assert_eq!(alerts().await, 0);
    assert_eq!(shop.desk.decisions(&shop.staff).await.unwrap(), []);
}

#[tokio::test]
async fn always_review_holds_for_that_customer_alone() {
    let shop = stocked().await;
    shop.act("#11", OrderAction::AlwaysReview(true)).await.unwrap();
    assert!(shop.refund("asha@example.com", "#11", 100).await.needs_approval);
    assert!(!shop.refund("dev@example.com", "#110", 100).await.needs_approval);
    assert_eq!(shop.rules_matched().await, ["Staff asked to review every refund for this customer."]);
    assert!(shop.record("#11").await.conversations[0].has_refund);
}

#[tokio::test]
async fn the_pause_catches_an_offer_that_was_made_before_it() {
    let shop = stocked().await;
    let mut talk = shop.talk("asha@example.com").await;
    assert!(!talk.request("#11", None).await.unwrap().needs_approval);
    shop.desk.pause_automatic_refunds(&shop.staff, true).await.unwrap();
    talk.accept_offers().await;
    assert_eq!(shop.shop.ledger().await, [("#11".to_owned(), rupees(500), Status::AwaitingApproval)]);
    assert_eq!(shop.rules_matched().await, ["Automatic refunds were paused."]);

    shop.desk.pause_automatic_refunds(&shop.staff, false).await.unwrap();
    assert!(!shop.refund("dev@example.com", "#110", 100).await.needs_approval);
}
