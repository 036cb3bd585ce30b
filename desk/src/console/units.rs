//! Numbers as the console writes them.

use crate::clock::Clock;
use domain::time::{Date, UnixMs};

pub const NONE: &str = "–";

/// `12,345`
pub fn number(value: u64) -> String {
    match value / 1_000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", number(thousands), value % 1_000),
    }
}

/// `1 run`, `2 runs`
pub fn count(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

pub fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// A share from 0 to 1. Only none and all are written 0% and 100%.
pub fn percent(share: impl Into<Option<f64>>) -> String {
    match share.into() {
        None => NONE.to_owned(),
        Some(share) if share > 0.0 && share < 0.0005 => "<0.1%".to_owned(),
        Some(share) if (0.9995..1.0).contains(&share) => ">99.9%".to_owned(),
        Some(share) => format!("{}%", (share * 1_000.0).round() / 10.0),
    }
}

/// `0.4 ms`, `48 ms`, `2.15 s`
pub fn duration(ms: impl Into<Option<f64>>) -> String {
    match ms.into() {
        None => NONE.to_owned(),
        Some(ms) if ms < 10.0 => format!("{} ms", (ms * 10.0).round() / 10.0),
        Some(ms) if ms < 999.5 => format!("{} ms", ms.round()),
        Some(ms) => format!("{} s", (ms / 10.0).round() / 100.0),
    }
}

pub fn day(date: Date) -> String {
    date.strftime("%-d %b %Y").to_string()
}

pub fn days(first: Date, last: Date) -> String {
    if first == last { day(first) } else { format!("{} to {}", day(first), day(last)) }
}

pub fn instant(clock: &Clock, at: UnixMs) -> String {
    let moment = clock.moment(at);
    format!("{}, {}", moment.day, moment.time)
}

/// The start of a text, on one line.
pub fn excerpt(text: &str) -> String {
    const CHARS: usize = 160;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.char_indices().nth(CHARS).map_or(line.clone(), |(cut, _)| format!("{}…", &line[..cut]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_error_is_not_rounded_away() {
        assert_eq!(
            [0, 1, 1_250, 9_999, 10_000].map(|part| percent(share(part, 10_000))),
            ["0%", "<0.1%", "12.5%", ">99.9%", "100%"]
        );
        assert_eq!(percent(share(0, 0)), NONE);
    }

    #[test]
    fn times_and_counts_are_written_for_reading() {
        assert_eq!([0.44, 48.4, 999.6, 2_154.0].map(duration), ["0.4 ms", "48 ms", "1 s", "2.15 s"]);
        assert_eq!([1, 1_002_030].map(|runs| count(runs, "run")), ["1 run", "1,002,030 runs"]);
    }
}
