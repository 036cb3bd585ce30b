//! Many customers with the chat open, who then all write in the same instant.

use super::turns::Writer;
use crate::{
    report::{Report, Table},
    site::Site,
    times::Times,
};
use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, future::join_all, stream};
use serde_json::json;
use std::time::Duration;

const JOINING_AT_ONCE: usize = 16;
/// Long enough for every stream's session to be checked again.
const IDLE: Duration = Duration::from_secs(4);

pub async fn measure(report: &mut Report, site: &Site, customers: &[usize]) -> Result<()> {
    let server = site.serve().await?;
    Writer::join(site, 0).await?.write().await?;
    let at_rest = server.peak_megabytes()?;
    let joining = stream::iter(customers).map(|&number| Writer::join(site, number)).buffer_unordered(JOINING_AT_ONCE);
    let mut writers: Vec<Writer> = joining.try_collect().await.context("a chat did not open; see `ulimit -n`")?;

    let processor_before = server.processor_ms()?;
    tokio::time::sleep(IDLE).await;
    let idle_percent = (server.processor_ms()? - processor_before) / IDLE.as_millis() as f64 * 100.0;
    let when_open = server.peak_megabytes()?;

    let results = join_all(writers.iter_mut().map(Writer::write)).await;
    let peak = server.peak_megabytes()?;
    server.kill().await?;
    let turns = || results.iter().flatten().map(|(_, turn)| turn);
    let (times, lost) = (turns().map(|turn| turn.whole_ms).collect::<Times>(), results.len() - turns().count());
    if let Some(Err(error)) = results.iter().find(|result| result.is_err()) {
        eprintln!("The first message without an answer: {error:#}");
    }

    let rows = [
        json!(["MB before any is open", at_rest]),
        json!(["MB with all open", when_open]),
        json!(["% of a core while all are idle", idle_percent]),
        json!(["MB at the peak, once all have written", peak]),
        json!(["median ms to an answer", times.median()]),
        json!(["ms to the last answer", times.percentile(100)]),
        json!(["answered by a hand-over", turns().filter(|turn| turn.handed_over).count()]),
    ];
    let name = format!("{} open chats", customers.len());
    report.tables.push(Table::new(&name, &["", "small shop"], rows));
    report.hold_to(format!("{name}, peak memory"), "under 200 MB", format!("{peak:.0} MB"), peak < 200.0);
    report.hold_to(format!("{name}, messages refused or lost"), "none", lost.to_string(), lost == 0);
    report.broken |= lost > 0;
    Ok(())
}
