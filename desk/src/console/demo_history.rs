//! Gives a demo shop a past, by really holding sample conversations.

use super::for_staff;
use crate::{
    Desk, DeskError, Staff,
    dialogue::{Consent, Routing},
    store::columns::new_id,
};
use domain::{
    dashboard::Filling,
    ids::CustomerId,
    inbox::{CaseAction, Decision},
    message::MessageText,
    trace::Outcome,
};
use serde::Deserialize;
use std::sync::LazyLock;
use tokio::sync::Mutex;

/// None is priya's or arjun's, whose orders stay as the README describes them.
static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let lines = include_str!("../../demo/history.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).expect("the demo's history is valid")).collect()
});

/// Two fillings at once would each hold every conversation.
static FILLING: Mutex<()> = Mutex::const_new(());

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    who: CustomerId,
    says: Vec<MessageText>,
    /// As `ask --no-router`, so that the router has a chooser to be compared with.
    #[serde(default)]
    no_router: bool,
    #[serde(default)]
    accepts: bool,
    #[serde(default)]
    approved: bool,
    helpful: Option<bool>,
    /// What staff write before they close it.
    staff_reply: Option<MessageText>,
}

impl Desk {
    /// Holds the sample conversations that the shop lacks, so a second call, or one after a break, doubles nothing.
    pub async fn fill_demo_history(&self, mut progress: impl FnMut(Filling)) -> Result<(), DeskError> {
        let only_a_demo = || DeskError::Invalid("Only a demo shop can be filled with sample history.".to_owned());
        let supervisor = self.demo_supervisor().ok_or_else(only_a_demo)?;
        let _alone = FILLING.lock().await;
        let missing = self.missing_samples().await?;
        if !missing.is_empty() {
            // Without the models, every sample would only land in the inbox.
            self.warm_up().await?;
        }
        for (held, sample) in missing.iter().enumerate() {
            self.hold(sample, &supervisor).await?;
            progress(filling(missing.len() - held - 1));
        }
        Ok(())
    }

    /// Goes on when the page that asked is closed.
    pub async fn fill_demo_history_for(&self, _: &Staff) -> Result<(), DeskError> {
        let desk = self.clone();
        let work = async move { desk.stopping.run_until_cancelled(desk.fill_demo_history(drop)).await };
        let stopped = || DeskError::Invalid("The desk stopped before the history was complete.".to_owned());
        self.tasks.spawn(work).await.ok().flatten().ok_or_else(stopped)?.map_err(for_staff)
    }

    pub(super) async fn demo_history_left(&self) -> Result<Option<Filling>, DeskError> {
        let left = if self.shop().settings.demo { self.missing_samples().await?.len() } else { 0 };
        Ok((left > 0).then(|| filling(left)))
    }

    async fn missing_samples(&self) -> Result<Vec<&'static Sample>, DeskError> {
        let mut missing = Vec::new();
        for sample in SAMPLES.iter() {
            let query = sqlx::query("SELECT id FROM conversations WHERE customer_id = $1 AND title = $2");
            let query = query.bind(sample.who.as_str()).bind(sample.says[0].as_str());
            missing.extend(query.fetch_optional(self.store().reader()).await?.is_none().then_some(sample));
        }
        Ok(missing)
    }

    async fn hold(&self, sample: &Sample, supervisor: &Staff) -> Result<(), DeskError> {
        let customer = self.customer(&sample.who).await?;
        let routing = if sample.no_router { Routing::ChooserOnly } else { Routing::Router };
        let mut dialogue = self.dialogue(&customer, routing).await?;
        for text in &sample.says {
            dialogue.say(text.clone()).await?;
            dialogue.settle(Consent { yes: sample.accepts, approve: false }).await?;
        }
        for refund in dialogue.awaiting_approval().await?.iter().filter(|_| sample.approved) {
            self.decide(supervisor, &refund.id, Decision::Approve).await?;
        }
        let Some(run) = dialogue.runs().iter().rfind(|run| run.outcome != Outcome::Courtesy) else { return Ok(()) };
        if let Some(helpful) = sample.helpful {
            self.rate(&customer, &run.conversation, &run.id, helpful).await?;
        }
        if let Some(reply) = &sample.staff_reply {
            for action in [CaseAction::Write(reply.clone()), CaseAction::Close] {
                self.act(supervisor, &run.conversation, new_id(), action).await?;
            }
        }
        Ok(())
    }
}

fn filling(left: usize) -> Filling {
    Filling { done: (SAMPLES.len() - left) as u32, total: SAMPLES.len() as u32 }
}
