//! The dashboard against a count of the export, made the slow and obvious way.

use super::Console;
use desk::traces::{self, Calls, Ending, Figures, MANY_STEPS, RunFilter, Slice, Timing, ToolGroup, Work};
use domain::time::UnixMs;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{collections::BTreeMap, ops::Range};

const RUNS: usize = 600;

async fn seeded() -> Console {
    let console = Console::open().await;
    stand_ins::history::fill(console.desk.store(), RUNS, 400, console.desk.clock().now(), 1).await.unwrap();
    stand_ins::history::fill(console.desk.store(), RUNS / 4, 1, console.desk.clock().now(), 2).await.unwrap();
    console
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

fn calls<'a>(lines: impl IntoIterator<Item = &'a &'a Value>) -> Calls {
    let calls: Vec<_> = lines.into_iter().filter(|line| !line["tool"].is_null()).collect();
    Calls { made: calls.len() as u64, errors: calls.iter().filter(|call| !call["error"].is_null()).count() as u64 }
}

fn timing(lines: &[&Value], field: &str) -> Option<Timing> {
    let mut times: Vec<f64> = lines.iter().filter(|line| line["step"] == 0).map(|line| read(&line[field])).collect();
    times.sort_by(f64::total_cmp);
    let last = times.len().checked_sub(1)?;
    let at = |rank: f64| times[rank as usize] + (times[rank.ceil() as usize] - times[rank as usize]) * rank.fract();
    Some(Timing { median_ms: at(0.5 * last as f64), p95_ms: at(0.95 * last as f64) })
}

fn work(lines: &[&Value]) -> Work {
    Work {
        runs: lines.iter().filter(|line| line["step"] == 0).count() as u64,
        steps: lines.len() as u64,
        calls: calls(lines),
        time_to_outcome: timing(lines, "outcome_ms"),
    }
}

fn started_in<'a>(export: &'a [Value], during: &Range<UnixMs>) -> Vec<&'a Value> {
    export.iter().filter(|line| during.contains(&read(&line["started_at"]))).collect()
}

fn count(export: &[Value], during: Range<UnixMs>, slices: Vec<Range<UnixMs>>, now: UnixMs) -> Figures {
    let lines = started_in(export, &during);
    let matching =
        |wanted: &dyn Fn(&Value) -> bool| lines.iter().copied().filter(|line| wanted(line)).collect::<Vec<_>>();
    let mut figures = Figures { all: work(&lines), time_to_reply: timing(&lines, "total_ms"), ..Figures::default() };
    for run in lines.chunk_by(|a, b| a["run"] == b["run"]) {
        let first = run[0];
        *figures.by_outcome.entry(read(&first["outcome"])).or_default() += 1;
        *figures.by_steps.entry(MANY_STEPS.min(run.len() as u32)).or_default() += 1;
        let same_decider = || work(&matching(&|line| line["decided_by"] == first["decided_by"]));
        figures.by_source.entry(read(&first["decided_by"])).or_insert_with(same_decider);
        match read(&first["ending"]) {
            Some(Ending::Silent) if now.ms_since(read(&first["started_at"])) <= 30 * 60_000 => figures.active += 1,
            Some(ending) => *figures.by_ending.entry(ending).or_default() += 1,
            None => {}
        }
    }
    let tool_of = |line: &Value| line["tool"].as_str().map(ToolGroup::named);
    for tool in lines.iter().filter_map(|line| tool_of(line)) {
        figures.by_tool.entry(tool).or_insert_with(|| calls(&matching(&|line| tool_of(line) == Some(tool))));
    }
    figures.checked = matching(&|line| line["kind"] == "check").len() as u64;
    figures.withheld = matching(&|line| line["kind"] == "check" && !line["error"].is_null()).len() as u64;
    for during in slices {
        let Work { runs, calls, .. } = work(&started_in(export, &during));
        figures.over_time.push(Slice { during, runs, calls });
    }

    let records = |list: &'static str| {
        let all = export.iter().filter_map(move |line| line[list].as_array()).flatten();
        all.filter(|record| during.contains(&read(&record["t"])))
    };
    figures.hand_overs = records("hand_overs").count() as u64;
    for refund in records("refunds").filter(|refund| refund["status"] == "issued") {
        figures.refunds += 1;
        figures.refunded = figures.refunded + read(&refund["amount_minor"]);
    }
    figures
}

