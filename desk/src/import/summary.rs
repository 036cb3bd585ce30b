//! What an import added, changed and found missing, and what that means for automatic refunds.

use super::{SheetKind, columns::Field, reading::Remarks, refusal::quoted, table::Table};
use crate::orders::Alert;
use domain::{
    ids::OrderId,
    order::{Order, OrderState, Payment},
    rules::Rules,
};
use serde::Serialize;

const NAMED_ORDERS: usize = 10;

#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    pub dry_run: bool,
    pub kind: SheetKind,
    pub rows: usize,
    #[serde(flatten)]
    pub tally: Tally,
    /// The tally's meaning, and how the file was understood, in sentences.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Tally {
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
    /// Orders in a second sheet that the desk does not have.
    pub not_found: Named,
    pub refunds_recorded: usize,
    pub refunded_past_paid: Named,
    pub seem_paid: Named,
    pub overruled: Named,
    pub missing: Missing,
    /// The first few orders, as they were understood.
    #[serde(skip)]
    pub examples: Vec<Order>,
}

/// How many orders, and the first few of them.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Named {
    pub count: usize,
    pub orders: Vec<OrderId>,
}

/// How many of the file's orders lack each thing, once it is imported.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Missing {
    pub customer: usize,
    pub payment: usize,
    pub known_payment: usize,
    pub shop_currency: usize,
    pub delivery_date: usize,
    pub delivery_and_dispatch_date: usize,
    pub category: usize,
    pub item_prices: usize,
}

impl Named {
    fn push(&mut self, order: &OrderId) {
        self.count += 1;
        if self.orders.len() < NAMED_ORDERS {
            self.orders.push(order.clone());
        }
    }

    fn note(&self, what: &str) -> Option<String> {
        let names: Vec<&str> = self.orders.iter().map(OrderId::as_str).collect();
        let more = if self.count > names.len() { ", …" } else { "" };
        (self.count > 0).then(|| format!("{} ({}{more}): {what}", orders(self.count), names.join(", ")))
    }
}

impl Tally {
    pub fn orders(&self) -> usize {
        self.added + self.changed + self.unchanged
    }

    pub(super) fn not_found(&mut self, order: &OrderId) {
        self.not_found.push(order);
    }

    pub(super) fn alert(&mut self, order: &OrderId, alert: Alert) {
        match alert {
            Alert::RefundedPastPaid => self.refunded_past_paid.push(order),
            Alert::SeemsPaid => self.seem_paid.push(order),
            Alert::ImportOverruled => self.overruled.push(order),
        }
    }

    pub(super) fn count(&mut self, order: &Order, is_new: bool, is_changed: bool, rules: &Rules) {
        match (is_new, is_changed) {
            (true, _) => self.added += 1,
            (false, true) => self.changed += 1,
            (false, false) => self.unchanged += 1,
        }
        if self.examples.len() < NAMED_ORDERS {
            self.examples.push(order.clone());
        }
        let is_live = !matches!(order.state, OrderState::Cancelled | OrderState::ReturnedToSender);
        let is_undated = is_live && order.delivered_on.is_none();
        let missing = &mut self.missing;
        for (count, applies) in [
            (&mut missing.customer, order.customer == super::merge::sole_customer(&order.id)),
            (&mut missing.payment, order.payment == Payment::Unpaid),
            (&mut missing.known_payment, order.payment == Payment::Unknown),
            (&mut missing.shop_currency, order.currency != rules.currency),
            (&mut missing.delivery_date, is_undated && order.dispatched_on.is_some()),
            (&mut missing.delivery_and_dispatch_date, is_undated && order.dispatched_on.is_none()),
            (&mut missing.category, order.items.iter().any(|item| item.category.is_none())),
            (&mut missing.item_prices, order.shares().is_none()),
        ] {
            *count += usize::from(applies);
        }
    }

