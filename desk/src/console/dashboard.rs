use super::{
    charts::Charts,
    names,
    units::{self, count, duration, number, percent, share},
};
use crate::{
    Desk, DeskError, Staff,
    traces::{self, Ending, Figures, Preset, RunFilter, Timing, Trait},
};
use domain::{
    dashboard::{Dashboard, Tile},
    money::Currency,
    runs::Named,
    trace::Source,
};

impl Desk {
    /// Only the filter's period counts here.
    pub async fn dashboard(&self, _: &Staff, filter: &RunFilter) -> Result<Dashboard, DeskError> {
        let period = filter.period_only();
        let days = period.days(self.store(), self.clock()).await?;
        let figures = traces::figures(self.store(), self.clock(), days).await?;
        let link = |preset| RunFilter { period: Some(preset), ..RunFilter::default() }.to_string();
        Ok(Dashboard {
            period: match period.from.or(period.to) {
                Some(_) => units::days(days.first, days.last),
                None => names::preset(period.period.unwrap_or_default()).to_owned(),
            },
            periods: Preset::ALL.map(|preset| Named::new(names::preset(preset), link(preset))).into(),
            from: days.first.to_string(),
            to: days.last.to_string(),
            runs: figures.all.runs,
            filling: self.demo_history_left().await?,
            warnings: self.policy_warnings().await,
            tiles: tiles(&figures, &period, self.shop().settings.rules.currency),
            charts: Charts { figures: &figures, clock: self.clock(), period: &period }.all(),
        })
    }
}

fn tiles(figures: &Figures, period: &RunFilter, currency: Currency) -> Vec<Tile> {
    let tile =
        |label: &str, value, note, runs: RunFilter| Tile { label: label.into(), value, note, query: runs.to_string() };
    let with = |wanted| RunFilter { with: Some(wanted), ..period.clone() };
    let ending = |ending| RunFilter { ending: Some(ending), ..period.clone() };
    let rate = |label, part, whole, noun, runs| {
        tile(label, percent(share(part, whole)), format!("{} of {}", number(part), count(whole, noun)), runs)
    };
    let time = |label, timing: Option<Timing>, runs| {
        let note = format!("median; p95 {}", duration(timing.map(|timing| timing.p95_ms)));
        tile(label, duration(timing.map(|timing| timing.median_ms)), note, runs)
    };
    let slowest = |timing: Option<Timing>| timing.map(|timing| timing.p95_ms as u32);
    let decided = |source| figures.by_source.get(&source).map_or(0, |work| work.runs);

    let (all, chats) = (figures.all, figures.conversations());
    let resolved = figures.by_ending.iter().filter(|(ending, _)| ending.is_resolved()).map(|(_, times)| times).sum();
    let silent = figures.by_ending.get(&Ending::Silent).copied().unwrap_or(0);
    let routed = decided(Source::Router);
    vec![
        tile("Runs", number(all.runs), count(chats, "conversation"), period.clone()),
        rate("Resolved", resolved, chats, "conversation", with(Trait::Resolved)),
        rate("Silent exits", silent, chats, "conversation", ending(Ending::Silent)),
        tile("Hand-overs", number(figures.hand_overs), "sent to the inbox".into(), with(Trait::HandOver)),
        tile(
            "Money refunded",
            currency.format(figures.refunded),
            format!("{} issued", count(figures.refunds, "refund")),
            ending(Ending::RefundIssued),
        ),
        rate("Tool-error rate", all.calls.errors, all.calls.made, "call", with(Trait::ToolError)),
        tile(
            "Sentences withheld",
            number(figures.withheld),
            format!("of {} checked", number(figures.checked)),
            with(Trait::Withheld),
        ),
        rate(
            "Decided by router",
            routed,
            routed + decided(Source::Chooser),
            "message",
            RunFilter { by: Some(Source::Router), ..period.clone() },
        ),
        time(
            "Time to outcome",
            all.time_to_outcome,
            RunFilter { outcome_ms: slowest(all.time_to_outcome), ..period.clone() },
        ),
        time(
            "Time to reply",
            figures.time_to_reply,
            RunFilter { reply_ms: slowest(figures.time_to_reply), ..period.clone() },
        ),
    ]
}
