//! Staff say what a run should have done, and the router learns it at once. Nothing else is learnt from.

mod eval_case;
mod live_router;
mod record;

pub use record::Correction;

pub(crate) use live_router::LiveRouter;
pub(crate) use record::{Corrected, all, find};

use crate::{
    Desk, DeskError, Staff,
    agent::{chooser::briefing::refund_under_way, router::Exam},
    orders,
    task::finished,
    traces,
};
use domain::{
    ids::RunId,
    trace::{Run, StepKind},
};

impl Desk {
    /// Replaces any earlier correction of the run. One that fails the exam is kept, but is not learnt from.
    pub async fn correct(&self, staff: &Staff, run: &RunId, correction: Correction) -> Result<Exam, DeskError> {
        let run = self.correctable(run).await?;
        let correction = correction.for_its_tool();
        let orders = orders::of_customer(&mut *self.read().await?, &run.customer).await?;
        if let Some(id) = correction.order.as_ref().filter(|id| orders.iter().all(|order| order.id != **id)) {
            return Err(DeskError::Invalid(format!("Order {id} is not this customer's.")));
        }
        let read = run.steps.iter().find(|step| step.kind == StepKind::Read);
        let thread = read.and_then(|step| serde_json::from_value(step.args["thread"].clone()).ok());
        let corrected = Corrected {
            correction,
            refund_under_way: refund_under_way(&thread.unwrap_or_default()),
            learnt: true,
            staff: staff.name().to_owned(),
            at: self.clock.now(),
            run: run.id,
            message: run.message,
            language: run.language,
        };
        // A browser that hangs up must not leave the router and the database disagreeing.
        let router = self.router.clone();
        finished(self.tasks.spawn(async move { router.learn(corrected).await })).await
    }

    /// The router forgets it too.
    pub async fn withdraw_correction(&self, _: &Staff, run: &RunId) -> Result<(), DeskError> {
        let (router, run) = (self.router.clone(), run.clone());
        finished(self.tasks.spawn(async move { router.forget(&run).await })).await
    }

    async fn correctable(&self, id: &RunId) -> Result<Run, DeskError> {
        match traces::load(&self.store, id).await? {
            None => Err(DeskError::NotFound("There is no such run.".to_owned())),
            Some(run) if !is_correctable(&run) => {
                Err(DeskError::Invalid("No model decided this run, so there is nothing to teach.".to_owned()))
            }
            Some(run) => Ok(run),
        }
    }
}

/// A button or a typed yes has no intent.
pub(crate) fn is_correctable(run: &Run) -> bool {
    run.intent.is_some()
}
