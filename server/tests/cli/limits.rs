//! Input past a stated limit is refused by name, in a process that may not take much memory.

use crate::{
    stand_in::{Endpoint, Script},
    workplace::{Workplace, assert_says, stderr},
};
use assert_cmd::assert::{Assert, OutputAssertExt};
use std::{fs, process::Command};

/// For heap and stacks together. Most of these inputs would take several times as much if they were read in full.
const CAP_KIB: usize = 192 * 1024;
const MEGABYTE: usize = 1_000_000;

fn capped(place: &Workplace, args: &[&str]) -> Assert {
    let (plain, mut command) = (place.command(args), Command::new("/bin/sh"));
    command.args(["-c", &format!("ulimit -d {CAP_KIB} && exec \"$@\""), "sh"]).arg(plain.get_program()).args(args);
    command.env_clear().envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    // Otherwise the stacks alone grow with the machine's cores.
    command.env("TOKIO_WORKER_THREADS", "2").current_dir(place.path("")).assert()
}

#[track_caller]
fn assert_refused(place: &Workplace, args: &[&str], words: &str) {
    assert_says(&stderr(&capped(place, args).code(1)), &[words]);
}

/// Of zeros, which take no room on disk.
fn write_gigabyte(place: &Workplace, relative: &str) {
    fs::File::create(place.path(relative)).unwrap().set_len(1_000_000_000).unwrap();
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn settings_that_are_huge_or_deep_are_refused() {
    let place = Workplace::with_demo_shop();
    place.edit("shop/cartwise.toml", "router = true", &format!("router = {}", nested(50_000)));
    assert_refused(&place, &["orders", "list"], "recurs");
    write_gigabyte(&place, "shop/cartwise.toml");
    assert_refused(&place, &["orders", "list"], "cartwise.toml: the file is over 0.25 MB");
}

#[test]
fn case_files_that_are_huge_deep_or_endless_are_refused() {
    let place = Workplace::with_demo_shop();
    fs::create_dir(place.path("terms")).unwrap();
    fs::write(place.path("terms/all.md"), "Words. ".repeat(MEGABYTE)).unwrap();
    for (cases, words) in [
        (nested(100_000), "recursion limit"),
        (format!("[{}0]", "0,".repeat(3 * MEGABYTE)), "the line is over 0.25 MB"),
        ("{\"who\": \"priya\", \"text\": \"Hi\"}\n".repeat(10_001), "10000 cases"),
        ("{\"who\": \"priya\", \"text\": \"Hi\", \"policies\": \"terms\"}\n".repeat(200), "over 64 MB"),
    ] {
        fs::write(place.path("cases.jsonl"), cases).unwrap();
        assert_refused(&place, &["eval", "cases.jsonl"], words);
    }
    write_gigabyte(&place, "cases.jsonl");
    assert_refused(&place, &["eval", "cases.jsonl"], "the file is over 16 MB");
}

#[test]
fn policies_that_would_swell_in_memory_are_refused() {
    let (place, search) = (Workplace::with_demo_shop(), ["policies", "search", "returns"]);
    let long = "word ".repeat(20_000);
    for (markdown, words) in [
        (">".repeat(3 * MEGABYTE), "marks"),
        (format!("---\n{}---\n", "- a\n".repeat(600_000)), "marks"),
        (format!("# {long}\n\n{}", "Hi\n\n".repeat(30_000)), "20000 paragraphs"),
        (format!("|{long}|\n|-|\n{}", "|a|\n".repeat(30_000)), "over 20000 characters"),
    ] {
        fs::write(place.path("shop/policies/terms.md"), markdown).unwrap();
        assert_refused(&place, &search, words);
    }
    write_gigabyte(&place, "shop/policies/terms.md");
    assert_refused(&place, &search, "16 MB");
}

#[test]
fn order_files_with_no_end_or_no_end_of_a_row_are_refused() {
    let (place, import) = (Workplace::new(), ["orders", "import", "orders.csv"]);
    place.succeed(&["init"]);
    fs::write(place.path("orders.csv"), format!("Order,Item,Total\n1,Mug,90\n{}", ",".repeat(30 * MEGABYTE))).unwrap();
    assert_refused(&place, &import, "over 1 MB");
    write_gigabyte(&place, "orders.csv");
    assert_refused(&place, &import, "200 MB");
}

#[test]
fn a_backup_with_a_huge_name_or_manifest_is_refused() {
    let place = Workplace::new();
    for (name, kind) in [("././@LongLink", tar::EntryType::GNULongName), ("manifest.json", tar::EntryType::Regular)] {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(512 * MEGABYTE as u64);
        header.set_cksum();
        fs::write(place.path("backup.tar"), header.as_bytes()).unwrap();
        fs::File::options().write(true).open(place.path("backup.tar")).unwrap().set_len(1_000_000_000).unwrap();
        assert_refused(&place, &["restore", "backup.tar"], "not a file from `cartwise backup`");
    }
}

#[test]
fn a_reply_from_ollama_that_never_ends_is_cut_off() {
    let (place, ask) = (Workplace::with_demo_shop(), ["ask", "--as", "priya", "Is return shipping free?"]);
    place.succeed(&ask);
    let line = |text: &str| format!("{}\n", Script::text_line(text));
    for (endpoint, first, repeated, words) in [
        (Endpoint::Embed, Script::new().chunk("{\"embeddings\": [[0"), ",0".repeat(10_000), "over 4 MB"),
        (Endpoint::Embed, Script::status(400, "no"), "no".repeat(10_000), "HTTP 400"),
        (Endpoint::Chooser, Script::new(), "a".repeat(10_000), "MB, which is the limit"),
        (Endpoint::Chooser, Script::new(), line("and "), "MB, which is the limit"),
        (Endpoint::Chooser, Script::new(), "\n".repeat(100), "MB, which is the limit"),
    ] {
        place.ollama.script(endpoint, first.for_ever(repeated));
        let routing = if endpoint == Endpoint::Chooser { &["--no-router"][..] } else { &[] };
        assert_says(&stderr(&capped(&place, &[&ask, routing].concat())), &[words]);
    }
}
