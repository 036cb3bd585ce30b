//! One run, from the shop's own traces or from an eval's.

use super::{
    names,
    plot::{Scale, Unit},
    run_list::badges,
    step_view,
    units::{self, duration, number},
};
use crate::{Desk, DeskError, Staff, traces};
use domain::{
    ids::RunId,
    runs::{Named, RunView},
    trace::{Run, StepKind},
};

impl Desk {
    pub async fn run_view(&self, _: &Staff, id: &RunId) -> Result<RunView, DeskError> {
        let run = traces::load(self.store(), id).await?.ok_or_else(no_such_run)?;
        let [earlier, listed, later] = traces::around(self.store(), &run).await?;
        let listed = listed.ok_or_else(no_such_run)?;
        let neighbours = [("Earlier turn", earlier), ("Later turn", later)].into_iter();
        Ok(RunView {
            conversation: Some(run.conversation.clone()),
            neighbours: neighbours.filter_map(|(name, run)| Some(Named::new(name, run?.id.as_str()))).collect(),
            ..self.view_of(&run, listed.customer_name.as_deref().unwrap_or("Guest"), listed.helpful)
        })
    }

    pub async fn eval_run_view(&self, staff: &Staff, id: &RunId) -> Result<RunView, DeskError> {
        let run = self.eval_trace(staff, id).await?.ok_or_else(no_such_run)?;
        Ok(self.view_of(&run, run.customer.as_str(), None))
    }

    fn view_of(&self, run: &Run, customer: &str, helpful: Option<bool>) -> RunView {
        let ends = run.steps.iter().map(|step| step.start_ms + step.ms);
        let scale = Scale::reaching(ends.fold(run.total_ms, f64::max), Unit::Ms);
        let failed = |kind| run.steps.iter().filter(|step| step.kind == kind && step.error.is_some()).count() as u64;
        let (prompt, completion) = run.steps.iter().fold((0, 0), |(prompt, completion), step| {
            (prompt + u64::from(step.tokens.prompt), completion + u64::from(step.tokens.completion))
        });
        RunView {
            id: run.id.clone(),
            conversation: None,
            message: run.message.clone(),
            reply: run.reply.clone(),
            language: run.language.to_string(),
            badges: badges(run.outcome, failed(StepKind::Tool), failed(StepKind::Check), helpful),
            facts: vec![
                Named::new("Customer", customer),
                Named::new("Started", units::instant(self.clock(), run.started_at)),
                Named::new("Intent", run.intent.map_or(units::NONE, |intent| intent.as_str())),
                Named::new("Decided by", names::source(run.decided_by)),
                Named::new("Time to outcome", duration(run.outcome_ms)),
                Named::new("Time to reply", duration(run.total_ms)),
                Named::new("Model calls", number(run.model_calls() as u64)),
                Named::new("Tokens", step_view::tokens(prompt, completion)),
            ],
            ticks: scale.ticks(),
            outcome_at: scale.length(run.outcome_ms),
            steps: run.steps.iter().map(|step| step_view::of(step, &scale)).collect(),
            neighbours: Vec::new(),
        }
    }
}

fn no_such_run() -> DeskError {
    DeskError::NotFound("There is no such run.".to_owned())
}
