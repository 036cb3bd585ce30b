//! What a column means: by its heading and, where a heading has several meanings, by its cells and its neighbours.

use super::{Column, Field};
use crate::import::cells::{
    contacts, dates,
    words::{self, PaymentWord},
};
use std::collections::BTreeMap;

/// A meaning that was read from the cells gives way to any heading that states it.
const BY_CELLS: usize = 1_000;

pub(super) fn assign(columns: &mut [Column]) {
    let is_shopify = columns.iter().any(|column| column.heading.is_any(&["financial status", "fulfillment status"]));
    for column in columns.iter_mut() {
        let (field, rank) = column.heading.meaning().unwrap_or((Field::Ignored, BY_CELLS));
        (column.field, column.rank) = match by_cells(column, field) {
            Some(other) if other != field => (other, BY_CELLS + rank),
            _ => (field, rank + 2),
        };
        let is_numbered = mostly(column, |cell| cell.starts_with('#'));
        let holds_numbers = is_shopify && mostly(column, |cell| cell.contains(|c: char| c.is_ascii_digit()));
        if column.heading.words == "name" && (is_numbered || holds_numbers) {
            (column.field, column.rank) = (Field::OrderId, 1);
        }
    }
    if columns.iter().any(|column| column.field == Field::Category) && !tells_of_orders(columns) {
        for column in columns.iter_mut() {
            match column.heading.words.as_str() {
                "id" => column.field = Field::Ignored,
                "name" => (column.field, column.rank) = (Field::Item, 1),
                _ => {}
            }
        }
    }
    keep_surest(columns);
}

pub(super) fn lists_products(columns: &[Column]) -> bool {
    let has = |field| columns.iter().any(|column| column.field == field);
    has(Field::Category) && (has(Field::Item) || has(Field::Sku)) && !tells_of_orders(columns)
}

fn tells_of_orders(columns: &[Column]) -> bool {
    use Field::*;
    columns.iter().any(|column| match column.field {
        OrderId => column.heading.words != "id",
        field => matches!(field, CustomerId | Email | Phone | Total | Paid | DeliveredOn | PaymentStatus),
    })
}

fn mostly(column: &Column, test: impl Fn(&str) -> bool) -> bool {
    2 * column.samples.iter().filter(|cell| test(cell)).count() > column.samples.len()
}

fn by_cells(column: &Column, by_heading: Field) -> Option<Field> {
    let has_digits = |cell: &str| cell.contains(char::is_numeric);
    let is_words = || mostly(column, |cell| !has_digits(cell));
    let is_flags = || !column.samples.is_empty() && column.samples.iter().all(|cell| words::flag(cell).is_some());
    let words = column.heading.words.as_str();
    match by_heading {
        Field::Item if mostly(column, |cell| cell.contains("quantity:") || cell.contains("\"quantity\"")) => {
            Some(Field::PackedItems)
        }
        Field::Item if words == "items" && mostly(column, |cell| cell.parse::<u32>().is_ok()) => Some(Field::Ignored),
        // Far down a long export, an order may have more items than any of the first ones.
        Field::Item if column.samples.is_empty() && column.title.to_lowercase().starts_with("line_item") => {
            (words == "item" || words == "items").then_some(Field::PackedItems)
        }
        Field::Paid if words == "paid" && (is_words() || is_flags()) => Some(Field::PaymentStatus),
        Field::Paid if mostly(column, |cell| cell.contains(['-', '/']) && dates::read(cell).is_some()) => {
            Some(Field::PaidOn)
        }
        Field::PaymentMethod if words == "payment" && mostly(column, has_digits) => Some(Field::Paid),
        Field::PaymentMethod if words == "payment" => {
            let tells_status = |cell: &String| words::payment(cell).is_some_and(|word| word != PaymentWord::OnDelivery);
            column.samples.iter().any(tells_status).then_some(Field::PaymentStatus)
        }
        Field::Shipping | Field::Discount | Field::Tax if is_words() && !mostly(column, words::is_free) => {
            Some(Field::Ignored)
        }
        Field::Tax if mostly(column, |cell| cell.ends_with('%')) => Some(Field::Ignored),
        Field::DeliveredOn if words == "delivered" && is_flags() => Some(Field::Status),
        Field::DispatchedOn if !words.contains("date") && is_flags() => Some(Field::Ignored),
        _ if column.heading.is_any(&["customer", "contact", "contact customer", "user", "customer user"]) => {
            let is_code = |cell: &str| has_digits(cell) && !cell.contains(' ');
            if mostly(column, |cell| contacts::email(cell).is_some()) {
                Some(Field::Email)
            } else if mostly(column, |cell| cell.len() >= 10 && contacts::phone(cell).is_some()) {
                Some(Field::Phone)
            } else {
                (mostly(column, is_code) && column.samples.iter().all(|cell| is_code(cell)))
                    .then_some(Field::CustomerId)
            }
        }
        _ => None,
    }
}

/// Two columns that are equally sure both stay, for the owner to choose between.
fn keep_surest(columns: &mut [Column]) {
    let merit = |column: &Column| (column.samples.is_empty(), column.rank);
    let mut surest = BTreeMap::new();
    for column in columns.iter() {
        let best = surest.entry((column.field, column.item())).or_insert(merit(column));
        *best = merit(column).min(*best);
    }
    let has_packed_items = columns.iter().any(|it| it.field == Field::PackedItems && !it.samples.is_empty());
    for column in columns {
        let is_beaten = !column.field.may_repeat() && surest[&(column.field, column.item())] < merit(column);
        let repeats_packed = has_packed_items && column.field.is_of_item() && column.field != Field::PackedItems;
        if is_beaten || repeats_packed {
            column.field = Field::Ignored;
        }
    }
}
