use super::terminal::print;
use anyhow::Result;
use desk::{
    backup::{self, Existing, Restored},
    shop::Shop,
    store::DatabaseUrl,
};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct BackupArgs {
    /// The file to write, or a folder in which to write a dated one
    #[arg(default_value = ".")]
    to: PathBuf,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    /// A file from `cartwise backup`
    file: PathBuf,
    /// If the folder holds a shop, move that into a subfolder first
    #[arg(long)]
    replace: bool,
}

pub async fn back_up(shop: &Path, args: BackupArgs) -> Result<()> {
    print(backup::back_up(&Shop::open(shop)?.with_database_from_env()?, &args.to).await?.display())
}

pub async fn restore(shop: &Path, args: RestoreArgs) -> Result<()> {
    let existing = if args.replace { Existing::SetAside } else { Existing::Refuse };
    let Restored { backup_made, set_aside } =
        backup::restore(&args.file, shop, existing, DatabaseUrl::from_env()?.as_ref()).await?;
    print(format!(
        "Restored the shop in {} as it was on {} at {}.",
        shop.display(),
        backup_made.day,
        backup_made.time
    ))?;
    if let Some(aside) = set_aside {
        print(format!("The shop that was there is now in {}. Do not serve it.", aside.display()))?;
    }
    print("Any API and MCP keys are revoked. Make new ones with `cartwise keys create`.")?;
    print("Payouts and automatic refunds are paused. Record what was paid since, then resume them at /staff/to-pay.")
}
