//! A table's rows as drafts of orders.

mod conventions;
mod items;
mod order;
mod payment;

pub(super) use items::{MAX_NAME_CHARS, MAX_QUANTITY, UNNAMED_ITEM};

use super::{
    Options, Refusal, cells,
    columns::SheetKind,
    draft::Drafts,
    refusal::{BadRow, BadRows},
    table::{Row, Table},
};
use conventions::Conventions;
use domain::{rules::Rules, time::Date};
use jiff::tz::TimeZone;
use order::OrderRows;
use std::collections::BTreeSet;

const MAX_ORDER_ROWS: usize = 1_000;
const MAX_UNKNOWN_WORDS: usize = 10;

/// The shop that the file is read for.
pub(super) struct Context {
    pub rules: Rules,
    pub zone: TimeZone,
    pub today: Date,
}

/// What the owner should hear about how the file was understood.
#[derive(Default)]
pub(super) struct Remarks {
    pub unknown_words: BTreeSet<String>,
    pub assumed_paid: usize,
    pub uncounted_shipping: usize,
    pub repeated_rows: usize,
    pub totals_are_of_rows: bool,
}

impl Remarks {
    fn unknown_word(&mut self, word: &str) {
        if self.unknown_words.len() < MAX_UNKNOWN_WORDS {
            self.unknown_words.insert(word.to_owned());
        }
    }
}

pub(super) fn read_orders(
    table: &Table,
    kind: SheetKind,
    options: &Options,
    context: &Context,
    bad_rows: &mut BadRows,
) -> Result<(Drafts, Remarks), Refusal> {
    // An order's rows need not be next to each other, and a spreadsheet may have dropped a `#`.
    let key = |index| {
        let number = table.first_cell(index).trim_start_matches('#');
        (cells::identifier(number).unwrap_or(number.into()), index)
    };
    let mut keys: Vec<_> = (0..table.len()).map(key).collect();
    keys.sort_unstable();
    let orders = || {
        let groups = keys.chunk_by(|left, right| left.0 == right.0);
        groups.map(|group| group.iter().take(MAX_ORDER_ROWS + 1).map(|&(_, at)| table.row(at)).collect::<Vec<Row>>())
    };

    let conventions = Conventions::survey(table, orders(), options, context)?;
    let mut remarks = Remarks { totals_are_of_rows: conventions.totals_are_of_rows, ..Remarks::default() };
    let mut drafts = Drafts::default();
    for rows in orders() {
        if let Some(row) = rows.get(MAX_ORDER_ROWS) {
            bad_rows.push(BadRow::new(row.number, "over 1,000 rows have this order number"));
            continue;
        }
        match OrderRows::new(&rows, table.layout, &conventions).and_then(|order| order.draft(kind, &mut remarks)) {
            Ok(draft) => drafts.push(&draft),
            Err(row) => bad_rows.push(row),
        }
    }
    drafts.sort();
    Ok((drafts, remarks))
}
