//! Dates as shops write them: `2026-04-04 20:49:44 +0500`, `16-05-2026`, `Sun, 18 Jul, 2026, 10:38 pm`, `46120`.

use domain::time::Date;
use jiff::{Span, Timestamp, tz::TimeZone};

/// A date outside these is a slip.
pub const YEARS: std::ops::Range<i16> = 1970..2100;

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const DAY_SECONDS: i64 = 86_400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A date, before its column's order is known.
#[derive(Debug, Clone, Copy)]
pub struct Written {
    day_first: Option<Date>,
    month_first: Option<Date>,
    /// From that date's midnight in UTC, where the cell gives a time and its offset.
    seconds: Option<i64>,
}

impl Written {
    /// The order that this date proves its column to have.
    pub fn proves(self) -> Option<DateOrder> {
        match (self.day_first, self.month_first) {
            (Some(_), None) => Some(DateOrder::DayFirst),
            (None, Some(_)) => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    pub fn is_ambiguous(self) -> bool {
        self.proves().is_none() && self.day_first != self.month_first
    }

    /// The day in the shop's time zone.
    pub fn date(self, order: DateOrder, zone: &TimeZone) -> Option<Date> {
        let date = if order == DateOrder::DayFirst { self.day_first } else { self.month_first }?;
        let Some(seconds) = self.seconds else { return Some(date) };
        let midnight = date.duration_since(epoch()).as_secs();
        Some(jiff::ZonedDateTime::new(Timestamp::from_second(midnight + seconds).ok()?, zone.clone()).date())
    }
}

fn epoch() -> Date {
    jiff::civil::date(1970, 1, 1)
}

pub fn read(cell: &str) -> Option<Written> {
    let cell = super::plain(cell).to_ascii_lowercase();
    if let Ok(number) = cell.replace(',', ".").parse::<f64>() {
        return from_number(number);
    }
    let (day, seconds) = split_time(&cell)?;
    let (mut numbers, mut month) = (Vec::new(), None);
    for word in day.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        let starts = |name: &str| word.len() >= 3 && name.starts_with(word);
        let digits = ["st", "nd", "rd", "th", "t"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word);
        if let Ok(number) = digits.parse::<i16>() {
            numbers.push((number, digits.len()));
        } else if let Some(index) = MONTHS.split(' ').position(starts) {
            month = Some(index as i16 + 1);
        } else if !WEEKDAYS.split(' ').any(starts) && !["at", "of"].contains(&word) {
            return None;
        }
    }
    let (day_first, month_first) = match (month, numbers.as_slice()) {
        (None, &[(year, 4), (month, _), (day, _)])
        | (Some(month), &[(year, 4), (day, _)] | &[(day, _), (year, 2 | 4)]) => {
            (date(year, month, day), date(year, month, day))
        }
        (None, &[(first, _), (second, _), (year, 2 | 4)]) => (date(year, second, first), date(year, first, second)),
        _ => return None,
    };
    day_first.or(month_first).map(|_| Written { day_first, month_first, seconds })
}

fn date(year: i16, month: i16, day: i16) -> Option<Date> {
    let year = Some(if year < 100 { year + 2000 } else { year }).filter(|year| YEARS.contains(year))?;
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// A spreadsheet's count of days, `20260404`, or Unix time.
fn from_number(number: f64) -> Option<Written> {
    let whole = number as i64;
    let (date, seconds) = match whole {
        30_000..73_000 => (jiff::civil::date(1899, 12, 30).saturating_add(Span::new().days(whole)), None),
        19_700_101..21_000_000 => {
            (date((whole / 10_000) as i16, (whole / 100 % 100) as i16, (whole % 100) as i16)?, None)
        }
        1_000_000_000..4_000_000_000 => (epoch(), Some(whole)),
        1_000_000_000_000..4_000_000_000_000 => (epoch(), Some(whole / 1_000)),
        _ => return None,
    };
    Some(Written { day_first: Some(date), month_first: Some(date), seconds })
}

/// What stands before the time of day, and that time in UTC if the cell allows it to be known. A zone's abbreviation
/// does not: IST is three zones.
fn split_time(cell: &str) -> Option<(&str, Option<i64>)> {
    let Some(colon) = cell.find(':') else { return Some((cell, None)) };
    let day = cell[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
    let time = &cell[day.len()..];
    let (clock, rest) = time.split_at(time.find(|letter: char| !"0123456789:.".contains(letter)).unwrap_or(time.len()));
    let mut parts = clock.split([':', '.']).map(|part| part.parse::<u8>().ok().map(i64::from));
    let (hour, minute) = (parts.next()??, parts.next()??);
    let hour = match rest.trim_start().get(..2) {
        Some("pm") => hour % 12 + 12,
        Some("am") => hour % 12,
        _ => hour,
    };
    let offset = match rest.find(['+', '-']) {
        Some(at) => {
            let digits: String = rest[at + 1..].chars().take_while(|&it| it.is_ascii_digit() || it == ':').collect();
            let number = i64::from(digits.replace(':', "").parse::<u16>().ok()?);
            let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
            Some(if rest[at..].starts_with('-') { -minutes } else { minutes })
        }
        None => rest.split(' ').any(|word| ["z", "utc", "gmt"].contains(&word)).then_some(0),
    };
    let seconds = offset.map(|offset| (hour * 60 + minute - offset) * 60);
    seconds.is_none_or(|seconds| seconds.abs() < 2 * DAY_SECONDS).then_some((day, seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_india(cell: &str, order: DateOrder) -> Option<String> {
        Some(read(cell)?.date(order, &TimeZone::get("Asia/Kolkata").unwrap())?.to_string())
    }

    #[test]
    fn one_day_reads_the_same_in_every_spelling() {
        let in_words = ["Fri, 18 Sept, 2026, 10:38 pm IST", "September 18th, 2026", "18-Sep-26", "18 Sep 2026 at 9:05"];
        let in_digits = ["2026-09-18", "2026/9/18 7:40", "18.09.2026", "18/9/26", "20260918", "46283", "46283.75"];
        for cell in in_words.into_iter().chain(in_digits) {
            assert_eq!(in_india(cell, DateOrder::DayFirst).as_deref(), Some("2026-09-18"), "{cell}");
        }
    }

    #[test]
    fn a_time_with_an_offset_falls_on_the_shops_own_day() {
        for cell in ["2026-09-17 23:06:05 -0700", "2026-09-17T18:30:00.000Z", "2026-09-19T01:00:00+09:00", "1789700000"]
        {
            assert_eq!(in_india(cell, DateOrder::DayFirst).as_deref(), Some("2026-09-18"), "{cell}");
        }
    }

    #[test]
    fn only_a_day_past_the_twelfth_proves_an_order() {
        let facts = |cell| read(cell).map(|date| (date.proves(), date.is_ambiguous()));
        assert_eq!(facts("13/04/2026"), Some((Some(DateOrder::DayFirst), false)));
        assert_eq!(facts("4/13/2026 5:56"), Some((Some(DateOrder::MonthFirst), false)));
        assert_eq!(facts("03/04/2026"), Some((None, true)));
        assert_eq!(facts("04/04/2026"), Some((None, false)));
    }

    #[test]
    fn what_is_no_whole_date_is_not_read() {
        for cell in ["31/02/2026", "2026-13-01", "18 Sep", "Sep 2026", "yesterday", "10:38", "12", "1/2/3/2026", "inf"]
        {
            assert!(read(cell).is_none(), "{cell}");
        }
    }
}
