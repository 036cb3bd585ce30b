//! From starting the process to its first page, and to its first answer.

use super::compare;
use crate::{
    report::Report,
    site::{Chat, POLICY_QUESTIONS, Site},
    times::{Times, ms_since},
};
use anyhow::Result;
use std::time::Instant;

pub struct Starts {
    page: Times,
    answer: Times,
}

pub async fn measure(site: &Site, repeats: usize) -> Result<Starts> {
    let (mut pages, mut answers) = (Vec::new(), Vec::new());
    for _ in 0..repeats {
        let (visitor, start) = (site.visitor()?, Instant::now());
        let server = site.serve().await?;
        visitor.page("/").await?;
        pages.push(ms_since(start));
        Chat::open(&site.customer("customer-0").await?).await?.say(POLICY_QUESTIONS[0]).await?;
        answers.push(ms_since(start));
        server.kill().await?;
    }
    Ok(Starts { page: Times::from_iter(pages), answer: Times::from_iter(answers) })
}

pub fn report(report: &mut Report, shops: &[Starts]) {
    let figures = |it: &Starts| vec![("first page", it.page.median()), ("first policy answer", it.answer.median())];
    report.tables.push(compare("From the start, with the index built, median ms", shops.iter().map(figures)));
    let slower = Times::from_iter(shops.iter().map(|it| it.page.median())).percentile(100);
    report.hold_to("Start to first page, on the slower shop", "under 1 s", format!("{slower:.0} ms"), slower < 1_000.0);
}
