//! Turns amounts into bars on an axis with round ticks.

use super::units;
use crate::traces::RunFilter;
use domain::{
    dashboard::{Chart, Mark},
    runs::{Badge, Tone},
};

const MOST_INTERVALS: f64 = 4.0;

#[derive(Debug, Clone, Copy)]
pub enum Unit {
    Count(&'static str),
    /// From 0 to 1.
    Share(&'static str),
    Ms,
}

impl Unit {
    fn write(self, amount: f64) -> String {
        match self {
            Self::Count(_) => units::number(amount.round() as u64),
            Self::Share(_) => units::percent(amount),
            Self::Ms => units::duration(amount),
        }
    }
}

/// An axis from zero.
pub struct Scale {
    unit: Unit,
    interval: f64,
    intervals: u32,
}

impl Scale {
    pub fn reaching(most: f64, unit: Unit) -> Self {
        let (finest, least) = if matches!(unit, Unit::Share(_)) { (0.01, 0.04) } else { (1.0, 1.0) };
        let most = if most.is_finite() { most.max(least) } else { least };
        let mut round = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * finest * 10_f64.powi(power)));
        let interval = round.find(|interval| most / interval <= MOST_INTERVALS).unwrap_or(most);
        Self { unit, interval, intervals: (most / interval).ceil() as u32 }
    }

    pub fn ticks(&self) -> Vec<String> {
        (0..=self.intervals).map(|tick| self.unit.write(f64::from(tick) * self.interval)).collect()
    }

    /// How much of the axis an amount covers. The smallest still shows.
    pub fn length(&self, amount: f64) -> String {
        let percent = 100.0 * amount / (self.interval * f64::from(self.intervals));
        format!("{:.2}%", if amount > 0.0 { percent.clamp(0.5, 100.0) } else { 0.0 })
    }
}

pub struct Bar {
    pub label: String,
    pub tick: String,
    /// `None` where there was nothing to measure, which is not the same as zero.
    pub amount: Option<f64>,
    pub tone: Tone,
    pub cells: Vec<String>,
    /// The runs that a click lists.
    pub runs: RunFilter,
}

impl Bar {
    pub fn new(name: Badge, amount: impl Into<Option<f64>>, cells: Vec<String>, runs: RunFilter) -> Self {
        Self { label: name.label, tick: String::new(), amount: amount.into(), tone: name.tone, cells, runs }
    }
}

pub struct Plot {
    pub title: &'static str,
    pub about: &'static str,
    pub when_empty: &'static str,
    pub unit: Unit,
    pub headings: &'static [&'static str],
}

impl Plot {
    pub fn bars(self, bars: impl IntoIterator<Item = Bar>) -> Chart {
        let mut bars: Vec<Bar> = bars.into_iter().collect();
        if bars.iter().all(|bar| bar.amount.is_none()) {
            bars.clear();
        }
        let scale = Scale::reaching(bars.iter().filter_map(|bar| bar.amount).fold(0.0, f64::max), self.unit);
        Chart {
            title: self.title.to_owned(),
            note: if bars.is_empty() { self.when_empty } else { self.about }.to_owned(),
            upright: false,
            unit: match self.unit {
                Unit::Count(name) | Unit::Share(name) => name.to_owned(),
                Unit::Ms => "Time from the message".to_owned(),
            },
            ticks: scale.ticks(),
            headings: self.headings.iter().map(|heading| (*heading).to_owned()).collect(),
            marks: bars.into_iter().map(|bar| self.mark(bar, &scale)).collect(),
        }
    }

    pub fn columns(self, columns: impl IntoIterator<Item = Bar>) -> Chart {
        Chart { upright: true, ..self.bars(columns) }
    }

    fn mark(&self, bar: Bar, scale: &Scale) -> Mark {
        let cells = self.headings.iter().skip(1).zip(&bar.cells).map(|(heading, cell)| format!("{heading}: {cell}"));
        Mark {
            hover: format!("{}\n{}", bar.label, cells.collect::<Vec<_>>().join("\n")),
            label: bar.label,
            tick: bar.tick,
            value: bar.amount.map_or(units::NONE.to_owned(), |amount| self.unit.write(amount)),
            size: scale.length(bar.amount.unwrap_or(0.0)),
            tone: bar.tone,
            cells: bar.cells,
            query: bar.runs.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_ends_on_the_first_round_number_that_holds_every_bar() {
        let ticks = |most, unit| Scale::reaching(most, unit).ticks().join(" ");
        assert_eq!(ticks(1.0, Unit::Count("Runs")), "0 1");
        assert_eq!(ticks(4_100.0, Unit::Count("Runs")), "0 2,000 4,000 6,000");
        assert_eq!(ticks(1.0, Unit::Share("Calls")), "0% 50% 100%");
        assert_eq!(ticks(0.0, Unit::Share("Calls")), "0% 1% 2% 3% 4%");
        assert_eq!(ticks(1_400.0, Unit::Ms), "0 ms 500 ms 1 s 1.5 s");
    }

    #[test]
    fn a_tiny_amount_shows_and_zero_does_not() {
        let scale = Scale::reaching(100_000.0, Unit::Count("Runs"));
        assert_eq!([0.0, 1.0, 25_000.0].map(|amount| scale.length(amount)), ["0.00%", "0.50%", "25.00%"]);
    }
}
