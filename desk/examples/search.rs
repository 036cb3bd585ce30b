//! Measures policy search with a real embedder.
//!
//!     cargo run -p desk --example search -- POLICY_FOLDER QUESTIONS.jsonl [EMBEDDER]
//!
//! Each line has a `question`, and `answer_contains`: text that only the right paragraph holds, or a list of such texts
//! if several paragraphs would do. A line without it is a question that the policies do not answer.

use desk::{
    models::{ModelSet, Models, OllamaHost},
    policies::Policies,
    store::{Durability, Store},
};
use domain::policy::Hit;
use serde::Deserialize;
use std::{error::Error, time::Instant};

#[derive(Deserialize)]
struct Line {
    question: String,
    answer_contains: Option<Texts>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Texts {
    One(String),
    Any(Vec<String>),
}

impl Texts {
    fn are_in(&self, hit: &Hit) -> bool {
        match self {
            Texts::One(text) => hit.paragraph.text.contains(text),
            Texts::Any(texts) => texts.iter().any(|text| hit.paragraph.text.contains(text)),
        }
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, questions, embedder @ ..] = &arguments[..] else {
        return Err("usage: search POLICY_FOLDER QUESTIONS.jsonl [EMBEDDER]".into());
    };
    let mut settings = ModelSet::Small.settings();
    settings.embedder = embedder.first().cloned().unwrap_or(settings.embedder);
    let scratch = tempfile::tempdir()?;
    let store = Store::open(&scratch.path().join("vectors.db"), Durability::Scratch).await?;
    let policies = Policies::new(folder.into(), store, Models::new(OllamaHost::from_env()?, settings));
    let started = Instant::now();
    policies.warm_up().await?;
    println!("indexed in {:.1?}", started.elapsed());

    let (mut answerable, mut unanswerable, mut times) = (Vec::new(), Vec::new(), Vec::new());
    for line in std::fs::read_to_string(questions)?.lines().filter(|line| !line.trim().is_empty()) {
        let Line { question, answer_contains } = serde_json::from_str(line)?;
        let started = Instant::now();
        let hits = policies.find(&question, 3).await?;
        times.push(started.elapsed());
        let answer = hits.iter().find(|hit| hit.answers);
        let right = answer_contains.as_ref().map(|texts| hits.iter().position(|hit| texts.are_in(hit)));
        let answered_rightly = answer.zip(answer_contains.as_ref()).is_some_and(|(hit, texts)| texts.are_in(hit));
        match right {
            Some(place) => {
                answerable.push([place == Some(0), matches!(place, Some(0 | 1)), answered_rightly, answer.is_none()])
            }
            None => unanswerable.push([answer.is_none()]),
        }
        if !answered_rightly && (right.is_some() || answer.is_some()) {
            println!("miss: {question} -> {}", answer.map_or("no answer", |hit| &hit.paragraph.id));
        }
    }
    report(
        &answerable,
        ["right paragraph first", "in the top two", "answered from the right one", "wrongly called unanswered"],
    );
    report(&unanswerable, ["unanswerable, and called so"]);
    times.sort();
    println!("median search, with its embedding: {:.1?}", times.get(times.len() / 2).ok_or("there are no questions")?);
    Ok(())
}

fn report<const N: usize>(rows: &[[bool; N]], labels: [&str; N]) {
    for (column, label) in labels.iter().enumerate().filter(|_| !rows.is_empty()) {
        let count = rows.iter().filter(|row| row[column]).count();
        println!("{label}: {count} of {} ({:.0}%)", rows.len(), 100.0 * count as f64 / rows.len() as f64);
    }
}
