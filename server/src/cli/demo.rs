use super::{
    listen::{Listen, stop_signal},
    models::pull,
    ollama_process::OllamaProcess,
    terminal::{note, print},
};
use crate::{
    telemetry::Exporter,
    web::{self, SignIn},
};
use anyhow::{Result, ensure};
use desk::{
    Desk,
    models::{ModelError, ModelSet, ModelSettings, Models, OllamaHost},
    shop::{InitOptions, Shop},
};
use domain::money::Currency;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    listen: Listen,
    /// The set of models [default: the shop's own; for a new shop, gemma]
    #[arg(long, value_name = "gemma|small")]
    models: Option<ModelSet>,
    /// First hold the sample conversations, so that the dashboard has something to show
    #[arg(long)]
    history: bool,
}

pub async fn run(folder: &Path, args: Args) -> Result<()> {
    ensure!(
        args.listen.address.ip().is_loopback(),
        "The demo lets any visitor act as the supervisor, so it listens only on a loopback address, such as \
         127.0.0.1:3000. To serve other machines, use `cartwise serve`."
    );
    let listener = args.listen.bind().await?;
    let mut stop = Box::pin(stop_signal()?);
    let mut ollama = OllamaProcess::default();
    let served = async {
        let desk = tokio::select! {
            biased;
            () = &mut stop => return Ok(()),
            desk = prepare(folder, &args, &mut ollama) => desk?,
        };
        print(format!("The demo shop is at http://{} (Ctrl-C stops it)", listener.local_addr()?))?;
        let spans = Exporter::watch(&desk);
        let served = web::serve(desk.clone(), listener, SignIn::Demo, stop).await;
        desk.stop().await;
        spans.flush().await;
        served
    }
    .await;
    ollama.stop().await;
    served
}

async fn prepare(folder: &Path, args: &Args, ollama: &mut OllamaProcess) -> Result<Desk> {
    let existing = Shop::exists(folder).then(|| Shop::open(folder)).transpose()?;
    ensure!(
        existing.as_ref().is_none_or(|shop| shop.settings.demo),
        "{} is a real shop, and the demo would let any visitor act as its supervisor. Serve it with `cartwise serve`, \
         or give the demo another folder with --shop.",
        folder.display()
    );
    let own = existing.as_ref().map(|shop| shop.settings.models.clone());
    let host = OllamaHost::from_env()?;
    let wanted = Models::new(host.clone(), args.models.map(ModelSet::settings).or(own).unwrap_or_default());
    ollama.start_unless_one_answers(&wanted).await?;
    let models = pull_or_fall_back(&wanted).await?;

    let shop = match existing {
        Some(mut shop) => {
            shop.settings.models = models;
            if shop.is_in_postgres() { shop.with_database_from_env()? } else { shop }
        }
        None => {
            note(format!("Making the demo shop in {}", folder.display()));
            Shop::init(folder, &InitOptions { demo: true, currency: Currency::INR, models }).await?
        }
    };
    let desk = Desk::open(shop, host).await?;
    note("Loading the models, the router and the policy index. The first time, the router has to be trained.");
    desk.warm_up().await?;
    if args.history {
        desk.fill_demo_history(|held| note(format!("Sample conversation {} of {}", held.done, held.total))).await?;
    }
    desk.start().await?;
    Ok(desk)
}

/// Gives the settings whose models Ollama now holds.
async fn pull_or_fall_back(wanted: &Models) -> Result<ModelSettings> {
    match pull(wanted).await {
        Ok(()) => Ok(wanted.settings().clone()),
        Err(ModelError::LibraryUnreachable { cause, .. }) => {
            note(format!(
                "Ollama's library cannot be reached ({cause}).\nUsing the small set from Hugging Face instead."
            ));
            pull(&Models::new(wanted.host().clone(), ModelSet::Small.settings())).await?;
            Ok(ModelSet::Small.settings())
        }
        Err(error) => Err(error.into()),
    }
}
