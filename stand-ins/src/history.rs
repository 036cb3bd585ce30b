//! Made-up history for timing and counting: seeded conversations with runs, ratings, refunds and hand-overs.

use desk::{
    DeskError,
    store::{Connection, Store},
    traces,
};
use domain::{
    ids::{ConversationId, CustomerId},
    intent::Intent,
    language::Language,
    time::{DAY_MS, UnixMs},
    trace::{Outcome, Run, Source, Step, StepKind, Tokens},
};
use fastrand::Rng;
use serde_json::{Value, json};

const RUNS_A_COMMIT: usize = 2_000;
const THINGS: [&str; 8] = ["earphones", "kurta", "table lamp", "yoga mat", "charger", "mug", "speaker", "water bottle"];
const PLACES: [&str; 8] = ["Nepal", "Dubai", "Bhutan", "Leh", "Canada", "Port Blair", "Singapore", "Colombo"];
const PARAGRAPH: &str = "Everything else, including clothing, bags and homeware, can be returned within 30 days.";

/// Adds exactly `runs` runs, oldest first, spread over the `days` before `now`.
pub async fn fill(store: &Store, runs: usize, days: i64, now: UnixMs, seed: u64) -> Result<(), DeskError> {
    let mut maker = Maker { rng: Rng::with_seed(seed), at: 0 };
    let mut made = 0;
    while made < runs {
        let mut tx = store.write().await?;
        let commit_at = runs.min(made + RUNS_A_COMMIT);
        while made < commit_at {
            maker.at = now.0 - 300_000 - days * DAY_MS * (runs - made - 1) as i64 / runs as i64;
            made += maker.conversation(&mut tx, runs - made).await?;
        }
        tx.commit().await?;
    }
    Ok(())
}

struct Maker {
    rng: Rng,
    at: i64,
}

impl Maker {
    async fn conversation(&mut self, db: &mut Connection, most_runs: usize) -> Result<usize, DeskError> {
        use Outcome::*;
        let mut outcomes: Vec<Outcome> = match self.rng.u32(0..100) {
            0..25 => vec![Answered],
            25..37 => vec![Courtesy, Answered, Courtesy],
            37..57 => vec![Status],
            57..69 => vec![Offered, OfferAnswered],
            69..75 => vec![Asked, Offered, OfferAnswered, Courtesy],
            75..81 => vec![Asked, Refused],
            81..90 => vec![Unanswered],
            90..96 => vec![Status, HandedOver],
            96..99 => vec![OffTopic],
            _ => vec![Failed],
        };
        outcomes.truncate(most_runs);
        let id = self.id();
        let (conversation, customer): (ConversationId, CustomerId) = (parsed(&id), parsed(&format!("guest-{id}")));
        sqlx::query("INSERT INTO customers (id) VALUES ($1)").bind(customer.as_str()).execute(&mut *db).await?;
        let sql =
            "INSERT INTO conversations (id, customer_id, language, thread, updated_at) VALUES ($1, $2, 'en', '{}', $3)";
        sqlx::query(sql).bind(&id).bind(customer.as_str()).bind(self.at).execute(&mut *db).await?;

        for outcome in &outcomes {
            self.at += self.rng.i64(5_000..40_000);
            let run = self.run(&conversation, &customer, *outcome);
            match outcome {
                OfferAnswered if self.rng.u32(0..10) < 8 => self.refund(db, &run).await?,
                HandedOver | Failed => self.hand_over(db, &run).await?,
                _ => {}
            }
            traces::save(db, &run).await?;
            if self.rng.u32(0..10) < 2 {
                traces::rate(db, &run.id, &conversation, self.rng.u32(0..10) < 8).await?;
            }
        }
        Ok(outcomes.len())
    }

    /// As long as a real id, and like one it sorts by time.
    fn id(&mut self) -> String {
        format!("{:012x}-{:023x}", self.at, self.rng.u64(..))
    }

    fn run(&mut self, conversation: &ConversationId, customer: &CustomerId, outcome: Outcome) -> Run {
        let (thing, order) = (THINGS[self.rng.usize(..THINGS.len())], self.rng.u32(10_000..99_999));
        let (intent, message) = match outcome {
            Outcome::Answered => (Intent::Policy, format!("How many days do I have to send the {thing} back?")),
            Outcome::Unanswered => {
                let rarest = self.rng.usize(..PLACES.len());
                (Intent::Policy, format!("Can you send a {thing} to {}?", PLACES[self.rng.usize(..=rarest)]))
            }
            Outcome::Status => (Intent::OrderStatus, format!("Has order {order} with my {thing} left yet?")),
            Outcome::Courtesy => (Intent::Chat, ["Hello", "Thanks!"][self.rng.usize(..2)].to_owned()),
            Outcome::OffTopic => (Intent::OffTopic, "Who won the match?".to_owned()),
            Outcome::HandedOver => (Intent::Human, "I need to speak to somebody about this".to_owned()),
            Outcome::OfferAnswered => (Intent::Refund, "Yes".to_owned()),
            _ => (Intent::Refund, format!("The {thing} in order {order} came cracked, so I would like my money back")),
        };
        let decided_by = match outcome {
            Outcome::OfferAnswered => Source::Code,
            _ if self.rng.u32(0..10) < 2 => Source::Chooser,
            _ => Source::Router,
        };
        let steps = self.steps(outcome, decided_by, &message, order);
        let end = |step: &Step| step.start_ms + step.ms;
        let total_ms = steps.last().map_or(0.0, end);
        Run {
            id: parsed(&self.id()),
            conversation: conversation.clone(),
            customer: customer.clone(),
            started_at: UnixMs(self.at),
            message,
            reply: format!("Here is what I found about your {thing}. {PARAGRAPH} [1]"),
            language: Language::english(),
            intent: (decided_by != Source::Code).then_some(intent),
            decided_by,
            outcome,
            outcome_ms: steps.iter().find(|step| step.kind == StepKind::Check).map_or(total_ms, end),
            total_ms,
            steps,
        }
    }

