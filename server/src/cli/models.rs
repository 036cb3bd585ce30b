use super::terminal::note;
use anyhow::Result;
use desk::{
    agent::router::Router,
    models::{Hub, ModelError, Models, OllamaHost, Progress},
    policies::SearchExamples,
    shop::Shop,
};
use indicatif::{ProgressBar, ProgressStyle};
use std::{
    path::Path,
    sync::{Mutex, PoisonError},
};

const BAR: &str = "{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left";
/// A smaller file is there before a bar could be read.
const MIN_MEASURED_BYTES: u64 = 10 << 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Get those of the shop's models that Ollama lacks, and prepare the router and search for them
    Pull,
}

pub async fn run(shop: &Path, Command::Pull: Command) -> Result<()> {
    let models = Models::new(OllamaHost::from_env()?, Shop::open(shop)?.settings.models);
    pull(&models).await?;
    note("Preparing the router and search. The first time, this takes a few minutes.");
    Router::load(&models).await?;
    SearchExamples::load(&models).await?;
    Ok(())
}

pub async fn pull(models: &Models) -> Result<(), ModelError> {
    models.pull(&Hub::from_env(), &meter()).await
}

pub fn meter() -> impl Fn(Progress) + Sync {
    let meter = Mutex::new(Meter::default());
    move |progress| meter.lock().unwrap_or_else(PoisonError::into_inner).show(progress)
}

/// A line for each stage. A long stage gets a bar, or without a terminal a line for each quarter.
#[derive(Default)]
struct Meter {
    stage: String,
    bar: Option<ProgressBar>,
    quarters: u64,
}

impl Meter {
    fn show(&mut self, progress: Progress) {
        // Ollama's line for each layer of a model would differ from the last only by a digest.
        let stage = format!("{}: {}", progress.model, progress.stage.split(" sha256:").next().unwrap_or_default());
        if stage != self.stage {
            (self.stage, self.bar, self.quarters) = (stage, None, 0);
            note(&self.stage);
        }
        if progress.total_bytes < MIN_MEASURED_BYTES {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(BAR).expect("the template is valid");
            ProgressBar::new(progress.total_bytes).with_style(style)
        });
        bar.set_position(progress.done_bytes);
        let quarters = progress.done_bytes / (progress.total_bytes / 4);
        if bar.is_hidden() && quarters > self.quarters {
            self.quarters = quarters;
            note(format!(
                "{}: {} of {} MB",
                self.stage,
                progress.done_bytes / 1_000_000,
                progress.total_bytes / 1_000_000
            ));
        }
    }
}
