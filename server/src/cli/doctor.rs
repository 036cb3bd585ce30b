use super::terminal::{name_of, print, print_json};
use anyhow::{Result, bail};
use desk::doctor::{Finding, Verdict, examine};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

pub async fn run(shop: &Path, args: Args) -> Result<()> {
    let findings = examine(shop).await;
    let printed = if args.json { print_json(&findings) } else { findings.iter().map(line).try_for_each(print) };
    match findings.iter().find(|finding| finding.verdict == Verdict::Problem) {
        Some(first) => bail!("{}", first.detail),
        None => printed,
    }
}

fn line(Finding { verdict, topic, detail }: &Finding) -> String {
    format!("{:8} {topic:9} {detail}", name_of(verdict))
}