    fn steps(&mut self, outcome: Outcome, source: Source, message: &str, order: u32) -> Vec<Step> {
        use StepKind::*;
        let prompt = json!({"messages": [{"role": "user", "content": format!("{}\n{message}", PARAGRAPH.repeat(6))}]});
        let mut plan: Vec<(StepKind, String, Value)> = vec![(Read, "read".into(), json!({"text": message}))];
        if source != Source::Code {
            plan.extend([(Embed, "embedder".into(), Value::Null), (Route, "route".into(), Value::Null)]);
        }
        let tools: &[&str] = match outcome {
            Outcome::Answered | Outcome::Unanswered => &["search_policies"],
            Outcome::Status => &["get_order"],
            Outcome::Offered | Outcome::Asked | Outcome::Refused => &["get_order", "propose_refund"],
            Outcome::HandedOver => &["hand_over"],
            _ => &[],
        };
        let invented = (source == Source::Chooser && self.rng.u32(0..10) == 0).then(|| format!("look_up_{order}"));
        for tool in invented.into_iter().chain(tools.iter().map(|tool| (*tool).to_owned())) {
            plan.extend((source == Source::Chooser).then(|| (Choose, "chooser".into(), prompt.clone())));
            plan.push((Tool, tool, json!({"order_id": order.to_string()})));
        }
        if outcome == Outcome::Answered {
            plan.push((Write, "writer".into(), prompt));
            plan.extend(vec![(Check, "check".into(), json!({"sentence": PARAGRAPH})); self.rng.usize(1..4)]);
        }

        let mut start_ms = 0.0;
        let steps = plan.into_iter().map(|(kind, name, args)| {
            let generates = matches!(kind, Choose | Write);
            let fails = match kind {
                Tool if name.starts_with("look_up") => true,
                Tool => self.rng.u32(0..100) < if source == Source::Chooser { 20 } else { 3 },
                Check => self.rng.u32(0..100) < 25,
                _ => false,
            };
            let ms = f64::from(self.rng.u32(if generates { 400_000..2_500_000 } else { 200..15_000 })) / 1_000.0;
            let tokens = if generates { Tokens { prompt: 180, completion: 30 } } else { Tokens::default() };
            let error = fails.then(|| "a made-up failure".to_owned());
            let step =
                Step { kind, name, source, args, result: json!({"text": PARAGRAPH}), error, start_ms, ms, tokens };
            start_ms += ms;
            step
        });
        steps.collect()
    }

    async fn refund(&mut self, db: &mut Connection, run: &Run) -> Result<(), DeskError> {
        let amount = self.rng.i64(99..3_000) * 100;
        for sql in [
            "INSERT INTO orders (id, customer_id, currency, paid_minor, fees_minor, payment, cash_on_delivery, disputed,
                 state, items)
             VALUES ($1, $2, 'INR', $3, 0, 'paid', 0, 0, 'delivered', '[]')",
            "INSERT INTO refunds (id, order_id, customer_id, amount_minor, conversation_id, origin, lines, reason,
                 status, doubts, requested_on, created_at, accepted_at, updated_at)
             VALUES ($1, $1, $2, $3, $4, 'offer', '[]', 'damaged', 'issued', '[]', '2026-01-01', $5, $5, $5)",
        ] {
            let query = sqlx::query(sql).bind(run.id.as_str()).bind(run.customer.as_str()).bind(amount);
            query.bind(run.conversation.as_str()).bind(self.at).execute(&mut *db).await?;
        }
        Ok(())
    }

    async fn hand_over(&mut self, db: &mut Connection, run: &Run) -> Result<(), DeskError> {
        sqlx::query(
            "INSERT INTO hand_overs (id, conversation_id, reason, opened_at, ended_at, ending)
             VALUES ($1, $2, 'A made-up hand-over', $3, $3 + 60000, $4)",
        )
        .bind(run.id.as_str())
        .bind(run.conversation.as_str())
        .bind(self.at)
        .bind(if self.rng.u32(0..10) < 8 { "closed" } else { "handed_back" })
        .execute(db)
        .await?;
        Ok(())
    }
}

fn parsed<T: std::str::FromStr<Err: std::fmt::Debug>>(id: &str) -> T {
    id.parse().expect("a made-up id is valid")
}
