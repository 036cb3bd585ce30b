//! Categories by product, which store exports lack and return windows need.

use super::{
    columns::Field,
    draft::{Draft, Drafts, Facts},
    table::Table,
};
use crate::{
    DeskError,
    store::{Connection, ROWS_PER_STATEMENT, built, columns::Columns},
};
use domain::{order::Item, rules::Rules};
use futures::TryStreamExt;
use sqlx::QueryBuilder;
use std::collections::HashMap;

/// Categories by a product's name or SKU, in lower case.
#[derive(Default)]
pub(super) struct Catalogue(HashMap<String, String>);

/// Of `Electronics > Audio` or `Gifts, Electronics`, the part with the shortest window of its own. Else all of it.
pub(super) fn deciding(categories: &str, rules: &Rules) -> String {
    let window = |part: &str| rules.category_window_days.get(&part.to_lowercase());
    let parts = [categories].into_iter().chain(categories.split(['>', ',', '|', '/', ';']).map(str::trim));
    parts.filter(|part| window(part).is_some()).min_by_key(|part| window(part)).unwrap_or(categories).to_owned()
}

impl Catalogue {
    pub fn read(table: &Table, rules: &Rules) -> Self {
        let mut catalogue = Self::default();
        for row in (0..table.len()).map(|index| table.row(index)) {
            let Some(category) = row.get(Field::Category).filter(|it| !it.text.eq_ignore_ascii_case("uncategorized"))
            else {
                continue;
            };
            for product in [Field::Sku, Field::Item].into_iter().filter_map(|field| row.get(field)) {
                catalogue.0.insert(product.text.to_lowercase(), deciding(category.text, rules));
            }
        }
        catalogue
    }

    pub async fn load(db: &mut Connection) -> Result<Self, DeskError> {
        Ok(Self(sqlx::query_as("SELECT product, category FROM product_categories").fetch(db).try_collect().await?))
    }

    pub async fn save(&self, db: &mut Connection) -> Result<(), DeskError> {
        for chunk in self.0.iter().collect::<Vec<_>>().chunks(ROWS_PER_STATEMENT) {
            let mut query = QueryBuilder::new("INSERT INTO product_categories (product, category) ");
            query.push_values(chunk, |mut row, (product, category)| _ = row.push_bind(product).push_bind(category));
            query.push(" ON CONFLICT (product) DO UPDATE SET category = excluded.category");
            built(query, db).execute(&mut *db).await?;
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn extend(&mut self, newer: &Self) {
        self.0.extend(newer.0.clone());
    }

    /// By SKU, by name, or by the name without its variant, which stores add after a dash.
    pub fn category_of(&self, item: &Item) -> Option<&String> {
        if self.is_empty() {
            return None;
        }
        let name = item.name.to_lowercase();
        let by_sku = item.sku.as_ref().and_then(|sku| self.0.get(&sku.to_lowercase()));
        let mut names = std::iter::successors(Some(name.as_str()), |name| Some(name.rsplit_once(" - ")?.0));
        by_sku.or_else(|| names.find_map(|name| self.0.get(name)))
    }

    /// An empty draft for each order that has one of these products. Applying it gives the order its categories.
    pub async fn orders_concerned(&self, db: &mut Connection) -> Result<Drafts, DeskError> {
        let (mut drafts, mut rows) = (Drafts::default(), sqlx::query("SELECT id, items FROM orders").fetch(db));
        while let Some(row) = rows.try_next().await? {
            if row.json::<Vec<Item>>("items")?.iter().any(|item| self.category_of(item).is_some()) {
                drafts.push(&Draft { id: row.word("id")?, facts: Facts::default() });
            }
        }
        Ok(drafts)
    }
}
