//! All that commands print. Results go to standard output, and everything else to standard error.

use anyhow::Result;
use serde::Serialize;
use std::{
    fmt::{self, Display},
    io::{self, ErrorKind, Write},
};

/// Standard output's reader has gone.
#[derive(Debug)]
pub struct PipeClosed;

impl Display for PipeClosed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("standard output is closed")
    }
}

pub fn print(text: impl Display) -> Result<()> {
    write_line(&inert(&text.to_string()))
}

/// One value on one line.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    write_line(&serde_json::to_string(value)?)
}

pub fn print_table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Result<()> {
    let on_one_line = |cell: String| inert(&cell).replace(['\n', '\t'], " ");
    let rows: Vec<_> =
        std::iter::once(headings.map(String::from)).chain(rows).map(|row| row.map(on_one_line)).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        write_line(cells.join("  ").trim_end())
    })
}

pub fn note(text: impl Display) {
    // There is nowhere left to report that standard error is closed.
    _ = writeln!(io::stderr(), "{}", inert(&text.to_string()));
}

/// The name that JSON has for a variant, so that tables and `--json` agree.
pub fn name_of(variant: &impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(String::from)).unwrap_or_default()
}

fn write_line(line: &str) -> Result<()> {
    print_bytes(format!("{line}\n").as_bytes())
}

/// For a file's content, which its maker has made harmless.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    io::stdout().write_all(bytes).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => anyhow::Error::msg(PipeClosed),
        _ => anyhow::Error::new(error).context("could not write to standard output"),
    })
}

/// Text from customers, files and models must not act on the terminal.
fn inert(text: &str) -> String {
    text.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_lose_their_effect_and_lines_are_kept() {
        assert_eq!(inert("a\u{1b}[2J\u{9b}\r\n₹ b\u{7}"), "a[2J\n₹ b");
    }
}
