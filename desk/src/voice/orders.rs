use super::Voice;
use domain::{
    chat::{ItemLine, OrderCard},
    order::{Item, Order, OrderState, Payment},
    refund::{Refund, Status},
    rules::Balance,
    time::Date,
};

const MAX_NAME_CHARS: usize = 48;
const MAX_NAMED_ITEMS: usize = 6;

impl Voice<'_> {
    /// A name is the shop's free text. Inside the desk's own sentence it stays one short phrase that cites nothing.
    pub fn name(&self, item: &Item) -> String {
        let first_phrase = item.name.split(['\n', '[']).find(|phrase| !phrase.trim().is_empty()).unwrap_or_default();
        let first_phrase = first_phrase.split(". ").next().unwrap_or_default().trim();
        let mut name: String = first_phrase.chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARS).collect();
        if name.len() < item.name.trim().len() {
            name.push('…');
        }
        name
    }

    pub fn item(&self, item: &Item, units: u32) -> String {
        let name = self.name(item);
        match item.quantity {
            1 => name,
            _ => self.say_with("item-units", &[("units", &units.to_string()), ("name", &name)]),
        }
    }

    pub fn items<'i>(&self, items: impl IntoIterator<Item = (&'i Item, u32)>) -> String {
        let mut names: Vec<String> = items.into_iter().map(|(item, units)| self.item(item, units)).collect();
        if names.len() > MAX_NAMED_ITEMS {
            let more = names.split_off(MAX_NAMED_ITEMS).len();
            names.push(format!("+{more}"));
        }
        if names.is_empty() { self.say("the-order") } else { names.join(", ") }
    }

    pub fn all_items(&self, order: &Order) -> String {
        self.items(order.items.iter().map(|item| (item, item.quantity)))
    }

    pub fn order_title(&self, order: &Order) -> String {
        self.say_with("order-title", &[("order", order.id.as_str())])
    }

    pub fn order_state(&self, order: &Order) -> String {
        let dated = |key: &str, date: Option<Date>| match date {
            Some(date) => self.say_with(&format!("{key}-on"), &[("date", &self.date(date))]),
            None => self.say(key),
        };
        match order.state {
            OrderState::Cancelled => self.say("state-cancelled"),
            OrderState::ReturnedToSender => self.say("state-returned_to_sender"),
            _ if order.is_delivered() => dated("state-delivered", order.delivered_on),
            OrderState::Placed => self.say("state-placed"),
            OrderState::Dispatched | OrderState::Delivered => dated("state-dispatched", order.dispatched_on),
        }
    }

    /// A message about the order, with its number, items and state to draw on.
    pub fn about_order(&self, key: &str, order: &Order, cite: &str) -> String {
        let (items, status, paid) = (self.all_items(order), self.order_state(order), order.currency.format(order.paid));
        let args =
            [("order", order.id.as_str()), ("items", &items), ("status", &status), ("paid", &paid), ("cite", cite)];
        self.say_with(key, &args)
    }

    /// `refunds` may include other orders'.
    pub fn order_card(&self, order: &Order, refunds: &[Refund]) -> OrderCard {
        let payment = match order.payment {
            _ if order.cash_on_delivery => "payment-cash",
            Payment::Paid => "payment-paid",
            Payment::Unpaid => "payment-unpaid",
            Payment::Unknown => "payment-unknown",
        };
        let counted = Balance::of(order, refunds).counted();
        let date = |date: Option<Date>| date.map(|date| self.date(date));
        let details = [
            ("detail-placed", date(order.placed_on)),
            ("detail-dispatched", date(order.dispatched_on)),
            ("detail-due", date(order.due_on.filter(|_| !order.is_delivered()))),
            ("detail-delivered", date(order.delivered_on)),
            ("detail-tracking", order.tracking.clone()),
            ("detail-payment", Some(self.say(payment))),
            ("detail-refunded", (!counted.is_zero()).then(|| order.currency.format(counted))),
        ];
        let line = |item: &Item| ItemLine {
            name: item.name.clone(),
            quantity: item.quantity,
            price: item.price.map(|price| order.currency.format(price)),
        };
        let shown = refunds.iter().filter(|refund| refund.order == order.id && refund.status != Status::Withdrawn);
        OrderCard {
            id: order.id.clone(),
            title: self.order_title(order),
            status: self.order_state(order),
            paid: order.currency.format(order.paid),
            items: order.items.iter().map(line).collect(),
            details: details.into_iter().filter_map(|(key, value)| Some((self.say(key), value?))).collect(),
            refunds: shown.map(|refund| self.refund_card(refund, order)).collect(),
        }
    }
}
