//! The list of runs, with the form that filters it.

use super::{
    charts::stretch,
    names,
    units::{self, count, duration},
};
use crate::{
    Desk, DeskError, Staff,
    clock::Clock,
    store::columns::word,
    traces::{self, Listed, RunFilter, Trait, query_of},
};
use domain::{
    intent::Intent,
    runs::{Badge, Named, RunList, RunRow, Select, Tone},
    time::UnixMs,
};
use serde::Serialize;

impl Desk {
    pub async fn run_list(&self, _: &Staff, filter: &RunFilter) -> Result<RunList, DeskError> {
        let page = traces::list(self.store(), self.clock(), filter).await?;
        let newest = RunFilter { before: None, ..filter.clone() };
        let selects = selects(filter);
        let in_form = |key: &str| key == "q" || selects.iter().any(|select| select.key == key);
        let carried = newest.fields().into_iter().filter(|(key, _)| !in_form(key));

        let mut pages = Vec::from_iter(filter.before.as_ref().map(|_| Named::new("Newest", newest.to_string())));
        if let Some(last) = page.runs.last().filter(|_| page.total > page.runs.len() as u64) {
            pages.push(Named::new("Older", RunFilter { before: Some(last.id.clone()), ..filter.clone() }.to_string()));
        }
        Ok(RunList {
            total: page.total,
            summary: count(page.total, if filter.before.is_some() { "older run" } else { "run" }),
            search: filter.q.clone().unwrap_or_default(),
            carried: carried.map(|(key, value)| Named::new(key, value)).collect(),
            conditions: conditions(&newest, self.clock()),
            selects,
            rows: page.runs.iter().map(|run| row(run, self.clock())).collect(),
            pages,
        })
    }
}

fn row(run: &Listed, clock: &Clock) -> RunRow {
    RunRow {
        id: run.id.clone(),
        when: units::instant(clock, run.started_at),
        customer: run.customer_name.clone().unwrap_or_else(|| "Guest".to_owned()),
        message: units::excerpt(&run.message),
        badges: badges(run.outcome, run.call_errors, run.withheld, run.helpful),
        decided_by: names::source(run.decided_by).to_owned(),
        steps: run.steps,
        took: duration(run.total_ms),
    }
}

pub fn badges(outcome: domain::trace::Outcome, errors: u64, withheld: u64, helpful: Option<bool>) -> Vec<Badge> {
    let badges = [
        Some(names::outcome(outcome)),
        (errors > 0).then(|| Badge::new(count(errors, "tool error"), Tone::Bad)),
        (withheld > 0).then(|| Badge::new(format!("{withheld} withheld"), Tone::Warn)),
        helpful.map(|up| names::ending(if up { traces::Ending::ThumbsUp } else { traces::Ending::ThumbsDown })),
    ];
    badges.into_iter().flatten().collect()
}

fn selects(filter: &RunFilter) -> Vec<Select> {
    vec![
        select("outcome", "Outcome", filter.outcome, names::OUTCOMES, |outcome| names::outcome(outcome).label),
        select("by", "Decided by", filter.by, names::SOURCES, |source| names::source(source).to_owned()),
        select("intent", "Intent", filter.intent, Intent::ALL, |intent| intent.as_str().to_owned()),
        select("with", "With", filter.with, Trait::ALL, |wanted| names::run_trait(wanted).to_owned()),
    ]
}

fn select<T: Serialize + Copy>(
    key: &str,
    label: &str,
    chosen: Option<T>,
    all: impl IntoIterator<Item = T>,
    name: impl Fn(T) -> String,
) -> Select {
    let options = all.into_iter().map(|option| Named::new(name(option), word(&option).unwrap_or_default()));
    Select {
        key: key.to_owned(),
        label: label.to_owned(),
        options: [Named::new("Any", "")].into_iter().chain(options).collect(),
        chosen: word(&chosen).unwrap_or_default(),
    }
}

/// The conditions that the form has no field for, then a way to drop them all.
fn conditions(filter: &RunFilter, clock: &Clock) -> Vec<Named> {
    let at_least = |what, ms: u32| format!("{what} took {} or more", duration(f64::from(ms)));
    let during = match (filter.since.map(UnixMs), filter.until.map(UnixMs)) {
        (Some(since), Some(until)) => Some(stretch(clock, since, until)),
        (Some(since), None) => Some(format!("Since {}", units::instant(clock, since))),
        (None, until) => until.map(|until| format!("Until {}", units::instant(clock, until))),
    };
    let conditions: [(&[&str], _); 8] = [
        (&["since", "until"], during),
        (&["tool"], filter.tool.map(|tool| format!("Called {}", names::tool(tool)))),
        (&["failed"], filter.failed.map(|tool| format!("Error from {}", names::tool(tool)))),
        (&["steps"], filter.steps.map(|steps| format!("Steps: {}", names::steps(steps)))),
        (&["ending"], filter.ending.map(|ending| format!("Ending: {}", names::ending(ending).label))),
        (&["question"], filter.question.as_ref().map(|question| format!("Asked “{question}”"))),
        (&["outcome_ms"], filter.outcome_ms.map(|ms| at_least("Outcome", ms))),
        (&["reply_ms"], filter.reply_ms.map(|ms| at_least("Reply", ms))),
    ];
    let without = |keys: &[&str]| {
        query_of(&filter.fields().into_iter().filter(|(key, _)| !keys.contains(&key.as_str())).collect::<Vec<_>>())
    };
    let period = filter.period_only();
    (conditions.into_iter().filter_map(|(keys, words)| Some(Named::new(words?, without(keys)))))
        .chain((*filter != period).then(|| Named::new("Clear all filters", period.to_string())))
        .collect()
}
