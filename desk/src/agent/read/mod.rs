//! Finds order numbers, items and sums in a message, by matching it against this customer's own orders.

mod clauses;
mod items;
mod numbers;
#[cfg(test)]
mod properties;
mod sums;
#[cfg(test)]
mod tests;
mod tokens;
mod vocabulary;

pub(super) use numbers::Stranger;

use super::thread::{Asked, Thread};
use crate::policies::query_text;
use domain::{
    ids::OrderId,
    language::Language,
    money::{Currency, Money},
    order::Order,
    refund::{AskedAmount, Pick, Selection},
};
use serde::Serialize;
use vocabulary::Words;

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Reading {
    /// The customer's own orders that the message gives by number.
    pub orders: Vec<OrderId>,
    /// What looks like an order number, and is none of theirs.
    pub strangers: Vec<Stranger>,
    pub amount: AskedAmount,
    /// Every sum that could be the one asked for.
    pub asked_sums: Vec<Money>,
    /// Sums given as what something cost.
    pub prices: Vec<Money>,
    #[serde(skip)]
    tokens: Vec<String>,
    /// The same in English, since that is how items are named. Empty for a message in English.
    #[serde(skip)]
    glossed: Vec<String>,
    #[serde(skip)]
    clauses: Vec<clauses::Clause>,
}

/// The order that a message is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Target<'o> {
    One(&'o Order),
    /// The customer must say which. With none, they have no orders.
    OneOf(Vec<&'o Order>),
    NotFound(String),
}

/// A whole message from a short fixed list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    Yes,
    /// A yes only straight after the question.
    Ok,
    No,
}

pub(super) fn whole_word(text: &str) -> Option<Word> {
    // "Yes?" asks, and an emoji can mean anything.
    if !text.chars().all(|c| c.is_alphanumeric() || c.is_whitespace() || ".,!'’।".contains(c) || is_mark(c)) {
        return None;
    }
    let phrase = tokens::split(text).join(" ");
    let lists = [(Words::YES, Word::Yes), (Words::OK, Word::Ok), (Words::NO, Word::No)];
    lists.into_iter().find_map(|(list, word)| list.has(&phrase).then_some(word))
}

fn is_mark(c: char) -> bool {
    unicode_normalization::char::is_combining_mark(c)
}

impl Reading {
    pub fn of(text: &str, language: &Language, orders: &[Order], thread: &Thread, currency: Currency) -> Self {
        let mut reading = Self::of_words(text, language);
        numbers::read(&mut reading, orders, thread, currency);
        reading
    }

    fn of_words(text: &str, language: &Language) -> Self {
        let query = query_text(text, language);
        let glossed = if query == text.trim() { Vec::new() } else { tokens::tokens(&query) };
        Self { tokens: tokens::tokens(text), glossed, ..Self::default() }
    }

    pub fn length(&self) -> usize {
        self.tokens.len()
    }

    /// Whether the message plainly gives an order number, of the customer's own or not.
    pub fn gives_a_number(&self) -> bool {
        !self.orders.is_empty() || self.strangers.iter().any(|stranger| stranger.marked)
    }

