//! Made-up replies, cut and spoilt at any byte: Ollama's stream, and the citations in what the writer says.

use super::{read_stream, start};
use crate::stand_in::{Endpoint, Script};
use desk::{answer::answer, models::Piece, recorder::Recorder};
use domain::{
    language::Language,
    policy::{Hit, Paragraph},
};
use futures::StreamExt;
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde_json::json;
use std::time::Instant;
use tokio::runtime::Runtime;

const FACTS: [&str; 2] = ["Lamps can be returned within 10 days.", "Rugs can be returned within 30 days."];
const CLAIM: &str = "(Lamps|Rugs) can be returned within (10|30|45) days";
const MARKS: &str = "( ?(\\[[1-3]\\]|\\[1, ?2\\]|\\[0[12]\\]|\\[\\]|\\[\\[1\\]\\]|\\[१\\]|\\[-1\\]|\\[99999999999999999999\\]|\\[1|2\\]|\\(1\\)|【1】)){0,2}";

fn config() -> ProptestConfig {
    ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() }
}

fn any_words() -> impl Strategy<Value = Vec<String>> {
    vec("(\\PC|[\n\r\"\\\\\u{2028}]|\"error\":|क्षि|🙂){0,6}", 0..8)
}

fn on_the_wire(words: &[String], line_end: &str) -> Vec<u8> {
    let lines = words.iter().map(|word| Script::text_line(word)).chain([json!({ "done": true, "eval_count": 7 })]);
    lines.flat_map(|line| format!("{line}{line_end}").into_bytes()).collect()
}

fn in_pieces(bytes: &[u8], cuts: &[Index]) -> Script {
    let mut ends: Vec<usize> = cuts.iter().map(|cut| cut.index(bytes.len() + 1)).chain([0, bytes.len()]).collect();
    ends.sort_unstable();
    ends.windows(2).fold(Script::new(), |script, piece| script.chunk(&bytes[piece[0]..piece[1]]))
}

#[test]
fn a_stream_reads_the_same_wherever_the_network_cuts_it() {
    let runtime = Runtime::new().unwrap();
    let (ollama, models) = runtime.block_on(start());
    proptest!(config(), |(words in any_words(), cuts in vec(any::<Index>(), 0..30), line_end in select(&["\n", "\r\n", "\n\n"][..]))| {
        ollama.script(Endpoint::Writer, in_pieces(&on_the_wire(&words, line_end), &cuts));
        let (text, end) = runtime.block_on(read_stream(&models));
        prop_assert_eq!(text, words.concat());
        prop_assert!(matches!(end, Ok(Piece::Done { tokens, .. }) if tokens.completion == 7), "{end:?}");
    });
}

#[test]
fn a_stream_that_is_cut_off_or_spoilt_fails_and_gives_only_its_true_start() {
    let runtime = Runtime::new().unwrap();
    let (ollama, models) = runtime.block_on(start());
    proptest!(config(), |(words in any_words(), at in any::<Index>(), spoiler in select(&[None, Some(0xff), Some(0)][..]))| {
        let mut bytes = on_the_wire(&words, "\n");
        let at = at.index(bytes.len() - 1);
        match spoiler {
            Some(byte) => bytes.insert(at, byte),
            None => bytes.truncate(at),
        }
        // A whole reply in between, so that the host never counts as failing.
        for script in [Script::text("Fine."), Script::new().chunk(bytes)] {
            ollama.script(Endpoint::Writer, script);
        }
        prop_assert_eq!(runtime.block_on(read_stream(&models)).0, "Fine.");
        let (text, end) = runtime.block_on(read_stream(&models));
        prop_assert!(end.is_err() && words.concat().starts_with(&text), "{text:?}, {end:?}");
    });
}

#[test]
fn every_sentence_shown_cites_the_fact_that_says_it_and_has_no_other_mark() {
    let runtime = Runtime::new().unwrap();
    let (ollama, models) = runtime.block_on(start());
    let hit = |(position, text): (usize, &str)| {
        let (id, document) = (format!("returns-{position}"), "returns".to_owned());
        Hit {
            paragraph: Paragraph { id, document, headings: Vec::new(), text: text.to_owned() },
            score: 1.0,
            answers: true,
        }
    };
    proptest!(config(), |(sentences in vec((MARKS, CLAIM, MARKS, "[.!]?", MARKS), 1..4))| {
        let written: Vec<String> = sentences.into_iter().map(|parts| <[String; 5]>::from(parts).concat()).collect();
        let written = written.join(" ");
        let said = written.clone();
        ollama.improvise(move |endpoint, _| (endpoint == Endpoint::Writer).then(|| Script::text(&said)));
        let (question, hits) = ("When can lamps and rugs be returned?".to_owned(), FACTS.into_iter().enumerate().map(hit));
        let recorder = Recorder::starting_at(Instant::now());
        let shown: Vec<_> = runtime.block_on(answer(models.clone(), recorder, question, Language::english(), hits.collect()).collect());
        prop_assert!(!shown.is_empty());
        for sentence in shown {
            let [citation] = &sentence.citations[..] else { return Err(TestCaseError::fail(format!("{sentence:?}"))) };
            let fact = FACTS[citation.n as usize - 1];
            let (claim, mark) = (fact.trim_end_matches('.'), format!("[{}]", citation.n));
            prop_assert!(citation.text == fact && sentence.text.contains(claim), "{written:?} gave {sentence:?}");
            let rest = sentence.text.replacen(claim, "", 1).replacen(&mark, "", 1);
            prop_assert!(!rest.contains(|c: char| c.is_numeric() || "[]".contains(c)), "{written:?} gave {sentence:?}");
        }
    });
}
