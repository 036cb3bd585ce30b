//! What a batch of drafts changes. A dry run works that out; an import also writes it, under the same lock.

use super::{
    Tally,
    categories::Catalogue,
    draft::{Buyer, Draft, Facts, Refunded},
    merge,
};
use crate::{
    Desk, DeskError,
    customers::{self, Contact},
    orders::{self, Alert},
    privacy::erased::{ERASED_NAME, Erasures, is_nobody, nobody},
    refunds::{elsewhere, ledger},
    store::{Connection, among, columns::Columns},
};
use domain::{
    ids::{CustomerId, OrderId},
    money::Money,
    order::Order,
    refund::Refund,
    time::UnixMs,
};
use std::collections::{BTreeMap, HashMap};

#[derive(Default)]
pub(super) struct Plan {
    contacts: BTreeMap<CustomerId, Contact>,
    /// New and changed orders, each with its e-mail.
    orders: Vec<(Order, Option<String>)>,
    /// Orders that the file shows to be still as they were.
    confirmed: Vec<OrderId>,
    new_owners: Vec<(OrderId, CustomerId)>,
    refunds: Vec<Refund>,
    alerts: Vec<(OrderId, Alert)>,
    now: UnixMs,
}

struct Stored {
    order: Order,
    email: Option<String>,
    refunds: Vec<Refund>,
}

impl Plan {
    pub async fn make(
        desk: &Desk,
        db: &mut Connection,
        drafts: Vec<Draft>,
        catalogue: &Catalogue,
        tally: &mut Tally,
    ) -> Result<Self, DeskError> {
        let mut plan = Self { now: desk.clock.now(), ..Self::default() };
        let mut stored = load(db, &drafts).await?;
        let erasures = Erasures::load(db).await?;
        for mut draft in drafts {
            match stored.remove(draft.id.as_str()).or_else(|| stored.remove(&respelled(&draft.id))) {
                None if !draft.facts.is_whole_order => tally.not_found(&draft.id),
                found => {
                    keep_erased(&mut draft.facts, found.as_ref().map(|stored| &stored.order), &erasures);
                    plan.add(desk, draft, found, catalogue, tally);
                }
            }
        }
        Ok(plan)
    }

    fn add(&mut self, desk: &Desk, draft: Draft, stored: Option<Stored>, catalogue: &Catalogue, tally: &mut Tally) {
        let is_new = stored.is_none();
        let Stored { order: before, email, mut refunds } = stored.unwrap_or_else(|| Stored {
            order: merge::blank(&draft.id, draft.facts.currency.unwrap_or(desk.rules().currency)),
            email: None,
            refunds: Vec::new(),
        });
        let (mut order, is_overruled) = merge::merge(&before, &draft, &refunds, catalogue);
        let facts = draft.facts;
        let was_past_paid = elsewhere::is_past_paid(&before, &refunds);
        let mut alerts = Vec::from_iter(is_overruled.then_some(Alert::ImportOverruled));

        let reported = match facts.refunded.filter(|_| facts.currency.is_none_or(|it| it == order.currency)) {
            Some(Refunded::Amount(amount)) => amount,
            Some(Refunded::InFull) => order.paid,
            None => Money::ZERO,
        };
        let reconciled = elsewhere::reconcile(reported, &refunds);
        alerts.extend(reconciled.includes_unpaid.then_some(Alert::SeemsPaid));
        if !reconciled.new.is_zero() {
            // Exports seldom date a refund. One that came with its order is taken to be about as old as the order.
            let day = facts.refunded_on.or(order.dispatched_on.or(order.placed_on).filter(|_| is_new));
            let at = day.map_or(self.now, |day| desk.clock.start_of(day).min(self.now));
            let mut refund = elsewhere::refund(&order, reconciled.new, desk.clock.date_of(at), at);
            refund.updated_at = if facts.refunded_on.is_some() { at } else { self.now };
            refunds.push(refund.clone());
            self.refunds.push(refund);
            tally.refunds_recorded += 1;
        }
        let grew = !was_past_paid || !reconciled.new.is_zero();
        alerts.extend((grew && elsewhere::is_past_paid(&order, &refunds)).then_some(Alert::RefundedPastPaid));
        for alert in alerts {
            tally.alert(&order.id, alert);
            self.alerts.push((order.id.clone(), alert));
        }

        // Only the details of the order's own customer may open it.
        let is_its_buyer = facts.buyer.id.as_ref().map_or(is_new, |id| *id == order.customer);
        let has_new_owner = order.customer != before.customer;
        let kept_email = email.clone().filter(|_| !has_new_owner);
        let new_email = facts.buyer.email.clone().filter(|_| is_its_buyer).or(kept_email);
        if is_its_buyer {
            let contact = Contact { name: facts.buyer.name, email: facts.buyer.email, phone: facts.buyer.phone };
            self.contacts.entry(order.customer.clone()).or_default().update(contact);
        }
        if has_new_owner && !is_new {
            self.new_owners.push((order.id.clone(), order.customer.clone()));
        }

        let is_rewritten = is_new || order != before || new_email != email;
        tally.count(&order, is_new, is_rewritten || !reconciled.new.is_zero(), desk.rules());
        if is_rewritten {
            order.imported_at = if facts.is_whole_order { Some(self.now) } else { order.imported_at };
            self.orders.push((order, new_email));
        } else if facts.is_whole_order {
            self.confirmed.push(order.id);
        }
    }

