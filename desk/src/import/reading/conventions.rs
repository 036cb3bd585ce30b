//! What no one cell can settle: the order of a column's dates, the decimal mark, and what a `Total` is the total of.

use super::Context;
use crate::import::{
    Options, Question, Refusal,
    cells::{
        amounts::{DecimalMark, Fault, Written},
        dates::{self, DateOrder},
        words,
    },
    columns::Field,
    refusal::{BadRow, BadRows},
    table::{Cell, Row, Table},
};
use domain::{money::Currency, time::Date};
use rust_decimal::Decimal;
use std::collections::BTreeMap;

pub(super) struct Conventions<'c> {
    pub context: &'c Context,
    date_orders: BTreeMap<Field, DateOrder>,
    decimal_mark: Option<DecimalMark>,
    /// For an order that names none, such as one whose amount is missing.
    pub currency: Option<Currency>,
    /// The `Total` column holds each row's price, and not its order's.
    pub totals_are_of_rows: bool,
}

/// Cells that prove one way of writing, and cells that prove the other.
#[derive(Default)]
struct Votes([usize; 2]);

impl Votes {
    fn winner<T>(&self, first: T, second: T) -> Option<T> {
        match self.0 {
            [0, 0] => None,
            [for_first, for_second] => Some(if for_first >= for_second { first } else { second }),
        }
    }
}

impl<'c> Conventions<'c> {
    pub fn survey<'t>(
        table: &'t Table,
        orders: impl Iterator<Item = Vec<Row<'t>>>,
        options: &Options,
        context: &'c Context,
    ) -> Result<Self, Refusal> {
        let mut dates: BTreeMap<Field, (Votes, Option<Cell>)> = BTreeMap::new();
        let (mut marks, mut totals) = (Votes::default(), Votes::default());
        let mut currency = table.columns.iter().filter(|it| it.field.is_amount()).find_map(|it| it.currency());
        let mut signs = Vec::new();
        for rows in orders {
            for cell in rows.iter().flat_map(Row::cells) {
                if let Some(date) = cell.column.field.is_date().then(|| dates::read(cell.text)).flatten() {
                    let (votes, ambiguous) = dates.entry(cell.column.field).or_default();
                    date.proves().into_iter().for_each(|order| votes.0[order as usize] += 1);
                    if date.is_ambiguous() && ambiguous.is_none_or(|first| cell.row < first.row) {
                        *ambiguous = Some(cell);
                    }
                } else if let Some(amount) = cell.column.field.is_amount().then(|| Written::read(cell.text)).flatten() {
                    amount.proves().into_iter().for_each(|mark| marks.0[mark as usize] += 1);
                    signs.extend(amount.currency(context.rules.currency).filter(|sign| !signs.contains(sign)));
                }
            }
            is_total_of_row(&rows).into_iter().for_each(|is_of_row| totals.0[usize::from(is_of_row)] += 1);
        }
        if let [only] = signs[..] {
            currency = currency.or(Some(only));
        }

        let (mut date_orders, mut unsettled) = (BTreeMap::new(), BadRows::default());
        for (field, (votes, ambiguous)) in dates {
            match (votes.winner(DateOrder::DayFirst, DateOrder::MonthFirst).or(options.date_order), ambiguous) {
                (Some(order), _) => _ = date_orders.insert(field, order),
                (None, Some(cell)) => {
                    let cause =
                        "is an ambiguous date: it could be day-first or month-first, as could all in its column";
                    unsettled.push(cell.bad(cause).asking(Question::DateOrder));
                }
                (None, None) => {}
            }
        }
        unsettled.check()?;
        let may_be_of_row = table.layout.column(Field::Total).is_some_and(|column| column.may_be_of_row());
        let has_items = table.layout.has(Field::Item) || table.layout.has(Field::Sku);
        // A file that uses both marks settles nothing.
        let proven_mark = marks.winner(DecimalMark::Point, DecimalMark::Comma).filter(|_| marks.0.contains(&0));
        Ok(Self {
            context,
            date_orders,
            decimal_mark: proven_mark.or(options.decimal_mark),
            currency,
            totals_are_of_rows: may_be_of_row && has_items && totals.winner(false, true) == Some(true),
        })
    }

    pub fn date(&self, cell: Cell) -> Result<Date, BadRow> {
        let written = dates::read(cell.text).ok_or_else(|| cell.bad("is not a date; write it like 2027-01-31"))?;
        let order = self.date_orders.get(&cell.column.field).copied().unwrap_or(DateOrder::DayFirst);
        written.date(order, &self.context.zone).ok_or_else(|| match order {
            DateOrder::DayFirst => cell.bad("has the month first, but other dates in its column have the day first"),
            DateOrder::MonthFirst => cell.bad("has the day first, but other dates in its column have the month first"),
        })
    }

    pub fn number(&self, cell: Cell, currency: Currency) -> Result<Decimal, BadRow> {
        let not_an_amount = || cell.bad("is not an amount");
        let Some(written) = Written::read(cell.text) else {
            return if words::is_free(cell.text) { Ok(Decimal::ZERO) } else { Err(not_an_amount()) };
        };
        if written.currency(currency).is_some_and(|named| named != currency) {
            return Err(cell.bad(format!("is not in {currency}, as the rest of its order is")));
        }
        written.value(self.decimal_mark, currency).map_err(|fault| match fault {
            Fault::NotAnAmount => not_an_amount(),
            Fault::UnclearMark => {
                cell.bad("is ambiguous: its mark could separate thousands or decimals").asking(Question::DecimalMark)
            }
        })
    }
}

/// What an order of several rows shows: an order's total is the same on each of them, or stands on only one.
fn is_total_of_row(rows: &[Row]) -> Option<bool> {
    let text = |row: &Row<'_>, field| row.get(field).map(|cell| cell.text.to_owned());
    let second = rows.get(1)?;
    if [Field::Item, Field::Sku].iter().all(|&field| text(&rows[0], field) == text(second, field)) {
        return None;
    }
    let totals: Option<Vec<String>> = rows.iter().map(|row| text(row, Field::Total)).collect();
    let is_its_price = |row: &Row| text(row, Field::Total) == text(row, Field::UnitPrice);
    Some(totals.is_some_and(|totals| totals.iter().any(|total| *total != totals[0]) || rows.iter().all(is_its_price)))
}
