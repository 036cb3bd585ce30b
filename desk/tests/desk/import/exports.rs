//! Stores' exports, as they come.

use super::OwnShop;
use desk::import::Options;

const SHOPIFY: &str = "\
Name,Email,Financial Status,Fulfillment Status,Fulfilled at,Currency,Shipping,Taxes,Total,Lineitem quantity,Lineitem name,Lineitem price,Notes,Refunded Amount,Outstanding Balance,Id,Phone,Payment ID
#1001,Zoe@Example.com,paid,fulfilled,2026-03-02 10:00:00 +0530,INR,50.00,100.00,1150.00,2,Crème mug,300.00,\"Ring twice,\nthen wait\",0.00,1150.00,77001,,pay_1
#1001,Zoe@Example.com,,,,,,,,1,Tray,400.00,,,,,,
#1002,,pending,fulfilled,2026-03-03 10:00:00 +0530,INR,0.00,0.00,500.00,1,Lamp,500.00,,0.00,0.00,77002,+91 90000 00001,
#1003,zoe@example.com,partially_refunded,fulfilled,2026-03-04 10:00:00 +0530,INR,0.00,0.00,800.00,1,Rug,800.00,,200.00,0.00,77003,,
#1004,zoe@example.com,partially_paid,unfulfilled,,INR,0.00,0.00,900.00,1,Stool,900.00,,0.00,0.00,77004,,
";
const BOOKS: [&str; 4] = [
    "#1001 zoe@example.com 115000 0",
    "#1002 +919000000001 0 0",
    "#1003 zoe@example.com 80000 20000",
    "#1004 zoe@example.com 0 0",
];

#[tokio::test]
async fn shopifys_financial_status_says_what_was_paid_and_tax_falls_on_the_items() {
    let shop = OwnShop::new().await;
    let tally = shop.import(SHOPIFY).await.tally;
    assert_eq!(shop.books().await, BOOKS);
    assert_eq!(shop.items("#1001").await, ["Crème mug ₹660", "Tray ₹440"]);
    assert_eq!((tally.added, tally.refunds_recorded, tally.missing.payment, tally.missing.known_payment), (4, 1, 1, 1));
    assert!(shop.record("#1001").await.order.details.contains(&("Payment id".into(), "pay_1".into())));
}

#[tokio::test]
async fn the_same_export_saved_another_way_changes_nothing() {
    let shop = OwnShop::new().await;
    shop.import(SHOPIFY).await;
    let utf16 =
        [0xFEFF].into_iter().chain(SHOPIFY.replace(',', "\t").encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 6] = [
        utf16,
        encoding_rs::WINDOWS_1252.encode(SHOPIFY).0.into(),
        SHOPIFY.replace(',', ";").replace(".00", ",00").replace('\n', "\r\n").into(),
        SHOPIFY.replace(',', ", ").replace('\n', "\r").into(),
        format!("\u{feff}Orders for March\n\n{SHOPIFY},,,\nTotal,,,,,,,,3350.00\n").into(),
        SHOPIFY.replace("#100", "100").into(),
    ];
    for (index, file) in saved.into_iter().enumerate() {
        let tally = shop.try_import(file, Options::default()).await.unwrap().tally;
        assert_eq!((tally.added, tally.changed, tally.unchanged), (0, 0, 4), "way {index}");
    }
}

#[tokio::test]
async fn woocommerces_packed_cells_guests_and_unpaid_cash_orders_are_understood() {
    let shop = OwnShop::new().await;
    let summary = shop
        .import(
            "order_id,order_number,order_date,status,order_total,payment_method,customer_id,billing_email,refund_items,line_item_1,line_item_2
71,501,3/14/2026 9:05,completed,354,cod,7,a@example.com,,name:Cap | wool|quantity:2|total:200.00|tax:36.00,name:Belt|quantity:1|total:100.00|tax:18.00
72,502,3/4/2026 9:05,processing,100,cod,0,b@example.com,,name:Cap|quantity:1|total:100.00,
73,503,3/5/2026 9:05,wc-processing,100,stripe,0,c@example.com,amount:90.00|reason:torn; late;amount:30.00|reason:,name:Cap|quantity:1|total:100.00,
74,504,3/6/2026 9:05,refunded,100,stripe,0,c@example.com,,name:Cap|quantity:1|total:100.00,",
        )
        .await;
    let books =
        ["501 7 35400 0", "502 b@example.com 0 0", "503 c@example.com 10000 12000", "504 c@example.com 10000 10000"];
    assert_eq!(shop.books().await, books);
    assert_eq!(shop.items("501").await, ["Cap | wool ₹236", "Belt ₹118"]);
    assert!(summary.notes[0].starts_with("1 order (503): More was refunded than was paid"), "{:?}", summary.notes);
    assert!(shop.record("502").await.order.details.iter().any(|(_, value)| value == "4 Mar 2026"));
}

#[tokio::test]
async fn woocommerces_items_may_have_a_row_each_or_stand_side_by_side() {
    let shop = OwnShop::new().await;
    shop.import(
        "Order Number,Order Status,Email (Billing),Order Refund Amount,Order Total Amount,Item #,Item Name,Quantity (- Refund),Item Cost
1,Completed,a@example.com,50,500,1,Cap,2,100
1,Completed,a@example.com,50,500,2,Belt,1,300",
    )
    .await;
    shop.import(
        "order_id,status,order_total,billing_email,Product Item 1 Name,Product Item 1 Quantity,Product Item 1 Total,Product Item 2 Name,Product Item 2 Quantity,Product Item 2 Total
2,completed,500,a@example.com,Cap,2,200,Belt,1,300",
    )
    .await;
    assert_eq!(shop.books().await, ["1 a@example.com 50000 5000", "2 a@example.com 50000 0"]);
    for order in ["1", "2"] {
        assert_eq!(shop.items(order).await, ["Cap ₹200", "Belt ₹300"]);
    }
}
