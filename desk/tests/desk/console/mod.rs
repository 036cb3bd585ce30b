//! Traces, and what the console makes of them.

mod endings;
mod history;
mod numbers;
mod runs;

use crate::shop::TestShop;
use desk::{Desk, Staff, traces};
use domain::{
    language::Language,
    runs::RunList,
    time::UnixMs,
    trace::{Outcome, Run, Source, Step, StepKind, Tokens},
};
use futures::TryStreamExt;
use serde_json::{Value, json};

struct Console {
    desk: Desk,
    staff: Staff,
    shop: TestShop,
}

impl Console {
    /// Its time zone changes its clocks, and is no whole number of hours from UTC.
    async fn open() -> Self {
        let shop = TestShop::demo().await;
        let mut moved = shop.desk.shop().clone();
        moved.settings.time_zone = jiff::tz::TimeZone::get("Australia/Adelaide").unwrap();
        Self { desk: Desk::open(moved, shop.ollama.host()).await.unwrap(), staff: shop.supervisor(), shop }
    }

    /// A run of one step, an hour ago and `turn` milliseconds.
    fn run(&self, conversation: &str, turn: i64, message: &str, outcome: Outcome) -> Run {
        Run {
            id: format!("{conversation}-{turn}").parse().unwrap(),
            conversation: conversation.parse().unwrap(),
            customer: "meera".parse().unwrap(),
            started_at: UnixMs(self.desk.clock().now().0 - 3_600_000 + turn),
            message: message.to_owned(),
            reply: "A reply.".to_owned(),
            language: Language::english(),
            intent: None,
            decided_by: Source::Router,
            outcome,
            outcome_ms: 10.0,
            total_ms: 100.0,
            steps: vec![step(StepKind::Read, "read", json!({}), None)],
        }
    }

    async fn save(&self, run: &Run) {
        let mut tx = self.desk.store().write().await.unwrap();
        traces::save(&mut tx, run).await.unwrap();
        tx.commit().await.unwrap();
    }

    async fn rate(&self, run: &Run, helpful: bool) -> bool {
        let mut tx = self.desk.store().write().await.unwrap();
        let found = traces::rate(&mut tx, &run.id, &run.conversation, helpful).await.unwrap();
        tx.commit().await.unwrap();
        found
    }

    async fn list(&self, query: &str) -> RunList {
        self.desk.run_list(&self.staff, &query.parse().unwrap()).await.unwrap()
    }

    async fn export(&self) -> Vec<Value> {
        traces::export(self.desk.store()).try_collect().await.unwrap()
    }
}

fn step(kind: StepKind, name: &str, args: Value, error: Option<&str>) -> Step {
    Step {
        kind,
        name: name.to_owned(),
        source: Source::Router,
        args,
        result: Value::Null,
        error: error.map(str::to_owned),
        start_ms: 25.0,
        ms: 50.0,
        tokens: Tokens::default(),
    }
}
