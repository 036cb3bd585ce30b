//! The dashboard's charts.

use super::{
    names,
    plot::{Bar, Plot, Unit},
    units::{self, duration, number, percent, share},
};
use crate::{
    clock::Clock,
    traces::{Calls, Figures, RunFilter, Slice, ToolGroup, Trait},
};
use domain::{
    dashboard::Chart,
    runs::{Badge, Tone},
    time::{HOUR_MS, UnixMs},
    trace::Source,
};

const DATES_ON_AXIS: usize = 4;
const NO_CALLS: &str = "No tool was called in this period.";
const NO_RUNS: &str = "No runs in this period.";
const ERROR_RATE: Unit = Unit::Share("Calls that gave an error");

pub struct Charts<'a> {
    pub figures: &'a Figures,
    pub clock: &'a Clock,
    /// The period, which every click keeps.
    pub period: &'a RunFilter,
}

impl Charts<'_> {
    pub fn all(&self) -> Vec<Chart> {
        vec![
            self.errors_by_tool(),
            self.steps_per_run(),
            self.errors_over_time(),
            self.runs_over_time(),
            self.times(),
            self.deciders(),
            self.endings(),
            self.outcomes(),
            self.unanswered(),
        ]
    }

    fn runs(&self) -> RunFilter {
        self.period.clone()
    }

    fn errors_by_tool(&self) -> Chart {
        Plot {
            title: "Tool errors by tool",
            about: "Calls that were rejected or failed, such as a bad argument or an order not found.",
            when_empty: NO_CALLS,
            unit: ERROR_RATE,
            headings: &["Tool", "Errors", "Calls", "Error rate"],
        }
        .bars(ToolGroup::all().filter_map(|tool| self.figures.by_tool.get_key_value(&tool)).map(
            |(tool, calls)| {
                let name = names::tool(*tool);
                let (tool, failed) = if calls.errors > 0 { (None, Some(*tool)) } else { (Some(*tool), None) };
                let runs = RunFilter { tool, failed, ..self.runs() };
                error_bar(name, *calls, runs)
            },
        ))
    }

    fn steps_per_run(&self) -> Chart {
        let most = self.figures.by_steps.keys().copied().max().unwrap_or(0);
        Plot {
            title: "Steps per run",
            about: "Reading, routing, each model call, each tool call and each checked sentence is a step.",
            when_empty: NO_RUNS,
            unit: Unit::Count("Runs"),
            headings: &["Steps in the run", "Runs", "Share"],
        }
        .columns((1..=most).map(|steps| {
            let runs = self.figures.by_steps.get(&steps).copied().unwrap_or(0);
            let label = format!("{} step{}", names::steps(steps), if steps == 1 { "" } else { "s" });
            let filter = RunFilter { steps: Some(steps), ..self.runs() };
            let bar = share_bar(Badge::new(label, Tone::Plain), runs, self.figures.all.runs, filter);
            Bar { tick: if most <= 12 || steps % 2 == 0 { names::steps(steps) } else { String::new() }, ..bar }
        }))
    }

    fn errors_over_time(&self) -> Chart {
        Plot {
            title: "Tool errors over time",
            about: "The error rate of all tools together.",
            when_empty: NO_CALLS,
            unit: ERROR_RATE,
            headings: &["When", "Errors", "Calls", "Error rate"],
        }
        .columns(self.over_time(|slice, label, runs| {
            let with = (slice.calls.errors > 0).then_some(Trait::ToolError);
            error_bar(label, slice.calls, RunFilter { with, ..runs })
        }))
    }

    fn runs_over_time(&self) -> Chart {
        Plot {
            title: "Runs over time",
            about: "A run answers one message or one button.",
            when_empty: NO_RUNS,
            unit: Unit::Count("Runs"),
            headings: &["When", "Runs", "Share"],
        }
        .columns(self.over_time(|slice, label, runs| {
            share_bar(Badge::new(label, Tone::Plain), slice.runs, self.figures.all.runs, runs)
        }))
    }

    fn over_time(&self, bar: impl Fn(&Slice, String, RunFilter) -> Bar) -> Vec<Bar> {
        let slices = &self.figures.over_time;
        let every = slices.len().div_ceil(DATES_ON_AXIS).max(1);
        // Hours are named from midnight on, and days back from the last.
        let last_named = if slices.len() == 24 { 0 } else { slices.len().saturating_sub(1) };
        let over_a_year =
            slices.len() > 26 && slices[0].during.end.ms_since(slices[0].during.start) > 13 * 24 * HOUR_MS;
        let columns = slices.iter().enumerate().map(|(index, slice)| {
            let (start, end) = (slice.during.start, slice.during.end);
            let tick = if index % every != last_named % every {
                String::new()
            } else if end.ms_since(start) <= HOUR_MS {
                self.clock.moment(start).time
            } else {
                self.clock.date_of(start).strftime(if over_a_year { "%b %Y" } else { "%-d %b" }).to_string()
            };
            let runs = RunFilter { since: Some(start.0), until: Some(end.0), ..self.runs() };
            Bar { tick, ..bar(slice, stretch(self.clock, start, end), runs) }
        });
        columns.collect()
    }

    fn times(&self) -> Chart {
        let times = [("Outcome", self.figures.all.time_to_outcome), ("Reply", self.figures.time_to_reply)];
        let bars = times.into_iter().enumerate().filter_map(|(index, (name, timing))| {
            let points = [("median", timing?.median_ms), ("95th percentile", timing?.p95_ms)];
            Some(points.map(|(point, ms)| {
                let least = Some(ms as u32);
                let (outcome_ms, reply_ms) = if index == 0 { (least, None) } else { (None, least) };
                let slower = RunFilter { outcome_ms, reply_ms, ..self.runs() };
                Bar::new(Badge::new(format!("{name}, {point}"), Tone::Plain), ms, vec![duration(ms)], slower)
            }))
        });
        Plot {
            title: "Time to outcome and to reply",
            about: "The outcome is the first card or sentence that answers. A click lists the slower runs.",
            when_empty: NO_RUNS,
            unit: Unit::Ms,
            headings: &["Measure", "Time"],
        }
        .bars(bars.flatten())
    }

    fn deciders(&self) -> Chart {
        let is_in_use = |source: &Source| *source != Source::Mcp || self.figures.by_source.contains_key(source);
        Plot {
            title: "Router against chooser",
            about: "Who decided what to do. Buttons and a typed yes need code alone.",
            when_empty: NO_RUNS,
            unit: Unit::Count("Runs"),
            headings: &[
                "Decided by",
                "Runs",
                "Share",
                "Tool errors",
                "Mean steps",
                "Median outcome",
                "95th percentile",
            ],
        }
        .bars(names::SOURCES.into_iter().filter(is_in_use).map(|source| {
            let work = self.figures.by_source.get(&source).copied().unwrap_or_default();
            let runs = RunFilter { by: Some(source), ..self.runs() };
            let name = Badge::new(names::source(source), Tone::Plain);
            let mut bar = share_bar(name, work.runs, self.figures.all.runs, runs);
            bar.cells.extend([
                percent(share(work.calls.errors, work.calls.made)),
                share(work.steps, work.runs).map_or(units::NONE.to_owned(), |mean| format!("{mean:.1}")),
                duration(work.time_to_outcome.map(|timing| timing.median_ms)),
                duration(work.time_to_outcome.map(|timing| timing.p95_ms)),
            ]);
            bar
        }))
    }

    fn endings(&self) -> Chart {
        let all = self.figures.conversations();
        let ended = self.figures.by_ending.iter().map(|(ending, times)| {
            share_bar(names::ending(*ending), *times, all, RunFilter { ending: Some(*ending), ..self.runs() })
        });
        let active = Some(self.figures.active).filter(|active| *active > 0).map(|active| {
            let runs = RunFilter { with: Some(Trait::Active), ..self.runs() };
            share_bar(Badge::new("Still active", Tone::Plain), active, all, runs)
        });
        Plot {
            title: "How conversations ended",
            about: "Only a refund issued, thumbs up, thanks or closing by staff counts as resolved.",
            when_empty: "No conversation ended in this period.",
            unit: Unit::Count("Conversations"),
            headings: &["Ending", "Conversations", "Share"],
        }
        .bars(ended.chain(active))
    }

    fn outcomes(&self) -> Chart {
        Plot {
            title: "Outcomes",
            about: "How each run ended for the customer.",
            when_empty: NO_RUNS,
            unit: Unit::Count("Runs"),
            headings: &["Outcome", "Runs", "Share"],
        }
        .bars(names::OUTCOMES.into_iter().filter_map(|outcome| {
            let runs = RunFilter { outcome: Some(outcome), ..self.runs() };
            Some(share_bar(
                names::outcome(outcome),
                *self.figures.by_outcome.get(&outcome)?,
                self.figures.all.runs,
                runs,
            ))
        }))
    }

    fn unanswered(&self) -> Chart {
        Plot {
            title: "Questions that no paragraph answered",
            about: "Most frequent first. A paragraph in the policies would answer each from then on.",
            when_empty: "No question went unanswered in this period.",
            unit: Unit::Count("Times asked"),
            headings: &["Question", "Times asked"],
        }
        .bars(self.figures.unanswered.iter().map(|question| {
            let runs = RunFilter { question: Some(question.key.clone()), ..self.runs() };
            let name = Badge::new(units::excerpt(&question.as_typed), Tone::Warn);
            Bar::new(name, question.times as f64, vec![number(question.times)], runs)
        }))
    }
}

fn error_bar(label: String, calls: Calls, runs: RunFilter) -> Bar {
    let rate = share(calls.errors, calls.made);
    Bar::new(Badge::new(label, Tone::Bad), rate, vec![number(calls.errors), number(calls.made), percent(rate)], runs)
}

fn share_bar(name: Badge, part: u64, whole: u64, runs: RunFilter) -> Bar {
    let amount = (whole > 0).then_some(part as f64);
    Bar::new(name, amount, vec![number(part), percent(share(part, whole))], runs)
}

/// An hour, a day or several days. `end` is outside it.
pub fn stretch(clock: &Clock, start: UnixMs, end: UnixMs) -> String {
    if end.ms_since(start) <= HOUR_MS {
        format!("{} to {}", units::instant(clock, start), clock.moment(end).time)
    } else {
        units::days(clock.date_of(start), clock.date_of(UnixMs(end.0 - 1)))
    }
}
