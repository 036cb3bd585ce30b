//! Storing, finding and showing single runs.

use super::{Console, step};
use desk::{
    DeskError,
    traces::{self, RunFilter, query_of},
};
use domain::{
    runs::Named,
    trace::{Outcome, Run, StepKind},
};
use serde_json::json;

#[tokio::test]
async fn a_run_reads_back_as_it_was_saved_and_counts_once_however_often_it_is() {
    let console = Console::open().await;
    let mut run = console.run("chat", 0, "₹499 वापस\nकरो", Outcome::Offered);
    run.steps.push(step(StepKind::Tool, "get_order", json!({"order_id": "5208"}), Some("not found")));
    console.save(&run).await;
    console.save(&run).await;

    assert_eq!(traces::load(console.desk.store(), &run.id).await.unwrap().as_ref(), Some(&run));
    let export = console.export().await;
    let tools: Vec<_> = export.iter().map(|line| (line["step"].as_u64().unwrap(), line["tool"].as_str())).collect();
    assert_eq!(tools, [(0, None), (1, Some("get_order"))]);
    assert_eq!((&export[1]["args"], &export[1]["t"]), (&json!({"order_id": "5208"}), &json!(run.started_at.0 + 25)));
}

#[tokio::test]
async fn a_run_cannot_be_rated_from_another_conversation() {
    let console = Console::open().await;
    let run = console.run("hers", 0, "Hello", Outcome::Answered);
    console.save(&run).await;
    assert!(!console.rate(&Run { conversation: "his".parse().unwrap(), ..run }, true).await);
    assert_eq!(console.export().await[0]["helpful"], json!(null));
}

#[tokio::test]
async fn invented_tools_share_one_bar() {
    let console = Console::open().await;
    let mut run = console.run("chat", 0, "Hello", Outcome::Failed);
    run.steps.extend((0..500).map(|n| step(StepKind::Tool, &format!("tool_{n}"), json!({}), Some("unknown tool"))));
    console.save(&run).await;

    let charts = console.desk.dashboard(&console.staff, &RunFilter::default()).await.unwrap().charts;
    let bars: Vec<_> = charts[0].marks.iter().map(|mark| (mark.label.as_str(), mark.cells.join(" "))).collect();
    assert_eq!(bars, [("an invented tool", "500 500 100%".to_owned())]);
    assert_eq!(charts[1].marks.last().unwrap().label, "20+ steps");
}

#[tokio::test]
async fn a_search_takes_its_words_literally_in_any_case_and_order() {
    let console = Console::open().await;
    for (index, message) in ["100% ÉCRU cotton!", "1000 ecru_cotton", "it's \\ broken & late"].into_iter().enumerate()
    {
        console.save(&console.run(&format!("chat{index}"), 0, message, Outcome::Answered)).await;
    }
    let table = [
        ("100%", 1),
        ("cotton écru", 1),
        ("_", 1),
        ("n!", 1),
        ("' \\ &", 1),
        ("cotton", 2),
        ("MEERA", 3),
        ("chat1", 1),
        ("silk", 0),
    ];
    for (search, matches) in table {
        assert_eq!(console.list(&query_of(&[("q", search)])).await.total, matches, "{search}");
    }
}

#[tokio::test]
async fn a_wrong_filter_is_refused_by_name_and_an_extreme_one_is_served() {
    let console = Console::open().await;
    console.save(&console.run("chat", 0, "Hello", Outcome::Answered)).await;
    let both = async |query: &str| {
        let filter = query.parse()?;
        console.desk.dashboard(&console.staff, &filter).await?;
        console.desk.run_list(&console.staff, &filter).await
    };
    let long = format!("q={}", "a".repeat(5_000));
    let refused = [
        ("outcome=great", "`outcome`"),
        ("steps=-1", "`steps`"),
        ("from=2027-02-30", "`from`"),
        ("from=2027-02-02&to=2027-02-01", "before it begins"),
        (&long, "too long"),
    ];
    for (query, cause) in refused {
        assert!(matches!(both(query).await, Err(DeskError::Invalid(words)) if words.contains(cause)), "{query}");
    }
    let extremes =
        ["from=0001-01-01&to=9999-12-31", "q=&outcome=", "since=-9223372036854775808&until=9223372036854775807"];
    for query in extremes {
        assert_eq!(both(query).await.unwrap().total, 1, "{query}");
    }
}

#[tokio::test]
async fn a_run_shows_its_prompt_its_paragraphs_and_why_a_sentence_was_withheld() {
    let console = Console::open().await;
    let mut run = console.run("chat", 0, "How long?", Outcome::Answered);
    let paragraph = json!({"id": "returns-0", "document": "returns", "headings": ["Windows"], "text": "Ten days."});
    let mut search = step(StepKind::Tool, "search_policies", json!({"query": "how long"}), None);
    search.result = json!({"hits": [{"paragraph": paragraph, "score": 0.8125, "answers": true}]});
    let write =
        step(StepKind::Write, "writer", json!({"messages": [{"role": "user", "content": "[1] Ten days."}]}), None);
    run.steps =
        vec![search, write, step(StepKind::Check, "check", json!({"sentence": "90 days."}), Some("90 is no fact"))];
    console.save(&run).await;
    console.save(&console.run("chat", 1, "Thanks", Outcome::Courtesy)).await;

    let view = console.desk.run_view(&console.staff, &run.id).await.unwrap();
    let [search, write, check] = &view.steps[..] else { panic!("{view:?}") };
    assert_eq!((&*search.hits[0].id, &*search.hits[0].score), ("returns-0", "0.81"));
    assert_eq!((&*search.starts_at, &*search.width), ("25.00%", "50.00%"));
    assert_eq!(write.texts, [Named::new("Prompt: user", "[1] Ten days.")]);
    assert_eq!((&*check.gist, &check.problem), ("90 days.", &Some(Named::new("Withheld", "90 is no fact"))));
    assert_eq!(view.neighbours, [Named::new("Later turn", "chat-1")]);
}

#[tokio::test]
async fn a_paragraph_that_disagrees_with_a_setting_is_flagged_on_both_pages() {
    let Console { desk, staff, .. } = &Console::open().await;
    let warnings = async || desk.dashboard(staff, &RunFilter::default()).await.unwrap().warnings;
    assert_eq!(warnings().await, []);

    let before = desk.policy_page(staff, Some("returns")).await.unwrap().open.unwrap().markdown;
    desk.save_policy(staff, "returns", &before.replace("10 days", "3 days"), Some(&before)).await.unwrap();
    let page = desk.policy_page(staff, Some("returns")).await.unwrap();
    let disputed: Vec<_> =
        page.settings.iter().filter(|setting| setting.disputed).map(|setting| &setting.key).collect();
    assert_eq!(disputed, ["category_window_days.electronics"]);
    assert_eq!((&*page.flags[0].document, &*page.flags[0].paragraph), ("returns", "returns-0"));
    assert_eq!(warnings().await, page.flags);
}
