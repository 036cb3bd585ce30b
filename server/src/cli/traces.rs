use super::{terminal::print_json, with_desk};
use anyhow::Result;
use futures::TryStreamExt;
use std::path::Path;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print every step of every run as JSON Lines, oldest first
    Export,
}

pub async fn run(shop: &Path, Command::Export: Command) -> Result<()> {
    with_desk(shop, async |desk| {
        let mut steps = std::pin::pin!(desk::traces::export(desk.store()));
        while let Some(step) = steps.try_next().await? {
            print_json(&step)?;
        }
        Ok(())
    })
    .await
}
