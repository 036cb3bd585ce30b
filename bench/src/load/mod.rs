//! The desk's own time and memory. A stand-in for Ollama answers at once, and commits are as durable as ever.

mod interfaces;
mod open_chats;
mod shops;
mod start;
mod turns;

use crate::{
    report::{Report, Table},
    site::{Rig, Site},
};
use anyhow::Result;
use serde_json::json;
use stand_ins::ollama::{Endpoint, Script, StandIn};
use std::iter;

#[derive(clap::Args)]
pub struct Args {
    /// Measure only this; repeat it for more [default: everything]
    #[arg(long, value_name = "PART")]
    only: Vec<Part>,
    /// Leave the large shop out
    #[arg(long)]
    small: bool,
    #[command(flatten)]
    large: shops::Size,
    /// Turns to time one at a time. Ten times as many are then sent by all the customers at once
    #[arg(long, default_value_t = 300, value_name = "N")]
    turns: usize,
    /// Customers who write at once
    #[arg(long, default_value_t = 32, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    customers: u16,
    /// Chats to hold open
    #[arg(long, default_value_t = 1_000, value_name = "N")]
    chats: usize,
    /// How often to time each page, command, call and start
    #[arg(long, default_value_t = 5, value_name = "N")]
    repeats: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    Start,
    Turns,
    Interfaces,
    Chats,
}

/// Named figures for one shop.
type Figures = Vec<(&'static str, f64)>;

pub async fn run(rig: &Rig, args: &Args) -> Result<Report> {
    let ollama = StandIn::start().await;
    ollama.improvise(|endpoint, request| match endpoint {
        Endpoint::Writer => Some(Script::first_fact_of(request)),
        Endpoint::Chooser => Some(Script::call("search_policies", json!({ "query": "returns" }))),
        _ => None,
    });
    let wanted = |part| args.only.is_empty() || args.only.contains(&part);
    // Each part has customers of its own, so that none meets what another left.
    let (writers, chatters) = (1..1 + usize::from(args.customers), 1 + usize::from(args.customers)..);
    let chatters: Vec<usize> = chatters.take(args.chats).collect();
    let mut sites = vec![shops::small(rig, &ollama, writers.end + chatters.len()).await?];
    if !args.small && args.only != [Part::Chats] {
        sites.push(shops::large(&sites[0], &args.large).await?);
    }

    let mut report = Report::default();
    if wanted(Part::Start) {
        let starts = on_each(&sites, "starts", async |site| start::measure(site, args.repeats).await).await?;
        start::report(&mut report, &starts);
    }
    if wanted(Part::Turns) {
        let turns =
            on_each(&sites, "turns", async |site| turns::measure(site, writers.clone(), args.turns).await).await?;
        turns::report(&mut report, &turns);
    }
    if wanted(Part::Interfaces) {
        let times = on_each(&sites, "interfaces", async |site| interfaces::measure(site, args.repeats).await).await?;
        report.tables.push(compare("Every interface, median ms", times));
    }
    if wanted(Part::Chats) {
        eprintln!("Opening {} chats", chatters.len());
        open_chats::measure(&mut report, &sites[0], &chatters).await?;
    }
    if sites.len() > 1 {
        report.tables.insert(0, args.large.table());
    }
    Ok(report)
}

async fn on_each<T>(sites: &[Site], what: &str, measure: impl AsyncFn(&Site) -> Result<T>) -> Result<Vec<T>> {
    let mut results = Vec::new();
    for (site, name) in iter::zip(sites, ["small", "large"]) {
        eprintln!("Timing {what} on the {name} shop");
        results.push(measure(site).await?);
    }
    Ok(results)
}

/// The small shop's figures, and the large one's beside them.
fn compare(title: &str, shops: impl IntoIterator<Item = Figures>) -> Table {
    let mut shops = shops.into_iter();
    let small = shops.next().unwrap_or_default();
    let Some(large) = shops.next() else {
        return Table::new(title, &["", "small shop"], small.into_iter().map(|figure| json!(figure)));
    };
    let ratio = |small: f64, large: f64| if small > 0.0 { json!(large / small) } else { json!("") };
    let rows =
        iter::zip(small, large).map(|((name, small), (_, large))| json!([name, small, large, ratio(small, large)]));
    Table::new(title, &["", "small shop", "large shop", "ratio"], rows)
}
