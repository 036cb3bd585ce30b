//! What a file says about one order. `None` is silence, which leaves what the desk already knows.

use domain::{
    ids::{CustomerId, MAX_ID_CHARS, OrderId},
    money::{Currency, Money},
    order::{Item, OrderState, Payment},
    time::Date,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Draft {
    pub id: OrderId,
    pub facts: Facts,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Facts {
    /// Only a sheet of orders can add one, or vouch that its refunds are up to date.
    pub is_whole_order: bool,
    pub buyer: Buyer,
    pub currency: Option<Currency>,
    pub charge: Option<Charge>,
    pub cash_on_delivery: Option<bool>,
    pub disputed: Option<bool>,
    pub refunded: Option<Refunded>,
    pub refunded_on: Option<Date>,
    pub state: Option<OrderState>,
    pub items: Vec<Item>,
    pub placed_on: Option<Date>,
    pub dispatched_on: Option<Date>,
    pub due_on: Option<Date>,
    pub delivered_on: Option<Date>,
    pub tracking: Option<String>,
    pub payment_id: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Buyer {
    /// The shop's own id, else the e-mail, else the phone.
    pub id: Option<CustomerId>,
    pub name: Option<String>,
    pub email: Option<String>,
    pub phone: Option<String>,
}

impl Buyer {
    pub fn new(own_id: Option<CustomerId>, name: &str, email: Option<String>, phone: Option<String>) -> Self {
        let name: String = name.trim_end_matches([' ', '-']).chars().take(MAX_ID_CHARS).collect();
        let id = own_id.or_else(|| email.as_ref().or(phone.as_ref())?.parse().ok());
        Self { id, name: Some(name).filter(|name| !name.is_empty()), email, phone }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Charge {
    pub payment: Payment,
    pub paid: Money,
    pub fees: Money,
    /// The sheet gives a price, and no word on whether it was paid.
    pub is_assumed: bool,
}

/// All of an order's refunds so far, the desk's own among them.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) enum Refunded {
    Amount(Money),
    InFull,
}

/// Drafts as bytes, a third of their size in memory, and ready to be stored.
#[derive(Default)]
pub(super) struct Drafts {
    bytes: Vec<u8>,
    /// Each draft's customer, as far as it sorts them, its day and its place in `bytes`.
    index: Vec<([u8; 16], Option<Date>, std::ops::Range<usize>)>,
}

/// A few thousand keep the write lock for a moment. The most batches bound how often each index page is rewritten.
const BATCH_ORDERS: usize = 2_000;
const MAX_BATCHES: usize = 100;

impl Drafts {
    pub fn push(&mut self, draft: &Draft) {
        let start = self.bytes.len();
        postcard::to_io(draft, &mut self.bytes).expect("a draft can be written to memory");
        let mut customer = [0; 16];
        let id = draft.facts.buyer.id.as_ref().map_or("", CustomerId::as_str);
        customer.iter_mut().zip(id.bytes()).for_each(|(slot, byte)| *slot = byte);
        self.index.push((customer, draft.facts.placed_on, start..self.bytes.len()));
    }

    /// By customer, so that a batch touches few pages of the indexes, and oldest first, so that the latest details stay.
    pub fn sort(&mut self) {
        self.index.sort_unstable_by_key(|(customer, day, place)| (*customer, *day, place.start));
    }

    pub fn batches(&self) -> impl Iterator<Item = Vec<u8>> {
        let batches = self.index.chunks(BATCH_ORDERS.max(self.index.len().div_ceil(MAX_BATCHES)));
        batches.map(|batch| batch.iter().map(|(.., place)| &self.bytes[place.clone()]).collect::<Vec<_>>().concat())
    }
}

pub(super) fn decode(mut batch: &[u8]) -> Result<Vec<Draft>, postcard::Error> {
    let mut drafts = Vec::new();
    while !batch.is_empty() {
        let (draft, rest) = postcard::take_from_bytes(batch)?;
        drafts.push(draft);
        batch = rest;
    }
    Ok(drafts)
}