#[tokio::test]
async fn every_number_equals_its_count_from_the_export() {
    let console = seeded().await;
    let (store, clock, export) = (console.desk.store(), console.desk.clock(), console.export().await);
    assert_eq!(export.iter().filter(|line| line["step"] == 0).count(), RUNS + RUNS / 4);

    let day = |days_ago: i64| clock.date_of(UnixMs(clock.now().0 - days_ago * 86_400_000));
    let dates = [format!("from={}&to={}", day(250), day(31)), format!("from={}&to={}", day(900), day(800))];
    for query in ["period=today", "", "period=30d", "period=90d", "period=all", &dates[0], &dates[1]] {
        let period = query.parse::<RunFilter>().unwrap().days(store, clock).await.unwrap();
        let mut figures = traces::figures(store, clock, period).await.unwrap();
        let unanswered = std::mem::take(&mut figures.unanswered);
        assert_eq!(figures, count(&export, period.instants(clock), period.slices(clock), clock.now()), "{query}");
        assert_eq!(figures.over_time.iter().map(|slice| slice.runs).sum::<u64>(), figures.all.runs, "{query}");

        let mut asked = BTreeMap::<&str, u64>::new();
        for question in
            started_in(&export, &period.instants(clock)).iter().filter_map(|line| line["unanswered"].as_str())
        {
            *asked.entry(question).or_default() += 1;
        }
        let mut most_asked: Vec<u64> = asked.values().copied().collect();
        most_asked.sort_by(|a, b| b.cmp(a));
        most_asked.truncate(10);
        assert_eq!(unanswered.iter().map(|question| question.times).collect::<Vec<_>>(), most_asked, "{query}");
        assert!(unanswered.iter().all(|question| asked[question.key.as_str()] == question.times), "{query}");
    }
}

#[tokio::test]
async fn a_click_on_a_bar_lists_as_many_runs_as_the_bar_counts() {
    let console = seeded().await;
    let dashboard = console.desk.dashboard(&console.staff, &"period=all".parse().unwrap()).await.unwrap();
    assert_eq!(dashboard.runs as usize, RUNS + RUNS / 4);

    let counting =
        dashboard.charts.iter().filter(|chart| ["Runs", "Conversations", "Times asked"].contains(&&*chart.unit));
    let marks: Vec<_> = counting.flat_map(|chart| &chart.marks).collect();
    assert!(marks.len() > 50);
    for mark in marks {
        assert_eq!(console.list(&mark.query).await.total.to_string(), mark.value, "{}", mark.query);
    }
}

#[tokio::test]
async fn paging_visits_every_match_once_and_newest_first() {
    let console = seeded().await;
    let failed =
        |line: &&Value| line["tool"] == "get_order" && !line["error"].is_null() || line["tool"] == "search_policies";
    let export = console.export().await;
    for (query, tool) in
        [("period=all&tool=search_policies", "search_policies"), ("period=all&failed=get_order", "get_order")]
    {
        let expected = export.iter().rev().filter(failed).filter(|line| line["tool"] == tool);
        let expected: Vec<String> = expected.map(|line| read(&line["run"])).collect();
        assert!(!expected.is_empty());

        let (mut seen, mut next) = (Vec::new(), Some(query.to_owned()));
        while let Some(query) = next {
            let page = console.list(&query).await;
            assert_eq!(page.total as usize, expected.len() - seen.len());
            seen.extend(page.rows.iter().map(|row| row.id.to_string()));
            next = page.pages.into_iter().find(|link| link.name == "Older").map(|link| link.value);
        }
        assert_eq!(seen, expected);
    }
}
