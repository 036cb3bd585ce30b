//! Why a file was not imported.

use std::{collections::BTreeMap, fmt};

const LISTED_ROWS: usize = 20;
const QUOTED_CHARS: usize = 60;

/// Nothing was imported. Staff may read the words.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Refusal {
    pub causes: Vec<String>,
    pub question: Option<Question>,
}

/// What the owner can tell the importer, where changing the file is not the only way on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Columns,
    DateOrder,
    DecimalMark,
}

impl Refusal {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { causes: vec![cause.into()], question: None }
    }

    pub(super) fn asking(question: Question, cause: impl Into<String>) -> Self {
        Self { question: Some(question), ..Self::new(cause) }
    }

    pub(super) fn unreadable(cause: impl fmt::Display) -> Self {
        Self::new(format!("The file cannot be read: {cause}."))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Nothing was imported.")?;
        self.causes.iter().try_for_each(|cause| write!(f, "\n{cause}"))
    }
}

#[derive(Debug)]
pub(super) struct BadRow {
    /// As a spreadsheet numbers it.
    pub number: u32,
    pub cause: String,
    pub question: Option<Question>,
}

impl BadRow {
    pub fn new(number: u32, cause: impl Into<String>) -> Self {
        Self { number, cause: cause.into(), question: None }
    }

    pub fn asking(self, question: Question) -> Self {
        Self { question: Some(question), ..self }
    }
}

/// The first few bad rows of a file, and how many more there are.
#[derive(Default)]
pub(super) struct BadRows {
    first: BTreeMap<u32, BadRow>,
    more: usize,
}

impl BadRows {
    pub fn push(&mut self, row: BadRow) {
        self.first.entry(row.number).or_insert(row);
        if self.first.len() > LISTED_ROWS {
            self.first.pop_last();
            self.more += 1;
        }
    }

    pub fn check(self) -> Result<(), Refusal> {
        if self.first.is_empty() {
            return Ok(());
        }
        let listed = self.first.values().map(|row| format!("Row {}: {}.", row.number, row.cause));
        let more = (self.more > 0).then(|| format!("{} more rows have faults.", self.more));
        Err(Refusal {
            causes: listed.chain(more).collect(),
            question: self.first.values().find_map(|row| row.question),
        })
    }
}

/// A cell or a heading, short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
