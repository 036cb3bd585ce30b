use super::terminal::print;
use anyhow::Result;
use desk::{
    models::{ModelSet, ModelSettings},
    shop::{InitOptions, Shop},
    store::DatabaseUrl,
};
use domain::money::Currency;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// Add the sample customers, orders and policies
    #[arg(long)]
    demo: bool,
    /// The shop's currency, as an ISO 4217 code
    #[arg(long, value_name = "CODE", default_value_t = Currency::INR)]
    currency: Currency,
    /// The set of models
    #[arg(long, value_name = "gemma|small", default_value_t)]
    models: ModelSet,
    /// The Ollama model that chooses tools, instead of the set's
    #[arg(long, value_name = "MODEL", value_parser = ModelSettings::parse_name)]
    chooser: Option<String>,
    /// The Ollama model that words answers, instead of the set's
    #[arg(long, value_name = "MODEL", value_parser = ModelSettings::parse_name)]
    writer: Option<String>,
    /// The Ollama model that embeds messages and policies, instead of the set's
    #[arg(long, value_name = "MODEL", value_parser = ModelSettings::parse_name)]
    embedder: Option<String>,
}

pub async fn run(shop: &Path, args: Args) -> Result<()> {
    let set = args.models.settings();
    let models = ModelSettings {
        chooser: args.chooser.unwrap_or(set.chooser),
        writer: args.writer.unwrap_or(set.writer),
        embedder: args.embedder.unwrap_or(set.embedder),
        ..set
    };
    let options = InitOptions { demo: args.demo, currency: args.currency, models };
    Shop::init_at(shop, &options, DatabaseUrl::from_env()?.as_ref()).await?;
    let folder = shop.display();
    print(format!("Made a shop in `{folder}`. Next, with Ollama running: cartwise --shop {folder} models pull"))
}
