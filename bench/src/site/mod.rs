//! A real shop in a temporary folder, set up by the binary's own commands, and the ways in which people reach it.

mod api;
mod browser;
mod chat;
mod mcp;
mod purchase;
mod server;

pub use api::Api;
pub use browser::{Browser, Refused};
pub use chat::{Chat, Turn};
pub use mcp::Mcp;
pub use purchase::Purchase;
pub use server::Server;

use anyhow::{Context, Result, ensure};
use desk::{
    Desk,
    models::{ModelSettings, OllamaHost},
    shop::Shop,
};
use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Stdio,
};
use tempfile::TempDir;
use tokio::{io::AsyncWriteExt, process::Command, sync::watch};

const SITE_SECRET: &str = "a secret for a shop that lasts a few minutes";
const PASSWORD: &str = "a password for a made-up supervisor";
/// All that the binary inherits, so that no real key or database is within its reach.
const INHERITED: [&str; 5] = ["PATH", "HOME", "XDG_CACHE_HOME", "CARTWISE_CACHE", "CARTWISE_LOG"];

/// The sample policies answer each.
pub const POLICY_QUESTIONS: [&str; 4] = [
    "How many days do I have to return electronics?",
    "Does the warranty cover water damage?",
    "Is return shipping free for a faulty item?",
    "What are your delivery charges?",
];

#[derive(clap::Args)]
pub struct Rig {
    /// The binary to measure
    #[arg(long, global = true, env = "CARTWISE_BIN", default_value = "target/release/cartwise", value_name = "FILE")]
    pub cartwise: PathBuf,
    /// The folder for shops and results. Keep it on a real disk, or durable commits cost nothing
    #[arg(long, global = true, default_value = "target/bench", value_name = "DIR")]
    pub work: PathBuf,
}

impl Rig {
    pub fn ready(self) -> Result<Self> {
        let missing = || format!("{} is missing; run `./run build`, or give --cartwise", self.cartwise.display());
        fs::create_dir_all(&self.work).with_context(|| format!("cannot make {}", self.work.display()))?;
        Ok(Self { cartwise: self.cartwise.canonicalize().with_context(missing)?, work: self.work.canonicalize()? })
    }
}

pub struct Site {
    cartwise: PathBuf,
    folder: TempDir,
    ollama: OllamaHost,
    /// The server's, while one runs.
    address: watch::Sender<Option<String>>,
}

impl Site {
    pub async fn init(rig: &Rig, ollama: OllamaHost, models: &ModelSettings) -> Result<Self> {
        let folder = TempDir::with_prefix_in("shop-", &rig.work)?;
        let site = Self { cartwise: rig.cartwise.clone(), folder, ollama, address: watch::Sender::default() };
        let ModelSettings { chooser, writer, embedder, .. } = models;
        site.run(&["init", "--chooser", chooser, "--writer", writer, "--embedder", embedder]).await?;
        Ok(site)
    }

    /// The shop as it lies on disk. No server may be running.
    pub fn copy(&self) -> Result<Self> {
        let folder = TempDir::with_prefix_in("shop-", self.folder.path().parent().context("no work folder")?)?;
        let (cartwise, ollama) = (self.cartwise.clone(), self.ollama.clone());
        let copy = Self { cartwise, folder, ollama, address: watch::Sender::default() };
        copy_files(self.folder.path(), copy.folder.path())?;
        copy.take_policies_from(&self.path("policies"))?;
        Ok(copy)
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn take_policies_from(&self, folder: &Path) -> Result<()> {
        copy_files(folder, &self.path("policies")).with_context(|| format!("cannot copy {}", folder.display()))
    }

    pub fn write_policy(&self, stem: &str, markdown: &str) -> Result<()> {
        Ok(fs::write(self.path(&format!("policies/{stem}.md")), markdown)?)
    }

    /// The demo shop's.
    pub fn write_sample_policies(&self) -> Result<()> {
        self.write_policy("delivery", include_str!("../../../policies/delivery.md"))?;
        self.write_policy("returns", include_str!("../../../policies/returns.md"))
    }

    /// `key` is as the documentation writes it: `router`, `payouts.provider`.
    pub fn set(&self, key: &str, value: impl Into<toml::Value>) -> Result<()> {
        let path = self.path("cartwise.toml");
        let mut settings: toml::Table = fs::read_to_string(&path)?.parse()?;
        let (table, name) = match key.split_once('.') {
            Some((table, name)) => (settings.get_mut(table).and_then(toml::Value::as_table_mut), name),
            None => (Some(&mut settings), key),
        };
        table.with_context(|| format!("the settings have no table for {key}"))?.insert(name.to_owned(), value.into());
        Ok(fs::write(path, settings.to_string())?)
    }

    pub async fn import(&self, purchases: &[Purchase]) -> Result<()> {
        self.import_from(|path| fs::write(path, purchase::sheet(purchases))).await
    }

    pub async fn import_from(&self, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let path = self.path("orders.csv");
        write(&path)?;
        self.run(&["orders", "import", "orders.csv"]).await?;
        Ok(fs::remove_file(path)?)
    }

    pub async fn add_supervisor(&self, name: &str) -> Result<()> {
        self.run_with(&["staff", "add", name], PASSWORD).await.map(drop)
    }

    /// Trains the router unless it is in the cache, and builds the policy index.
    pub async fn prepare(&self, customer: &str) -> Result<()> {
        self.run(&["policies", "search", "returns"]).await?;
        self.run(&["ask", "--as", customer, "Is there a charge for sending something back?"]).await.map(drop)
    }

    /// Gives standard output.
    pub async fn run(&self, args: &[&str]) -> Result<String> {
        self.run_with(args, "").await
    }

    async fn run_with(&self, args: &[&str], input: &str) -> Result<String> {
        let mut child = self.command(args).stderr(Stdio::piped()).spawn()?;
        child.stdin.take().context("no standard input")?.write_all(input.as_bytes()).await?;
        let output = child.wait_with_output().await?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`cartwise {}` failed: {complaint}", args.join(" "));
        Ok(String::from_utf8(output.stdout)?)
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.cartwise);
        command.args(args).current_dir(self.folder.path()).env_clear();
        command.envs(INHERITED.into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("OLLAMA_HOST", self.ollama.to_string()).envs([
            ("CARTWISE_SITE_SECRET", SITE_SECRET),
            ("CARTWISE_STRIPE_KEY", stand_ins::payments::SECRET),
            // All callers share one address, and write faster than people do.
            ("CARTWISE_MESSAGES_PER_MINUTE", "0"),
            ("CARTWISE_REQUESTS_PER_MINUTE", "0"),
        ]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        command
    }

    /// For what no user does: making up a history, and reading the records for an audit.
    pub async fn inside<T>(&self, work: impl AsyncFnOnce(&Desk) -> Result<T>) -> Result<T> {
        let desk = Desk::open(Shop::open(self.folder.path())?, self.ollama.clone()).await?;
        let result = work(&desk).await;
        desk.stop().await;
        result
    }

    /// Leaves the folder on disk, for a look at what went wrong.
    pub fn keep(self) -> PathBuf {
        self.folder.keep()
    }
}

fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.path().is_file() {
            // Not `fs::copy`, which would carry a read-only mode over.
            io::copy(&mut fs::File::open(entry.path())?, &mut fs::File::create(to.join(entry.file_name()))?)?;
        }
    }
    Ok(())
}
