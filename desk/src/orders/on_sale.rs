//! Some of the whole shop's orders, to tell what it sells. Nothing of them may be shown to a customer.

use super::from_row;
use crate::{Desk, DeskError};
use domain::order::Order;
use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::sync::Mutex;

const ORDERS_LOOKED_AT: i64 = 200;
/// A new highest order number renews the sample at once. Other changes wait this long.
const KEPT_FOR: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct OnSale(Mutex<Option<Sample>>);

struct Sample {
    highest_id: Option<String>,
    taken: Instant,
    orders: Arc<[Order]>,
}

impl Desk {
    /// Each product is in just one of them.
    pub(crate) async fn sample_orders(&self) -> Result<Arc<[Order]>, DeskError> {
        let highest_id = sqlx::query_scalar("SELECT MAX(id) FROM orders").fetch_one(self.store.reader()).await?;
        let mut sample = self.on_sale.0.lock().await;
        if let Some(sample) = sample.as_ref().filter(|it| it.highest_id == highest_id && it.taken.elapsed() < KEPT_FOR)
        {
            return Ok(sample.orders.clone());
        }
        let query = sqlx::query("SELECT * FROM orders ORDER BY id DESC LIMIT $1").bind(ORDERS_LOOKED_AT);
        let rows = query.fetch_all(self.store.reader()).await?;
        let (mut orders, mut seen) = (rows.iter().map(from_row).collect::<Result<Vec<_>, _>>()?, HashSet::new());
        orders.retain_mut(|order| {
            order.items.retain(|item| seen.insert((item.name.clone(), item.category.clone())));
            !order.items.is_empty()
        });
        Ok(sample.insert(Sample { highest_id, taken: Instant::now(), orders: orders.into() }).orders.clone())
    }
}
