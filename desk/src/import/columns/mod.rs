//! Which row holds the headings, and what each column means.

mod field;
mod heading;
mod meaning;

pub use field::Field;

use super::{Question, Refusal, cells, refusal::quoted, source::Head};
use csv::StringRecord;
use domain::money::Currency;
use heading::Heading;
use std::{collections::BTreeSet, str::FromStr};

/// The owner's word on a column.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mapping {
    pub field: Field,
    /// A heading, or a column's number from 1.
    pub column: String,
}

impl FromStr for Mapping {
    type Err = String;

    /// `FIELD=HEADING`, or the other way round.
    fn from_str(text: &str) -> Result<Self, String> {
        let (left, right) = text.split_once('=').ok_or("write it as FIELD=HEADING, such as total=\"Bill value\"")?;
        let mapping = |field, column: &str| Self { field, column: cells::clean(column).into_owned() };
        let reversed = |cause| right.parse().map(|field| mapping(field, left)).map_err(|_: String| cause);
        left.parse().map(|field| mapping(field, right)).or_else(reversed)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Column {
    pub title: String,
    heading: Heading,
    pub field: Field,
    /// Lower for a surer heading, and 0 for the owner's word.
    rank: usize,
    /// The first few cells that hold something.
    pub samples: Vec<String>,
}

impl Column {
    /// Which of the items that stand side by side in a row it belongs to.
    pub fn item(&self) -> u16 {
        if self.field.is_of_item() { self.heading.item } else { 0 }
    }

    pub fn currency(&self) -> Option<Currency> {
        self.heading.currency
    }

    /// `Total` and `Amount` may be the order's or the row's, as `Order total` may not.
    pub fn may_be_of_row(&self) -> bool {
        self.rank > 0 && !["order", "grand", "invoice", "bill"].iter().any(|word| self.heading.words.contains(word))
    }

    /// `Delivery date` may be a promise, as `Delivered on` may not.
    pub fn may_be_promise(&self) -> bool {
        self.rank > 0 && self.heading.is_any(&["date delivery", "date delivery order"])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SheetKind {
    Orders,
    /// Facts about orders that are already there, such as delivery dates.
    Additions,
    Categories,
}

pub(super) struct Layout {
    pub heading_row: u32,
    pub columns: Vec<Column>,
}

/// How many meanings the likeliest row of headings has.
pub(super) fn score(head: &Head, map: &[Mapping]) -> usize {
    head.iter().map(|(_, cells)| meanings_in(cells, map)).max().unwrap_or(0)
}

fn meanings_in(row: &StringRecord, map: &[Mapping]) -> usize {
    let meaning = |cell| {
        let title = cells::clean(cell);
        let mapped = map.iter().find(|mapping| mapping.names(&title) && title.parse::<usize>().is_err());
        mapped.map(|mapping| mapping.field).or_else(|| Some(Heading::read(&title).meaning()?.0))
    };
    row.iter().filter(|cell| !cell.is_empty()).filter_map(meaning).collect::<BTreeSet<_>>().len()
}

impl Mapping {
    fn names(&self, title: &str) -> bool {
        self.column.to_lowercase() == title.to_lowercase()
    }
}

impl Layout {
    /// `head` is not empty.
    pub fn recognise(head: &Head, map: &[Mapping]) -> Self {
        let filled = |cells: &StringRecord| cells.iter().filter(|cell| !cell.trim().is_empty()).count();
        let widest = head.iter().map(|(_, cells)| filled(cells)).max().unwrap_or(0);
        // One known word may be a title or a value. With no better sign, the headings are the first wide row.
        let merit = |cells| (meanings_in(cells, map).max(1), 2 * filled(cells) > widest);
        let at = (0..head.len()).rev().max_by_key(|&at| merit(&head[at].1)).unwrap_or(0);
        let column = |(index, title)| {
            let title = cells::clean(title).into_owned();
            let values = head[at + 1..].iter().filter_map(|(_, cells)| cells.get(index)).map(cells::clean);
            let samples = values.filter(|value| !cells::is_blank(value) && *value != title).map(String::from).collect();
            Column { heading: Heading::read(&title), title, field: Field::Ignored, rank: 0, samples }
        };
        let mut columns: Vec<Column> = head[at].1.iter().enumerate().map(column).collect();
        meaning::assign(&mut columns);
        Self { heading_row: head[at].0, columns }
    }

    pub fn apply(&mut self, map: &[Mapping]) -> Result<(), Refusal> {
        for mapping in map {
            let by_title = self.columns.iter().position(|column| mapping.names(&column.title));
            let by_number =
                || mapping.column.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < self.columns.len());
            let missing = || self.asking(format!("There is no column {}.", quoted(&mapping.column)));
            let at = by_title.or_else(by_number).ok_or_else(missing)?;
            (self.columns[at].field, self.columns[at].rank) = (mapping.field, 0);
        }
        let mapped: Vec<_> = self.columns.iter().filter(|it| it.rank == 0).map(|it| (it.field, it.item())).collect();
        for column in &mut self.columns {
            if column.rank > 0 && !column.field.may_repeat() && mapped.contains(&(column.field, column.item())) {
                column.field = Field::Ignored;
            }
        }
        Ok(())
    }

    /// The columns in use, by position: the order number first, and each field's surest column before its others.
    pub fn used(&self) -> Vec<usize> {
        let mut used: Vec<usize> =
            (0..self.columns.len()).filter(|&at| self.columns[at].field != Field::Ignored).collect();
        used.sort_by_key(|&at| (self.columns[at].field, self.columns[at].item(), self.columns[at].rank));
        used
    }

    pub fn column(&self, field: Field) -> Option<&Column> {
        self.columns.iter().find(|column| column.field == field)
    }

    pub fn has(&self, field: Field) -> bool {
        self.column(field).is_some()
    }

    pub fn kind(&self) -> Result<SheetKind, Refusal> {
        for pair in self.used().windows(2) {
            let (first, second) = (&self.columns[pair[0]], &self.columns[pair[1]]);
            if (first.field, first.item()) == (second.field, second.item()) && !first.field.may_repeat() {
                let name = |at: usize| format!("{} ({})", at + 1, quoted(&self.columns[at].title));
                let (first, second, label) = (name(pair[0]), name(pair[1]), first.field.label().to_lowercase());
                let cause = format!("Columns {first} and {second} could both be the {label}. Say which one is.");
                return Err(Refusal::asking(Question::Columns, cause));
            }
        }
        match self.has(Field::OrderId) {
            true if self.columns.iter().any(|column| column.field.is_price()) => Ok(SheetKind::Orders),
            true => Ok(SheetKind::Additions),
            false if meaning::lists_products(&self.columns) => Ok(SheetKind::Categories),
            false => Err(self.asking("No column was recognised as the order number.")),
        }
    }

    pub fn asking(&self, cause: impl Into<String>) -> Refusal {
        let titles = self.columns.iter().filter(|column| !column.title.is_empty()).take(100);
        let titles: Vec<String> = titles.map(|column| quoted(&column.title)).collect();
        let mut refusal = Refusal::asking(Question::Columns, cause);
        refusal.causes.push(format!("The headings, in row {}, are {}.", self.heading_row, titles.join(", ")));
        refusal
    }
}
