use super::{
    terminal::{name_of, print_bytes, print_json, print_table},
    with_desk,
};
use anyhow::Result;
use desk::listings::RefundListing;
use std::path::Path;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show every refund, offers included, with its status
    List {
        /// Print one JSON array
        #[arg(long)]
        json: bool,
    },
    /// Print the refunds that are owed, paid or failed as CSV, safe to open in a spreadsheet
    Export,
}

pub async fn run(shop: &Path, command: Command) -> Result<()> {
    match command {
        Command::List { json } => list(shop, json).await,
        Command::Export => with_desk(shop, async |desk| print_bytes(&desk.refunds_csv().await?)).await,
    }
}

async fn list(shop: &Path, json: bool) -> Result<()> {
    with_desk(shop, async |desk| {
        let refunds = desk.all_refunds().await?;
        if json {
            return print_json(&refunds);
        }
        let row = |RefundListing { id, order_id, amount_minor, reason, status }: &RefundListing| {
            let amount = desk.rules().currency.format(*amount_minor);
            [id.to_string(), order_id.to_string(), amount, name_of(reason), name_of(status)]
        };
        print_table(["refund", "order", "amount", "reason", "status"], refunds.iter().map(row))
    })
    .await
}
