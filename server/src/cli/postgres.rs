use super::terminal::{print, print_json};
use anyhow::{Context, Result};
use desk::{
    shop::{Moved, Shop},
    store::{DATABASE_URL, DatabaseUrl},
};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub async fn run(shop: &Path, args: Args) -> Result<()> {
    let mut shop = Shop::open(shop)?;
    let url = DatabaseUrl::from_env()?.with_context(|| format!("set {DATABASE_URL} to an empty Postgres database"))?;
    let moved = shop.move_to_postgres(&url).await?;
    if args.json {
        return print_json(&moved);
    }
    let Moved { rows, orders, refunds, old_file } = moved;
    print(format!("Moved the shop to {url}. Rows: {rows}, orders: {orders}, refunds: {refunds}."))?;
    print(format!("Every command on this shop now needs {DATABASE_URL}."))?;
    print(format!("{} is no longer used. Delete it once you have a new backup.", old_file.display()))
}
