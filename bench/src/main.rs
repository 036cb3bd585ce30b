//! `cartwise-bench`, which `./run bench` builds and starts.

use anyhow::{Result, ensure};
use bench::{faults, load, side_by_side, site::Rig};
use clap::{Parser, Subcommand};
use std::{fs, process::ExitCode};

/// Measures a cartwise binary. Each result is also left in the work folder, as Markdown and as JSON.
#[derive(Parser)]
#[command(name = "cartwise-bench")]
struct Cli {
    #[command(flatten)]
    rig: Rig,
    /// Print one JSON object in place of Markdown
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// The desk, the reference agent and LangChain's agent, on the same models and messages
    SideBySide(side_by_side::Args),
    /// The desk's own time and memory, on a small shop and a large one, with a model that answers at once
    Load(load::Args),
    /// Customers and supervisors at work while the server is killed, with an audit after each kill
    Faults(faults::Args),
}

#[tokio::main]
async fn main() -> ExitCode {
    match run(Cli::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn run(Cli { rig, json, command }: Cli) -> Result<()> {
    let rig = rig.ready()?;
    let (name, report) = match command {
        Command::SideBySide(args) => ("side-by-side", side_by_side::run(&rig, &args).await?),
        Command::Load(args) => ("load", load::run(&rig, &args).await?),
        Command::Faults(args) => ("faults", faults::run(&rig, &args).await?.report()),
    };
    let (as_markdown, as_json) = (report.to_string(), serde_json::to_string_pretty(&report)?);
    println!("{}", if json { &as_json } else { &as_markdown });
    fs::write(rig.work.join(format!("{name}.md")), as_markdown)?;
    fs::write(rig.work.join(format!("{name}.json")), as_json)?;
    ensure!(!report.broken, "The desk broke a promise. A slow result alone does not fail a run.");
    Ok(())
}
