//! The small shop, and the large one that is grown from a copy of it.

use crate::{
    report::Table,
    site::{Purchase, Rig, Site},
};
use anyhow::Result;
use fastrand::Rng;
use serde_json::json;
use stand_ins::{history, ollama::StandIn, order_export};

pub const SUPERVISOR: &str = "Supervisor";
const HISTORY_DAYS: i64 = 300;
const PARAGRAPHS_A_FILE: usize = 100;
const SYLLABLES: [&str; 12] = ["ka", "lo", "mi", "ra", "ven", "tu", "sha", "dor", "pe", "zin", "bal", "nor"];
const GOODS: [&str; 8] = ["rugs", "kettles", "sandals", "chargers", "notebooks", "curtains", "helmets", "candles"];
/// They use the words of the real questions, so that search has many paragraphs to rank.
const TERMS: [&str; 6] = [
    "can be returned within {n} days of delivery, with their tags",
    "have a warranty of {n} months against faults in making",
    "leave our warehouse within {n} working days, and shipping is charged by weight",
    "can be exchanged once in {n} days, while stock lasts",
    "are inspected before a refund, which takes up to {n} days",
    "should be kept dry, and cleaned every {n} weeks",
];

#[derive(clap::Args)]
pub struct Size {
    /// Orders to add to the large shop
    #[arg(long, default_value_t = 1_000_000, value_name = "N")]
    orders: usize,
    /// Runs in its history
    #[arg(long, default_value_t = 100_000, value_name = "N")]
    runs: usize,
    /// Paragraphs to add to its policies
    #[arg(long, default_value_t = 10_000, value_name = "N")]
    paragraphs: usize,
}

impl Size {
    pub fn table(&self) -> Table {
        let row = json!([self.orders, self.runs, self.paragraphs]);
        Table::new("What the large shop has more than the small one", &["orders", "runs", "paragraphs"], [row])
    }
}

pub async fn small(rig: &Rig, ollama: &StandIn, customers: usize) -> Result<Site> {
    eprintln!("Making the small shop");
    let site = Site::init(rig, ollama.host(), &StandIn::settings()).await?;
    site.write_sample_policies()?;
    site.import(&(0..customers).flat_map(Purchase::of_customer).collect::<Vec<_>>()).await?;
    site.add_supervisor(SUPERVISOR).await?;
    site.prepare("customer-0").await?;
    Ok(site)
}

pub async fn large(small: &Site, size: &Size) -> Result<Site> {
    let site = small.copy()?;
    eprintln!("Importing {} orders into the large shop", size.orders);
    site.import_from(|path| order_export::write(path, size.orders, false)).await?;
    eprintln!("Making up {} runs", size.runs);
    site.inside(async |desk| Ok(history::fill(desk.store(), size.runs, HISTORY_DAYS, desk.clock().now(), 1).await?))
        .await?;
    eprintln!("Indexing {} paragraphs", size.paragraphs);
    let mut rng = Rng::with_seed(1);
    let paragraphs: Vec<String> = (0..size.paragraphs).map(|_| paragraph(&mut rng)).collect();
    for (paragraphs, number) in paragraphs.chunks(PARAGRAPHS_A_FILE).zip(1..) {
        site.write_policy(&format!("range-{number}"), &format!("# Range {number}\n\n{}\n", paragraphs.join("\n\n")))?;
    }
    site.prepare("customer-0").await?;
    Ok(site)
}

fn paragraph(rng: &mut Rng) -> String {
    let brand: String = (0..4).map(|_| SYLLABLES[rng.usize(..SYLLABLES.len())]).collect();
    let goods = GOODS[rng.usize(..GOODS.len())];
    let mut term = || TERMS[rng.usize(..TERMS.len())].replace("{n}", &rng.u8(2..60).to_string());
    format!("The {goods} of the {brand} range {}. They {}.", term(), term())
}
