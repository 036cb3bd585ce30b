use super::{
    models::meter,
    terminal::{note, print, print_json, print_table},
    with_trial_desk,
};
use anyhow::Result;
use desk::{
    Desk,
    evals::Suite,
    models::ModelSettings,
    tune::{Comparison, ExportOptions, Folder, Switched, Tally},
};
use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

const NOTE_EVERY: usize = 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the training and held-out files into the shop's tune folder, and print that folder
    Export {
        /// Shipped examples to train on, besides the shop's corrections. Fewer train sooner, and less well
        #[arg(long, value_name = "N", default_value = "8500")]
        examples: NonZeroUsize,
        /// Shipped examples to keep out of training
        #[arg(long, value_name = "N", default_value = "400")]
        held_out: NonZeroUsize,
    },
    /// Create the trained model in Ollama, and print its name
    Register,
    /// Run the shop's chooser and a tuned one on the held-out messages and the eval suite
    Compare {
        /// The tuned model [default: the one last registered]
        #[arg(value_parser = ModelSettings::parse_name)]
        model: Option<String>,
        /// A case file to use in place of the shipped suite; repeat it for more
        #[arg(long = "cases", value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Print the whole comparison as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Make the model last compared the shop's chooser, if it is better overall and worse on no kind
    Promote {
        /// Accept that it is worse on this kind; repeat it for more
        #[arg(long, value_name = "KIND")]
        despite: Vec<String>,
    },
    /// Go back to the chooser that the last promotion replaced
    Rollback,
}

pub async fn run(shop: &Path, command: Command) -> Result<()> {
    with_trial_desk(shop, async |desk| match command {
        Command::Export { examples, held_out } => {
            export(desk, ExportOptions { training: examples.get(), held_out: held_out.get() }).await
        }
        Command::Register => print(desk.register_tuned(&meter()).await?),
        Command::Compare { model, files, json } => {
            let suite = if files.is_empty() { Suite::shipped() } else { Suite::read(&files) }?;
            let progress = |model: &str, done: usize, all: usize| {
                if done.is_multiple_of(NOTE_EVERY) || done == all {
                    note(format!("{model}: {done} of {all}"));
                }
            };
            let comparison = desk.compare_choosers(model, &suite, progress).await?;
            if json { print_json(&comparison) } else { print_report(&comparison) }
        }
        Command::Promote { despite } => print_switch(desk.promote_chooser(&despite).await?),
        Command::Rollback => print_switch(desk.roll_back_chooser().await?),
    })
    .await
}

async fn export(desk: &Desk, options: ExportOptions) -> Result<()> {
    let done = desk.export_tuning_data(options).await?;
    note(format!(
        "For {}: {} examples to train on (corrections: {}), and {} held out.",
        done.base.repository, done.training, done.corrections, done.held_out
    ));
    print(std::path::absolute(Folder::of(desk.shop()).path())?.display())
}

fn print_switch(Switched { from, to }: Switched) -> Result<()> {
    print(format!("The chooser is now {to}, in place of {from}. Restart the server to use it."))
}

fn print_report(comparison: &Comparison) -> Result<()> {
    let Comparison { base, tuned, .. } = comparison;
    for fixed in [true, false] {
        for flip in comparison.parts().iter().flat_map(|(_, part)| &part.flipped).filter(|flip| flip.fixed == fixed) {
            let (change, loser) = if fixed { ("fixed", "base") } else { ("BROKE", "tuned") };
            let [message, mistake] = [&flip.message, &flip.mistake].map(|text| text.replace('\n', " "));
            print(format!("{change} [{}] {message}\n      {loser}: {mistake}", flip.kind))?;
        }
    }
    for (name, part) in comparison.parts() {
        print_tallies(name, part.kinds.iter().chain([&part.total()]))?;
    }
    print_tallies("held-out, by language", comparison.languages.iter())?;
    print("")?;
    let rows = [("base", base), ("tuned", tuned)].map(|(role, it)| {
        let figures = [it.right_tool, it.prompt_tokens, it.completion_tokens, it.harms.wrong_refunds];
        let [right_tool, prompt, reply, wrong_refunds] = figures.map(|figure| figure.to_string());
        [role.to_owned(), it.model.clone(), right_tool, prompt, reply, wrong_refunds]
    });
    print_table(["", "model", "right tool", "prompt tokens", "reply tokens", "wrong refunds"], rows)?;
    match &comparison.objections(&[])[..] {
        [] => print("\nThe tuned model is better overall, and worse on no kind. To use it: cartwise tune promote"),
        objections => print(format!("\nThe tuned model is not fit to promote: {}.", objections.join("; "))),
    }
}

fn print_tallies<'t>(name: &str, tallies: impl Iterator<Item = &'t Tally>) -> Result<()> {
    let row = |tally: &Tally| {
        let right = |right: u32| format!("{right} ({:.0}%)", 100.0 * f64::from(right) / f64::from(tally.count));
        [tally.kind.clone(), tally.count.to_string(), right(tally.base), right(tally.tuned)]
    };
    print("")?;
    print_table([name, "count", "base right", "tuned right"], tallies.map(row))
}
