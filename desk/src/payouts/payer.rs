//! Works the outbox. Each turn at a payout first asks the provider what it has, and sends only what is missing there.
//!
//! No lock is held across a request. Any number of processes may do this at once: a turn is claimed in the database,
//! and should two overlap all the same, they send the same key.

use super::{
    Provider, holds,
    outbox::{self, Payout, State},
    providers::{Call, Client, Remote, Trouble},
    settle::{Finding, settle},
};
use crate::{
    Desk, DeskError, orders,
    refunds::{ledger, payment},
    store::{Connection, columns::word},
    switches::{self, Switch},
};
use domain::{
    ids::RefundId,
    refund::Status,
    time::{DAY_MS, UnixMs},
};

/// How long a turn is one process's own. It outlasts the turn's requests, and ends by itself if the process dies.
const LEASE_MS: i64 = 90_000;
/// A request that the provider does not list this long after it was last sent never arrived.
const LOST_AFTER_MS: i64 = DAY_MS;

pub struct Payer {
    desk: Desk,
    client: Client,
}

impl Desk {
    /// `None` for a shop that pays through no provider. `environment` gives a variable's value.
    pub fn payer(&self, environment: impl Fn(&str) -> Option<String>) -> Result<Option<Payer>, DeskError> {
        if self.scratch_dir.is_some() {
            return Ok(None);
        }
        let key = |variable: &str| Some(environment(variable)?.trim().to_owned()).filter(|key| !key.is_empty());
        if self.shop.settings.demo {
            return match Provider::ALL.into_iter().flat_map(Provider::key_variables).find(|name| key(name).is_some()) {
                Some(name) => Err(DeskError::Setup(format!("a demo shop takes no payment keys; unset {name}"))),
                None => Ok(None),
            };
        }
        let settings = &self.shop.settings.payouts;
        let Some(provider) = settings.provider else { return Ok(None) };
        Ok(Some(Payer { desk: self.clone(), client: Client::new(provider, settings.base_url.as_ref(), key)? }))
    }
}

impl Payer {
    /// Takes one turn at each payout that is due.
    pub async fn pay_due(&self) -> Result<(), DeskError> {
        let began = self.desk.clock.now();
        while !self.desk.stopping.is_cancelled()
            && let Some(payout) = self.claim(began).await?
        {
            let Some(call) = &payout.call else { continue };
            let finding = match self.turn(&payout, call).await {
                Ok(finding) => finding,
                Err(Stop::Provider(trouble)) => Finding::Problem(trouble.words),
                Err(Stop::Desk(error)) => return Err(error),
            };
            settle(&self.desk, &payout, finding).await?;
        }
        Ok(())
    }

    async fn claim(&self, began: UnixMs) -> Result<Option<Payout>, DeskError> {
        // Nearly always nothing is due, and finding that out needs no lock.
        if self.next_due(&mut *self.desk.read().await?, began).await?.is_none() {
            return Ok(None);
        }
        let mut change = self.desk.change().await?;
        let Some(mut payout) = self.next_due(change.db(), began).await? else { return Ok(None) };
        payout.turns += 1;
        payout.next_turn_at = Some(UnixMs(change.now.0 + LEASE_MS));
        payout.save(change.db()).await?;
        change.commit().await?;
        Ok(Some(payout))
    }

    /// A new payout does not wait behind a long round of looks at paid ones.
    async fn next_due(&self, db: &mut Connection, began: UnixMs) -> Result<Option<Payout>, DeskError> {
        let query =
            "SELECT * FROM payouts WHERE next_turn_at <= $1 AND (next_turn_at <= $2 OR turns = 0) AND provider = $3
                     ORDER BY CASE WHEN state = 'paid' THEN 1 ELSE 0 END, next_turn_at LIMIT 1";
        let query = sqlx::query(query).bind(self.desk.clock.now().0).bind(began.0).bind(word(&self.client.provider));
        query.fetch_optional(db).await?.as_ref().map(Payout::from_row).transpose()
    }

    async fn turn(&self, payout: &Payout, call: &Call) -> Result<Finding, Stop> {
        let (client, provider) = (&self.client, call.provider);
        // The provider forgets a key after a day, so the key alone does not make a resend safe.
        let listed = client.refunds_of(&call.payment_id).await?;
        if let Some(ours) = own_among(&listed, &payout.refund) {
            return Ok(Finding::Found(ours));
        }
        if matches!(payout.state, State::Pending | State::Paid | State::Failed) {
            return Ok(Finding::Problem(format!("{provider} no longer lists this refund. Look for it there.")));
        }
        let currency = client.currency_of(&call.payment_id).await?;
        if let Some(finding) = self.clear_to_send(payout, call, &listed, &currency).await? {
            return Ok(finding);
        }
        match client.send(call).await {
            Ok(remote) => Ok(Finding::Found(remote)),
            // "Already refunded" may mean that an earlier try has just gone through.
            Err(Trouble { words, is_refusal: true }) => {
                let listed = client.refunds_of(&call.payment_id).await?;
                Ok(own_among(&listed, &payout.refund).map_or(Finding::Refused(words), Finding::Found))
            }
            Err(trouble) => Err(trouble.into()),
        }
    }

    /// Marks the payout as sent, durably and before it is, or gives the reason not to send it.
    async fn clear_to_send(
        &self,
        claimed: &Payout,
        call: &Call,
        listed: &[Remote],
        currency: &str,
    ) -> Result<Option<Finding>, DeskError> {
        let mut change = self.desk.change().await?;
        let current = outbox::find(change.db(), &claimed.refund).await?;
        let Some(mut payout) = current.filter(|now| (now.turns, now.state) == (claimed.turns, claimed.state)) else {
            return Ok(Some(Finding::Nothing));
        };
        let is_lost = payout.last_sent_at.is_some_and(|at| change.now.ms_since(at) > LOST_AFTER_MS);
        if payout.state == State::Unchecked || is_lost {
            payout.state = State::Queued;
            payout.save(change.db()).await?;
        }
        let mut refund = ledger::find(change.db(), &payout.refund).await?;
        let order = orders::require(change.db(), &refund.customer, &refund.order).await?;
        let paused = switches::is_on(change.db(), Switch::PayoutsPaused).await?;
        if payout.state == State::Queued && !paused {
            payment::reconsider(&mut change, &mut refund).await?;
        }
        let hold = match paused || refund.status != Status::Approved {
            true => Some(Finding::Nothing),
            false => {
                holds::reason(change.db(), payout.state, call, &order, listed, currency).await?.map(Finding::Problem)
            }
        };
        if hold.is_none() {
            (payout.state, payout.last_sent_at) = (State::Sent, Some(change.now));
            payout.save(change.db()).await?;
        }
        change.commit().await?;
        Ok(hold)
    }
}

/// Why a turn ended early.
enum Stop {
    Provider(Trouble),
    Desk(DeskError),
}

impl From<Trouble> for Stop {
    fn from(trouble: Trouble) -> Self {
        Self::Provider(trouble)
    }
}

impl From<DeskError> for Stop {
    fn from(error: DeskError) -> Self {
        Self::Desk(error)
    }
}

fn own_among(listed: &[Remote], refund: &RefundId) -> Option<Remote> {
    listed
        .iter()
        .filter(|remote| remote.ours.as_ref() == Some(refund))
        .min_by_key(|remote| remote.has_failed())
        .cloned()
}
