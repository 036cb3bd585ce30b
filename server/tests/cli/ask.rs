use crate::workplace::{Workplace, assert_says, stderr, stdout};
use assert_cmd::assert::OutputAssertExt;
use serde_json::{Value, json};
use std::process::Stdio;

const WRONG_BAG: &str = "My jute bag order 5208 was the wrong item, refund it";
const BROKEN_EARPHONES: &str = "My earphones from order 4471 arrived broken, I want a refund";

/// Order, amount and status of each refund in the ledger.
fn ledger(place: &Workplace) -> Vec<Value> {
    let refunds = place.json(&["refunds", "list", "--json"]);
    let row = |refund: &Value| json!([refund["order_id"], refund["amount_minor"], refund["status"]]);
    refunds.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_refund_goes_only_as_far_as_the_flags_consent() {
    for (flags, status) in [
        (&[][..], "offered"),
        (&["--approve"], "offered"),
        (&["--yes"], "awaiting_approval"),
        (&["--yes", "--approve"], "issued"),
    ] {
        let place = Workplace::with_demo_shop();
        let report = place.json(&[&["ask", "--as", "priya", "--json", BROKEN_EARPHONES], flags].concat());
        assert_eq!(report["refunds"][0]["status"], status, "{flags:?}");
        assert_eq!(ledger(&place), [json!(["4471", 249_900, status])], "{flags:?}");
    }
}

#[test]
fn each_text_is_a_turn_of_one_conversation() {
    let place = Workplace::with_demo_shop();
    assert_says(&place.succeed(&["ask", "--as", "arjun", WRONG_BAG, "yes"]), &["₹499"]);
    assert_eq!(ledger(&place), [json!(["5208", 49_900, "issued"])]);
    assert_says(&place.succeed(&["refunds", "list"]), &["5208", "₹499", "wrong_item", "issued"]);
}

#[test]
fn eight_processes_asking_at_once_refund_the_order_once() {
    let place = Workplace::with_demo_shop();
    // Trains the router, so that the eight meet in the ledger.
    place.succeed(&["ask", "--as", "arjun", "hello"]);
    let start = || {
        let mut command = place.command(&["ask", "--as", "arjun", "--yes", "--json", WRONG_BAG]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for process in std::array::from_fn::<_, 8, _>(|_| start()) {
        process.wait_with_output().unwrap().assert().success();
    }
    let counted: Vec<_> = ledger(&place).into_iter().filter(|refund| refund[2] != "withdrawn").collect();
    assert_eq!(counted, [json!(["5208", 49_900, "issued"])]);
}

#[test]
fn bad_input_is_refused_before_any_turn_is_taken() {
    let place = Workplace::with_demo_shop();
    place.fail(&["ask", "--as", "arjun", "--yes", WRONG_BAG, " "], 1, &["empty"]);
    place.fail(&["ask", "--as", "arjun", "--yes", WRONG_BAG, &"a".repeat(8_001)], 1, &["8001", "8,000"]);
    place.fail(&["ask", "--as", "arjoon", "--json", WRONG_BAG], 1, &["arjoon"]);
    assert_eq!(place.succeed(&["traces", "export"]), "");
}

fn assert_handed_over_and_explained(place: &Workplace, words: &[&str]) {
    let ran = place.command(&["ask", "--as", "arjun", "--yes", "--json", WRONG_BAG]).assert().code(1);
    assert_says(&stderr(&ran), words);
    let report: Value = serde_json::from_str(&stdout(&ran)).unwrap();
    assert_eq!([&report["handed_over"], &report["refunds"]], [&json!(true), &json!([])]);
}

#[test]
fn with_ollama_down_the_message_goes_to_staff_and_the_error_names_the_fix() {
    let place = Workplace::with_demo_shop();
    place.ollama.go_down();
    assert_handed_over_and_explained(&place, &["Ollama does not answer", "`ollama serve`"]);
}

#[test]
fn with_a_model_missing_the_message_goes_to_staff_and_the_error_names_the_fix() {
    let place = Workplace::with_demo_shop();
    place.ollama.remove_model("stand-in-embedder");
    assert_handed_over_and_explained(&place, &["stand-in-embedder", "`cartwise models pull`"]);
}
