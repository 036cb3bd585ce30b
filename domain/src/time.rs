use serde::{Deserialize, Serialize};

pub use jiff::civil::Date;

pub const HOUR_MS: i64 = 3_600_000;
pub const DAY_MS: i64 = 24 * HOUR_MS;

/// An instant, in milliseconds since 1970 UTC.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UnixMs(pub i64);

impl UnixMs {
    pub fn ms_since(self, earlier: UnixMs) -> i64 {
        self.0.saturating_sub(earlier.0)
    }
}

/// An instant with its spelling in the shop's time zone, so that the server and the browser render the same text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    pub at: UnixMs,
    /// `2 Jan 2027`
    pub day: String,
    /// `14:05`
    pub time: String,
}

/// Calendar days from `start` to `end`; negative when `end` is earlier.
pub fn days_between(start: Date, end: Date) -> i64 {
    end.duration_since(start).as_hours() / 24
}
