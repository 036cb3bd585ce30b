//! Measures the router on JSON Lines files of `{"text", "intent"}`. It prints counts and never a message, so that a
//! set kept for measuring stays unseen.
//!
//!     cargo run -p desk --example intents -- FILE...
//!
//! The embedder is the `small` set's, or the one named in `EMBEDDER`.

use desk::agent::router::{Route, Router, embedding_text};
use desk::models::{EmbedInput, ModelSet, Models, OllamaHost};
use domain::intent::Intent;
use serde::Deserialize;
use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

#[derive(Deserialize)]
struct Message {
    text: String,
    intent: Intent,
}

/// The right intent, and what the router said.
type Trial = (Intent, Route);

#[tokio::main]
async fn main() -> ExitCode {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    if paths.is_empty() {
        eprintln!("usage: intents FILE...   (JSON Lines of {{\"text\", \"intent\"}})");
        return ExitCode::from(2);
    }
    measure(&paths).await.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

async fn measure(paths: &[String]) -> Result<(), Box<dyn Error>> {
    let files = paths.iter().map(|path| read(path).map_err(|error| format!("{path}: {error}")));
    let files = files.collect::<Result<Vec<_>, _>>()?;
    let mut settings = ModelSet::Small.settings();
    settings.embedder = std::env::var("EMBEDDER").unwrap_or(settings.embedder);
    let models = Models::new(OllamaHost::from_env()?, settings);
    let started = Instant::now();
    let router = Router::load(&models).await?;
    println!("loaded in {:.1?}\n{:#.3?}", started.elapsed(), router.calibration());

    let mut all = Vec::new();
    for (path, messages) in paths.iter().zip(&files) {
        let texts: Vec<String> = messages.iter().map(|message| embedding_text(&message.text)).collect();
        let embeddings = models.embed(&texts.iter().map(|text| EmbedInput::Classify(text)).collect::<Vec<_>>()).await?;
        let started = Instant::now();
        let trials: Vec<Trial> =
            messages.iter().zip(&embeddings).map(|(m, e)| (m.intent, router.route(&m.text, e))).collect();
        report(&format!("{path} ({:.1?} a message)", started.elapsed().div_f64(trials.len() as f64)), &trials);
        all.extend(trials);
    }
    report("all files", &all);
    Ok(())
}

fn read(path: &str) -> Result<Vec<Message>, Box<dyn Error>> {
    let bytes = std::fs::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let messages: Vec<Message> = serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?;
    if messages.is_empty() { Err("it holds no messages".into()) } else { Ok(messages) }
}

fn report(title: &str, trials: &[Trial]) {
    let taken: Vec<&Trial> = trials.iter().filter(|(_, route)| route.sure).collect();
    println!("\n{title}");
    println!("  right            {}", accuracy(&trials.iter().collect::<Vec<_>>()));
    println!("  taken            {}", share(taken.len(), trials.len()));
    println!("  right when taken {}", accuracy(&taken));
    println!(
        "  {:<14}{}  recall",
        "was \\ read as",
        Intent::ALL.map(|intent| format!("{:>14}", intent.as_str())).concat()
    );
    for intent in Intent::ALL {
        let row: Vec<&Trial> = trials.iter().filter(|trial| trial.0 == intent).collect();
        let cells =
            Intent::ALL.map(|read| format!("{:>14}", row.iter().filter(|trial| trial.1.intent == read).count()));
        if !row.is_empty() {
            println!("  {:<14}{}  {}", intent.as_str(), cells.concat(), accuracy(&row));
        }
    }
}

fn accuracy(trials: &[&Trial]) -> String {
    share(trials.iter().filter(|(intent, route)| route.intent == *intent).count(), trials.len())
}

fn share(part: usize, whole: usize) -> String {
    format!("{:.1}% ({part} of {whole})", 100.0 * part as f64 / whole.max(1) as f64)
}
