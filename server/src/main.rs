//! `cartwise`: the command line, and the web server that two of its commands start.

// The pages' types are deep in a build that does not erase them, such as `cargo install --git`.
#![recursion_limit = "256"]

mod api;
mod cli;
mod mcp;
mod telemetry;
mod web;

use clap::Parser;
use cli::{Cli, terminal};
use std::process::ExitCode;
use telemetry::logs;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let log_format = cli.log_format;
    logs::start(log_format);
    match run(cli) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wanted.
        Err(error) if error.is::<terminal::PipeClosed>() => ExitCode::SUCCESS,
        Err(error) => {
            match log_format {
                logs::Format::Text => terminal::note(format!("error: {error:#}")),
                logs::Format::Json => tracing::error!(target: logs::FATAL, "{error:#}"),
            }
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(cli.run());
    // A warm-up that is still training the router must not delay the exit.
    runtime.shutdown_background();
    result
}
