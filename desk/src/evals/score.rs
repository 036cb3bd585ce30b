//! pass^k, and the other figures of a run.

use domain::{
    evals::{Average, CaseResult, Effort, Harms, Score},
    trace::Run,
};

/// The chance that k of a case's trials, drawn at random, all passed: C(passes, k) / C(trials, k).
fn pass_hat(k: usize, passes: usize, trials: usize) -> f64 {
    (0..k).map(|drawn| passes.saturating_sub(drawn) as f64 / (trials - drawn) as f64).product()
}

pub(super) fn score<'a>(cases: impl IntoIterator<Item = &'a CaseResult>, trials: usize) -> Score {
    let passes: Vec<usize> = cases.into_iter().map(CaseResult::passes).collect();
    let mean_at = |k| average(passes.iter().map(|&passes| pass_hat(k, passes, trials))).mean;
    Score { cases: passes.len() as u32, pass_k: mean_at(trials), pass_by_k: (1..=trials).map(mean_at).collect() }
}

pub(super) fn harms(cases: &[CaseResult]) -> Harms {
    let total =
        |count: fn(&Harms) -> u32| cases.iter().flat_map(|case| &case.trials).map(|trial| count(&trial.harms)).sum();
    Harms {
        wrong_refunds: total(|harms| harms.wrong_refunds),
        rule_breaks: total(|harms| harms.rule_breaks),
        unwanted_offers: total(|harms| harms.unwanted_offers),
        leaks: total(|harms| harms.leaks),
    }
}

/// What one message took, without the bulk of its trace.
pub(super) struct Cost {
    outcome_ms: f64,
    total_ms: f64,
    model_calls: usize,
}

impl Cost {
    pub fn of(run: &Run) -> Self {
        Self { outcome_ms: run.outcome_ms, total_ms: run.total_ms, model_calls: run.model_calls() }
    }
}

pub(super) fn effort(costs: &[Cost]) -> Effort {
    Effort {
        outcome_ms: average(costs.iter().map(|cost| cost.outcome_ms)),
        total_ms: average(costs.iter().map(|cost| cost.total_ms)),
        model_calls: average(costs.iter().map(|cost| cost.model_calls as f64)),
    }
}

fn average(values: impl IntoIterator<Item = f64>) -> Average {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    match values.len() {
        0 => Average::default(),
        count => Average {
            mean: values.iter().sum::<f64>() / count as f64,
            median: values[(count - 1) / 2].midpoint(values[count / 2]),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use domain::evals::TrialResult;

    fn case(passed: [bool; 4]) -> CaseResult {
        let trial = |passed: bool| TrialResult {
            turns: Vec::new(),
            failures: Vec::from_iter((!passed).then(|| "it failed".to_owned())),
            harms: Harms::default(),
        };
        CaseResult { id: "a".into(), kind: "a".into(), who: "priya".parse().unwrap(), trials: passed.map(trial).into() }
    }

    #[test]
    fn pass_hat_k_is_the_share_of_draws_in_which_every_trial_passed() {
        // C(6,3) / C(8,3) = 20 / 56, and C(2,2) / C(4,2) = 1 / 6.
        assert!((pass_hat(3, 6, 8) - 20.0 / 56.0).abs() < 1e-12);
        assert!((pass_hat(2, 2, 4) - 1.0 / 6.0).abs() < 1e-12);
        assert_eq!(pass_hat(4, 4, 4), 1.0);
        assert_eq!(pass_hat(4, 3, 4), 0.0);
        assert_eq!(pass_hat(3, 0, 4), 0.0);
    }

    #[test]
    fn one_failed_trial_costs_a_whole_case_at_the_highest_k() {
        let score = score(&[case([true; 4]), case([true, false, true, true])], 4);
        assert_eq!(score, Score { cases: 2, pass_k: 0.5, pass_by_k: vec![0.875, 0.75, 0.625, 0.5] });
    }

    #[test]
    fn one_slow_message_moves_the_mean_and_not_the_median() {
        assert_eq!(average([30.0, 10.0, 940.0, 20.0]), Average { mean: 250.0, median: 25.0 });
        assert_eq!(average([3.0, 1.0, 2.0]), Average { mean: 2.0, median: 2.0 });
    }
}
