//! The desk as a customer meets it: a running server, the chat page's endpoints, and a supervisor who approves.

use super::{
    cases::{Answer, Case},
    counter::Counter,
};
use crate::{
    site::{Browser, Chat, Purchase, Rig, Site},
    times::ms_since,
};
use anyhow::Result;
use desk::models::ModelSettings;
use domain::{
    chat::{Choice, Input},
    inbox::Decision,
    refund::Status,
};
use serde::Deserialize;
use std::{path::Path, time::Instant};

/// The three that the reference knows, and one for the customer who warms each server up.
const ORDERS: [(&str, &str, &str, &str, i64, i64); 4] = [
    ("4471", "priya", "Wireless earphones", "electronics", 2_499, 4),
    ("3918", "priya", "Wireless earphones", "electronics", 1_999, 50),
    ("5208", "arjun", "Jute bag, large", "home", 499, 6),
    ("8830", EARLY_BIRD, "Clay teapot", "home", 650, 2),
];
const EARLY_BIRD: &str = "early-bird";
/// The router is sure of it, so it leaves no prompt in a chat model's cache.
const WARM_UP: &str = "The teapot in order 8830 arrived broken, please refund it";
const SUPERVISOR: &str = "Supervisor";

pub struct DeskAgent<'a> {
    /// Each message gets a copy, as each gets a fresh database from the Python agents.
    original: Site,
    supervisor: Browser,
    counter: &'a Counter,
}

#[derive(Deserialize)]
struct Listed {
    order_id: String,
    amount_minor: i64,
    status: Status,
}

impl<'a> DeskAgent<'a> {
    pub async fn start(rig: &Rig, counter: &'a Counter, models: &ModelSettings, policies: &Path) -> Result<Self> {
        let site = Site::init(rig, counter.host.clone(), models).await?;
        let purchases = ORDERS.map(|(order, customer, item, category, rupees, delivered_days_ago)| Purchase {
            order: order.into(),
            customer: customer.into(),
            item,
            category,
            rupees,
            delivered_days_ago,
        });
        site.take_policies_from(policies)?;
        site.import(&purchases).await?;
        site.add_supervisor(SUPERVISOR).await?;
        site.prepare(EARLY_BIRD).await?;
        let server = site.serve().await?;
        let supervisor = site.supervisor(SUPERVISOR).await?;
        server.kill().await?;
        Ok(Self { original: site, supervisor, counter })
    }

    /// The Python agents refund without asking, so the whole reply includes the customer's yes and the approval.
    pub async fn answer(&self, case: &Case) -> Result<Answer> {
        let site = self.original.copy()?;
        let warm_up = async {
            let server = site.serve().await?;
            Chat::open(&site.customer(EARLY_BIRD).await?).await?.say(WARM_UP).await?;
            anyhow::Ok((server, Chat::open(&site.customer(&case.who).await?).await?))
        };
        let (server, mut chat) = self.counter.uncounted(warm_up).await?;

        let start = Instant::now();
        let turn = chat.say(&case.text).await?;
        for offer in turn.cards.iter().filter(|card| card.status == Status::Offered) {
            let accepted = chat.turn(Input::Choice(Choice::Answer { refund: offer.id.clone(), accept: true })).await?;
            if accepted.cards.iter().any(|card| card.status == Status::AwaitingApproval) {
                self.supervisor.at(&site).decide(&offer.id, &Decision::Approve).await?;
            }
        }
        let whole_ms = ms_since(start);

        server.kill().await?;
        let ledger: Vec<Listed> = serde_json::from_str(&site.run(&["refunds", "list", "--json"]).await?)?;
        let granted = ledger.into_iter().filter(|it| matches!(it.status, Status::Approved | Status::Issued));
        Ok(Answer {
            reply: turn.sentences.join(" "),
            error: None,
            refunds: granted.map(|refund| (refund.order_id, refund.amount_minor)).collect(),
            outcome_ms: turn.outcome_ms.unwrap_or(whole_ms),
            first_sentence_ms: turn.first_sentence_ms.unwrap_or(whole_ms),
            whole_ms,
        })
    }
}
