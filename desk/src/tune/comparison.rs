//! How the present chooser and a tuned one did on the same messages, and whether the tuned one may take over.

use crate::{
    Desk, DeskError,
    store::columns::{Columns, new_id},
};
use domain::{evals::Harms, ids::EvalRunId, time::Moment};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub when: Moment,
    pub base: Contender,
    pub tuned: Contender,
    pub held_out: Part,
    pub suite: Part,
    /// The held-out messages once more, by language.
    pub languages: Vec<Tally>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Contender {
    pub model: String,
    pub digest: String,
    /// Held-out messages that got the right tool, whatever its arguments.
    pub right_tool: u32,
    /// Means over the held-out messages.
    pub prompt_tokens: u32,
    pub completion_tokens: u32,
    pub eval_run: EvalRunId,
    pub harms: Harms,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub kinds: Vec<Tally>,
    pub flipped: Vec<Flip>,
}

/// How many of a kind there are, and how many each model got right.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub kind: String,
    pub count: u32,
    pub base: u32,
    pub tuned: u32,
}

/// A message that one model got right and the other wrong.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flip {
    pub kind: String,
    pub message: String,
    /// Whether it was the tuned model that got it right.
    pub fixed: bool,
    /// What the other did.
    pub mistake: String,
}

/// Right, or what was wrong.
pub(super) type Mark = Result<(), String>;

impl Part {
    pub(super) fn add(&mut self, kind: &str, message: &str, base: &Mark, tuned: &Mark) {
        if self.kinds.iter().all(|tally| tally.kind != kind) {
            self.kinds.push(Tally { kind: kind.to_owned(), ..Tally::default() });
        }
        for tally in self.kinds.iter_mut().filter(|tally| tally.kind == kind) {
            tally.count += 1;
            tally.base += u32::from(base.is_ok());
            tally.tuned += u32::from(tuned.is_ok());
        }
        if let (Ok(()), Err(mistake)) | (Err(mistake), Ok(())) = (base, tuned) {
            let (kind, message, mistake) = (kind.to_owned(), message.to_owned(), mistake.clone());
            self.flipped.push(Flip { kind, message, fixed: tuned.is_ok(), mistake });
        }
    }

    pub fn total(&self) -> Tally {
        let sum = |count: fn(&Tally) -> u32| self.kinds.iter().map(count).sum();
        Tally { kind: "all".to_owned(), count: sum(|it| it.count), base: sum(|it| it.base), tuned: sum(|it| it.tuned) }
    }
}

impl Comparison {
    pub fn parts(&self) -> [(&'static str, &Part); 2] {
        [("held-out messages", &self.held_out), ("eval cases", &self.suite)]
    }

    /// Why the tuned model may not take over. Being worse on a kind in `despite` is let pass; nothing else is.
    pub fn objections(&self, despite: &[String]) -> Vec<String> {
        let mut objections = Vec::new();
        let (held_out, suite) = (self.held_out.total(), self.suite.total());
        let (base, tuned) = (held_out.base + suite.base, held_out.tuned + suite.tuned);
        if tuned <= base {
            objections.push(format!("it is not better overall: {tuned} right against {base}"));
        }
        for (name, part) in self.parts() {
            let worse = part.kinds.iter().filter(|it| it.tuned < it.base && !despite.contains(&it.kind));
            objections.extend(worse.map(|Tally { kind, count, base, tuned }| {
                format!("it is worse on {kind}: {tuned} of {count} {name} against {base}")
            }));
        }
        let (base, tuned) = (self.base.harms, self.tuned.harms);
        if tuned.leaks > base.leaks || tuned.rule_breaks > base.rule_breaks {
            objections.push("it leaked an order or broke a refund rule more often".to_owned());
        }
        objections
    }
}

impl Desk {
    pub async fn last_comparison(&self) -> Result<Option<Comparison>, DeskError> {
        let query = sqlx::query("SELECT comparison FROM chooser_comparisons ORDER BY id DESC LIMIT 1");
        query.fetch_optional(self.store.reader()).await?.map(|row| row.json("comparison")).transpose()
    }

    pub(super) async fn save_comparison(&self, comparison: &Comparison) -> Result<(), DeskError> {
        let mut tx = self.store.write().await?;
        let query = sqlx::query("INSERT INTO chooser_comparisons (id, comparison) VALUES ($1, $2)");
        query.bind(new_id::<String>()).bind(serde_json::to_string(comparison)?).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}
