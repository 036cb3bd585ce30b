//! A stored eval run by kind, alone or beside another.

use super::units::{self, count, duration, number, percent};
use crate::{Desk, DeskError, Staff, traces::query_of};
use domain::{
    evals::{CaseResult, EvalRun, EvalSummary, Score},
    ids::EvalRunId,
    runs::{Badge, Named, Select, Tone},
    scorecard::{FailedCase, Scorecard, Table, TableRow},
};

const RUNS_LISTED: usize = 50;
const LETTERS: [&str; 2] = ["A", "B"];

type Measure<'a> = (&'a str, &'a dyn Fn(&EvalSummary) -> Badge);

impl Desk {
    /// Shows the latest run unless one is named. `None` when no eval has been run.
    pub async fn scorecard(
        &self,
        staff: &Staff,
        shown: Option<EvalRunId>,
        against: Option<EvalRunId>,
    ) -> Result<Option<Scorecard>, DeskError> {
        let mut stored = self.eval_runs(staff).await?;
        let Some(shown) = shown.or_else(|| stored.first().map(|latest| latest.id.clone())) else { return Ok(None) };
        let mut runs = vec![self.eval_run(staff, &shown).await?];
        if let Some(against) = &against {
            runs.push(self.eval_run(staff, against).await?);
        }
        let older = stored.split_off(stored.len().min(RUNS_LISTED));
        stored.extend(older.into_iter().filter(|run| run.id == shown || Some(&run.id) == against.as_ref()));

        let options = || stored.iter().map(|run| Named::new(title(run), run.id.as_str()));
        let select =
            |key: &str, label: &str, options, chosen| Select { key: key.into(), label: label.into(), options, chosen };
        let none = [Named::new("No other run", "")].into_iter();
        let against = against.map(|id| id.to_string()).unwrap_or_default();
        Ok(Some(Scorecard {
            selects: vec![
                select("run", "Run A", options().collect(), shown.to_string()),
                select("against", "Beside run B", none.chain(options()).collect(), against),
            ],
            by_kind: by_kind(&runs),
            measures: measures(&runs),
            verdict: per_run(&runs, |run| {
                let failed = run.cases.iter().filter(|case| !case.passed()).count();
                format!("{failed} of {} failed a trial", count(run.cases.len() as u64, "case"))
            })
            .join(". "),
            failed: failed_cases(&runs),
            history: history(&stored),
            tuning: self.tuning(staff).await?,
        }))
    }
}

fn when(run: &EvalSummary) -> String {
    format!("{}, {}", run.when.day, run.when.time)
}

fn title(run: &EvalSummary) -> String {
    let router = if run.router { "" } else { ", no router" };
    format!("{} · {}{router} · {}", when(run), run.suite, percent(run.score.pass_k))
}

fn lettered(runs: &[EvalRun], index: usize, text: String) -> String {
    if runs.len() > 1 { format!("{}: {text}", LETTERS[index]) } else { text }
}

fn per_run(runs: &[EvalRun], text: impl Fn(&EvalRun) -> String) -> Vec<String> {
    runs.iter().enumerate().map(|(index, run)| lettered(runs, index, text(run))).collect()
}

fn plain(text: impl Into<String>) -> Badge {
    Badge::new(text, Tone::Plain)
}

fn row(label: &str, cells: Vec<Badge>) -> TableRow {
    TableRow { label: label.to_owned(), query: None, cells }
}

fn by_kind(runs: &[EvalRun]) -> Table {
    let mut kinds: Vec<&str> = Vec::new();
    for result in runs.iter().flat_map(|run| &run.kinds) {
        if !kinds.contains(&result.kind.as_str()) {
            kinds.push(&result.kind);
        }
    }
    let mut rows: Vec<TableRow> = (kinds.into_iter())
        .map(|kind| {
            let scores = runs.iter().map(|run| run.kinds.iter().find(|of| of.kind == kind).map(|of| &of.score));
            row(kind, score_cells(&scores.collect::<Vec<_>>()))
        })
        .collect();
    rows.push(row("All kinds", score_cells(&runs.iter().map(|run| Some(&run.summary.score)).collect::<Vec<_>>())));

    let mut headings = vec!["Kind".to_owned(), "Cases".to_owned()];
    headings.extend((runs.len() == 1).then(|| "Trials passed".to_owned()));
    headings.extend(per_run(runs, |run| format!("pass^{}", run.summary.trials)));
    headings.extend((runs.len() > 1).then(|| "A against B".to_owned()));
    Table { title: "By kind".to_owned(), headings, rows }
}

