//! The router over the stand-in's hashed embeddings: its cache, and that it needs no particular embedder.

use crate::stand_in::{Endpoint, StandIn};
use desk::agent::router::{Example, Route, Router, embedding_text, shipped_examples};
use desk::models::{EmbedInput, Models};
use domain::intent::{Courtesy, Intent};
use domain::refund::Reason;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

async fn embed(models: &Models, texts: &[&str]) -> Vec<Vec<f32>> {
    let texts: Vec<String> = texts.iter().map(|text| embedding_text(text)).collect();
    models.embed(&texts.iter().map(|text| EmbedInput::Classify(text)).collect::<Vec<_>>()).await.unwrap()
}

async fn routes<const N: usize>(texts: [&str; N]) -> [Route; N] {
    let ollama = StandIn::start().await;
    let models = ollama.models();
    let router = Router::load(&models).await.unwrap();
    let embeddings = embed(&models, &texts).await;
    std::array::from_fn(|at| router.route(texts[at], &embeddings[at]))
}

fn texts_embedded(ollama: &StandIn) -> usize {
    ollama.requests(Endpoint::Embed).iter().map(|request| request["input"].as_array().map_or(1, Vec::len)).sum()
}

fn cached_files(root: &Path, kind: &str) -> Vec<PathBuf> {
    let folder = fs::read_dir(root.join("router")).unwrap().next().unwrap().unwrap().path();
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == kind)).collect()
}

#[tokio::test]
async fn each_intent_is_told_from_the_others_in_three_languages() {
    let texts = [
        "मुझे इस ऑर्डर के पैसे वापस चाहिए",
        "mera refund abhi tak kyu nahi aaya",
        "wher is my parcel, when will it arive",
        "do you offer cash on delivery in Surat",
        "let me talk to a person from your team",
        "hello, good morning",
        "what's the weather like in Oslo",
    ];
    let routes = routes(texts).await;
    assert_eq!(routes.each_ref().map(|route| route.intent), Intent::ALL);
    assert_eq!(routes.map(|route| route.sure), [true; 7]);
}

#[tokio::test]
async fn a_reason_is_given_only_when_the_message_states_one() {
    let texts =
        ["the jug is cracked", "galat colour aaya", "it never arrived here", "far too tight", "I'd like a refund now"];
    let stated = [Reason::Damaged, Reason::WrongItem, Reason::NotDelivered, Reason::Other].map(Some);
    assert_eq!(routes(texts).await.map(|route| route.reason)[..], [&stated[..], &[None]].concat());
}

#[tokio::test]
async fn the_same_words_mean_another_thing_under_a_negation() {
    let texts = ["I don't need a replacement, give me a refund", "I don't need a refund, give me a replacement"];
    assert_eq!(routes(texts).await.map(|route| route.intent), [Intent::Refund, Intent::Human]);
}

#[tokio::test]
async fn a_greeting_is_told_from_thanks() {
    let routes = routes(["hello, how are you", "ok thanks a lot, bye"]).await;
    assert_eq!(routes.map(|route| route.courtesy), [Courtesy::Greeting, Courtesy::Closing]);
}

#[tokio::test]
async fn a_script_that_no_example_uses_is_left_to_the_chooser() {
    let [route] = routes(["என் பணத்தை திருப்பிக் கொடுங்கள், பொருள் உடைந்துவிட்டது"]).await;
    assert!(!route.sure, "{route:?}");
}

#[tokio::test]
async fn training_twice_gives_the_same_router() {
    let ollama = StandIn::start().await;
    let examples: Vec<Example> = shipped_examples().into_iter().step_by(40).collect();
    let embeddings = embed(&ollama.models(), &examples.iter().map(|example| &*example.text).collect::<Vec<_>>()).await;
    let embeddings: Vec<&[f32]> = embeddings.iter().map(Vec::as_slice).collect();
    let [first, second] = [(); 2].map(|()| Router::train(&examples, &embeddings));
    assert_eq!(first.calibration(), second.calibration());
    assert_eq!(first.route("where is it", embeddings[0]), second.route("where is it", embeddings[0]));
}

/// One test, because each training takes seconds.
#[tokio::test]
async fn examples_are_embedded_once_and_a_damaged_cache_is_mended() {
    let (ollama, cache) = (StandIn::start().await, tempfile::tempdir().unwrap());
    let load = async || Router::load_from(cache.path(), &ollama.models()).await.unwrap().calibration();
    let examples = shipped_examples().iter().map(|example| embedding_text(&example.text)).collect::<HashSet<_>>().len();

    let eight_at_once = futures::future::join_all([(); 8].map(|()| load())).await;
    assert_eq!(eight_at_once, [load().await; 8]);
    assert_eq!(texts_embedded(&ollama), examples);

    let router_file = &cached_files(cache.path(), "router")[0];
    let intact = fs::read(router_file).unwrap();
    fs::write(router_file, &intact[..intact.len() / 2]).unwrap();
    fs::write(&cached_files(cache.path(), "vectors")[0], "not vectors").unwrap();
    assert_eq!(load().await, eight_at_once[0]);
    assert!(fs::read(router_file).unwrap() == intact);
    let embedded_again = texts_embedded(&ollama) - examples;
    assert!((1..examples / 10).contains(&embedded_again), "{embedded_again} texts were embedded again");
}
