use crate::{
    stand_in::{Endpoint, Script},
    workplace::{Workplace, assert_says, stderr},
};
use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

#[test]
fn init_needs_no_ollama_and_writes_the_chosen_models_and_currency() {
    let place = Workplace::new();
    place.ollama.go_down();
    place.succeed(&["init", "--currency", "EUR", "--models", "small", "--writer", "gemma3:1b"]);

    let words = ["EUR", "chooser = \"cartwise-smollm2-360m\"", "writer = \"gemma3:1b\"", "\"cartwise-minilm\""];
    assert_says(&place.read("shop/cartwise.toml"), &words);
    assert_eq!(place.json(&["orders", "list", "--json"]), json!([]));
}

#[test]
fn a_second_init_changes_nothing() {
    let place = Workplace::with_demo_shop();
    let before = place.read("shop/cartwise.toml");
    place.fail(&["init"], 1, &["already"]);
    assert_eq!(place.read("shop/cartwise.toml"), before);
}

#[test]
fn the_shop_option_goes_before_or_after_the_command_and_beats_the_variable() {
    let place = Workplace::new();
    place.succeed(&["--shop", "my shop", "init", "--demo"]);
    assert_says(&place.succeed(&["orders", "list", "--shop", "my shop"]), &["4471"]);
    place.fail(&["orders", "list"], 1, &["cartwise init"]);
    assert!(!place.path("shop").exists());
}

#[test]
fn wrong_usage_exits_with_2_and_makes_no_shop() {
    let place = Workplace::new();
    place.fail(&["init", "--models", "huge"], 2, &["gemma and small"]);
    place.fail(&["init", "--currency", "RUPEES"], 2, &["RUPEES"]);
    place.fail(&["init", "--writer", "a\"b"], 2, &["not the name of an Ollama model"]);
    place.fail(&["serve", "--listen", "3000"], 2, &["127.0.0.1:3000"]);
    place.fail(&["ask", "hello"], 2, &["--as"]);
    assert!(!place.path("shop").exists());
}

#[test]
fn a_mistyped_setting_is_named_with_its_file() {
    let place = Workplace::with_demo_shop();
    place.edit("shop/cartwise.toml", "writer =", "writter =");
    place.fail(&["orders", "list"], 1, &["cartwise.toml", "writter"]);
}

#[test]
fn a_mistyped_ollama_host_is_named() {
    let place = Workplace::with_demo_shop();
    let ran = place.command(&["models", "pull"]).env("OLLAMA_HOST", "localhost:eleven").assert().code(1);
    assert_says(&stderr(&ran), &["OLLAMA_HOST", "eleven"]);
}

#[test]
fn pull_reports_in_plain_lines_and_names_the_way_round_an_unreachable_library() {
    let place = Workplace::with_demo_shop();
    place.ollama.remove_model("stand-in-writer");
    let halfway = json!({ "status": "pulling 01ab", "total": 200_000_000, "completed": 100_000_000 });
    place.ollama.script(Endpoint::Pull, Script::new().line(halfway).error("max retries exceeded: connection reset"));
    place.fail(&["models", "pull"], 1, &["stand-in-writer: pulling 01ab: 100 of 200 MB\n", "--models small"]);

    assert_says(&stderr(&place.command(&["models", "pull"]).assert().success()), &["stand-in-writer: ready"]);
}

#[test]
fn staff_add_reads_the_password_from_standard_input_and_refuses_a_second_account_of_that_name() {
    let place = Workplace::with_demo_shop();
    place.fail(&["staff", "add", "meera"], 1, &["No password"]);
    let add = || {
        assert_cmd::Command::from(place.command(&["staff", "add", "meera"]))
            .write_stdin("a long enough password\r\n")
            .assert()
    };
    add().success();
    assert_says(&stderr(&add().code(1)), &["already"]);

    assert_eq!(place.succeed(&["staff", "list"]), "meera\n");
    place.fail(&["staff", "password", "meera"], 1, &["No password"]);
    place.succeed(&["staff", "remove", "meera"]);
    place.fail(&["staff", "remove", "meera"], 1, &["no staff account named `meera`"]);
}

#[test]
fn completions_need_no_shop_and_know_the_commands() {
    let place = Workplace::new();
    for shell in ["bash", "zsh", "fish"] {
        assert_says(&place.succeed(&["completions", shell]), &["cartwise", "doctor", "no-router"]);
    }
    place.fail(&["completions", "dos"], 2, &["bash"]);
}
