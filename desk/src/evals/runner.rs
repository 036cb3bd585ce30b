//! Runs a suite, scores it and stores the result.

use super::{
    case::Case,
    grade::grade,
    score::{Cost, effort, harms, score},
    storage,
    suite::Suite,
    trial::Stage,
    turn::Turn,
};
use crate::{Desk, DeskError, dialogue::Routing, store::columns::new_id};
use domain::{
    evals::{CaseResult, EvalModels, EvalRun, EvalSummary, KindResult, TrialResult, TurnResult},
    trace::{Outcome, Run},
};
use std::num::NonZeroU16;

#[derive(Debug, Clone, Copy)]
pub struct EvalOptions {
    pub trials: NonZeroU16,
    pub routing: Routing,
}

/// What a run keeps of its trials, besides their results.
#[derive(Default)]
struct Kept {
    costs: Vec<Cost>,
    failed_traces: Vec<Run>,
}

impl Desk {
    /// Only the result touches this shop: every trial has a temporary one. `on_case` hears of each case as it ends.
    pub async fn eval(
        &self,
        suite: &Suite,
        options: EvalOptions,
        mut on_case: impl FnMut(&CaseResult),
    ) -> Result<EvalRun, DeskError> {
        self.check_ready(suite).await?;

        let when = self.clock().moment(self.clock().now());
        let (mut cases, mut kept) = (Vec::new(), Kept::default());
        for case in &suite.cases {
            let result = self.eval_case(case, options, &mut kept).await?;
            on_case(&result);
            cases.push(result);
        }

        let trials = options.trials.get();
        let of_kind = |kind: &str| KindResult {
            kind: kind.to_owned(),
            score: score(cases.iter().filter(|case| case.kind == kind), trials.into()),
        };
        let kinds = suite.kinds().into_iter().map(of_kind).collect();
        let models = self.models().settings().clone();
        let summary = EvalSummary {
            id: new_id(),
            when,
            suite: suite.name.clone(),
            models: EvalModels { chooser: models.chooser, writer: models.writer, embedder: models.embedder },
            router: matches!(options.routing, Routing::Router),
            trials: trials.into(),
            score: score(&cases, trials.into()),
            harms: harms(&cases),
            effort: effort(&kept.costs),
        };
        let run = EvalRun { summary, kinds, cases };
        storage::save(self.store(), &run, &kept.failed_traces).await?;
        Ok(run)
    }

    /// Whatever would stop the run should do so now, not after an hour of other cases.
    async fn check_ready(&self, suite: &Suite) -> Result<(), DeskError> {
        for (position, case) in suite.cases.iter().enumerate() {
            if !suite.cases[..position].iter().any(|earlier| earlier.who == case.who && earlier.shop == case.shop) {
                Stage::set(self, case).await?.close().await;
            }
        }
        // Training the router can take a while, and would hide a missing writer until then.
        self.models().warm_up().await?;
        self.warm_up().await
    }

    async fn eval_case(&self, case: &Case, options: EvalOptions, kept: &mut Kept) -> Result<CaseResult, DeskError> {
        let mut trials = Vec::new();
        for trial in 0..options.trials.get() {
            let script = case.wording(trial.into());
            let stage = Stage::set(self, case).await?;
            let observed = stage.play(case, script, options.routing).await?;
            stage.close().await;
            if observed.turns.iter().any(|run| run.outcome == Outcome::Failed) {
                // If Ollama has gone, the rest would measure only that.
                self.models().warm_up().await?;
            }
            let grade = grade(case, &observed);
            let typed = observed.turns.iter().zip(script).filter(|(_, turn)| matches!(turn, Turn::Say(_)));
            kept.costs.extend(typed.map(|(run, _)| Cost::of(run)));
            let turn =
                |run: &Run| TurnResult { message: run.message.clone(), reply: run.reply.clone(), run: run.id.clone() };
            let turns = observed.turns.iter().map(turn).collect();
            if !grade.failures.is_empty() {
                kept.failed_traces.extend(observed.turns);
            }
            trials.push(TrialResult { turns, failures: grade.failures, harms: grade.harms });
        }
        Ok(CaseResult { id: case.id.clone(), kind: case.kind.clone(), who: case.who.clone(), trials })
    }
}
