//! Orders that come as JSON. They become the same drafts as a sheet's rows, and are merged by the same rules.

use super::{
    Tally,
    categories::{self, Catalogue},
    cells::{self, contacts, dates::YEARS},
    draft::{Buyer, Charge, Draft, Facts, Refunded},
    plan::Plan,
    reading::{MAX_NAME_CHARS, MAX_QUANTITY},
};
use crate::{DeskError, conversations::Change};
use domain::{
    ids::{CustomerId, OrderId},
    money::{Currency, Money},
    order::{Item, OrderState, Payment},
    rules::Rules,
    time::Date,
};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use utoipa::ToSchema;

/// One transaction applies them all, so they must not keep the write lock for long.
const MAX_ORDERS: usize = 1_000;
const MAX_ITEMS: usize = 500;

/// A field that is left out keeps what the desk already knows.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OrderRecord {
    order_id: OrderId,
    customer: Option<CustomerRecord>,
    /// What was collected, fees included. Without it the record only adds to a known order, as a courier's sheet does.
    paid_minor: Option<Money>,
    /// The part of `paid_minor` that is shipping and other fees. 0 if left out.
    fees_minor: Option<Money>,
    /// The shop's own if left out.
    #[schema(value_type = Option<String>, example = "INR")]
    currency: Option<Currency>,
    /// If left out, `paid` unless `paid_minor` is 0.
    payment: Option<Payment>,
    cash_on_delivery: Option<bool>,
    disputed: Option<bool>,
    /// All of the order's refunds so far, the desk's own among them.
    refunded_minor: Option<Money>,
    #[schema(value_type = Option<String>, format = Date)]
    refunded_on: Option<Date>,
    /// If left out, it follows from `dispatched_on` and `delivered_on`.
    state: Option<OrderState>,
    #[serde(default)]
    #[schema(max_items = 500)]
    items: Vec<ItemRecord>,
    #[schema(value_type = Option<String>, format = Date)]
    placed_on: Option<Date>,
    #[schema(value_type = Option<String>, format = Date)]
    dispatched_on: Option<Date>,
    /// The promised delivery date.
    #[schema(value_type = Option<String>, format = Date)]
    due_on: Option<Date>,
    #[schema(value_type = Option<String>, format = Date)]
    delivered_on: Option<Date>,
    tracking: Option<String>,
    /// The payment provider's name for the payment, such as `pi_…` or `pay_…`.
    payment_id: Option<String>,
}

/// A customer is known by `id`, else by `email`, else by `phone`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CustomerRecord {
    id: Option<CustomerId>,
    name: Option<String>,
    email: Option<String>,
    phone: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ItemRecord {
    name: String,
    sku: Option<String>,
    /// It decides the return window.
    category: Option<String>,
    /// 1 if left out.
    #[schema(minimum = 1, maximum = 1000000)]
    quantity: Option<u32>,
    /// For all its units, with tax and before any coupon.
    price_minor: Option<Money>,
    #[serde(default)]
    final_sale: bool,
}

/// A batch that passed every check.
#[derive(Default)]
pub(crate) struct Records {
    drafts: Vec<Draft>,
    /// Details that are fillers or malformed, and so could join strangers.
    ignored_contacts: usize,
}

impl Records {
    pub fn check(records: Vec<OrderRecord>, rules: &Rules) -> Result<Self, DeskError> {
        let refuse = |cause: String| DeskError::Invalid(format!("No order was stored: {cause}."));
        if records.len() > MAX_ORDERS {
            return Err(refuse(format!("there are {} orders, and the limit is {MAX_ORDERS}", records.len())));
        }
        let (mut checked, mut numbers) = (Self::default(), HashSet::new());
        for (position, record) in records.into_iter().enumerate() {
            let id = record.order_id.clone();
            let is_first = numbers.insert(id.numbered());
            let facts = if is_first { checked.facts(record, rules) } else { Err("it is listed twice".to_owned()) };
            let facts = facts.map_err(|cause| refuse(format!("orders[{position}] ({id}): {cause}")))?;
            checked.drafts.push(Draft { id, facts });
        }
        Ok(checked)
    }

    /// Gives the tally, and its meaning in sentences.
    pub async fn apply(self, change: &mut Change<'_>) -> Result<(Tally, Vec<String>), DeskError> {
        let (desk, mut tally) = (change.desk, Tally::default());
        let catalogue = Catalogue::load(change.db()).await?;
        Plan::make(desk, change.db(), self.drafts, &catalogue, &mut tally).await?.write(change.db()).await?;
        let (mut notes, ignored) = (tally.notes(desk.rules()), self.ignored_contacts);
        notes.extend((ignored > 0).then(|| {
            format!("Customer ids, addresses and phone numbers that were ignored as fillers or malformed: {ignored}.")
        }));
        Ok((tally, notes))
    }

