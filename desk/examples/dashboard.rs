//! Times the dashboard and the list of runs over a long history.
//!
//! `cargo run --release -p desk --example dashboard [-- RUNS [SHOP]]` adds RUNS made-up runs (100,000 unless told) to
//! a temporary shop, or to the demo shop in the folder SHOP, which keeps them.

use desk::{
    Desk, DeskError,
    models::{ModelSet, OllamaHost},
    shop::{InitOptions, Shop},
};
use domain::money::Currency;
use std::{error::Error, path::PathBuf, time::Instant};

const DAYS: i64 = 365;
const REPEATS: usize = 9;
const PERIODS: [&str; 4] = ["period=today", "period=30d", "period=90d", "period=all"];
const FILTERS: [&str; 12] = [
    "",
    "q=lamp",
    "q=no+such+words",
    "q=order+cracked&by=chooser&with=tool_error",
    "by=router",
    "outcome=failed",
    "failed=get_order",
    "steps=4",
    "ending=silent",
    "with=resolved",
    "with=thumbs_down&intent=off_topic",
    "reply_ms=100",
];

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let runs: usize = args.next().map_or(Ok(100_000), |runs| runs.parse())?;
    let temporary = tempfile::tempdir()?;
    let shop = match args.next().map(PathBuf::from) {
        Some(dir) => Shop::open(&dir)?,
        None => {
            Shop::init(
                &temporary.path().join("shop"),
                &InitOptions { demo: true, currency: Currency::INR, models: ModelSet::Small.settings() },
            )
            .await?
        }
    };
    let desk = Desk::open(shop, OllamaHost::from_env()?).await?;
    let staff = desk.demo_supervisor().ok_or("made-up runs and refunds go into a demo shop only")?;

    let now = desk.clock().now();
    stand_ins::history::fill(desk.store(), runs, DAYS, now, now.0 as u64).await?;
    println!("{} runs stored", desk.run_list(&staff, &"period=all".parse()?).await?.total);
    println!("{:>10} {:>10}", "median ms", "slowest");
    for period in PERIODS {
        let filter = period.parse()?;
        time(&format!("dashboard, {period}"), async || desk.dashboard(&staff, &filter).await).await?;
    }
    for conditions in FILTERS {
        let filter = format!("period=all&{conditions}").parse()?;
        time(&format!("list, {filter}"), async || desk.run_list(&staff, &filter).await).await?;
    }
    desk.stop().await;
    Ok(())
}

async fn time<T>(name: &str, call: impl AsyncFn() -> Result<T, DeskError>) -> Result<(), DeskError> {
    let mut times = Vec::new();
    for _ in 0..REPEATS {
        let started = Instant::now();
        call().await?;
        times.push(started.elapsed().as_millis());
    }
    times.sort_unstable();
    println!("{:>10} {:>10}  {name}", times[REPEATS / 2], times[REPEATS - 1]);
    Ok(())
}
