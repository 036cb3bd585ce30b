//! An order as it stands after a draft. It never fails: an import that was accepted is applied in full.

use super::{
    categories::Catalogue,
    draft::{Draft, Facts},
    reading::UNNAMED_ITEM,
};
use domain::{
    ids::{CustomerId, MAX_ID_CHARS, OrderId},
    money::{Currency, Money},
    order::{Item, Order, OrderState, Payment},
    refund::Refund,
};

/// The customer of an order that gives at most a name. No other order is theirs.
pub(super) fn sole_customer(order: &OrderId) -> CustomerId {
    let id = format!("order-{order}");
    let fits = id.chars().count() <= MAX_ID_CHARS;
    if fits { id.as_str() } else { order.as_str() }.parse().expect("it is as sound as the order's number")
}

/// An order of which nothing is known yet.
pub(super) fn blank(id: &OrderId, currency: Currency) -> Order {
    Order {
        id: id.clone(),
        customer: sole_customer(id),
        currency,
        paid: Money::ZERO,
        fees: Money::ZERO,
        payment: Payment::Unknown,
        cash_on_delivery: false,
        disputed: false,
        state: OrderState::Placed,
        items: Vec::new(),
        placed_on: None,
        dispatched_on: None,
        due_on: None,
        delivered_on: None,
        tracking: None,
        payment_id: None,
        imported_at: None,
    }
}

/// The order, and whether the draft was overruled on its customer or currency because of the order's `refunds`.
pub(super) fn merge(stored: &Order, draft: &Draft, refunds: &[Refund], catalogue: &Catalogue) -> (Order, bool) {
    let (facts, mut order) = (&draft.facts, stored.clone());
    let mut is_overruled = false;

    // A courier's sheet knows a customer by less than the shop does.
    let may_name_customer = facts.is_whole_order || stored.customer == sole_customer(&stored.id);
    if let Some(customer) = facts.buyer.id.as_ref().filter(|&id| may_name_customer && *id != stored.customer) {
        if refunds.iter().any(|refund| refund.status.is_pending()) {
            is_overruled = true;
        } else {
            order.customer = customer.clone();
        }
    }
    let changes_currency = facts.currency.is_some_and(|currency| currency != stored.currency);
    if changes_currency && refunds.iter().any(|refund| refund.status.is_counted() || refund.status.is_open()) {
        return (order, true);
    }
    if let Some(charge) = facts.charge.filter(|charge| !(charge.is_assumed && stored.payment == Payment::Unpaid)) {
        (order.payment, order.paid, order.fees) = (charge.payment, charge.paid, charge.fees);
        order.currency = facts.currency.unwrap_or(stored.currency);
    }
    order.cash_on_delivery = facts.cash_on_delivery.unwrap_or(stored.cash_on_delivery);
    order.disputed = facts.disputed.unwrap_or(stored.disputed);
    order.state = match (stored.state, facts.state) {
        // A store's export stops at dispatch, so it does not undo what a courier's sheet said came after.
        (OrderState::Delivered | OrderState::ReturnedToSender, Some(OrderState::Placed | OrderState::Dispatched))
        | (_, None) => stored.state,
        (OrderState::Cancelled, Some(_)) if !facts.is_whole_order => stored.state,
        (_, Some(state)) => state,
    };
    order.placed_on = facts.placed_on.filter(|_| facts.is_whole_order).or(stored.placed_on);
    order.dispatched_on = facts.dispatched_on.or(stored.dispatched_on);
    order.due_on = facts.due_on.or(stored.due_on);
    order.delivered_on = facts.delivered_on.or(stored.delivered_on);
    order.tracking = facts.tracking.clone().or(order.tracking);
    order.payment_id = facts.payment_id.clone().or(order.payment_id);
    order.items = items(order.items, facts, refunds);
    for item in &mut order.items {
        item.category = catalogue.category_of(item).cloned().or(item.category.take());
    }
    (order, is_overruled)
}

type Likeness<'f> = &'f dyn Fn(&Item, &Item) -> bool;

/// A refund's lines name items by position, so an item that was there before keeps its place.
fn items(mut items: Vec<Item>, facts: &Facts, refunds: &[Refund]) -> Vec<Item> {
    let mut listed: Vec<Option<&Item>> = facts.items.iter().map(Some).collect();
    let mut matches: Vec<Option<&Item>> = vec![None; items.len()];
    let same_name = |old: &Item, new: &Item| old.name.eq_ignore_ascii_case(&new.name);
    let tests: [Likeness; 4] = [
        &|old, new| same_name(old, new) && old.price == new.price,
        &|old, new| old.sku.is_some() && old.sku == new.sku,
        &same_name,
        // A product that was renamed.
        &|old, new| facts.is_whole_order && (old.price, old.quantity) == (new.price, new.quantity),
    ];
    for is_same in tests {
        for (old, found) in items.iter().zip(&mut matches).filter(|(_, found)| found.is_none()) {
            *found = listed.iter_mut().find(|new| new.is_some_and(|new| is_same(old, new))).and_then(Option::take);
        }
    }

    let lists_items = facts.is_whole_order && facts.items.iter().any(|item| item.name != UNNAMED_ITEM);
    let replaces = lists_items || facts.is_whole_order && items.iter().all(|item| item.name == UNNAMED_ITEM);
    for (old, new) in items.iter_mut().zip(&matches) {
        let Some(new) = new else { continue };
        let (category, final_sale) = (new.category.clone().or(old.category.take()), new.final_sale || old.final_sale);
        *old = Item { category, final_sale, ..if replaces { (*new).clone() } else { old.clone() } };
    }
    if replaces && !facts.items.is_empty() {
        let lines = || refunds.iter().flat_map(|refund| refund.lines.iter().map(move |line| (refund, line.item)));
        let last_in_use = lines().map(|(_, item)| item).max();
        for position in (0..items.len()).rev().filter(|&position| matches[position].is_none()) {
            if Some(position) > last_in_use {
                items.remove(position);
            } else if !lines().any(|(refund, item)| item == position && refund.status.is_counted()) {
                // It must hold its place, but nothing was paid for it.
                items[position].price = Some(Money::ZERO);
            }
        }
        items.extend(listed.into_iter().flatten().cloned());
    }
    if items.is_empty() {
        let name = UNNAMED_ITEM.to_owned();
        items.push(Item { name, sku: None, category: None, quantity: 1, price: None, final_sale: false });
    }
    items
}
