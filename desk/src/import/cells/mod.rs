//! What one cell says.

pub mod amounts;
pub mod contacts;
pub mod dates;
pub mod packed;
#[cfg(test)]
mod properties;
pub mod words;

use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// On one line, and without the marks by which a spreadsheet keeps a number as text.
pub fn clean(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim();
    let as_formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let marked = cell.strip_prefix('\'').filter(|rest| !rest.starts_with(char::is_alphabetic));
    let cell = as_formula.or(marked).unwrap_or(cell);
    if cell.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return cell.into();
    }
    let visible = cell.nfc().filter(|letter| !matches!(letter, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}'));
    let spaced: String = visible.map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    spaced.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// Empty, or one of the ways to write "nothing here".
pub fn is_blank(cell: &str) -> bool {
    const NOTHING: [&str; 13] =
        ["", "-", "--", "–", "—", "n/a", "na", "#n/a", "nan", "nat", "null", "none", "0000-00-00 00:00:00"];
    cell == "0000-00-00" || NOTHING.iter().any(|nothing| cell.eq_ignore_ascii_case(nothing))
}

pub fn is_formula_error(cell: &str) -> bool {
    ["#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"].contains(&cell)
}

/// An order's or a customer's number, or why it cannot serve as one.
pub fn identifier(cell: &str) -> Result<Cow<'_, str>, &'static str> {
    if cell.contains(['.', ',', '+']) && cell.contains(['E', 'e']) && cell.replace(',', ".").parse::<f64>().is_ok() {
        return Err("has lost digits in a spreadsheet; export the file again, or format the column as text");
    }
    // Taken for an amount, 1001 comes back as 1001.0 or 1,001.
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let whole = [".0", ".00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell);
    let mut groups = whole.split([',', '.', ' ']);
    let first = groups.next().unwrap_or_default();
    if is_digits(whole) {
        Ok(whole.into())
    } else if is_digits(first) && first.len() <= 3 && groups.all(|group| is_digits(group) && group.len() == 3) {
        Ok(whole.replace([',', '.', ' '], "").into())
    } else {
        Ok(cell.into())
    }
}

/// Full-width digits and the like become plain ones.
fn plain(cell: &str) -> Cow<'_, str> {
    if cell.is_ascii() { cell.into() } else { cell.nfkc().collect::<String>().into() }
}
