//! A file as numbered rows of text, whatever its format. Rows are streamed, never held.

mod delimited;
mod workbook;

use super::{MAX_FILE_BYTES, Refusal, refusal::quoted, too_large};
use csv::StringRecord;
use delimited::Delimited;
use std::{
    fs::{self, File},
    io::Read,
    path::Path,
};
use workbook::Workbook;

/// Enough for any title above the headings, and for a look at what each column holds.
const HEAD_ROWS: usize = 60;
const MAX_COLUMNS: usize = 2_000;
const MAX_ROW_BYTES: usize = crate::bounded::MEGABYTE;

/// The first rows that are not empty, with their numbers.
pub(super) type Head = Vec<(u32, StringRecord)>;
/// Takes a row's number and cells, and says whether to go on.
type Visit<'a> = &'a mut dyn FnMut(u32, &StringRecord) -> Result<bool, Refusal>;

pub(super) struct Source {
    format: Format,
    /// Which of the format's ways to read the file is in use: a separator, or a worksheet.
    way: usize,
    pub head: Head,
}

enum Format {
    Delimited(Delimited),
    Workbook(Box<Workbook>),
}

impl Source {
    /// Takes the separator or the worksheet whose first rows get the highest `score`.
    pub fn open(path: &Path, sheet: Option<&str>, score: impl Fn(&Head) -> usize) -> Result<Self, Refusal> {
        let mut source = Self { format: Format::open(path)?, way: 0, head: Head::new() };
        let ways = match (&source.format, sheet) {
            (Format::Delimited(text), _) => 0..text.separators.len(),
            (Format::Workbook(book), None) => 0..book.sheets.len(),
            (Format::Workbook(book), Some(name)) => {
                let found = book.sheets.iter().position(|sheet| sheet.to_lowercase() == name.to_lowercase());
                let missing = || format!("There is no worksheet {}, only {}.", quoted(name), book.sheets.join(", "));
                found.map(|way| way..way + 1).ok_or_else(|| Refusal::new(missing()))?
            }
        };
        let mut best = None;
        for way in ways {
            let mut head = Head::new();
            let read = source.format.read(way, &mut |number, cells| {
                head.push((number, cells.iter().take(MAX_COLUMNS).collect()));
                Ok(head.len() < HEAD_ROWS)
            });
            // A wrong separator can make a row endless. If this is the right one, the full reading fails too.
            if head.is_empty() || source.separator().is_none() {
                read?;
            }
            let score = (!head.is_empty()).then(|| score(&head));
            if score > best {
                (best, source.way, source.head) = (score, way, head);
            }
        }
        best.map(|_| source).ok_or_else(|| Refusal::new("The file is empty."))
    }

    pub fn read(&mut self, visit: Visit) -> Result<(), Refusal> {
        self.format.read(self.way, visit)
    }

    /// `None` for a workbook.
    pub fn separator(&self) -> Option<char> {
        match &self.format {
            Format::Delimited(text) => Some(text.separators[self.way].into()),
            Format::Workbook(_) => None,
        }
    }

    /// A workbook's worksheets, the one in use first.
    pub fn sheets(&self) -> Vec<String> {
        let Format::Workbook(book) = &self.format else { return Vec::new() };
        let mut sheets = book.sheets.clone();
        sheets[..=self.way].rotate_right(1);
        sheets
    }
}

fn row_too_long() -> Refusal {
    Refusal::new("A row is over 1 MB, which is the limit. In CSV, look for a quotation mark that is never closed.")
}

impl Format {
    fn open(path: &Path) -> Result<Self, Refusal> {
        let cannot_open = |cause| Refusal::new(format!("{} cannot be opened: {cause}.", path.display()));
        let metadata = fs::metadata(path).map_err(cannot_open)?;
        if !metadata.is_file() {
            return Err(Refusal::new(format!("{} is not a file.", path.display())));
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let mut start = Vec::new();
        File::open(path).and_then(|file| file.take(4).read_to_end(&mut start)).map_err(cannot_open)?;
        let other_format = |what| Err(Refusal::new(format!("The file is {what}. Save the orders as CSV or XLSX.")));
        match start.as_slice() {
            b"PK\x03\x04" => Ok(Self::Workbook(Box::new(Workbook::open(path)?))),
            b"\xD0\xCF\x11\xE0" => other_format("an old Excel workbook, or has a password"),
            b"%PDF" => other_format("a PDF"),
            [0x1F, 0x8B, ..] => other_format("compressed with gzip"),
            _ => Delimited::open(path).map(Self::Delimited).map_err(Refusal::unreadable),
        }
    }

    fn read(&mut self, way: usize, visit: Visit) -> Result<(), Refusal> {
        let mut unless_empty = |number, cells: &StringRecord| {
            if cells.as_slice().trim_start().is_empty() { Ok(true) } else { visit(number, cells) }
        };
        match self {
            Self::Delimited(text) => text.read(text.separators[way], &mut unless_empty),
            Self::Workbook(book) => book.read(way, &mut unless_empty),
        }
    }
}
