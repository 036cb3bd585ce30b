//! All or nothing.

use super::OwnShop;
use crate::shop::TestShop;
use desk::{
    DeskError,
    import::{MAX_FILE_BYTES, Options},
};
use std::{fmt::Write, fs::File};

#[tokio::test]
async fn each_bad_row_is_named_with_its_cause_and_nothing_is_imported() {
    let shop = OwnShop::new().await;
    let sheet = "Order,Email,Qty,Order total,Delivered on\r\n1,a@example.com,1,10,\r\n\r\n2,,1,ten,\r\n3,,1,-5,\r\n\
                 4,,1.5,10,\r\n5,,1,10,2026-02-30\r\n,b@example.com,1,10,\r\n1,c@example.com,1,10,\r\n6,,1,1,250,x\r\n\
                 4.05E+16,,1,10,\r\n7,,1,10.0051,\r\n8,,1";
    let causes = [
        "Row 4: `ten` under `Order total` is not an amount.",
        "Row 5: `-5` under `Order total` is negative.",
        "Row 6: `1.5` under `Qty` is not a whole number of units.",
        "Row 7: `2026-02-30` under `Delivered on` is not a date; write it like 2027-01-31.",
        "Row 8: it has no order number.",
        "Row 9: `c@example.com` under `Email` differs from `a@example.com` in row 2, which has the same order number.",
        "Row 10: it has 6 cells under 5 headings; put a cell with `,` in quotes.",
        "Row 11: `4.05E+16` under `Order` has lost digits in a spreadsheet; export the file again, or format the column as text.",
        "Row 12: `10.0051` under `Order total` has more decimal places than INR.",
        "Row 13: it ends before the column `Order total`.",
    ];
    assert_eq!(shop.refusal(sheet).await.causes, causes);
    assert_eq!(shop.orders().await, []);
}

#[tokio::test]
async fn an_unclosed_quote_does_not_swallow_the_orders_after_it() {
    let refusal = OwnShop::new().await.refusal("Order,Total,Item\n1,10,\"Cap\n2,10,Belt\n").await;
    assert_eq!(refusal.causes, ["Row 2: a quotation mark opens a cell and does not close it."]);
}

#[tokio::test]
async fn a_dry_run_reports_what_the_import_then_does() {
    let (shop, sheet) = (OwnShop::new().await, "Order,Total,Refunded\n1,10,4\n2,10,");
    let rehearsed = shop.try_import(sheet, Options { dry_run: true, ..Options::default() }).await.unwrap();
    assert_eq!(shop.orders().await, []);
    let done = shop.import(sheet).await;
    assert_eq!(done.headline(), "2 orders in 2 rows: 2 added, 0 changed, 0 unchanged.");
    assert_eq!((rehearsed.headline(), rehearsed.notes), (done.headline(), done.notes));
}

#[tokio::test]
async fn a_file_past_a_limit_is_refused() {
    let shop = OwnShop::new().await;
    let path = shop.shop.dir.path().join("large.csv");
    File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    let refusal = shop.desk.import_orders(&path, &Options::default()).await.unwrap().outcome.unwrap_err();
    assert!(refusal.causes[0].contains("over 200 MB"));
    let refusal = shop.refusal(format!("Order\n{}", "1\n".repeat(1_000_001))).await;
    assert!(refusal.causes[0].contains("over 1,000,000 rows"));
}

#[tokio::test]
async fn a_demo_shop_takes_no_imports() {
    let shop = TestShop::demo().await;
    let refused = shop.desk.import_orders(&shop.dir.path().join("orders.csv"), &Options::default()).await;
    assert!(matches!(refused, Err(DeskError::Invalid(words)) if words.contains("demo shop")));
}

/// Imports two batches' worth of orders while an index fails the database, then takes the index away.
async fn interrupted(index: &'static str) -> OwnShop {
    let shop = OwnShop::new().await;
    let run = async |statement: &'static str| {
        let mut tx = shop.desk.store().write().await.unwrap();
        sqlx::query(statement).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
    };
    let mut sheet = "Order,Total\n".to_owned();
    (1_000..3_010).for_each(|number| writeln!(sheet, "{number},10").unwrap());
    let path = shop.shop.dir.path().join("orders.csv");
    std::fs::write(&path, sheet).unwrap();
    run(index).await;
    shop.desk.import_orders(&path, &Options::default()).await.unwrap_err();
    run("DROP INDEX fault").await;
    shop
}

#[tokio::test]
async fn an_import_that_stops_before_it_is_accepted_leaves_nothing() {
    let index = "CREATE UNIQUE INDEX fault ON import_batches (import_id)";
    let desk = interrupted(index).await;
    assert_eq!(desk.shop.another_process().await.all_orders().await.unwrap(), []);
    assert_eq!(desk.import("Order,Total\n1,10").await.tally.added, 1);
}

#[tokio::test]
async fn an_import_that_stops_after_it_is_accepted_is_finished_by_the_next_process() {
    let index = "CREATE UNIQUE INDEX fault ON orders (currency) WHERE id IN ('1000', '3009')";
    let shop = interrupted(index).await;
    assert_eq!(shop.shop.another_process().await.all_orders().await.unwrap().len(), 2_010);
}
