//! CSV, with any common separator and in any encoding.

use super::{MAX_ROW_BYTES, Refusal, Visit, row_too_long};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::{ReaderBuilder, StringRecord};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

const SNIFFED_BYTES: u64 = 8 * 1024;
/// Detection is slow, so it reads this far past the first byte that is not ASCII.
const DETECTED_BYTES: usize = 512 * 1024;
const CHUNK_BYTES: usize = 64 * 1024;

pub(super) struct Delimited {
    path: PathBuf,
    encoding: &'static Encoding,
    /// The likeliest first.
    pub separators: [u8; 4],
}

impl Delimited {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut text = Self { path: path.to_owned(), encoding: detect_encoding(path)?, separators: *b",;\t|" };
        let mut sample = Vec::new();
        text.decoded()?.take(SNIFFED_BYTES).read_to_end(&mut sample)?;
        let sniffed = csv_nose::Sniffer::new().sniff_bytes(&sample).ok().map(|found| found.dialect.delimiter);
        text.separators.sort_by_key(|&separator| Some(separator) != sniffed);
        Ok(text)
    }

    fn decoded(&self) -> io::Result<impl Read + use<>> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        Ok(decoder.encoding(Some(self.encoding)).bom_override(true).strip_bom(true).build(File::open(&self.path)?))
    }

    pub fn read(&self, separator: u8, visit: Visit) -> Result<(), Refusal> {
        let text = self.decoded().map_err(Refusal::unreadable)?.chain(&b"\n"[..]);
        let text = Regular { text, separator, place: Place::CellStart, after_return: false, row_bytes: 0 };
        let mut reader = ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
        let (mut cells, mut breaks_in_cells, mut number) = (StringRecord::new(), 0, 0_u32);
        while reader.read_record(&mut cells).map_err(Refusal::unreadable)? {
            if reader.get_ref().row_bytes > MAX_ROW_BYTES {
                return Err(row_too_long());
            }
            breaks_in_cells += cells.as_slice().bytes().filter(|&byte| byte == b'\n').count() as u64;
            // A quote that is never closed takes the last line end into its cell, which would put it a row too high.
            number = ((reader.position().line() - breaks_in_cells - 1) as u32).max(number + 1);
            if !visit(number, &cells)? {
                break;
            }
        }
        Ok(())
    }
}

fn detect_encoding(path: &Path) -> io::Result<&'static Encoding> {
    let (mut file, mut chunk) = (File::open(path)?, vec![0; CHUNK_BYTES]);
    let (mut detector, mut detected) = (EncodingDetector::new(Iso2022JpDetection::Deny), 0);
    loop {
        let length = file.read(&mut chunk)?;
        if detector.feed(&chunk[..length], length == 0) {
            detected += length;
        }
        if length == 0 || detected >= DETECTED_BYTES {
            return Ok(detector.guess(None, Utf8Detection::Allow));
        }
    }
}

/// Does what the `csv` crate has no option for. It drops spaces before a cell, which would hide an opening quote, gives
/// lines one kind of end, so that they can be counted, and ends the text in a row that is too long.
struct Regular<R> {
    text: R,
    separator: u8,
    place: Place,
    after_return: bool,
    row_bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    CellStart,
    Plain,
    Quoted,
    AfterQuote,
}

impl<R> Regular<R> {
    fn pass(&mut self, byte: u8) -> Option<u8> {
        if std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n' {
            return None;
        }
        let byte = if byte == b'\r' { b'\n' } else { byte };
        self.place = match (self.place, byte) {
            (Place::Quoted, b'"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::CellStart | Place::AfterQuote, b'"') => Place::Quoted,
            (Place::CellStart, b' ') => return None,
            _ if byte == b'\n' || byte == self.separator => Place::CellStart,
            _ => Place::Plain,
        };
        let ends_row = byte == b'\n' && self.place == Place::CellStart && self.row_bytes <= MAX_ROW_BYTES;
        self.row_bytes = if ends_row { 0 } else { self.row_bytes + 1 };
        Some(byte)
    }
}

impl<R: Read> Read for Regular<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.row_bytes <= MAX_ROW_BYTES {
            let (length, mut kept) = (self.text.read(buffer)?, 0);
            for index in 0..length {
                if let Some(byte) = self.pass(buffer[index]) {
                    buffer[kept] = byte;
                    kept += 1;
                }
            }
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
        Ok(0)
    }
}
