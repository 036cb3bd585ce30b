//! Shows what the real writer makes of each question, and counts what the check lets through.
//!
//!     cargo run -p desk --example answers -- POLICY_FOLDER QUESTION...

use desk::{
    answer::answer,
    models::{ModelSet, Models, OllamaHost},
    policies::Policies,
    recorder::Recorder,
    store::{Durability, Store},
};
use domain::{language::Language, trace::StepKind};
use futures::StreamExt;
use std::error::Error;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or("usage: answers POLICY_FOLDER QUESTION...")?;
    let models = Models::new(OllamaHost::from_env()?, ModelSet::Small.settings());
    let scratch = tempfile::tempdir()?;
    let store = Store::open(&scratch.path().join("vectors.db"), Durability::Scratch).await?;
    let policies = Policies::new(folder.into(), store, models.clone());
    for question in arguments {
        let hits = policies.find(&question, 3).await?.into_iter().filter(|hit| hit.answers).collect();
        let recorder = Recorder::default();
        let sentences = answer(models.clone(), recorder.clone(), question.clone(), Language::english(), hits);
        let reply: Vec<String> = sentences.map(|sentence| sentence.text).collect().await;
        println!("{question} ({:.0} ms)\n  {}", recorder.elapsed_ms(), reply.join(" "));
        for step in recorder.steps() {
            if step.kind == StepKind::Write {
                println!("  wrote {} tokens: {}", step.tokens.completion, step.result["text"]);
            }
            match (step.kind, step.error) {
                (StepKind::Check, Some(reason)) => println!("  withheld {}: {reason}", step.args["sentence"]),
                (_, Some(error)) => println!("  failed: {error}"),
                _ => {}
            }
        }
    }
    Ok(())
}
