//! Sheets that a shop keeps by hand.

use super::{OwnShop, mapping};
use desk::import::{DateOrder, DecimalMark, Options, Question};

#[tokio::test]
async fn a_name_or_a_filler_never_joins_two_orders() {
    let shop = OwnShop::new().await;
    shop.import(
        "Order No,Customer,Mobile,E-mail,Amount\n1,A Rao,0000000000,n/a,10\n2,A Rao,0000000000,na@na.com,10\n\
         3,A Rao,90000-00001,,10\n4,Rao,9000000001,,10",
    )
    .await;
    assert_eq!(
        shop.books().await,
        ["1 order-1 1000 0", "2 order-2 1000 0", "3 9000000001 1000 0", "4 9000000001 1000 0"]
    );
}

#[tokio::test]
async fn an_amount_that_repeats_is_the_orders_and_one_that_varies_is_the_rows() {
    let shop = OwnShop::new().await;
    shop.import("Order,Item,Amount\n1,Cap,300\n1,Belt,300").await;
    shop.import("Order,Item,Amount\n2,Cap,100\n3,Cap,100\n2,Belt,200").await;
    assert_eq!(shop.books().await, ["1 order-1 30000 0", "2 order-2 30000 0", "3 order-3 10000 0"]);
}

#[tokio::test]
async fn only_money_that_was_collected_counts_as_paid() {
    let shop = OwnShop::new().await;
    shop.import(
        "Order,Total,Payment mode,Status\n1,100,COD,Delivered\n2,100,COD,Shipped\n3,100,UPI,Shipped\n\
         4,100,UPI,Cancelled\n5,100,UPI,Ask the owner\n6,,UPI,Delivered",
    )
    .await;
    let paid: Vec<i64> = shop.orders().await.iter().map(|order| order.paid_minor.minor()).collect();
    assert_eq!(paid, [10_000, 0, 10_000, 0, 0, 0]);
}

#[tokio::test]
async fn shipping_beside_no_total_counts_only_on_the_owners_word() {
    let (shop, sheet) = (OwnShop::new().await, "Order,Item,Qty,Price,Shipping\n1,Cap,2,100,40");
    assert!(shop.import(sheet).await.notes.iter().any(|note| note.contains("shipping_on_top")));
    assert_eq!(shop.books().await, ["1 order-1 20000 0"]);
    shop.try_import(sheet, mapping(&["shipping_on_top=Shipping"])).await.unwrap();
    assert_eq!(shop.books().await, ["1 order-1 24000 0"]);
}

#[tokio::test]
async fn a_row_of_totals_is_no_order_even_if_it_adds_up_the_order_numbers() {
    let shop = OwnShop::new().await;
    shop.import("Sr,Order,Total\n1,\"1,001\",10\n2,1002.0,20\nTotal,2003,30").await;
    assert_eq!(shop.books().await, ["1001 order-1001 1000 0", "1002 order-1002 2000 0"]);
}

#[tokio::test]
async fn unknown_headings_are_listed_and_can_be_mapped() {
    let (shop, sheet) = (OwnShop::new().await, "Parchi,Grahak,Rakam\nA1,k9,\"₹1,250\"");
    let refusal = shop.refusal(sheet).await;
    assert_eq!(refusal.question, Some(Question::Columns));
    assert!(refusal.to_string().contains("`Parchi`, `Grahak`, `Rakam`"));
    shop.try_import(sheet, mapping(&["order_id=parchi", "Grahak=customer_id", "total=3"])).await.unwrap();
    assert_eq!(shop.books().await, ["A1 k9 125000 0"]);
}

#[tokio::test]
async fn an_ambiguous_date_is_settled_by_its_column_or_asked_about() {
    let (shop, sheet) = (OwnShop::new().await, "Order,Total,Delivered on\n1,10,03/04/2026\n");
    let delivered = async || shop.orders().await[0].delivered_on.unwrap().to_string();
    assert_eq!(shop.refusal(sheet).await.question, Some(Question::DateOrder));
    shop.import(&format!("{sheet}2,10,04/13/2026")).await;
    assert_eq!(delivered().await, "2026-03-04");
    shop.try_import(sheet, Options { date_order: Some(DateOrder::DayFirst), ..Options::default() }).await.unwrap();
    assert_eq!(delivered().await, "2026-04-03");
    let mixed = shop.refusal(format!("{sheet}2,10,13/04/2026\n3,10,04/13/2026")).await;
    assert!(mixed.causes[0].starts_with("Row 4: `04/13/2026` under `Delivered on` has the month first"), "{mixed}");
}

#[tokio::test]
async fn an_ambiguous_decimal_mark_is_asked_about() {
    let (shop, sheet) = (OwnShop::new().await, "Order;Total\n1;1.250");
    assert_eq!(shop.refusal(sheet).await.question, Some(Question::DecimalMark));
    shop.try_import(sheet, Options { decimal_mark: Some(DecimalMark::Comma), ..Options::default() }).await.unwrap();
    assert_eq!(shop.books().await, ["1 order-1 125000 0"]);
}

#[tokio::test]
async fn a_delivery_date_on_an_order_that_has_not_left_is_a_promise() {
    let shop = OwnShop::new().await;
    shop.import("Order,Total,Status,Delivery date\n1,10,Processing,2026-03-20\n2,10,Delivered,2026-03-20").await;
    let delivered: Vec<bool> = shop.orders().await.iter().map(|order| order.delivered_on.is_some()).collect();
    assert_eq!(delivered, [false, true]);
}
