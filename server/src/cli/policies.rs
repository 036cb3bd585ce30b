use super::{
    terminal::{note, print, print_json},
    with_desk,
};
use anyhow::Result;
use domain::{message::MessageText, policy::Hit};
use serde_json::{Value, json};
use std::{num::NonZeroUsize, path::Path};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the paragraphs that are closest to a question, best first
    Search {
        /// How many paragraphs
        #[arg(short, value_name = "N", default_value = "3")]
        k: NonZeroUsize,
        /// Print one JSON array
        #[arg(long)]
        json: bool,
        query: String,
    },
}

pub async fn run(shop: &Path, Command::Search { k, json, query }: Command) -> Result<()> {
    let query: MessageText = query.parse()?;
    let hits = with_desk(shop, async |desk| Ok(desk.policies().find(query.as_str(), k.get()).await?)).await?;
    if json {
        return print_json(&hits.iter().map(listing).collect::<Value>());
    }
    if !hits.iter().any(|hit| hit.answers) {
        note("No paragraph answers this.");
    }
    hits.iter().try_for_each(|Hit { paragraph, score, .. }| {
        print(format!("{} ({score:.2})\n{}\n", paragraph.id, paragraph.text))
    })
}

fn listing(Hit { paragraph, score, answers }: &Hit) -> Value {
    let source = format!("{}.md", paragraph.document);
    json!({ "id": paragraph.id, "source": source, "text": paragraph.text, "score": score, "answers": answers })
}
