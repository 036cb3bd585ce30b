//! The tuning loop with the real trainer and a real Ollama. `./run test` sets both up, and runs these.

use crate::workplace::{Workplace, assert_says, stderr, stdout};
use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use std::{env, fs, process::Command};

fn train(place: &Workplace) -> Assert {
    let python =
        env::var_os("CARTWISE_TUNE_PYTHON").expect("CARTWISE_TUNE_PYTHON names the training environment's Python");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../tune/train.py");
    Command::new(python).args([script, "--steps", "2"]).arg(place.path("shop/tune")).assert()
}

/// With this process's environment, and so with the real Ollama.
fn cartwise(place: &Workplace, args: &str) -> Assert {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cartwise"));
    command.args(args.split(' ')).current_dir(place.path("")).env("CARTWISE_SHOP", "shop").assert()
}

struct RemovedAtTheEnd(String);

impl Drop for RemovedAtTheEnd {
    fn drop(&mut self) {
        _ = Command::new("ollama").args(["rm", &self.0]).output();
    }
}

#[test]
#[ignore = "needs Ollama and the training environment"]
fn the_loop_runs_on_a_few_examples_with_a_real_model() {
    let place = Workplace::new();
    let run = |args: &str| stdout(&cartwise(&place, args).success());
    run("init --demo --models small");
    // This is not about speed, and a busy machine must not pass for a stalled Ollama.
    place.edit("shop/cartwise.toml", "timeout_seconds = 30", "timeout_seconds = 300");
    run("models pull");
    run("tune export --examples 12 --held-out 1");
    train(&place).success();
    let model = RemovedAtTheEnd(run("tune register").trim().to_owned());
    assert!(model.0.starts_with("cartwise-tuned-smollm2-"), "{}", model.0);

    fs::write(place.path("case.jsonl"), r#"{"who": "arjun", "text": "a person please", "handed_over": true}"#).unwrap();
    let comparison: Value = serde_json::from_str(&run("tune compare --cases case.jsonl --json")).unwrap();
    let figure = |model: &str, figure: &str| comparison[model][figure].as_u64().unwrap();
    assert!(figure("tuned", "completion_tokens") > 0);
    assert!(figure("tuned", "prompt_tokens") * 3 < figure("base", "prompt_tokens"));

    // Two steps may or may not beat the base model. Either way, the chooser changes only if they did.
    let tallies = ["held_out", "suite"].into_iter().flat_map(|part| comparison[part]["kinds"].as_array().unwrap());
    let gains: Vec<i64> = tallies.map(|it| it["tuned"].as_i64().unwrap() - it["base"].as_i64().unwrap()).collect();
    let is_better = gains.iter().all(|gain| *gain >= 0) && gains.iter().any(|gain| *gain > 0);
    assert_eq!(gains.len(), 8);
    cartwise(&place, "tune promote").code(i32::from(!is_better));
    assert_eq!(place.read("shop/cartwise.toml").contains(&model.0), is_better);
}

#[test]
#[ignore = "needs the training environment"]
fn the_trainer_refuses_a_malformed_or_empty_file_with_its_line() {
    let place = Workplace::new();
    fs::create_dir_all(place.path("shop/tune")).unwrap();
    for (text, cause) in [
        ("\n", "train.jsonl, line 1: the file is empty"),
        ("{\"prompt\": \"a\", \"completion\": \"b\"}\n\n{\"prompt\": \"a\"}", "train.jsonl, line 3: not an example"),
    ] {
        fs::write(place.path("shop/tune/train.jsonl"), text).unwrap();
        assert_says(&stderr(&train(&place).code(1)), &[cause]);
    }
}
