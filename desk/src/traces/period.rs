//! The stretch of time that the dashboard looks at: whole days in the shop's time zone.

use crate::{DeskError, clock::Clock, store::Store};
use domain::time::{Date, HOUR_MS, UnixMs, days_between};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const MOST_SLICES: i64 = 45;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preset {
    #[serde(rename = "today")]
    Today,
    #[default]
    #[serde(rename = "7d")]
    Week,
    #[serde(rename = "30d")]
    Month,
    #[serde(rename = "90d")]
    Quarter,
    #[serde(rename = "all")]
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    pub first: Date,
    pub last: Date,
}

impl Preset {
    pub const ALL: [Preset; 5] = [Self::Today, Self::Week, Self::Month, Self::Quarter, Self::All];

    pub(super) async fn first_day(self, last: Date, store: &Store, clock: &Clock) -> Result<Date, DeskError> {
        Ok(match self {
            Self::Today => last,
            Self::Week => add_days(last, -6),
            Self::Month => add_days(last, -29),
            Self::Quarter => add_days(last, -89),
            Self::All => {
                let earliest: Option<i64> =
                    sqlx::query_scalar("SELECT MIN(started_at) FROM runs").fetch_one(store.reader()).await?;
                earliest.map_or(last, |at| clock.date_of(UnixMs(at)).min(last))
            }
        })
    }
}

impl Period {
    pub fn instants(self, clock: &Clock) -> Range<UnixMs> {
        clock.start_of(self.first)..clock.start_of(add_days(self.last, 1))
    }

    /// Cuts it for a chart over time: one day into hours, and more into days, weeks or longer stretches.
    pub fn slices(self, clock: &Clock) -> Vec<Range<UnixMs>> {
        let whole = self.instants(clock);
        let days = days_between(self.first, self.last) + 1;
        let starts: Vec<UnixMs> = if days == 1 {
            (whole.start.0..whole.end.0).step_by(HOUR_MS as usize).map(UnixMs).collect()
        } else {
            let fits = |length: &usize| days <= *length as i64 * MOST_SLICES;
            let length = [1, 7, 14].into_iter().find(fits).unwrap_or(28 * (days / (28 * MOST_SLICES) + 1) as usize);
            (0..days).step_by(length).map(|offset| clock.start_of(add_days(self.first, offset))).collect()
        };
        let ends = starts.iter().skip(1).chain([&whole.end]);
        starts.iter().zip(ends).map(|(start, end)| *start..*end).collect()
    }
}

fn add_days(date: Date, days: i64) -> Date {
    date.saturating_add(SignedDuration::from_hours(24 * days))
}