    fn facts(&mut self, record: OrderRecord, rules: &Rules) -> Result<Facts, String> {
        let dates = [record.placed_on, record.dispatched_on, record.due_on, record.delivered_on, record.refunded_on];
        if let Some(date) = dates.into_iter().flatten().find(|date| !YEARS.contains(&date.year())) {
            return Err(format!("the date {date} is not in the years {} to {}", YEARS.start, YEARS.end - 1));
        }
        if record.items.len() > MAX_ITEMS {
            return Err(format!("it has {} items, and the limit is {MAX_ITEMS}", record.items.len()));
        }
        let charge = record.charge()?;
        let delivered = record.delivered_on.map(|_| OrderState::Delivered);
        Ok(Facts {
            is_whole_order: charge.is_some(),
            buyer: self.buyer(record.customer.unwrap_or_default())?,
            currency: charge.map(|_| record.currency.unwrap_or(rules.currency)),
            charge,
            cash_on_delivery: record.cash_on_delivery,
            disputed: record.disputed,
            refunded: record.refunded_minor.map(Refunded::Amount),
            refunded_on: record.refunded_on,
            state: record.state.or(delivered).or(record.dispatched_on.map(|_| OrderState::Dispatched)),
            items: record.items.into_iter().map(|item| item.into_item(rules)).collect::<Result<_, _>>()?,
            placed_on: record.placed_on,
            dispatched_on: record.dispatched_on,
            due_on: record.due_on,
            delivered_on: record.delivered_on,
            tracking: line("tracking", record.tracking)?,
            payment_id: line("payment_id", record.payment_id)?,
        })
    }

    fn buyer(&mut self, customer: CustomerRecord) -> Result<Buyer, String> {
        let (email, phone) = (line("email", customer.email)?, line("phone", customer.phone)?);
        let given = [customer.id.is_some(), email.is_some(), phone.is_some()];
        let id = customer.id.filter(|id| !contacts::is_guest(id.as_str()));
        let (email, phone) = (email.and_then(|it| contacts::email(&it)), phone.and_then(|it| contacts::phone(&it)));
        let kept = [id.is_some(), email.is_some(), phone.is_some()];
        self.ignored_contacts += given.into_iter().zip(kept).filter(|(given, kept)| given != kept).count();
        Ok(Buyer::new(id, &line("name", customer.name)?.unwrap_or_default(), email, phone))
    }
}

impl OrderRecord {
    fn charge(&self) -> Result<Option<Charge>, &'static str> {
        let Some(paid) = self.paid_minor else {
            let has_more = self.fees_minor.is_some() || self.currency.is_some() || self.payment.is_some();
            return if has_more { Err("`fees_minor`, `currency` and `payment` need `paid_minor`") } else { Ok(None) };
        };
        let payment = self.payment.unwrap_or(if paid.is_zero() { Payment::Unpaid } else { Payment::Paid });
        match self.fees_minor.unwrap_or_default() {
            fees if fees > paid => Err("`fees_minor` is more than `paid_minor`, of which it is a part"),
            _ if payment == Payment::Unpaid && !paid.is_zero() => Err("an unpaid order has a `paid_minor` of 0"),
            fees => Ok(Some(Charge { payment, paid, fees, is_assumed: false })),
        }
    }
}

impl ItemRecord {
    fn into_item(self, rules: &Rules) -> Result<Item, String> {
        let quantity = self.quantity.unwrap_or(1);
        if !(1..=MAX_QUANTITY).contains(&quantity) {
            return Err(format!("an item's `quantity` is {quantity}, and must be 1 to {MAX_QUANTITY}"));
        }
        Ok(Item {
            name: line("name", Some(self.name))?.ok_or("an item's `name` is empty")?,
            sku: line("sku", self.sku)?,
            category: line("category", self.category)?.map(|text| categories::deciding(&text, rules)),
            quantity,
            price: self.price_minor,
            final_sale: self.final_sale,
        })
    }
}

/// On one line, and `None` if that is empty.
fn line(field: &str, text: Option<String>) -> Result<Option<String>, String> {
    let line = text.map(|text| cells::clean(&text).into_owned()).filter(|line| !line.is_empty());
    let is_long = line.as_ref().is_some_and(|line| line.chars().count() > MAX_NAME_CHARS);
    if is_long { Err(format!("`{field}` has over {MAX_NAME_CHARS} characters")) } else { Ok(line) }
}
