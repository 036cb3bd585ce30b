//! XLSX files, written here part by part.

use super::OwnShop;
use desk::import::Options;
use std::io::{Cursor, Write};
use zip::{ZipWriter, write::SimpleFileOptions};

/// Rows are split at `;` and cells at `,`. A cell that starts with `@` is a date's serial number.
fn worksheet(rows: &str) -> String {
    let cell = |row: usize, (column, text): (char, &str)| match (text.strip_prefix('@'), text.parse::<f64>()) {
        _ if text.is_empty() => String::new(),
        (Some(serial), _) => format!(r#"<c r="{column}{row}" s="1"><v>{serial}</v></c>"#),
        (None, Ok(_)) => format!(r#"<c r="{column}{row}"><v>{text}</v></c>"#),
        (None, Err(_)) => format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |(row, cells): (usize, &str)| {
        format!(r#"<row r="{row}">{}</row>"#, ('A'..).zip(cells.split(',')).map(|it| cell(row, it)).collect::<String>())
    };
    format!("<worksheet><sheetData>{}</sheetData></worksheet>", (1..).zip(rows.split(';')).map(row).collect::<String>())
}

fn workbook(sheets: &[(&str, String)]) -> Vec<u8> {
    const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{KIND}/{kind}" Target="{target}"/>"#)
    };
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, xml: &str| {
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let (mut listed, mut links) = (String::new(), link("styles", "styles", "styles.xml"));
    for (name, xml) in sheets {
        listed += &format!(r#"<sheet name="{name}" r:id="{name}"/>"#);
        links += &link(name, "worksheet", &format!("worksheets/{name}.xml"));
        add(&format!("xl/worksheets/{name}.xml"), xml);
    }
    add(
        "_rels/.rels",
        &format!("<Relationships>{}</Relationships>", link("book", "officeDocument", "xl/workbook.xml")),
    );
    add("xl/workbook.xml", &format!(r#"<workbook xmlns:r="{KIND}"><sheets>{listed}</sheets></workbook>"#));
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    add("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#);
    zip.finish().unwrap().into_inner()
}

#[tokio::test]
async fn the_worksheet_of_orders_is_found_and_its_numbers_and_dates_are_exact() {
    let shop = OwnShop::new().await;
    let file = workbook(&[
        ("Notes", worksheet("Order;Call the courier")),
        ("Sales", worksheet("March;;Order,Phone,Item,Total;1001,9000000001,Cap,59.970000000000006;1002,,Belt,1250")),
        ("Courier", worksheet("Order,Delivered on;1001,@46115.5")),
    ]);
    let summary = shop.try_import(&file, Options::default()).await.unwrap();
    assert_eq!(shop.books().await, ["1001 9000000001 5997 0", "1002 order-1002 125000 0"]);
    assert_eq!(summary.notes.last().unwrap(), "Only the worksheet `Sales` was read, and not `Notes`, `Courier`.");

    shop.try_import(&file, Options { sheet: Some("courier".into()), ..Options::default() }).await.unwrap();
    assert_eq!(shop.orders().await[0].delivered_on.unwrap().to_string(), "2026-04-03");
}

#[tokio::test]
async fn a_small_workbook_that_unpacks_to_a_huge_one_is_refused() {
    let refusal = OwnShop::new().await.refusal(workbook(&[("Sales", " ".repeat(11_000_000))])).await;
    assert!(refusal.causes[0].contains("too large once unpacked"), "{refusal}");
}

#[tokio::test]
async fn a_workbook_with_a_huge_cell_or_row_or_with_countless_sheets_is_refused() {
    let (shop, names) = (OwnShop::new().await, Vec::from_iter((0..251).map(|number| format!("S{number}"))));
    let with_cells = |bytes: usize, count: usize| {
        workbook(&[(
            "Sales",
            worksheet(&format!("Order,Item,Total;1001,{}", vec!["a".repeat(bytes); count].join(","))),
        )])
    };
    for (file, words) in [
        (with_cells(2_000_000, 1), "A row is over 1 MB"),
        (with_cells(100_000, 11), "A row is over 1 MB"),
        (workbook(&Vec::from_iter(names.iter().map(|name| (&**name, worksheet("Order"))))), "over 250 sheets"),
    ] {
        let refusal = shop.refusal(file).await;
        assert!(refusal.causes[0].contains(words), "{refusal}");
    }
}
