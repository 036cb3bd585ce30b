//! Three accounts of one run: the desk's records, the payment provider's books, and what people saw.

pub use super::witness::Seen;

use super::World;
use crate::site::{Purchase, Site};
use anyhow::Result;
use desk::Desk;
use domain::{chat::Body, ids::ConversationId, refund::Refund};
use stand_ins::payments::Recorded;
use std::collections::{BTreeMap, HashMap};

#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// By order number.
    pub purchases: HashMap<String, Purchase>,
    pub ledger: Vec<Refund>,
    pub conversations: BTreeMap<ConversationId, Conversation>,
    pub payments: Vec<Recorded>,
    pub seen: Seen,
    /// Messages without an answer yet.
    pub waiting_messages: i64,
    /// Payouts whose request may have left, and whose outcome the desk does not know.
    pub payouts_in_doubt: i64,
    /// Sentences of the writer's that the check held back, and calls to the chooser.
    pub withheld_sentences: i64,
    pub chooser_runs: i64,
}

#[derive(Debug, Clone, Default)]
pub struct Conversation {
    pub events: Vec<Body>,
    /// Each message that a finished run took up.
    pub answered: Vec<String>,
    pub is_with_staff: bool,
}

impl Evidence {
    /// The ledger and the books are read after the witness, and so hold at least all that it saw.
    pub(super) async fn gather(world: &World, site: &Site) -> Result<Self> {
        let purchases = world.purchases.iter().flatten().map(|it| (it.order.clone(), it.clone())).collect();
        let mut evidence = Self { purchases, seen: world.witness.so_far(), ..Self::default() };
        site.inside(async |desk| evidence.read(desk).await).await?;
        evidence.payments = world.provider.books().refunds.clone();
        Ok(evidence)
    }

    async fn read(&mut self, desk: &Desk) -> Result<()> {
        let db = desk.store().reader();
        let pairs = |query: &'static str| sqlx::query_as::<_, (String, String)>(query).fetch_all(db);
        for (id, body) in pairs("SELECT conversation_id, body FROM events ORDER BY id").await? {
            self.conversation(&id)?.events.push(serde_json::from_str(&body)?);
        }
        for (id, message) in pairs("SELECT conversation, message FROM runs JOIN run_records ON run = id").await? {
            self.conversation(&id)?.answered.extend(message.lines().map(str::to_owned));
        }
        let held = "SELECT conversation_id, taken_by FROM hand_overs WHERE ended_at IS NULL AND taken_by IS NOT NULL";
        for (id, _) in pairs(held).await? {
            self.conversation(&id)?.is_with_staff = true;
        }
        self.ledger = desk.ledger().await?;
        let counts = "SELECT (SELECT COUNT(*) FROM messages WHERE answered = 0),
                             (SELECT COUNT(*) FROM payouts WHERE state = 'sent'),
                             (SELECT CAST(COALESCE(SUM(withheld), 0) AS BIGINT) FROM runs),
                             (SELECT COUNT(*) FROM runs WHERE decided_by = 'chooser')";
        (self.waiting_messages, self.payouts_in_doubt, self.withheld_sentences, self.chooser_runs) =
            sqlx::query_as(counts).fetch_one(db).await?;
        Ok(())
    }

    fn conversation(&mut self, id: &str) -> Result<&mut Conversation> {
        Ok(self.conversations.entry(id.parse()?).or_default())
    }
}
