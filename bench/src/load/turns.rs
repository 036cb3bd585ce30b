//! Turns through the chat page's endpoints: one at a time, and then as many as the server will take.

use super::{Figures, compare};
use crate::{
    report::Report,
    site::{Chat, POLICY_QUESTIONS, Purchase, Site, Turn},
    times::{Times, ms_since},
};
use anyhow::{Result, ensure};
use futures::future::try_join_all;
use std::{ops::Range, time::Instant};

const KINDS: [&str; 5] = [
    "median ms, order status",
    "median ms, refund offer",
    "median ms, policy answer",
    "median ms, refund status",
    "median ms, thanks",
];
const BURST_FACTOR: usize = 10;

/// A customer who writes a message of each kind in turn.
pub struct Writer {
    chat: Chat,
    purchases: Vec<Purchase>,
    /// Starts at the customer's number, so that customers who write together differ.
    written: usize,
}

impl Writer {
    pub async fn join(site: &Site, number: usize) -> Result<Self> {
        let purchases = Purchase::of_customer(number);
        let chat = Chat::open(&site.customer(&purchases[0].customer).await?).await?;
        Ok(Self { chat, purchases, written: number })
    }

    /// Gives the message's place in `KINDS`.
    pub async fn write(&mut self) -> Result<(usize, Turn)> {
        let (round, kind) = (self.written / KINDS.len(), self.written % KINDS.len());
        let purchase = &self.purchases[round % self.purchases.len()];
        let text = match kind {
            0 => purchase.status_question(),
            // With another reason than last time, so that each makes a new offer.
            1 if (round / self.purchases.len()).is_multiple_of(2) => purchase.complaint(),
            1 => format!("You sent the wrong item in order {}, so please refund it", purchase.order),
            2 => POLICY_QUESTIONS[round % POLICY_QUESTIONS.len()].to_owned(),
            3 => purchase.refund_question(),
            _ => "Thank you very much".to_owned(),
        };
        self.written += 1;
        let turn = self.chat.say(&text).await?;
        ensure!(turn.outcome_ms.is_some(), "the desk said nothing to {text:?}");
        Ok((kind, turn))
    }

    async fn write_many(&mut self, count: usize) -> Result<Vec<(usize, Turn)>> {
        let mut turns = Vec::new();
        for _ in 0..count {
            turns.push(self.write().await?);
        }
        Ok(turns)
    }
}

pub struct Turns {
    alone: Times,
    a_second: f64,
    handed_over: usize,
    figures: Figures,
}

pub async fn measure(site: &Site, customers: Range<usize>, count: usize) -> Result<Turns> {
    let server = site.serve().await?;
    let mut writers = try_join_all(customers.map(|number| Writer::join(site, number))).await?;
    let each = count.div_ceil(writers.len());
    writers[0].write_many(KINDS.len()).await?;
    let mut singly = Vec::new();
    for writer in &mut writers {
        singly.extend(writer.write_many(each).await?);
    }

    let (start, processor_before) = (Instant::now(), server.processor_ms()?);
    let together = try_join_all(writers.iter_mut().map(|writer| writer.write_many(each * BURST_FACTOR))).await?;
    let (seconds, processor_ms) = (ms_since(start) / 1_000.0, server.processor_ms()? - processor_before);
    let together: Vec<_> = together.into_iter().flatten().collect();

    let times = |turns: &[(usize, Turn)], only: Option<usize>| -> Times {
        let wanted = turns.iter().filter(|(kind, _)| only.is_none_or(|only| only == *kind));
        wanted.map(|(_, turn)| turn.whole_ms).collect()
    };
    let (alone, a_second) = (times(&singly, None), together.len() as f64 / seconds);
    let mut figures = vec![
        ("one at a time, median ms", alone.median()),
        ("one at a time, mean ms", alone.mean()),
        ("one at a time, 99th percentile ms", alone.percentile(99)),
    ];
    figures.extend(KINDS.into_iter().enumerate().map(|(kind, name)| (name, times(&singly, Some(kind)).median())));
    figures.extend([
        ("all at once, turns a second", a_second),
        ("all at once, median ms", times(&together, None).median()),
        ("all at once, the server's processor ms a turn", processor_ms / together.len() as f64),
        ("the server's peak MB", server.peak_megabytes()?),
    ]);
    server.kill().await?;
    let handed_over = singly.iter().chain(&together).filter(|(_, turn)| turn.handed_over).count();
    Ok(Turns { alone, a_second, handed_over, figures })
}

pub fn report(report: &mut Report, shops: &[Turns]) {
    report.tables.push(compare("A turn, from posting to the last event", shops.iter().map(|it| it.figures.clone())));
    let Turns { alone, a_second, .. } = &shops[0];
    let median = alone.median();
    report.hold_to("A turn's own time, median", "under 10 ms", format!("{median:.1} ms"), median < 10.0);
    report.hold_to("Turns a second, with durable commits", "300", format!("{a_second:.0}"), *a_second >= 300.0);
    // Giving up is quick, and must not pass for speed.
    let handed_over: usize = shops.iter().map(|it| it.handed_over).sum();
    report.hold_to("Of those turns, handed over", "none", handed_over.to_string(), handed_over == 0);
    if let [_, large] = shops {
        let (at_median, at_mean) = (large.alone.median() / median, large.alone.mean() / alone.mean());
        let result = format!("{at_median:.2}x at the median, {at_mean:.2}x at the mean");
        report.hold_to("A turn on the large shop", "at most 1.5x", result, at_median.max(at_mean) <= 1.5);
    }
}
