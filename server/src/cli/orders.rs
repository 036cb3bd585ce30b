use super::{
    import,
    terminal::{print_json, print_table},
    with_desk,
};
use anyhow::Result;
use desk::listings::{ItemListing, OrderListing};
use std::path::Path;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add or update orders from a store's export or any sheet; a bad row stops the whole import
    Import(import::Args),
    /// Show every order, with what was paid and refunded
    List {
        /// Print one JSON array
        #[arg(long)]
        json: bool,
    },
}

pub async fn run(shop: &Path, command: Command) -> Result<()> {
    match command {
        Command::Import(args) => import::run(shop, args).await,
        Command::List { json } => list(shop, json).await,
    }
}

async fn list(shop: &Path, json: bool) -> Result<()> {
    let orders = with_desk(shop, async |desk| Ok(desk.all_orders().await?)).await?;
    if json {
        return print_json(&orders);
    }
    print_table(["order", "customer", "paid", "refunded", "delivered", "items"], orders.iter().map(row))
}

fn row(order: &OrderListing) -> [String; 6] {
    let item = |ItemListing { name, quantity, .. }: &ItemListing| match quantity {
        1 => name.clone(),
        _ => format!("{quantity} × {name}"),
    };
    [
        order.order_id.to_string(),
        order.customer_id.to_string(),
        order.currency.format(order.paid_minor),
        order.currency.format(order.refunded_minor),
        order.delivered_on.map_or("-".into(), |date| date.to_string()),
        order.items.iter().map(item).collect::<Vec<_>>().join("; "),
    ]
}
