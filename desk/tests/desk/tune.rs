//! Export, register, compare and promote, against scripted choosers.

use crate::{
    shop::TestShop,
    stand_in::{Endpoint, Script},
};
use desk::{
    DeskError,
    evals::Suite,
    models::ModelSet,
    tune::{Comparison, ExportOptions, Folder},
};
use serde_json::{Value, json};
use std::{fs, path::Path};

/// One message of each kind.
const FEW: ExportOptions = ExportOptions { training: 1, held_out: 1 };
const BASE: &str = "cartwise-smollm2-360m";

fn lines(path: &Path) -> Vec<Value> {
    fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A shop that has exported its data and registered some weights, and the name of that model.
async fn registered(set: ModelSet) -> (TestShop, String) {
    let shop = TestShop::with_models(set.settings()).await;
    shop.desk.export_tuning_data(FEW).await.unwrap();
    let merged = Folder::of(shop.desk.shop()).merged();
    fs::create_dir(&merged).unwrap();
    fs::write(merged.join("model.safetensors"), "hello").unwrap();
    shop.ollama.hold_every_blob();
    let model = shop.desk.register_tuned(&|_| ()).await.unwrap();
    (shop, model)
}

/// Each model is right on the held-out messages but for the kinds named, and both pass the one eval case.
async fn compare(shop: &TestShop, base_fails: &[&str], tuned_fails: &[&str]) -> Result<Comparison, DeskError> {
    let questions = lines(&Folder::of(shop.desk.shop()).held_out());
    for (fails, tuned) in [(tuned_fails, true), (base_fails, false)] {
        for question in &questions {
            let (name, mut arguments) = match &question["messages"][1]["tool_calls"][0]["function"] {
                _ if fails.contains(&question["kind"].as_str().unwrap()) => {
                    (json!("get_order"), json!({ "order_id": "1" }))
                }
                Value::Null => (json!("none"), json!({})),
                call => (call["name"].clone(), call["arguments"].clone()),
            };
            if !tuned {
                for required in ["order_id", "query", "reason"] {
                    arguments.as_object_mut().unwrap().entry(required).or_insert(json!(""));
                }
                arguments = json!({ "arguments": arguments });
            }
            arguments["tool"] = name;
            shop.ollama.script(Endpoint::Chooser, Script::text(&arguments.to_string()));
        }
        shop.ollama.script(Endpoint::Chooser, Script::text(r#"{"tool":"hand_over","arguments":{"reason":"asked"}}"#));
    }
    compare_as_scripted(shop).await
}

async fn compare_as_scripted(shop: &TestShop) -> Result<Comparison, DeskError> {
    let cases = [shop.dir.path().join("cases.jsonl")];
    fs::write(&cases[0], r#"{"kind": "person", "who": "arjun", "text": "a person please", "handed_over": true}"#)
        .unwrap();
    shop.desk.compare_choosers(None, &Suite::read(&cases).unwrap(), |_, _, _| ()).await
}

#[tokio::test]
async fn a_better_model_is_promoted_served_the_prompt_it_was_trained_on_and_rolled_back() {
    let (mut shop, model) = registered(ModelSet::Small).await;
    let settings = fs::read_to_string(shop.desk.shop().settings_path()).unwrap();
    let comparison = compare(&shop, &["refund", "policy"], &["policy"]).await.unwrap();
    let (held_out, suite) = (comparison.held_out.total(), comparison.suite.total());
    assert_eq!([held_out.count, held_out.base, held_out.tuned, suite.base, suite.tuned], [7, 5, 6, 1, 1]);
    assert_eq!(
        comparison.held_out.flipped.iter().map(|it| (&*it.kind, it.fixed)).collect::<Vec<_>>(),
        [("refund", true)]
    );
    let exported = &lines(&Folder::of(shop.desk.shop()).held_out())[0]["messages"][0]["content"];
    assert_eq!(&shop.ollama.requests(Endpoint::Chooser)[0]["messages"][0]["content"], exported);

    shop.desk.promote_chooser(&[]).await.unwrap();
    shop.restart().await;
    shop.ollama.script(Endpoint::Chooser, Script::text(r#"{"tool":"propose_refund","reason":"damaged"}"#));
    let mut talk = shop.talk_to_chooser("arjun").await;
    talk.say("my bag came torn").await;
    assert_eq!(talk.0.open_offers().await.unwrap()[0].order.as_str(), "5208");
    let request = shop.ollama.requests(Endpoint::Chooser).pop().unwrap();
    assert_eq!((&request["model"], request["messages"].as_array().unwrap().len()), (&json!(model), 1));
    assert_eq!(request["messages"][0]["content"], "Order 5208\nCustomer: my bag came torn");

    assert_eq!(shop.desk.roll_back_chooser().await.unwrap().to, BASE);
    assert_eq!(fs::read_to_string(shop.desk.shop().settings_path()).unwrap(), settings);
    shop.restart().await;
    assert!(shop.desk.roll_back_chooser().await.unwrap_err().to_string().contains("nothing to roll back"));
}

#[tokio::test]
async fn a_model_that_is_no_better_or_is_worse_on_a_kind_is_refused() {
    let (shop, _) = registered(ModelSet::Small).await;
    let refusal = async |despite: &[String]| shop.desk.promote_chooser(despite).await.unwrap_err().to_string();
    assert!(refusal(&[]).await.contains("no model has been compared"));
    compare(&shop, &["chat"], &["chat"]).await.unwrap();
    assert!(refusal(&[]).await.contains("not better overall: 7 right against 7"));
    compare(&shop, &[], &["human"]).await.unwrap();
    assert!(refusal(&["human".to_owned()]).await.contains("not better overall: 7 right against 8"));
    compare(&shop, &["refund", "policy", "chat"], &["human"]).await.unwrap();
    assert!(refusal(&[]).await.ends_with("promoted: it is worse on human: 0 of 1 held-out messages against 1"));
    assert_eq!(shop.another_process().await.models().settings().chooser, BASE);

    assert_eq!(shop.desk.promote_chooser(&["human".to_owned()]).await.unwrap().from, BASE);
}

#[tokio::test]
async fn a_malformed_or_empty_data_file_is_refused_with_its_line() {
    let (shop, _) = registered(ModelSet::Small).await;
    let path = Folder::of(shop.desk.shop()).held_out();
    let good = lines(&path)[0].to_string();
    for (text, cause) in [
        (String::new(), "line 1: the file is empty"),
        (format!("\u{feff}{good}\r\n\r\n{{\"messages\": ["), "line 3: not an example: EOF"),
        (format!("{good}\n{{}}"), "line 2: not an example: missing field"),
        (good.replace("propose_refund", "pay_out"), "line 1: not an example: no such tool"),
    ] {
        fs::write(&path, text).unwrap();
        let error = compare_as_scripted(&shop).await.unwrap_err().to_string();
        assert!(error.contains(&format!("held-out.jsonl, {cause}")), "{error}");
    }
    assert_eq!(shop.ollama.requests(Endpoint::Chooser), [json!(null); 0]);
}

#[tokio::test]
async fn a_tuned_function_gemma_keeps_its_format_and_is_trained_on_native_calls() {
    let (shop, model) = registered(ModelSet::Gemma).await;
    let digest = "sha256:2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824";
    let created = json!({
        "model": "cartwise-tuned-functiongemma-2cf24dba", "files": { "model.safetensors": digest }, "quantize": "q8_0",
        "template": "{{ .Own }}", "parameters": { "stop": ["<own_stop>"] },
        "renderer": "functiongemma", "parser": "functiongemma",
    });
    assert_eq!((&json!(model), &shop.ollama.requests(Endpoint::Create)[0]), (&created["model"], &created));

    let folder = Folder::of(shop.desk.shop());
    assert_eq!(lines(&folder.base())[0]["repository"], "google/functiongemma-270m-it");
    let examples = lines(&folder.training());
    let of_kind = |kind: &str| examples.iter().find(|example| example["kind"] == kind).unwrap();
    let trigger = format!("<system>{}<user>", desk::models::FUNCTION_GEMMA_TRIGGER);
    assert!(of_kind("refund")["prompt"].as_str().unwrap().starts_with(&trigger));
    assert!(of_kind("refund")["completion"].as_str().unwrap().contains("reason:<escape>"));
    assert_eq!(
        of_kind("human")["completion"],
        "<start_function_call>call:hand_over{}<end_function_call><start_function_response>"
    );
    assert_eq!(of_kind("chat")["completion"], "<end_of_turn>");
}

#[tokio::test]
async fn a_chooser_of_neither_set_cannot_be_tuned() {
    let error = TestShop::demo().await.desk.export_tuning_data(FEW).await.unwrap_err();
    assert!(error.to_string().contains("stand-in-tools cannot be tuned"), "{error}");
}
