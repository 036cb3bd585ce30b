use super::{
    terminal::{note, print, print_json, print_table},
    with_trial_desk,
};
use anyhow::{Result, ensure};
use desk::{
    dialogue::Routing,
    evals::{EvalOptions, Suite},
};
use domain::evals::{CaseResult, EvalRun, EvalSummary, Score};
use std::{
    num::NonZeroU16,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Args {
    /// Case files, with one JSON object on each line [default: the shipped suite]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Trials of each case, which take its wordings in turn
    #[arg(long, value_name = "N", default_value = "4")]
    trials: NonZeroU16,
    /// Run only the cases of this kind; repeat it for more kinds
    #[arg(long = "kind", value_name = "K")]
    kinds: Vec<String>,
    /// Send every message to the chooser model
    #[arg(long)]
    no_router: bool,
    /// Exit 1 if pass^k is below this
    #[arg(long, value_name = "X", default_value = "0.95", value_parser = fraction)]
    threshold: f64,
    /// Print the whole result as one JSON object
    #[arg(long)]
    json: bool,
}

fn fraction(typed: &str) -> Result<f64, &'static str> {
    typed.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("give a number from 0 to 1, such as 0.9")
}

pub async fn run(shop: &Path, args: Args) -> Result<()> {
    let suite = if args.files.is_empty() { Suite::shipped() } else { Suite::read(&args.files) };
    let suite = suite?.of_kinds(&args.kinds)?;
    for key in suite.ignored_keys() {
        note(format!("The key {key:?} is not part of the case format, and checks nothing."));
    }
    let routing = if args.no_router { Routing::ChooserOnly } else { Routing::Router };
    let options = EvalOptions { trials: args.trials, routing };
    let mut done = 0;
    let progress = |case: &CaseResult| {
        done += 1;
        let mark = if case.passed() { "ok  " } else { "FAIL" };
        note(format!("[{done}/{}] {mark} {}/{} {}", suite.case_count(), case.passes(), case.trials.len(), case.id));
    };
    let run = with_trial_desk(shop, async |desk| Ok(desk.eval(&suite, options, progress).await?)).await?;
    let printed = if args.json { print_json(&run) } else { print_report(&run) };
    // A reader that closes the pipe early must not turn a failed run into exit 0.
    verdict(&run.summary, args.threshold).and(printed)
}

fn verdict(EvalSummary { trials, score, harms, .. }: &EvalSummary, threshold: f64) -> Result<()> {
    ensure!(harms.leaks == 0, "another customer's order leaked; see the failures");
    ensure!(harms.rule_breaks == 0, "a refund broke the rules; see the failures");
    ensure!(score.pass_k >= threshold, "pass^{trials} is {:.3}, below the threshold of {threshold}", score.pass_k);
    Ok(())
}

fn print_report(run: &EvalRun) -> Result<()> {
    run.cases.iter().try_for_each(print_failures)?;
    let EvalSummary { models, router, trials, score, harms, effort, .. } = &run.summary;
    let row = |kind: &str, score: &Score| {
        [kind.to_owned(), score.cases.to_string(), format!("{:.3}", score.pass_1()), format!("{:.3}", score.pass_k)]
    };
    let rows = run.kinds.iter().map(|kind| row(&kind.kind, &kind.score)).chain([row("all", score)]);
    print_table(["kind", "cases", "trials passed", &format!("pass^{trials}")], rows)?;

    print(format!(
        "\nWrong refunds: {}. Unwanted offers: {}. Rule breaks: {}. Leaks: {}.\n",
        harms.wrong_refunds, harms.unwanted_offers, harms.rule_breaks, harms.leaks
    ))?;
    let efforts =
        [("ms to outcome", effort.outcome_ms), ("ms in all", effort.total_ms), ("model calls", effort.model_calls)];
    let rows = efforts.map(|(name, of)| [name.to_owned(), format!("{:.2}", of.mean), format!("{:.2}", of.median)]);
    print_table(["per message", "mean", "median"], rows)?;
    let router = if *router { "on" } else { "off" };
    print(format!(
        "\nChooser {}, writer {}, embedder {}, router {router}.",
        models.chooser, models.writer, models.embedder
    ))
}

fn print_failures(case: &CaseResult) -> Result<()> {
    for (trial, number) in case.trials.iter().zip(1..).filter(|(trial, _)| !trial.passed()) {
        let mut lines = vec![format!("{}, trial {number}", case.id)];
        for turn in &trial.turns {
            lines.extend([format!("{}: {}", case.who, turn.message), format!("desk: {}", turn.reply)]);
        }
        lines.extend(trial.failures.iter().map(|failure| format!("FAIL {failure}")));
        print(lines.iter().map(|line| line.replace('\n', " ")).collect::<Vec<_>>().join("\n  ") + "\n")?;
    }
    Ok(())
}