    /// The orders that the message itself points to: by number, else by item, price or age.
    pub fn pointed_at<'o>(&self, orders: &'o [Order], thread: &Thread) -> Option<Target<'o>> {
        let mut found: Vec<&Order> = orders.iter().filter(|order| self.orders.contains(&order.id)).collect();
        if !found.is_empty() {
            return Some(Target::among(found));
        }
        if let Some(stranger) = self.strangers.first() {
            return Some(Target::NotFound(stranger.typed.clone()));
        }
        found = self
            .both()
            .map(|tokens| items::best_named(tokens, orders))
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        let named_an_item = !found.is_empty();
        let was_asked = matches!(thread.asked, Some(Asked::Order { .. }));
        if !named_an_item {
            let offered = |order: &&Order| thread.offers_order(&order.id);
            found = if was_asked { orders.iter().filter(offered).collect() } else { orders.iter().collect() };
        }
        let costs = |order: &&Order| self.prices.contains(&order.paid) || self.asked_sums.contains(&order.paid);
        let by_price: Vec<&Order> = found.iter().copied().filter(costs).collect();
        let by_age = |list: Words| match was_asked {
            true => list.any_of(&self.tokens),
            false => self.tokens.windows(2).any(|pair| list.has(&pair[0]) && Words::ORDER.has(&pair[1])),
        };
        let narrowed = match (&by_price[..], by_age(Words::LATEST), by_age(Words::EARLIEST)) {
            (&[order], ..) if named_an_item || was_asked => Some(order),
            (_, true, false) => found.first().copied(),
            (_, false, true) => found.last().copied(),
            _ => found.iter().copied().find(|order| named_an_item && thread.order.as_ref() == Some(&order.id)),
        };
        narrowed.map(Target::One).or_else(|| named_an_item.then(|| Target::among(found)))
    }

    /// Goes by the message, then by the earlier turns, then by there being only one order.
    pub fn target<'o>(&self, orders: &'o [Order], thread: &Thread) -> Target<'o> {
        if let Some(target) = self.pointed_at(orders, thread) {
            return target;
        }
        let all = || orders.iter().collect::<Vec<_>>();
        let earlier = orders.iter().find(|order| thread.order.as_ref() == Some(&order.id));
        match (&thread.asked, earlier) {
            (Some(Asked::Order { .. }), _) => Target::OneOf(all()),
            (Some(_), Some(order)) => Target::One(order),
            // "My laptop" is not the bag that they bought.
            _ if items::names_something(&self.tokens) => Target::OneOf(all()),
            (_, Some(order)) => Target::One(order),
            (_, None) => Target::among(all()),
        }
    }

    pub fn selection(&self, order: &Order, asked: Option<&Asked>) -> Selection {
        let mut selections = self.both().filter_map(|tokens| items::selection(tokens, order));
        match (selections.next(), asked) {
            (Some(selection), _) => selection,
            (None, Some(&Asked::Units { item })) => {
                let units = order.items.get(item).and_then(|it| items::count(&self.tokens, it.quantity));
                units.map_or(Selection::Unstated, |units| Selection::Items(vec![Pick { item, units: Some(units) }]))
            }
            (None, _) if items::wants_everything(&self.tokens, order, asked) => Selection::Everything,
            (None, _) if self.amount == AskedAmount::Exactly(order.paid) => Selection::Everything,
            (None, _) => Selection::Unstated,
        }
    }

    /// Whether the message names an item of the order at all, clearly or not.
    pub fn names_items_of(&self, order: &Order) -> bool {
        self.both().any(|tokens| items::selection(tokens, order).is_some())
    }

    pub fn asks_for_something(&self) -> bool {
        self.both().any(|tokens| Words::ASKING.any_of(tokens))
    }

    /// "The one from the other shop tore, yours is great" tells of a fault and wants nothing.
    pub fn only_praises(&self) -> bool {
        let is_denied = |at: usize| self.tokens[at.saturating_sub(2)..at].iter().any(|word| Words::NOT.has(word));
        // "Good morning" praises nothing.
        let mut words = self.tokens.iter().enumerate().skip(2);
        let asks = self.both().flatten().any(|word| Words::ASKING.has(word) && !Words::ONLY.has(word));
        words.any(|(at, word)| Words::PRAISE.has(word) && !is_denied(at)) && !asks
    }

    pub fn speaks_of_a_purchase(&self) -> bool {
        [Words::ASKING, Words::MY].iter().any(|list| list.any_of(&self.tokens))
    }

    pub fn names_a_product_of(&self, orders: &[Order]) -> bool {
        self.both().any(|tokens| !items::best_named(tokens, orders).is_empty())
    }

    /// "All of it", in answer to "how much?".
    pub fn wants_all(&self) -> bool {
        Words::EVERYTHING.any_of(&self.tokens) || Words::FULL.any_of(&self.tokens)
    }

    /// "Only ₹500" changes an open offer. "Free shipping above ₹300?" does not.
    pub fn amends_sum(&self) -> bool {
        let is_all_it_says = self.tokens.len() <= 2;
        self.amount != AskedAmount::Unstated && (is_all_it_says || Words::ASKING.any_of(&self.tokens))
    }

    /// The items that a model named, so far as the customer named them too.
    pub fn confirm_items(&self, names: &str, order: &Order) -> Selection {
        let said = |pick: &Pick| self.both().any(|tokens| items::mentions(tokens, &order.items[pick.item]));
        match items::selection(&tokens::tokens(names), order) {
            Some(Selection::Items(picks)) if picks.iter().all(said) => Selection::Items(picks),
            _ => Selection::Unstated,
        }
    }

    /// The fuller reading first. Devanagari as typed shows only those English names that it borrows by sound.
    fn both(&self) -> impl Iterator<Item = &[String]> {
        let (typed, glossed) = (&self.tokens[..], &self.glossed[..]);
        let is_latin = typed.iter().flat_map(|token| token.chars()).all(|c| c.is_ascii() || !c.is_alphabetic());
        if is_latin { [typed, glossed] } else { [glossed, typed] }.into_iter()
    }
}

impl<'o> Target<'o> {
    fn among(orders: Vec<&'o Order>) -> Self {
        if let [order] = orders[..] { Self::One(order) } else { Self::OneOf(orders) }
    }
}

/// Whether a model's spelling of an order number, which may have lost a `#` or a leading zero, means this one.
pub(crate) fn same_order(written: &str, id: &str) -> bool {
    let bare = |text: &str| numbers::compact(&tokens::split(text)).trim_start_matches('0').to_owned();
    bare(written) == bare(id)
}
