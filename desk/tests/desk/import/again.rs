//! Importing onto orders that are already there.

use super::OwnShop;
use crate::shop::rupees;
use desk::sign_in::Person;
use domain::{
    chat::Choice,
    refund::{Pick, Reason, Request, Selection, Status},
    rules::Doubt,
    time::HOUR_MS,
};

const HEADINGS: &str = "Order,Customer id,Fulfilled at,Order total,Refunded,Item,SKU,Price\n";

fn lamp(customer: &str, refunded: u32) -> String {
    format!("{HEADINGS}#1,{customer},TODAY,900,{refunded},Lamp - Red,L1,900")
}

#[tokio::test]
async fn what_second_sheets_added_outlives_the_next_export() {
    let shop = OwnShop::new().await;
    shop.import(&lamp("k1", 0)).await;
    let added = shop.import("Order ID,Phone,Delivered on\n1,9000000001,TODAY\n99,,TODAY").await.tally;
    assert_eq!((added.changed, added.not_found.count), (1, 1));
    assert_eq!(shop.import("Product,Category\nlamp,Home > Electronics").await.tally.changed, 1);

    let tally = shop.import(&format!("{}\n#2,k1,TODAY,900,0,Lamp - Blue,L2,900", lamp("k1", 0))).await.tally;
    assert_eq!((tally.added, tally.changed, tally.unchanged), (1, 0, 1));
    let orders = shop.orders().await;
    assert_eq!((orders[0].customer_id.as_str(), orders[0].delivered_on), ("k1", Some(shop.desk.clock().today())));
    assert!(orders.iter().all(|order| order.items[0].category.as_deref() == Some("Electronics")));
}

#[tokio::test]
async fn the_desks_own_refund_counts_once_and_others_are_added() {
    let shop = OwnShop::new().await;
    shop.import(&lamp("k1", 0)).await;
    shop.refund("k1", "#1", 300).await;
    let own = ("#1".to_owned(), rupees(300), Status::Approved);

    let tally = shop.import(&lamp("k1", 300)).await.tally;
    assert_eq!((tally.refunds_recorded, tally.seem_paid.count), (0, 1));
    assert_eq!(shop.shop.ledger().await, std::slice::from_ref(&own));
    for _ in 0..2 {
        shop.import(&lamp("k1", 400)).await;
        assert_eq!(shop.shop.ledger().await, [own.clone(), ("#1".to_owned(), rupees(100), Status::Issued)]);
    }
}

#[tokio::test]
async fn a_refund_too_small_to_be_the_desks_own_is_another() {
    let shop = OwnShop::new().await;
    shop.import(&lamp("k1", 0)).await;
    shop.refund("k1", "#1", 300).await;
    shop.import(&lamp("k1", 200)).await;
    assert_eq!(shop.import(&lamp("k1", 500)).await.tally.refunds_recorded, 0);
    let amounts: Vec<_> = shop.shop.ledger().await.into_iter().map(|(_, amount, _)| amount).collect();
    assert_eq!(amounts, [rupees(300), rupees(200)]);
}

#[tokio::test]
async fn an_item_under_a_refund_keeps_its_place() {
    let shop = OwnShop::new().await;
    let sheet =
        |items: &[&str]| items.iter().fold(HEADINGS.to_owned(), |all, it| format!("{all}1,k1,TODAY,600,,{it}\n"));
    shop.import(&sheet(&["Cap,,100", "Belt,,200", "Scarf,,300"])).await;
    let mut talk = shop.talk("k1").await;
    let items = Selection::Items(vec![Pick { item: 1, units: Some(1) }]);
    let request = Request { reason: Some(Reason::Damaged), items, ..Request::default() };
    talk.0.press(Choice::Refund { order: "1".parse().unwrap(), request }).await.unwrap();
    talk.accept_offers().await;

    shop.import(&sheet(&["Leather belt,,200", "Gloves,,400"])).await;
    assert_eq!(shop.items("1").await, ["Cap ₹0", "Leather belt ₹200", "Gloves ₹400"]);
    assert_eq!(shop.record("1").await.refunds[0].0.items, "Leather belt");
}

#[tokio::test]
async fn an_order_takes_its_refunds_to_a_new_customer_unless_one_is_pending() {
    let shop = OwnShop::new().await;
    shop.import(&lamp("k1", 800)).await;
    shop.import(&lamp("k2", 800)).await;
    let mut talk = shop.talk("k2").await;
    assert_eq!(talk.request("#1", None).await.unwrap().amount_minor, rupees(100));
    talk.accept_offers().await;

    assert_eq!(shop.import(&lamp("k3", 800)).await.tally.overruled.count, 1);
    assert_eq!(shop.books().await, ["#1 k2 90000 80000"]);
}

#[tokio::test]
async fn only_a_sheet_of_orders_makes_an_order_fresh_again() {
    let (shop, sheet) = (OwnShop::new().await, "Order,Customer id,Total,Dispatched on\n1,k1,900,");
    let sheet = format!("{sheet}{}", shop.desk.clock().today());
    let doubts = async |rupees_asked| {
        shop.talk("k1").await.request("1", Some(rupees(rupees_asked))).await.unwrap();
        shop.desk.ledger().await.unwrap().pop().unwrap().doubts
    };
    shop.import(&sheet).await;
    shop.desk.clock().advance(49 * HOUR_MS);
    shop.import("Order,Tracking\n1,T1").await;
    assert_eq!(doubts(100).await, [Doubt::StaleImport]);
    assert_eq!(shop.import(&sheet).await.tally.unchanged, 1);
    assert_eq!(doubts(200).await, []);
}

#[tokio::test]
async fn an_old_export_does_not_bring_an_erased_customer_back_but_a_new_order_does() {
    let shop = OwnShop::new().await;
    let export = |rows: &[(&str, &str, u32)]| {
        let row = |(order, day, refunded): &(&str, &str, u32)| {
            format!("{order},Zebra Rao,zebra@example.com,{day},900,{refunded},ZEBRA-TRACK\n")
        };
        "Order,Customer name,Email,Order date,Order total,Refunded,Tracking number\n".to_owned()
            + &rows.iter().map(row).collect::<String>()
    };
    let her = || shop.desk.records_of(Person::Known("zebra@example.com"));
    shop.import(&export(&[("#1", "2024-03-20", 0)])).await;
    shop.desk.erase_customers(&her().await.unwrap()).await.unwrap();

    shop.import(&export(&[("#0", "2023-01-20", 0), ("#1", "2024-03-20", 300)])).await;
    assert!(her().await.is_err());
    for order in shop.orders().await {
        let kept = shop.desk.export_customer(&order.customer_id).await.unwrap().to_string();
        assert!(kept.contains("Erased customer") && !kept.to_lowercase().contains("zebra"), "{kept}");
    }
    assert_eq!(shop.orders().await.iter().map(|order| order.refunded_minor.minor()).sum::<i64>(), 30_000);

    shop.import(&export(&[("#1", "2024-03-20", 300), ("#2", "TODAY", 0)])).await;
    let hers: Vec<_> = shop.books().await.into_iter().filter(|line| line.contains("zebra")).collect();
    assert_eq!(hers, ["#2 zebra@example.com 90000 0"]);
}
