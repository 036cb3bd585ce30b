//! A temporary shop for work that accepts and approves by itself. It pays nobody, whatever the real shop's settings.

use crate::{
    Desk, DeskError,
    shop::{SampleOrder, Settings, Shop, add_sample_orders, demo_orders},
    store::{Durability, Store},
};
use domain::ids::CustomerId;
use std::{collections::BTreeMap, sync::Arc};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Scratch {
    /// Added to the demo's orders.
    pub orders: Vec<SampleOrder>,
    /// Markdown by file stem, in place of the shop's own policies.
    pub policies: Option<BTreeMap<String, String>>,
    /// Staff notes.
    pub notes: BTreeMap<CustomerId, String>,
}

impl Desk {
    /// A fresh ledger under this shop's settings and policies. It shares the warm models and router.
    pub async fn scratch(&self, scratch: Scratch) -> Result<Desk, DeskError> {
        let dir = tempfile::tempdir().map_err(DeskError::io(&std::env::temp_dir()))?;
        let settings = Settings { demo: true, payouts: Default::default(), ..self.shop.settings.clone() };
        let shop = Shop { dir: dir.path().to_owned(), settings, database_url: None };
        let store = Store::open(&shop.database_path(), Durability::Scratch).await?;
        let mut desk = Desk::assemble(shop, store, self.models.clone());
        desk.router = self.router.clone();
        desk.scratch_dir = Some(Arc::new(dir));

        let orders = [demo_orders(), scratch.orders].concat();
        add_sample_orders(&desk.store, &desk.clock, desk.rules().currency, &orders).await?;
        for (customer, note) in &scratch.notes {
            desk.write_note(customer, Some(note)).await?;
        }
        let Some(policies) = scratch.policies else { return Ok(Desk { policies: self.policies.clone(), ..desk }) };
        let folder = desk.shop.policies_dir();
        std::fs::create_dir(&folder).map_err(DeskError::io(&folder))?;
        desk.policies = self.policies.sharing_vectors(folder, desk.store.clone());
        for (stem, markdown) in &policies {
            desk.policies.save(stem, markdown, None).await?;
        }
        Ok(desk)
    }
}
