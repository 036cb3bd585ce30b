//! Writes down what a turn found, together with the refund's new status and the word to its customer.

use super::{
    outbox::{self, Payout, State},
    providers::{Remote, Standing},
};
use crate::{Desk, DeskError, conversations::Change, refunds::payment};
use domain::time::DAY_MS;

const PENDING_TOO_LONG_DAYS: i64 = 3;

pub(super) enum Finding {
    /// The provider has the refund.
    Found(Remote),
    /// The provider said no, and does not have it.
    Refused(String),
    /// Nothing is known for sure, and staff should hear why.
    Problem(String),
    Nothing,
}

pub(super) async fn settle(desk: &Desk, claimed: &Payout, finding: Finding) -> Result<(), DeskError> {
    let mut change = desk.change().await?;
    let Some(mut payout) = outbox::find(change.db(), &claimed.refund).await? else { return Ok(()) };
    // A later turn has newer news, or will have.
    if payout.turns != claimed.turns || payout.state == State::Failed {
        return Ok(());
    }
    let earlier_problem = payout.problem.take();
    match finding {
        Finding::Found(remote) => adopt(&mut change, &mut payout, remote).await?,
        Finding::Refused(words) => payout.fail(&mut change, words).await?,
        Finding::Problem(words) => payout.problem = Some(words),
        Finding::Nothing => {}
    }
    if let Some(problem) = payout.problem.as_ref().filter(|&problem| Some(problem) != earlier_problem.as_ref()) {
        tracing::warn!(refund = %payout.refund, "payout: {problem}");
    }
    payout.schedule(change.now);
    payout.save(change.db()).await?;
    change.commit().await
}

async fn adopt(change: &mut Change<'_>, payout: &mut Payout, remote: Remote) -> Result<(), DeskError> {
    payout.reference = Some(remote.id);
    match remote.standing {
        Standing::Failed(why) => payout.fail(change, format!("The provider could not pay it: {why}.")).await?,
        Standing::Paid | Standing::Pending(_) if payout.state == State::Paid => {}
        Standing::Paid => payout.succeed(change).await?,
        Standing::Pending(obstacle) => {
            let is_overdue = change.now.ms_since(payout.created_at) > PENDING_TOO_LONG_DAYS * DAY_MS;
            let overdue = is_overdue.then(|| format!("still pending after {PENDING_TOO_LONG_DAYS} days"));
            payout.state = State::Pending;
            payout.problem = obstacle.or(overdue).map(|why| format!("The provider has not paid it yet: {why}."));
        }
    }
    Ok(())
}

/// The caller saves the payout.
impl Payout {
    pub async fn succeed(&mut self, change: &mut Change<'_>) -> Result<(), DeskError> {
        (self.state, self.paid_at) = (State::Paid, Some(change.now));
        payment::issue(change, &self.refund).await
    }

    pub async fn fail(&mut self, change: &mut Change<'_>, why: String) -> Result<(), DeskError> {
        (self.state, self.failed_at, self.problem) = (State::Failed, Some(change.now), Some(why));
        payment::fail(change, &self.refund).await
    }
}
