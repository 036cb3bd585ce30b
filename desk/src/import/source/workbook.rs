//! XLSX, a cell at a time.

use super::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROW_BYTES, Refusal, Visit, row_too_long};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, open_workbook};
use csv::StringRecord;
use std::{
    borrow::Cow,
    fmt::Display,
    fs::File,
    io::{self, BufReader, Read, Write},
    path::Path,
};
use zip::ZipArchive;

/// Worksheets are wordy XML, and are streamed.
const MAX_UNPACKED_BYTES: u64 = 5 * MAX_FILE_BYTES;
/// Real worksheets pack about ten times smaller.
const MAX_PACKING: u64 = 100;
const SMALL_PART_BYTES: u64 = 10_000_000;
const MAX_PARTS: usize = 10_000;
const MAX_SHEETS: usize = 250;

pub(super) struct Workbook {
    book: Xlsx<BufReader<File>>,
    pub sheets: Vec<String>,
}

impl Workbook {
    pub fn open(path: &Path) -> Result<Self, Refusal> {
        check_unpacked_size(path)?;
        let book: Xlsx<_> = open_workbook(path).map_err(not_a_workbook)?;
        let sheets = book.sheets_metadata().iter();
        if sheets.len() > MAX_SHEETS {
            return Err(Refusal::new(format!(
                "The workbook has over {MAX_SHEETS} sheets. Save the orders by themselves."
            )));
        }
        let sheets = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
        Ok(Self { sheets: sheets.map(|sheet| sheet.name.clone()).collect(), book })
    }

    pub fn read(&mut self, sheet: usize, visit: Visit) -> Result<(), Refusal> {
        let mut reader = self.book.worksheet_cells_reader(&self.sheets[sheet]).map_err(not_a_workbook)?;
        let (mut number, mut cells) = (0, StringRecord::new());
        while let Some(cell) = reader.next_cell().map_err(not_a_workbook)? {
            let (row, column) = cell.get_position();
            if row.saturating_add(1) != number {
                if !visit(number, &cells)? {
                    return Ok(());
                }
                number = row.saturating_add(1);
                cells.clear();
            }
            if (cells.len()..MAX_COLUMNS).contains(&(column as usize)) {
                (cells.len()..column as usize).for_each(|_| cells.push_field(""));
                cells.push_field(&text(cell.get_value()));
            }
            // Every cell of a row may refer to one long shared text.
            if cells.as_slice().len() > MAX_ROW_BYTES {
                return Err(row_too_long());
            }
        }
        visit(number, &cells).map(drop)
    }
}

fn not_a_workbook(cause: impl Display) -> Refusal {
    Refusal::new(format!("The file is not an XLSX workbook that can be read ({cause}). If it is a ZIP, unpack it."))
}

/// A small file can unpack to gigabytes, and can lie about that, so the sizes that it states are tested too.
fn check_unpacked_size(path: &Path) -> Result<(), Refusal> {
    let file = File::open(path).map_err(Refusal::unreadable)?;
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(not_a_workbook)?;
    let too_large = || Refusal::new("The workbook is too large once unpacked. Save it as CSV, or split it.");
    let (mut in_all, mut held_in_memory) = (0_u64, 0_u64);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(not_a_workbook)?;
        in_all = in_all.saturating_add(part.size());
        if !part.name_raw().starts_with(b"xl/worksheets/") {
            held_in_memory = held_in_memory.saturating_add(part.size());
        }
        let is_overpacked = part.size() > SMALL_PART_BYTES.max(part.compressed_size().saturating_mul(MAX_PACKING));
        if is_overpacked || index >= MAX_PARTS || in_all > MAX_UNPACKED_BYTES || held_in_memory > MAX_FILE_BYTES {
            return Err(too_large());
        }
    }
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(not_a_workbook)?;
        let (stated, is_xml, mut gaps) = (part.size(), part.name_raw().ends_with(b".xml"), TagGaps::default());
        if io::copy(&mut part.take(stated + 1), &mut gaps).map_err(not_a_workbook)? > stated {
            return Err(too_large());
        }
        if is_xml && gaps.longest > MAX_ROW_BYTES {
            return Err(row_too_long());
        }
    }
    Ok(())
}

/// How many bytes go by without a tag, to the nearest buffer. The XML reader would hold them all at once.
#[derive(Default)]
struct TagGaps {
    current: usize,
    longest: usize,
}

impl Write for TagGaps {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.current = if bytes.contains(&b'<') { 0 } else { self.current + bytes.len() };
        self.longest = self.longest.max(self.current);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn text<'a>(value: &'a DataRef) -> Cow<'a, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) => spell(*number).into(),
        DataRef::Bool(flag) => flag.to_string().into(),
        DataRef::Error(error) => error.to_string().into(),
        DataRef::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}").into()
        }
    }
}

fn spell(number: f64) -> String {
    // A spreadsheet keeps 15 digits. The exponent shows a longer order number for the ruin that it is.
    if number.abs() >= 1e15 {
        return format!("{number:E}");
    }
    let text = number.to_string();
    // As text, 1.234 could be a thousand and more. Here it is known not to be.
    if text.split_once('.').is_some_and(|(_, fraction)| fraction.len() == 3) { text + "0" } else { text }
}
