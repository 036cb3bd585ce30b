use crate::{
    stand_in::StandIn,
    workplace::{Workplace, assert_says, stdout},
};
use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

/// Each finding that is not `ok`, as `verdict topic: detail`.
fn complaints(place: &Workplace, code: i32) -> Vec<String> {
    let findings: Vec<Value> =
        serde_json::from_str(&stdout(&place.command(&["doctor", "--json"]).assert().code(code))).unwrap();
    let describe = |finding: &Value| {
        let [verdict, topic, detail] = ["verdict", "topic", "detail"].map(|key| finding[key].as_str().unwrap());
        format!("{verdict} {topic}: {detail}")
    };
    findings.iter().filter(|finding| finding["verdict"] != "ok").map(describe).collect()
}

#[test]
fn a_new_demo_shop_is_well() {
    let place = Workplace::with_demo_shop();
    assert_eq!(complaints(&place, 0), [""; 0]);
    assert_says(&place.succeed(&["doctor"]), &["0.24.0", "stand-in-writer", "GB"]);
}

#[test]
fn a_missing_model_and_a_model_in_the_wrong_job_are_both_found() {
    let place = Workplace::with_demo_shop();
    place.ollama.remove_model("stand-in-writer");
    place.edit("shop/cartwise.toml", "stand-in-embedder", "stand-in-plain");
    let words = ["problem writer", "`cartwise models pull`", "problem embedder: stand-in-plain is no embedding model"];
    assert_says(&complaints(&place, 1).join("\n"), &words);
}

#[test]
fn a_policy_that_disagrees_with_a_setting_is_found_with_ollama_down() {
    let place = Workplace::with_demo_shop();
    place.ollama.go_down();
    place.edit("shop/policies/returns.md", "10 days", "3 days");
    assert_says(&complaints(&place, 1).join("\n"), &["warning policies", "3 days", "10 days", "`ollama serve`"]);
}

#[test]
fn a_mistyped_setting_and_a_damaged_database_are_problems() {
    let place = Workplace::with_demo_shop();
    std::fs::write(place.path("shop/cartwise.db"), "not a database".repeat(100)).unwrap();
    assert_says(&complaints(&place, 1)[0], &["problem database"]);
    place.edit("shop/cartwise.toml", "timeout_seconds", "timeout");
    assert_says(&complaints(&place, 1)[0], &["problem settings", "timeout"]);
}

#[test]
fn each_host_is_examined_and_their_embedders_are_compared() {
    let place = Workplace::with_demo_shop();
    let second = place.runtime.block_on(StandIn::start());
    let hosts = place.ollama.host_with(&second).to_string();
    let doctor = |code| stdout(&place.command(&["doctor"]).env("OLLAMA_HOST", &hosts).assert().code(code));
    doctor(0);
    second.remove_model("stand-in-writer");
    second.change_digests();
    let host = second.host();
    assert_says(&doctor(1), &[&format!("{host}: Ollama does not have"), &format!("at {host} is not the build")]);
}
