//! A file for each command. A command reads its arguments, calls `desk` and prints.

mod ask;
mod backup;
mod completions;
mod customers;
mod demo;
mod doctor;
mod eval;
mod import;
mod init;
mod keys;
mod listen;
mod mcp;
mod models;
mod ollama_process;
mod orders;
mod policies;
mod postgres;
mod refunds;
mod serve;
mod staff;
pub mod terminal;
mod traces;
mod tune;

use crate::telemetry::{Exporter, logs};
use anyhow::Result;
use clap::{Parser, Subcommand};
use desk::{Desk, models::OllamaHost, shop::Shop};
use std::path::{Path, PathBuf};

/// A refund and support desk that a shop runs on its own machine, on small Ollama models.
#[derive(Parser)]
#[command(
    name = "cartwise",
    version,
    after_help = "OLLAMA_HOST says where Ollama is; put commas between several [default: 127.0.0.1:11434]."
)]
pub struct Cli {
    /// The shop's folder [default: the current folder; for `demo`, demo-shop]
    #[arg(long, global = true, env = "CARTWISE_SHOP", value_name = "DIR")]
    shop: Option<PathBuf>,
    /// How logs are written to standard error
    #[arg(long, global = true, env = "CARTWISE_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: logs::Format,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a shop's folder: settings, policies and database
    Init(init::Args),
    /// Get the shop's models
    #[command(subcommand)]
    Models(models::Command),
    /// Set up a sample shop, with Ollama and its models, and serve it on this machine
    Demo(demo::Args),
    /// Serve the chat and the staff pages
    Serve(serve::Args),
    /// Talk to the desk as one of the shop's customers
    Ask(ask::Args),
    /// Serve one customer's tools to an MCP client, on standard input and output
    Mcp(mcp::Args),
    /// Play test conversations in temporary shops, and grade what the desk did
    Eval(eval::Args),
    /// Fine-tune the chooser, and keep it only if it is better
    #[command(subcommand)]
    Tune(tune::Command),
    /// Search the shop's policies
    #[command(subcommand)]
    Policies(policies::Command),
    /// Import and list orders
    #[command(subcommand)]
    Orders(orders::Command),
    /// List refunds, or export them for the accountant
    #[command(subcommand)]
    Refunds(refunds::Command),
    /// Export the record of what the desk did
    #[command(subcommand)]
    Traces(traces::Command),
    /// Export or erase one customer, or make them a sign-in link
    #[command(subcommand)]
    Customers(customers::Command),
    /// Add and remove staff accounts, or change a password
    #[command(subcommand)]
    Staff(staff::Command),
    /// Make, list and revoke keys for the JSON API and MCP
    Keys(keys::Args),
    /// Write the shop's settings, policies and database to one file, also while it is served
    Backup(backup::BackupArgs),
    /// Bring a shop back from a backup, with payouts and automatic refunds paused
    Restore(backup::RestoreArgs),
    /// Move the shop from its SQLite file to the empty Postgres database at CARTWISE_DATABASE_URL
    MoveToPostgres(postgres::Args),
    /// Say what is wrong with the shop, Ollama or the models, and how to fix it
    Doctor(doctor::Args),
    /// Print the script with which a shell completes these commands
    Completions(completions::Args),
}

impl Cli {
    pub async fn run(self) -> Result<()> {
        let default = if matches!(self.command, Command::Demo(_)) { "demo-shop" } else { "." };
        let shop = self.shop.as_deref().unwrap_or(Path::new(default));
        match self.command {
            Command::Init(args) => init::run(shop, args).await,
            Command::Models(command) => models::run(shop, command).await,
            Command::Demo(args) => demo::run(shop, args).await,
            Command::Serve(args) => serve::run(shop, args).await,
            Command::Ask(args) => ask::run(shop, args).await,
            Command::Mcp(args) => mcp::run(shop, args).await,
            Command::Eval(args) => eval::run(shop, args).await,
            Command::Tune(command) => tune::run(shop, command).await,
            Command::Policies(command) => policies::run(shop, command).await,
            Command::Orders(command) => orders::run(shop, command).await,
            Command::Refunds(command) => refunds::run(shop, command).await,
            Command::Traces(command) => traces::run(shop, command).await,
            Command::Customers(command) => customers::run(shop, command).await,
            Command::Staff(command) => staff::run(shop, command).await,
            Command::Keys(args) => keys::run(shop, args).await,
            Command::Backup(args) => backup::back_up(shop, args).await,
            Command::Restore(args) => backup::restore(shop, args).await,
            Command::MoveToPostgres(args) => postgres::run(shop, args).await,
            Command::Doctor(args) => doctor::run(shop, args).await,
            Command::Completions(args) => completions::run(args),
        }
    }
}

/// Runs `work` on the shop's desk, and stops the desk however that ends.
async fn with_desk<T>(shop: &Path, work: impl AsyncFnOnce(&Desk) -> Result<T>) -> Result<T> {
    with_desk_of(Shop::open(shop)?.with_database_from_env()?, work).await
}

/// For work in temporary shops. Only its results are stored, so a shop in SQLite takes no notice of a database's address.
async fn with_trial_desk<T>(shop: &Path, work: impl AsyncFnOnce(&Desk) -> Result<T>) -> Result<T> {
    let shop = Shop::open(shop)?;
    with_desk_of(if shop.is_in_postgres() { shop.with_database_from_env()? } else { shop }, work).await
}

async fn with_desk_of<T>(shop: Shop, work: impl AsyncFnOnce(&Desk) -> Result<T>) -> Result<T> {
    let desk = Desk::open(shop, OllamaHost::from_env()?).await?;
    let spans = Exporter::watch(&desk);
    let result = work(&desk).await;
    desk.stop().await;
    spans.flush().await;
    result
}
