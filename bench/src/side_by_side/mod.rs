//! The desk, the reference agent and LangChain's agent, one after another on one Ollama.

mod cases;
mod comparison;
mod counter;
mod desk_agent;
mod python;

use crate::{report::Report, site::Rig};
use anyhow::Result;
use cases::{Answer, Case};
use comparison::Contender;
use counter::Counter;
use desk::models::{ModelSettings, OllamaHost};
use desk_agent::DeskAgent;
use python::Reference;
use std::{num::NonZeroUsize, path::PathBuf};

/// The names under which the reference's `models.py` puts its models into Ollama.
const CHAT_MODEL: &str = "standin-350m";
const EMBEDDER: &str = "standin-embed";

#[derive(clap::Args)]
pub struct Args {
    /// The folder with the reference agent's run.py
    #[arg(long, default_value = "../shared/reference", value_name = "DIR")]
    reference: PathBuf,
    /// A Python that has the reference's requirements [default: one made in the work folder]
    #[arg(long, value_name = "FILE")]
    python: Option<PathBuf>,
    /// Take only the first N messages, which are of mixed kinds too
    #[arg(long, value_name = "N")]
    messages: Option<NonZeroUsize>,
    /// Run the desk alone, which compares nothing
    #[arg(long)]
    desk_only: bool,
}

pub async fn run(rig: &Rig, args: &Args) -> Result<Report> {
    let mut cases = cases::all()?;
    cases.truncate(args.messages.map_or(usize::MAX, NonZeroUsize::get));
    let (chooser, writer, embedder) = (CHAT_MODEL.into(), CHAT_MODEL.into(), EMBEDDER.into());
    let models = ModelSettings { chooser, writer, embedder, ..ModelSettings::default() };
    let ollama = OllamaHost::from_env()?;
    let reference = Reference::set_up(&args.reference, args.python.clone(), &rig.work, &ollama).await?;
    let counter = Counter::start(&ollama).await?;

    eprintln!("Making the desk's shop. The first time, its router has to be trained.");
    let desk = DeskAgent::start(rig, &counter, &models, &reference.policies()).await?;
    let mut contenders = vec![play("the desk", &cases, &counter, async |case| desk.answer(case).await).await?];
    if !args.desk_only {
        for (name, word) in [("LangChain's agent", "langchain"), ("the reference", "reference")] {
            let mut agent = reference.start(word, &counter, &models).await?;
            contenders.push(play(name, &cases, &counter, async |case| agent.answer(case).await).await?);
        }
    }
    Ok(comparison::report(&cases, &contenders))
}

async fn play(
    name: &'static str,
    cases: &[Case],
    counter: &Counter,
    mut answer: impl AsyncFnMut(&Case) -> Result<Answer>,
) -> Result<Contender> {
    for case in cases::warm_up() {
        answer(&case).await?;
    }
    counter.take().await?;
    let mut answers = Vec::new();
    for (case, number) in cases.iter().zip(1..) {
        let answer = answer(case).await?;
        let grade = case.fault(&answer).unwrap_or_else(|| "right".to_owned());
        eprintln!("{name} [{number}/{}] {:.0} ms, {}: {grade}", cases.len(), answer.whole_ms, case.kind);
        answers.push(answer);
    }
    Ok(Contender { name, answers, usage: counter.take().await? })
}
