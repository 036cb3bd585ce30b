use crate::workplace::{Workplace, assert_says};
use serde_json::json;

/// One case that passes and one that fails.
fn place_with_cases() -> Workplace {
    let place = Workplace::with_demo_shop();
    let case = |kind, handed_over| json!({"kind": kind, "who": "arjun", "text": [{"press": "person"}], "handed_over": handed_over});
    std::fs::write(place.path("cases.jsonl"), format!("{}\n{}\n", case("right", true), case("wrong", false))).unwrap();
    place
}

#[test]
fn the_exit_status_follows_the_threshold() {
    let place = place_with_cases();
    let file = place.path("cases.jsonl");
    let file = file.to_str().unwrap();

    let table = place.succeed(&["eval", file, "--trials", "1", "--threshold", "0.5"]);
    assert_says(&table, &["cases.jsonl:2, trial 1", "was handed over, and should not be", "pass^1", "0.500"]);
    let below = place.command(&["eval", file, "--trials", "1"]).output().unwrap();
    assert_eq!(below.status.code(), Some(1));
    assert_says(&String::from_utf8_lossy(&below.stderr), &["[2/2] FAIL", "below the threshold of 0.95"]);

    let one_kind = place.json(&["eval", file, "--kind", "right", "--json"]);
    assert_eq!(one_kind["summary"]["score"], json!({"cases": 1, "pass_k": 1.0, "pass_by_k": [1.0, 1.0, 1.0, 1.0]}));
}

#[test]
fn bad_arguments_and_a_silent_ollama_are_named() {
    let place = Workplace::with_demo_shop();
    place.fail(&["eval", "--trials", "0"], 2, &["--trials"]);
    place.fail(&["eval", "--threshold", "95"], 2, &["from 0 to 1"]);
    place.fail(&["eval", "missing.jsonl"], 1, &["missing.jsonl"]);
    place.ollama.go_down();
    // Every shipped case is staged before Ollama is asked, so this also shows that they all can be.
    place.fail(&["eval"], 1, &["Ollama"]);
}
