//! Times the import of a made-up Shopify export into a temporary shop, while a customer keeps using the chat.
//!
//!     cargo run --release -p desk --example import -- 100000
//!
//! The customer presses a button, so a turn needs no model: its time is the wait for the database. They use a second
//! `Desk`, which competes for the write lock as another process would. Memory and CPU time are read from Linux.

use desk::{
    Desk,
    access::Admission,
    dialogue::Routing,
    import::Options,
    models::{ModelSet, OllamaHost},
    shop::{InitOptions, Shop},
};
use domain::{chat::Choice, money::Currency, refund::Request};
use std::{
    error::Error,
    fs,
    time::{Duration, Instant},
};

type Outcome<T> = Result<T, Box<dyn Error>>;

const CHAT_PAUSE: Duration = Duration::from_millis(200);

#[tokio::main]
async fn main() -> Outcome<()> {
    let count: usize = std::env::args().nth(1).ok_or("usage: import ORDERS [wide]")?.parse()?;
    let is_wide = std::env::args().nth(2).is_some();
    let dir = tempfile::tempdir()?;
    let options = InitOptions { demo: false, currency: Currency::INR, models: ModelSet::Small.settings() };
    let shop = Shop::init(dir.path(), &options).await?;
    let desk = Desk::open(shop.clone(), OllamaHost::from_env()?).await?;
    let chat = Desk::open(shop, OllamaHost::from_env()?).await?;

    let file = dir.path().join("orders.csv");
    fs::write(&file, "Order,Customer id,Item,Total\n1,regular,Jute bag,499\n")?;
    desk.import_orders(&file, &Options::default()).await?.outcome?;
    stand_ins::order_export::write(&file, count, is_wide)?;
    println!("{count} orders, {} MB", fs::metadata(&file)?.len() / 1_000_000);

    for round in ["first import", "again"] {
        let (started, cpu_before, mut turns) = (Instant::now(), cpu_seconds()?, Vec::new());
        let (importer, path) = (desk.clone(), file.clone());
        let import = tokio::spawn(async move { importer.import_orders(&path, &Options::default()).await });
        let report = tokio::select! {
            report = import => report??,
            failure = keep_chatting(&chat, &mut turns) => return failure,
        };
        let (wall, cpu) = (started.elapsed().as_secs_f64(), cpu_seconds()? - cpu_before);
        turns.sort();
        println!("{round}: {}", report.outcome?.headline());
        println!("  {wall:.1} s wall, {cpu:.1} s CPU, peak memory {} MB", peak_megabytes()?);
        if let (Some(median), Some(slowest)) = (turns.get(turns.len() / 2), turns.last()) {
            println!("  {} chat turns: median {median:.0?}, slowest {slowest:.0?}", turns.len());
        }
    }
    time_searches(&desk).await
}

async fn time_searches(desk: &Desk) -> Outcome<()> {
    let password = uuid::Uuid::new_v4().to_string();
    desk.add_staff("owner", &password).await?;
    let Admission::Granted(pass) = desk.sign_in("owner", &password).await? else { return Err("not signed in".into()) };
    let staff = desk.staff(&pass).await?.ok_or("not signed in")?;
    for search in ["", "1234", "c7@example.com", "Zoë 77", "no such thing"] {
        let (started, cpu_before) = (Instant::now(), cpu_seconds()?);
        let found = desk.search_orders(&staff, search, 0).await?.rows.len();
        let (wall, cpu) = (started.elapsed(), cpu_seconds()? - cpu_before);
        println!("search for {search:?}: {found} rows, {wall:.0?} wall, {cpu:.2} s CPU");
    }
    Ok(())
}

async fn keep_chatting(desk: &Desk, turns: &mut Vec<Duration>) -> Outcome<()> {
    let customer = desk.customer(&"regular".parse()?).await?;
    loop {
        let mut dialogue = desk.dialogue(&customer, Routing::Router).await?;
        let started = Instant::now();
        dialogue.press(Choice::Refund { order: "1".parse()?, request: Request::default() }).await?;
        turns.push(started.elapsed());
        tokio::time::sleep(CHAT_PAUSE).await;
    }
}

/// User and system time, which Linux counts in hundredths of a second.
fn cpu_seconds() -> Outcome<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let ticks = stat.split(' ').skip(13).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()?;
    Ok(ticks / 100.0)
}

fn peak_megabytes() -> Outcome<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no peak memory in /proc")?;
    Ok(line.trim().trim_end_matches(" kB").parse::<u64>()? * 1_024 / 1_000_000)
}
