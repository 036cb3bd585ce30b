use domain::{
    money::{Currency, Money},
    order::{Item, Order, OrderState, Payment},
    refund::{AskedAmount, Pick, Reason, Refund, Request, Selection, Status},
    rules::{Holds, Records, Rules, Verdict, judge},
    time::{DAY_MS, Date, UnixMs},
};

pub const TODAY: Date = Date::constant(2027, 3, 15);
pub const NOW: UnixMs = UnixMs(1_000 * DAY_MS);

pub fn rupees(units: u32) -> Money {
    Currency::INR.major(units)
}

pub fn paise(minor: i64) -> Money {
    minor.try_into().unwrap()
}

pub fn days_ago(days: i64) -> Date {
    TODAY.saturating_sub(jiff::Span::new().days(days))
}

pub fn rules() -> Rules {
    Rules::defaults(Currency::INR)
}

pub fn item(category: &str, price: u32) -> Item {
    let category = Some(category.to_owned()).filter(|name| !name.is_empty());
    Item { name: "Thing".into(), sku: None, category, quantity: 1, price: Some(rupees(price)), final_sale: false }
}

/// Paid in full, and delivered five days ago.
pub fn order_of(items: Vec<Item>) -> Order {
    Order {
        id: "1".parse().unwrap(),
        customer: "asker".parse().unwrap(),
        currency: Currency::INR,
        paid: items.iter().filter_map(|item| item.price).sum(),
        fees: Money::ZERO,
        payment: Payment::Paid,
        cash_on_delivery: false,
        disputed: false,
        state: OrderState::Delivered,
        items,
        placed_on: None,
        dispatched_on: None,
        due_on: None,
        delivered_on: Some(days_ago(5)),
        tracking: None,
        imported_at: None,
        payment_id: None,
    }
}

pub fn order(price: u32) -> Order {
    order_of(vec![item("home", price)])
}

pub fn because(reason: Reason) -> Request {
    Request { reason: Some(reason), ..Request::default() }
}

pub fn damaged() -> Request {
    because(Reason::Damaged)
}

pub fn damaged_for(amount: Money) -> Request {
    Request { amount: AskedAmount::Exactly(amount), ..damaged() }
}

pub fn damaged_items(picks: &[(usize, Option<u32>)]) -> Request {
    Request { items: Selection::Items(picks.iter().map(|&(item, units)| Pick { item, units }).collect()), ..damaged() }
}

pub fn earlier(order: &Order, amount: Money, status: Status) -> Refund {
    Refund { status, accepted_at: Some(NOW), ..Refund::new("earlier".parse().unwrap(), order, amount, TODAY, NOW) }
}

pub fn records<'a>(order: &'a Order, refunds: &'a [Refund]) -> Records<'a> {
    Records {
        order: Some(order),
        refunds,
        automatic_today: Money::ZERO,
        holds: Holds::default(),
        now: NOW,
        today: TODAY,
    }
}

pub fn verdict(request: &Request, order: &Order, refunds: &[Refund]) -> Verdict {
    judge(request, &records(order, refunds), &rules())
}
