//! Gives a labelled message a customer with orders, and works out the call that it should get.

use super::{mask::mask, seed::Seed};
use crate::{
    Desk,
    agent::{
        chooser::{briefing::Briefing, tool_for},
        read::{Reading, Target},
        router::Label,
        thread::Thread,
        tools::Tool,
    },
    models::ToolCallFunction,
    shop::demo_orders,
};
use domain::{intent::Intent, language::Language, order::Order, refund::AskedAmount};
use fastrand::Rng;
use serde_json::{Map, json};

/// Ways to add an order number to a message. `{}` is the message and `N` the number.
const MENTIONS: [&str; 10] = [
    "{}, order N",
    "{} #N",
    "{} (order no. N)",
    "{}. Order id: N",
    "{} N",
    "order N {}",
    "#N {}",
    "Order number N. {}",
    "orderN {}",
    "N - {}",
];
const HINDI_MENTIONS: [&str; 4] = ["{}, ऑर्डर N", "ऑर्डर नंबर N {}", "{} #N", "order N {}"];

pub(super) struct Scene {
    pub text: String,
    pub briefing: Briefing,
    pub call: Option<ToolCallFunction>,
}

pub(super) struct Stage<'d> {
    desk: &'d Desk,
    sample_orders: Vec<Order>,
}

impl<'d> Stage<'d> {
    pub fn new(desk: &'d Desk) -> Self {
        let dated = demo_orders().into_iter().map(|sample| sample.order(desk.rules().currency, desk.clock.today()));
        Self { desk, sample_orders: dated.collect() }
    }

    /// The order and the sum are found by the code that finds them in a real message.
    pub fn set(&self, seed: &Seed) -> Scene {
        let (mut dice, label, language) = (seed.dice().fork(), seed.example.label, &seed.example.language);
        let stated = seed.stated.clone().unwrap_or_default();
        let mut text = mask(&seed.example.text, stated.order.as_deref());
        let mut orders: Vec<Order> = (0..dice.usize(1..=2)).map(|_| self.any_order(&mut dice)).collect();
        let named = self.read(&text, language, &orders).strangers.into_iter().next().map(|stranger| stranger.typed);
        match stated.order.clone().or(named) {
            // Now and then the number is not the customer's.
            Some(number) if seed.stated.is_some() || dice.u8(..10) > 0 => {
                orders[0].id = number.parse().unwrap_or_else(|_| orders[0].id.clone());
            }
            None if seed.stated.is_none() => text = self.embellish(text, seed, &orders[0], &mut dice),
            _ => {}
        }

        let reading = self.read(&text, language, &orders);
        let target = match (&seed.stated, &stated.order) {
            (_, Some(_)) => Target::One(&orders[0]),
            (Some(_), None) => Target::OneOf(orders.iter().collect()),
            (None, None) => reading.target(&orders, &Thread::default()),
        };
        let refund_under_way = if seed.stated.is_some() { stated.refund_under_way } else { dice.u8(..20) == 0 };
        let briefing = Briefing::new(&self.desk.staff_voice(), &target, &[], refund_under_way);
        let currency = self.desk.rules().currency;
        let amount = match reading.amount {
            AskedAmount::Exactly(sum) if seed.stated.is_none() => Some(sum),
            _ => stated.amount,
        };
        let amount = amount.map(|sum| currency.format(sum).replace(&currency.symbol(), "").replace(',', ""));
        Scene { call: call(label, briefing.order.as_deref(), amount), text, briefing }
    }

    fn read(&self, text: &str, language: &Language, orders: &[Order]) -> Reading {
        Reading::of(text, language, orders, &Thread::default(), self.desk.rules().currency)
    }

    fn any_order(&self, dice: &mut Rng) -> Order {
        let number = match dice.u8(..10) {
            0 => format!("CW-{}", dice.u32(1_000..10_000)),
            1 => format!("{}{}", ["ORD", "OD", "SH", "A"][dice.usize(..4)], dice.u32(1_000..100_000)),
            2 => dice.u32(10_000..1_000_000).to_string(),
            _ => dice.u32(1_000..10_000).to_string(),
        };
        let sample = &self.sample_orders[dice.usize(..self.sample_orders.len())];
        Order { id: number.parse().expect("it is short and printable"), ..sample.clone() }
    }

    /// Few shipped examples name an order or a sum, since the router ignores both.
    fn embellish(&self, mut text: String, seed: &Seed, order: &Order, dice: &mut Rng) -> String {
        let (intent, tag) = (seed.example.label.intent, seed.example.language.tag());
        let about_an_order =
            matches!(intent, Intent::Refund | Intent::RefundStatus | Intent::OrderStatus | Intent::Human);
        if !about_an_order || text.contains(char::is_numeric) {
            return text;
        }
        if intent == Intent::Refund && dice.u8(..10) == 0 {
            let sum = self.desk.rules().currency.format(self.desk.rules().currency.major(dice.u32(2..30) * 50));
            text = match tag {
                "hi" => format!("{text}, {sum} वापस करो"),
                "hi-Latn" => format!("{text}, bas {sum} wapas do"),
                _ => format!("{text}, refund {sum}"),
            };
        }
        if dice.u8(..10) >= 3 {
            return text;
        }
        let mentions: &[&str] = if tag == "hi" { &HINDI_MENTIONS } else { &MENTIONS };
        let (id, mention) = (order.id.as_str(), mentions[dice.usize(..mentions.len())]);
        let spelling = match dice.u8(..3) {
            0 if tag == "hi" => id.chars().map(in_devanagari).collect(),
            1 => id.to_lowercase().replace('-', " "),
            _ => id.to_owned(),
        };
        mention.replace('N', &spelling).replacen("{}", &text, 1)
    }
}

fn in_devanagari(c: char) -> char {
    c.to_digit(10).and_then(|digit| char::from_u32(u32::from('०') + digit)).unwrap_or(c)
}

fn call(label: Label, order: Option<&str>, amount: Option<String>) -> Option<ToolCallFunction> {
    let (tool, mut arguments) = (tool_for(label.intent)?, Map::new());
    if tool == Tool::ProposeRefund {
        arguments.insert("reason".into(), json!(label.reason.map_or("not_given", |reason| reason.as_str())));
    }
    if let (Tool::ProposeRefund | Tool::GetOrder, Some(order)) = (tool, order) {
        arguments.insert("order_id".into(), json!(order));
    }
    if let (Tool::ProposeRefund, Some(amount)) = (tool, amount) {
        arguments.insert("amount".into(), json!(amount));
    }
    Some(ToolCallFunction { name: tool.name().to_owned(), arguments: arguments.into() })
}
