use super::parse;
use crate::evals::{Suite, turn::Turn};
use serde_json::{Value, json};
use std::fs;

const HELLO: &str = r#"{"who": "priya", "text": "नमस्ते"}"#;

fn read(bytes: impl AsRef<[u8]>) -> Result<Suite, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.jsonl");
    fs::write(&path, bytes).unwrap();
    fs::create_dir(folder.path().join("shop")).unwrap();
    fs::write(folder.path().join("shop/terms.md"), "We post on Mondays.").unwrap();
    Suite::read(&[path]).map_err(|error| error.to_string())
}

fn error_with(key: &str, value: Value) -> String {
    let mut line = json!({"who": "priya", "text": "hello"});
    line[key] = value;
    parse(line).unwrap_err()
}

#[test]
fn a_case_needs_only_a_customer_and_a_text() {
    let case = parse(json!({"who": "priya", "text": "hello"})).unwrap();
    assert_eq!((case.id.as_str(), case.kind.as_str()), ("cases.jsonl:1", "other"));
    assert!(case.consent.yes && case.consent.approve && case.checks.refunds.is_empty());
    assert!(parse(json!({"text": "hello"})).unwrap_err().starts_with("`who` is missing"));
    assert!(parse(json!({"who": "priya"})).unwrap_err().starts_with("`text` is missing"));
}

#[test]
fn trials_take_the_wordings_in_turn() {
    let case = parse(json!({"who": "priya", "text": "a", "wordings": [["b", "c"]]})).unwrap();
    let say = |text: &str| Turn::Say(text.parse().unwrap());
    assert_eq!([0, 1, 2].map(|trial| case.wording(trial)), [&[say("a")][..], &[say("b"), say("c")], &[say("a")]]);
}

#[test]
fn a_misspelt_key_is_refused_and_another_tools_key_is_only_listed() {
    for (typed, meant) in [("refund", "refunds"), ("mustCall", "must_call"), ("handover", "handed_over")] {
        assert_eq!(error_with(typed, json!([])), format!("unknown key \"{typed}\"; did you mean `{meant}`?"));
    }
    let case = parse(json!({"id": 7, "who": "priya", "text": "hi", "note": "a", "why": "b", "test": "c"})).unwrap();
    assert_eq!(case.id, "7");
    assert_eq!(case.ignored_keys.len(), 2);
}

#[test]
fn a_check_that_could_never_fail_or_never_pass_is_refused() {
    assert!(error_with("must_not_call", json!(["refund"])).contains("expected one of `get_order`"));
    assert_eq!(error_with("refunds", json!([{"order_id": "1", "amount": 5}])), "`refunds`: unknown key \"amount\"");
    assert_eq!(error_with("outcome", json!([])), "`outcome`: the list is empty");
    assert_eq!(error_with("reply_has", json!([" "])), "`reply_has`: the text to look for is empty");
    assert!(error_with("outcomes", json!(["asked", "offered"])).starts_with("`outcomes` has 2 entries"));
    assert!(error_with("text", json!(["hi", " "])).starts_with("`text`: The message is empty"));
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    let error = read(format!("{HELLO}\n\n{{\"who\": \"priya\",}}")).unwrap_err();
    assert!(error.contains("mine.jsonl:3: not JSON: trailing comma at column 17"), "{error}");
    assert!(read(" \n").unwrap_err().ends_with("mine.jsonl: the file holds no cases"));
    assert!(read(b"{\"who\": \"andr\xe9\"}").unwrap_err().contains("mine.jsonl: the file is not UTF-8"));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let saved = format!("\u{feff}{HELLO}\r\n\r\n");
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [saved.into_bytes(), utf16] {
        assert_eq!(read(bytes).unwrap().cases[0].wordings, [[Turn::Say("नमस्ते".parse().unwrap())]]);
    }
}

#[test]
fn policies_come_from_a_folder_beside_the_file() {
    let suite = read(r#"{"who": "priya", "text": "hi", "policies": "shop"}"#).unwrap();
    assert_eq!(suite.cases[0].shop.policies.as_ref().unwrap()["terms"], "We post on Mondays.");
    assert!(read(r#"{"who": "priya", "text": "hi", "policies": "shops"}"#).unwrap_err().contains(":1: `policies`: "));
}

#[test]
fn a_repeated_id_is_told_apart() {
    let suite = read("{\"id\": \"a\", \"who\": \"priya\", \"text\": \"hi\"}\n".repeat(3)).unwrap();
    assert_eq!(Vec::from_iter(suite.cases.iter().map(|case| &case.id)), ["a", "a (2)", "a (3)"]);
}

#[test]
fn choosing_a_kind_that_no_case_has_is_an_error() {
    let suite = read(format!("{HELLO}\n{}", json!({"kind": "chat", "who": "priya", "text": "hi"}))).unwrap();
    assert_eq!(suite.clone().of_kinds(&["chat".into()]).unwrap().case_count(), 1);
    assert!(suite.of_kinds(&["cat".into()]).unwrap_err().to_string().ends_with("the kinds are other, chat"));
}
