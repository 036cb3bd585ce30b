//! The cells that are in use, held as one string. Most of a store's export is columns that the desk has no use for.

use super::{
    MAX_FILE_BYTES, MAX_ROWS, Refusal,
    cells::{self, words},
    columns::{Column, Field, Layout},
    refusal::{BadRow, BadRows, quoted},
    source::Source,
    too_large,
};
use csv::StringRecord;
use std::ops::Range;

/// A control character, so no clean cell holds it.
const BETWEEN_CELLS: char = '\u{1f}';
/// The most that a spreadsheet's cell holds.
const MAX_CELL_BYTES: usize = 32_767;

pub(super) struct Table<'l> {
    pub layout: &'l Layout,
    /// The columns in use, in the order of a row's cells.
    pub columns: Vec<&'l Column>,
    /// Where each field's cells are in a row.
    places: Vec<Range<usize>>,
    text: String,
    /// Each row's number, and its part of `text`.
    rows: Vec<(u32, Range<u32>)>,
    /// The numbers of rows that only sum the others.
    pub total_rows: Vec<u32>,
}

pub(super) struct Row<'t> {
    pub number: u32,
    pub text: &'t str,
    cells: Vec<&'t str>,
    table: &'t Table<'t>,
}

/// A cell that holds something.
#[derive(Clone, Copy)]
pub(super) struct Cell<'t> {
    pub text: &'t str,
    pub row: u32,
    pub column: &'t Column,
}

impl<'l> Table<'l> {
    pub fn read(source: &mut Source, layout: &'l Layout, bad_rows: &mut BadRows) -> Result<Self, Refusal> {
        let used = layout.used();
        let columns: Vec<&Column> = used.iter().map(|&at| &layout.columns[at]).collect();
        let place =
            |&field| columns.partition_point(|it| it.field < field)..columns.partition_point(|it| it.field <= field);
        let places = Field::ALL.iter().map(place).collect();
        let mut table = Self { layout, columns, places, text: String::new(), rows: Vec::new(), total_rows: Vec::new() };
        let (separator, mut count) = (source.separator(), 0);
        source.read(&mut |number, record| {
            if number <= layout.heading_row {
                return Ok(true);
            }
            count += 1;
            if count > MAX_ROWS {
                return Err(Refusal::new("The file has over 1,000,000 rows, which is the limit. Split it."));
            }
            if let Err(cause) = table.push(number, record, &used, separator) {
                bad_rows.push(BadRow::new(number, cause));
            }
            // A workbook can use one long text any number of times.
            if table.text.len() as u64 > 2 * MAX_FILE_BYTES { Err(too_large()) } else { Ok(true) }
        })?;
        Ok(table)
    }

    fn push(
        &mut self,
        number: u32,
        record: &StringRecord,
        used: &[usize],
        separator: Option<char>,
    ) -> Result<(), String> {
        let cell = |at: usize| cells::clean(record.get(at).unwrap_or_default());
        let filled = || used.iter().zip(&self.columns).filter(|&(&at, _)| !cell(at).is_empty()).map(|(_, it)| it.field);
        if used.iter().zip(&self.columns).all(|(&at, column)| cell(at) == column.title) {
            return Ok(());
        }
        let has_orders = self.columns[0].field == Field::OrderId;
        let first = cell(used[0]);
        let lacks_number = has_orders && cells::is_blank(&first);
        let is_labelled = || record.iter().any(|cell| words::is_total_label(cell.trim()));
        // A row of totals may add up the order numbers too. But a product can be called Total.
        let starts_with_label = self.layout.columns[0].field != Field::Item && words::is_total_label(&cell(0));
        if has_orders && (starts_with_label || words::is_total_label(&first)) || lacks_number && is_labelled() {
            self.total_rows.push(number);
            return Ok(());
        }
        if let Some(separator) = separator {
            check_shape(record, self.layout, used, separator)?;
        }
        let order_above = self.rows.len().checked_sub(1).map(|last| self.first_cell(last));
        let names_item = || filled().any(|field| matches!(field, Field::Item | Field::Sku));
        let first = match order_above {
            _ if !lacks_number => first,
            _ if filled().next().is_none() => return Ok(()),
            // Merged cells leave an order's later rows with nothing but their items.
            Some(order) if names_item() && filled().all(Field::is_of_item) => order.to_owned().into(),
            _ => return Err("it has no order number".to_owned()),
        };

        let start = self.text.len();
        for (place, (&at, column)) in used.iter().zip(&self.columns).enumerate() {
            let value = if place == 0 { first.clone() } else { cell(at) };
            if value.len() > MAX_CELL_BYTES || cells::is_formula_error(&value) {
                self.text.truncate(start);
                let fault = if value.len() > MAX_CELL_BYTES { "is too long" } else { "is a formula's error" };
                return Err(format!("{} under {} {fault}", quoted(&value), quoted(&column.title)));
            }
            // "n/a" is no quantity, and must not pass for the usual 1.
            if !cells::is_blank(&value) || column.field == Field::Quantity {
                self.text.push_str(&value);
            }
            self.text.push(BETWEEN_CELLS);
        }
        self.rows.push((number, start as u32..self.text.len() as u32));
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    fn text_of(&self, index: usize) -> &str {
        let (_, part) = &self.rows[index];
        &self.text[part.start as usize..part.end as usize]
    }

    /// The order number, in a sheet that has them.
    pub fn first_cell(&self, index: usize) -> &str {
        self.text_of(index).split(BETWEEN_CELLS).next().unwrap_or_default()
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        let text = self.text_of(index);
        let mut cells = Vec::with_capacity(self.columns.len());
        cells.extend(text.split_terminator(BETWEEN_CELLS));
        Row { number: self.rows[index].0, text, cells, table: self }
    }
}

/// Cells that have slipped out of their columns would be read as something else.
fn check_shape(record: &StringRecord, layout: &Layout, used: &[usize], separator: char) -> Result<(), String> {
    let (width, found) = (layout.columns.len(), record.len());
    let holds_a_row = |cell: &str| cell.contains('\n') && cell.matches(separator).count() >= width.max(2) - 1;
    if used.iter().chain([&(found - 1)]).filter_map(|&at| record.get(at)).any(holds_a_row) {
        return Err("a quotation mark opens a cell and does not close it".to_owned());
    }
    if record.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
        return Err(format!("it has {found} cells under {width} headings; put a cell with `{separator}` in quotes"));
    }
    match used.iter().filter(|&&at| at >= found && layout.columns[at].item() == 0).min() {
        Some(&at) => Err(format!("it ends before the column {}", quoted(&layout.columns[at].title))),
        None => Ok(()),
    }
}

impl<'t> Row<'t> {
    fn at(&self, places: Range<usize>) -> impl Iterator<Item = Cell<'t>> {
        let cell = |place: usize| Cell { text: self.cells[place], row: self.number, column: self.table.columns[place] };
        places.map(cell).filter(|cell| !cell.text.is_empty())
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell<'t>> {
        self.at(0..self.cells.len())
    }

    /// The surest first.
    pub fn all(&self, field: Field) -> impl Iterator<Item = Cell<'t>> {
        self.at(self.table.places[field as usize].clone())
    }

    pub fn get(&self, field: Field) -> Option<Cell<'t>> {
        self.all(field).next()
    }
}

impl Cell<'_> {
    /// `cause` goes on from the cell as its subject: "is not a date".
    pub fn bad(&self, cause: impl std::fmt::Display) -> BadRow {
        BadRow::new(self.row, format!("{} under {} {cause}", quoted(self.text), quoted(&self.column.title)))
    }
}
