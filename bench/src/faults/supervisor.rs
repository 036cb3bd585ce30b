//! Supervisors, who race each other to the same refunds and conversations.

use super::World;
use crate::site::{Browser, Refused};
use anyhow::Result;
use desk::store::columns::new_id;
use domain::{
    ids::MessageId,
    inbox::{Approval, CaseAction, Decision, HandOver},
    payouts::{PayoutAction, PayoutBoard},
};
use fastrand::Rng;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::time::sleep;

pub(super) struct Supervisor<'a> {
    world: &'a World,
    browser: Browser,
    rng: Rng,
}

#[derive(Deserialize)]
struct Queue {
    waiting: Vec<Approval>,
}

impl<'a> Supervisor<'a> {
    pub async fn sign_in(world: &'a World, name: &str, rng: Rng) -> Result<Self> {
        Ok(Self { world, browser: world.site.supervisor(name).await?, rng })
    }

    /// It ends only with an error.
    pub async fn work(&mut self) -> Result<()> {
        loop {
            self.see_to_refunds(3).await?;
            self.look_into_a_case().await?;
        }
    }

    pub async fn see_to_refunds(&mut self, most: usize) -> Result<()> {
        let witness = &self.world.witness;
        for Approval { refund, .. } in self.call::<Queue>("approvals", json!({})).await?.waiting.into_iter().take(most)
        {
            witness.sees(&refund);
            let approves = self.rng.u8(..6) > 0;
            witness.note(|seen| approves && seen.approvals.insert(refund.id.clone()));
            let decision =
                if approves { Decision::Approve } else { Decision::Decline { note: "Not this time.".parse()? } };
            witness.sees(&witness.insist(async || self.browser.decide(&refund.id, &decision).await).await?.refund);
        }
        // "Try now" spares the wait for the turn that a killed server had claimed.
        let board: PayoutBoard = self.call("payouts", json!({})).await?;
        let mut unpaid = [board.troubled, board.under_way].concat();
        self.rng.shuffle(&mut unpaid);
        for payout in unpaid.into_iter().take(most) {
            self.attempt("act-on-payout", json!({ "refund": payout.refund, "action": PayoutAction::TryNow })).await?;
        }
        Ok(())
    }

    /// Takes the newest, whose customer is likely still writing, and gives it back without a word.
    async fn look_into_a_case(&mut self) -> Result<()> {
        let newest = self.call::<Vec<HandOver>>("hand-overs", json!({})).await?.pop();
        let ending = if self.rng.bool() { CaseAction::HandBack } else { CaseAction::Close };
        for action in [CaseAction::Take, ending] {
            if let Some(HandOver { conversation, .. }) = &newest {
                let id: MessageId = new_id();
                self.attempt("act", json!({ "conversation": conversation, "id": id, "action": action })).await?;
            }
            sleep(Duration::from_millis(self.rng.u64(20..120))).await;
        }
        Ok(())
    }

    /// For what a colleague may have got to first.
    async fn attempt(&self, function: &str, arguments: Value) -> Result<()> {
        match self.call::<Value>(function, arguments).await {
            Err(error) if error.downcast_ref::<Refused>().is_none_or(|refused| refused.status != 400) => Err(error),
            _ => Ok(()),
        }
    }

    async fn call<T: DeserializeOwned>(&self, function: &str, arguments: Value) -> Result<T> {
        let function = format!("staff/{function}");
        let answer = self.world.witness.insist(async || self.browser.call(&function, arguments.clone()).await).await?;
        Ok(serde_json::from_value(answer)?)
    }
}