    pub(super) fn notes(&self, rules: &Rules) -> Vec<String> {
        let windows = || rules.category_window_days.values().copied().chain([rules.window_days]);
        let (shortest, longest) = (windows().min().unwrap_or(0), windows().max().unwrap_or(0));
        let (missing, currency) = (&self.missing, rules.currency);
        let named = [
            self.refunded_past_paid.note(Alert::RefundedPastPaid.words()),
            self.seem_paid.note(Alert::SeemsPaid.words()),
            self.overruled.note(Alert::ImportOverruled.words()),
            self.not_found.note("Not in the desk, so left out. Import the orders first, and then this sheet."),
        ];
        let counted = [
            counted(
                self.refunds_recorded,
                "with a refund made elsewhere, now recorded. Any further refund is reviewed.",
            ),
            counted(missing.shop_currency, &format!("not in {currency}, the shop's currency. Refunds go to a person.")),
            counted(missing.known_payment, "with no amount, or no clear sign of payment. Refunds go to a person."),
            counted(missing.payment, "not paid. There is nothing to refund; if one was delivered, a person decides."),
            counted(missing.delivery_and_dispatch_date, "with no delivery or dispatch date. No refund is automatic."),
            counted(
                missing.delivery_date,
                "with no delivery date. Refunds are automatic only inside the window counted from dispatch. A second \
                 sheet can add delivery dates by order number.",
            ),
            counted(
                if shortest < longest { missing.category } else { 0 },
                &format!(
                    "with an item that has no category. Refunds are automatic for {shortest} days, and reviewed up to \
                     {longest}. A second sheet can add categories by product."
                ),
            ),
            counted(missing.item_prices, "with no item prices. A refund for part of one goes to a person."),
            counted(
                missing.customer,
                "with no customer id, e-mail or phone. Each is its own customer, `order-NUMBER`.",
            ),
        ];
        let no_limit = "The shop's `approval_limit` is 0, so every refund is reviewed.";
        let no_limit = rules.approval_limit.is_zero().then(|| no_limit.to_owned());
        named.into_iter().chain(counted).chain([no_limit]).flatten().collect()
    }
}

impl Summary {
    /// `3 orders in 5 rows: 2 added, 1 changed, 0 unchanged.`
    pub fn headline(&self) -> String {
        let Tally { added, changed, unchanged, .. } = self.tally;
        let (orders, rows) = (orders(self.tally.orders()), counting(self.rows, "row"));
        match self.kind {
            SheetKind::Orders => {
                format!("{orders} in {rows}: {added} added, {changed} changed, {unchanged} unchanged.")
            }
            SheetKind::Additions => {
                format!("Details for {orders} in {rows}: {changed} changed, {unchanged} unchanged.")
            }
            SheetKind::Categories => {
                format!("Categories in {rows}, for {orders}: {changed} changed, {unchanged} unchanged.")
            }
        }
    }
}

/// How the file was understood, where the owner might have meant something else.
pub(super) fn reading_notes(table: &Table, remarks: &Remarks, sheets: &[String]) -> Vec<String> {
    let list = |names: &mut dyn Iterator<Item = &String>| names.map(|it| quoted(it)).collect::<Vec<_>>().join(", ");
    let title = |field| table.layout.column(field).map(|column| quoted(&column.title)).unwrap_or_default();
    let notes = [
        (!remarks.unknown_words.is_empty())
            .then(|| format!("Statuses that were not understood: {}.", list(&mut remarks.unknown_words.iter()))),
        counted(remarks.assumed_paid, "taken as paid in full, with no payment status or amount paid to confirm it."),
        counted(
            remarks.uncounted_shipping,
            "with shipping but no order total. Only the items count as paid. If customers paid the shipping too, map \
             its column to `shipping_on_top`.",
        ),
        remarks
            .totals_are_of_rows
            .then(|| format!("{} was read as each row's price, and added up.", title(Field::Total))),
        (remarks.repeated_rows > 0)
            .then(|| format!("{} counted once.", counting(remarks.repeated_rows, "repeated row"))),
        table.total_rows.first().map(|row| format!("Rows of totals, such as row {row}, were left out.")),
        (sheets.len() > 1).then(|| {
            format!("Only the worksheet {} was read, and not {}.", quoted(&sheets[0]), list(&mut sheets[1..].iter()))
        }),
    ];
    notes.into_iter().flatten().collect()
}

fn counted(count: usize, what: &str) -> Option<String> {
    (count > 0).then(|| format!("{} {what}", orders(count)))
}

fn orders(count: usize) -> String {
    counting(count, "order")
}

fn counting(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
