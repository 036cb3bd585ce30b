//! A shop is a folder: `cartwise.toml`, `policies/` and `cartwise.db`, or `postgres.id` in place of that.

mod address;
mod home;
mod moving;
mod sample;
mod settings;

pub use address::{Origin, is_loopback};
pub use moving::Moved;
pub use sample::{SampleItem, SampleOrder, demo_orders};
pub use settings::Settings;

pub(crate) use {moving::Vacancy, sample::add_sample_orders};

use crate::{
    DeskError,
    bounded::{MEGABYTE, read_file},
    clock::Clock,
    models::ModelSettings,
    store::{DatabaseUrl, Durability, Store},
};
use domain::money::Currency;
use include_dir::{Dir, include_dir};
use std::{
    fs,
    path::{Path, PathBuf},
};

const SETTINGS_FILE: &str = "cartwise.toml";
const MAX_SETTINGS_BYTES: usize = MEGABYTE / 4;
static DEMO_POLICIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../policies");

#[derive(Debug, Clone)]
pub struct Shop {
    pub dir: PathBuf,
    pub settings: Settings,
    /// Where a shop that is kept in Postgres is to be found.
    pub database_url: Option<DatabaseUrl>,
}

#[derive(Debug, Clone)]
pub struct InitOptions {
    /// Adds the sample customers, orders and policies.
    pub demo: bool,
    pub currency: Currency,
    pub models: ModelSettings,
}

impl Shop {
    pub fn exists(dir: &Path) -> bool {
        dir.join(SETTINGS_FILE).exists()
    }

    /// Makes the folder. It never overwrites a shop, or a policy file that is already there.
    pub async fn init(dir: &Path, options: &InitOptions) -> Result<Self, DeskError> {
        let text = settings::initial_text(options);
        let settings = Settings::parse(&text).map_err(DeskError::Setup)?;
        let shop = Self { dir: dir.to_owned(), settings, database_url: None };
        if Self::exists(dir) || shop.database_path().exists() || shop.is_in_postgres() {
            return Err(DeskError::Setup(format!("{} already holds a shop; choose another folder", dir.display())));
        }
        let policies = shop.policies_dir();
        fs::create_dir_all(&policies).map_err(DeskError::io(&policies))?;
        let store = Store::open(&shop.database_path(), Durability::Full).await?;
        if options.demo {
            for file in DEMO_POLICIES.files() {
                let path = policies.join(file.path());
                if !path.exists() {
                    fs::write(&path, file.contents()).map_err(DeskError::io(&path))?;
                }
            }
            add_sample_orders(&store, &Clock::new(shop.settings.time_zone.clone()), options.currency, &demo_orders())
                .await?;
        }
        store.close().await;
        let path = shop.settings_path();
        fs::write(&path, text).map_err(DeskError::io(&path))?;
        Ok(shop)
    }

    pub fn open(dir: &Path) -> Result<Self, DeskError> {
        if !Self::exists(dir) {
            return Err(DeskError::Setup(format!(
                "{} holds no shop: make one with `cartwise init`, or name its folder with --shop",
                dir.display()
            )));
        }
        let path = dir.join(SETTINGS_FILE);
        let bytes = read_file(&path, MAX_SETTINGS_BYTES).map_err(DeskError::io(&path))?;
        let settings = Settings::parse(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|cause| DeskError::Setup(format!("{}: {cause}", path.display())))?;
        Ok(Self { dir: dir.to_owned(), settings, database_url: None })
    }

    pub fn settings_path(&self) -> PathBuf {
        self.dir.join(SETTINGS_FILE)
    }

    pub fn policies_dir(&self) -> PathBuf {
        self.dir.join("policies")
    }

    pub fn database_path(&self) -> PathBuf {
        self.dir.join("cartwise.db")
    }
}
