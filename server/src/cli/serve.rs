use super::{
    listen::{Listen, stop_signal},
    terminal::print,
    with_desk,
};
use crate::web::{self, SignIn};
use anyhow::Result;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    listen: Listen,
}

pub async fn run(shop: &Path, args: Args) -> Result<()> {
    let listener = args.listen.bind().await?;
    let stop = stop_signal()?;
    with_desk(shop, async |desk| {
        desk.start().await?;
        let warming = desk.clone();
        tokio::spawn(async move {
            if let Err(error) = warming.warm_up().await {
                tracing::warn!("messages go to staff until this is fixed: {error}");
            }
        });
        print(format!("Cartwise Desk is at http://{}", listener.local_addr()?))?;
        web::serve(desk.clone(), listener, SignIn::Accounts, stop).await
    })
    .await
}
