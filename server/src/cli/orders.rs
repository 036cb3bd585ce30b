use super::{
    terminal::{print_json, print_table},
    with_desk,
};
use anyhow::Result;
use desk::listings::{ItemListing, OrderListing};
use std::path::Path;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show every order, with what was paid and refunded
    List {
        /// Print one JSON array
        #[arg(long)]
        json: bool,
    },
}

pub async fn run(shop: &Path, Command::List { json }: Command) -> Result<()> {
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