    pub async fn write(self, db: &mut Connection) -> Result<(), DeskError> {
        customers::put_contacts(db, &self.contacts).await?;
        orders::put_all(db, &self.orders).await?;
        orders::confirm(db, &self.confirmed, self.now).await?;
        for (order, customer) in &self.new_owners {
            // The rules count an order's refunds among its customer's.
            let query = sqlx::query("UPDATE refunds SET customer_id = $1, conversation_id = NULL WHERE order_id = $2");
            query.bind(customer.as_str()).bind(order.as_str()).execute(&mut *db).await?;
            // The old owner's chats must hear no more of them.
            let query = "DELETE FROM refund_cards WHERE refund_id IN (SELECT id FROM refunds WHERE order_id = $1)";
            sqlx::query(query).bind(order.as_str()).execute(&mut *db).await?;
        }
        for refund in &self.refunds {
            ledger::save(db, refund).await?;
        }
        for (order, alert) in &self.alerts {
            alert.raise(db, order, self.now).await?;
        }
        Ok(())
    }
}

/// Drops what a file still says about a customer who was erased. The order's money and state count as ever.
fn keep_erased(facts: &mut Facts, stored: Option<&Order>, erasures: &Erasures) {
    let day =
        facts.placed_on.or(stored.and_then(|order| order.placed_on)).or(facts.dispatched_on).or(facts.delivered_on);
    let names_erased = facts.buyer.id.as_ref().is_some_and(|buyer| erasures.cover(buyer, day));
    let is_erased = match stored {
        // An order that is already theirs came after the erasure, whether or not this file has its date.
        Some(order) => is_nobody(&order.customer) || (names_erased && facts.buyer.id.as_ref() != Some(&order.customer)),
        None => names_erased,
    };
    if is_erased {
        let (id, name) = stored.is_none().then(|| (nobody(), ERASED_NAME.to_owned())).unzip();
        (facts.buyer, facts.tracking) = (Buyer { id, name, ..Buyer::default() }, None);
    }
}

/// `1001` for `#1001`, and the reverse: one order, as a store and a courier write it.
fn respelled(id: &OrderId) -> String {
    id.as_str().strip_prefix('#').map_or_else(|| format!("#{id}"), String::from)
}

async fn load(db: &mut Connection, drafts: &[Draft]) -> Result<HashMap<String, Stored>, DeskError> {
    let ids: Vec<String> = drafts.iter().flat_map(|draft| [draft.id.to_string(), respelled(&draft.id)]).collect();
    let mut stored = HashMap::new();
    for query in among("SELECT * FROM orders WHERE id", &ids, db) {
        for row in query.fetch_all(&mut *db).await? {
            let order = orders::from_row(&row)?;
            stored.insert(order.id.to_string(), Stored { order, email: row.word("email")?, refunds: Vec::new() });
        }
    }
    let found: Vec<String> = stored.keys().cloned().collect();
    for query in among("SELECT * FROM refunds WHERE order_id", &found, db) {
        for refund in ledger::fetch(db, query).await? {
            if let Some(stored) = stored.get_mut(refund.order.as_str()) {
                stored.refunds.push(refund);
            }
        }
    }
    Ok(stored)
}
