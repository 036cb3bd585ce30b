//! Logs go to standard error, as lines for a person or as JSON for a program.

use std::io::IsTerminal;
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

/// The target of the error that ends the program.
pub const FATAL: &str = "fatal";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    /// One object on each line
    Json,
}

pub fn start(format: Format) {
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::WARN.into()).with_env_var("CARTWISE_LOG");
    // `CARTWISE_LOG=desk=debug` must not hide why the program ended.
    let ending = format!("{FATAL}=error").parse().expect("it is a directive");
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter.from_env_lossy().add_directive(ending))
        .with_writer(std::io::stderr)
        .log_internal_errors(false);
    match format {
        Format::Text => logs.with_ansi(std::io::stderr().is_terminal()).init(),
        Format::Json => logs.json().flatten_event(true).init(),
    }
}