fn score_cells(scores: &[Option<&Score>]) -> Vec<Badge> {
    let mut cases: Vec<String> = scores.iter().map(|score| score.map_or(0, |score| score.cases).to_string()).collect();
    cases.dedup();
    let mut cells = vec![plain(cases.join(" / "))];
    if let [only] = scores {
        cells.push(plain(percent(only.map(Score::pass_1))));
    }
    cells.extend(scores.iter().map(|score| plain(percent(score.map(|score| score.pass_k)))));
    if let [a, b] = scores {
        cells.push(match a.zip(*b).map(|(a, b)| ((a.pass_k - b.pass_k) * 1_000.0).round() / 10.0) {
            None => plain(units::NONE),
            Some(0.0) => plain("same"),
            Some(points) => Badge::new(format!("{points:+} points"), if points > 0.0 { Tone::Good } else { Tone::Bad }),
        });
    }
    cells
}

fn measures(runs: &[EvalRun]) -> Table {
    let harm = |times: u32| Badge::new(number(times.into()), if times > 0 { Tone::Bad } else { Tone::Plain });
    let measures: [Measure; 11] = [
        ("Chooser", &|run| plain(&run.models.chooser)),
        ("Writer", &|run| plain(&run.models.writer)),
        ("Embedder", &|run| plain(&run.models.embedder)),
        ("Router", &|run| plain(if run.router { "on" } else { "off" })),
        ("Wrong refunds", &|run| harm(run.harms.wrong_refunds)),
        ("Refund rules broken", &|run| harm(run.harms.rule_breaks)),
        ("Unwanted offers", &|run| harm(run.harms.unwanted_offers)),
        ("Leaks", &|run| harm(run.harms.leaks)),
        ("Median time to outcome", &|run| plain(duration(run.effort.outcome_ms.median))),
        ("Median time to reply", &|run| plain(duration(run.effort.total_ms.median))),
        ("Model calls a message", &|run| plain(format!("{:.2}", run.effort.model_calls.mean))),
    ];
    Table {
        title: "Models, harms and effort".to_owned(),
        headings: ["Measure".to_owned()].into_iter().chain(per_run(runs, |run| when(&run.summary))).collect(),
        rows: measures.map(|(label, cell)| row(label, runs.iter().map(|run| cell(&run.summary)).collect())).into(),
    }
}

/// A case that failed in both runs is shown once, with the first run's trace.
fn failed_cases(runs: &[EvalRun]) -> Vec<FailedCase> {
    let mut failed: Vec<&CaseResult> = Vec::new();
    for case in runs.iter().flat_map(|run| &run.cases).filter(|case| !case.passed()) {
        if failed.iter().all(|listed| listed.id != case.id) {
            failed.push(case);
        }
    }
    let shown = failed.into_iter().filter_map(|case| {
        let trial = case.trials.iter().find(|trial| !trial.passed())?;
        let results = runs.iter().enumerate().filter_map(|(index, run)| {
            let same = run.cases.iter().find(|other| other.id == case.id)?;
            let passes = lettered(runs, index, format!("{} of {} passed", same.passes(), same.trials.len()));
            Some(Badge::new(passes, if same.passed() { Tone::Good } else { Tone::Bad }))
        });
        Some(FailedCase {
            title: case.id.clone(),
            badges: [plain(&case.kind)].into_iter().chain(results).collect(),
            failures: trial.failures.clone(),
            turns: trial
                .turns
                .iter()
                .map(|turn| Named::new(units::excerpt(&turn.message), turn.run.as_str()))
                .collect(),
        })
    });
    shown.collect()
}

fn history(stored: &[EvalSummary]) -> Table {
    let rows = stored.iter().map(|run| TableRow {
        label: when(run),
        query: Some(query_of(&[("run", run.id.as_str())])),
        cells: vec![
            plain(&run.suite),
            plain(if run.router { "on" } else { "off" }),
            plain(run.score.cases.to_string()),
            plain(run.trials.to_string()),
            plain(percent(run.score.pass_k)),
        ],
    });
    Table {
        title: "Stored runs".to_owned(),
        headings: ["When", "Suite", "Router", "Cases", "k", "pass^k"].map(String::from).into(),
        rows: rows.collect(),
    }
}
