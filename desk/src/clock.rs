//! The time, and the shop's calendar.

use domain::time::{Date, Moment, UnixMs};
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};
use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

#[derive(Debug, Clone)]
pub struct Clock {
    zone: TimeZone,
    ahead_ms: Arc<AtomicI64>,
}

impl Clock {
    pub fn new(zone: TimeZone) -> Self {
        Self { zone, ahead_ms: Arc::default() }
    }

    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }

    pub fn now(&self) -> UnixMs {
        UnixMs(Timestamp::now().as_millisecond() + self.ahead_ms.load(Ordering::Relaxed))
    }

    /// Moves this clock and its clones, so that a simulation need not wait for days to pass.
    pub fn advance(&self, ms: i64) {
        self.ahead_ms.fetch_add(ms, Ordering::Relaxed);
    }

    pub fn today(&self) -> Date {
        self.date_of(self.now())
    }

    pub fn date_of(&self, at: UnixMs) -> Date {
        self.local(at).date()
    }

    pub fn start_of(&self, date: Date) -> UnixMs {
        let midnight = self.zone.to_timestamp(date.at(0, 0, 0, 0));
        UnixMs(midnight.unwrap_or(if date.year() < 0 { Timestamp::MIN } else { Timestamp::MAX }).as_millisecond())
    }

    pub fn moment(&self, at: UnixMs) -> Moment {
        let local = self.local(at);
        Moment { at, day: local.strftime("%-d %b %Y").to_string(), time: local.strftime("%H:%M").to_string() }
    }

    fn local(&self, at: UnixMs) -> ZonedDateTime {
        let timestamp = Timestamp::from_millisecond(at.0).unwrap_or(Timestamp::UNIX_EPOCH);
        ZonedDateTime::new(timestamp, self.zone.clone())
    }
}
