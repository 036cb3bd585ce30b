//! Tells a message's numbers apart: order numbers, sums, and the rest, such as days and pin codes.

use super::{
    Reading, Words, items,
    sums::{self, Sums},
    tokens::{around, split},
};
use crate::agent::thread::{Asked, Thread};
use domain::{ids::OrderId, money::Currency, order::Order};
use serde::Serialize;
use std::collections::HashMap;

/// An order number can be typed in this many pieces: `cw 2027 15`.
const MAX_PIECES: usize = 3;
/// Fewer digits are a count or a date, unless `#` marks them.
const MIN_DIGITS: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Stranger {
    pub typed: String,
    /// It follows `#` or a word such as "order", and so is surely meant as one.
    pub marked: bool,
}

pub(super) fn compact(tokens: &[String]) -> String {
    tokens.iter().flat_map(|token| token.chars()).filter(|c| c.is_alphanumeric()).collect()
}

fn digits(token: &str) -> usize {
    token.chars().filter(char::is_ascii_digit).count()
}

/// The ways to type this customer's order numbers.
struct Spellings<'o>(HashMap<String, Vec<&'o OrderId>>);

impl<'o> Spellings<'o> {
    fn of(orders: &'o [Order]) -> Self {
        let whole: Vec<(String, &OrderId)> =
            orders.iter().map(|it| (compact(&split(it.id.as_str())), &it.id)).collect();
        let mut spellings: HashMap<String, Vec<&OrderId>> = HashMap::new();
        for (spelling, id) in &whole {
            spellings.entry(spelling.clone()).or_default().push(id);
        }
        // `1001` for `CW-1001`, unless that is an order of its own.
        let mut short: HashMap<String, Vec<&OrderId>> = HashMap::new();
        for (spelling, id) in &whole {
            let tail = spelling.trim_start_matches(char::is_alphabetic);
            if tail.len() >= MIN_DIGITS && !spellings.contains_key(tail) {
                short.entry(tail.to_owned()).or_default().push(id);
            }
        }
        spellings.extend(short);
        Self(spellings)
    }

    /// The orders whose number starts at the first token, and how many tokens it takes.
    fn at(&self, tokens: &[String], marked: bool) -> Option<(&[&'o OrderId], usize)> {
        (1..=MAX_PIECES.min(tokens.len())).rev().find_map(|length| {
            let pieces = &tokens[..length];
            let is_sum = |piece: &String| piece.contains([',', '.']) || !piece.starts_with(char::is_alphanumeric);
            let spelling = compact(pieces);
            let stands_out = marked || spelling.chars().count() >= MIN_DIGITS;
            let ids = self.0.get(&spelling).filter(|_| stands_out && !pieces.iter().any(is_sum))?;
            Some((&ids[..], length))
        })
    }

    fn has_the_look_of(&self, token: &str) -> bool {
        let lettered = |text: &str| text.contains(char::is_alphabetic);
        let alike = |known: &String| lettered(known) == lettered(token) && digits(known).abs_diff(digits(token)) <= 1;
        digits(token) >= MIN_DIGITS && (self.0.keys().any(alike) || (lettered(token) && token.contains('-')))
    }
}

pub(super) fn read(reading: &mut Reading, orders: &[Order], thread: &Thread, currency: Currency) {
    let (tokens, spellings) = (&reading.tokens, Spellings::of(orders));
    let products = items::Products::of(orders);
    let mut sums = Sums::new(currency);
    let mut bare = Vec::new();
    let mut next = 0;
    while let Some(token) = tokens.get(next) {
        let at = next;
        next += 1;
        let (before, after) = around(tokens, at, 3);
        let previous = before.iter().rev().find(|token| !matches!(token.as_str(), "-" | "is"));
        let hashed = previous.is_some_and(|token| token == "#");
        // In answer to a question, "no, 200" gives no order number.
        let refuses = at == 1 && thread.asked.is_some() && Words::NO.has(&tokens[0]);
        let marked = hashed || (!refuses && previous.is_some_and(|token| Words::ORDER.has(token)));
        // "4 471 rupees" is a sum, also beside an order 4471.
        let ends_in_sum = |length: usize| length > 1 && !marked && sums::has_currency(tokens, at + length - 1, false);
        let own = spellings.at(&tokens[at..], marked).filter(|(_, length)| !ends_in_sum(*length));

        if sums::has_currency(tokens, at, own.is_some() || (marked && digits(token) >= MIN_DIGITS)) {
            sums.add(tokens, at, products.follow(after));
        } else if let Some((ids, length)) = own {
            let new: Vec<OrderId> = ids.iter().copied().filter(|id| !reading.orders.contains(id)).cloned().collect();
            reading.orders.extend(new);
            next = at + length;
        } else if digits(token) == 0 {
            sums.note_word(tokens, at);
        } else if is_about_something_else(token, before, after, &products) {
        } else if hashed || (marked && digits(token) >= MIN_DIGITS) {
            reading.strangers.push(Stranger { typed: token.to_uppercase(), marked: true });
        } else {
            bare.push(at);
        }
    }

    let is_brief = tokens.len() <= 3;
    let awaits_sum = thread.asked == Some(Asked::Amount);
    let order_is_given = !reading.orders.is_empty() || !reading.strangers.is_empty();
    for at in bare {
        let (token, (before, after)) = (&tokens[at], around(tokens, at, 2));
        let is_price = sums::is_price(tokens, at) || orders.iter().any(|order| currency.parse(token) == Ok(order.paid));
        let like_an_order = spellings.has_the_look_of(token) && !token.contains([',', '.']);
        let another_order = before.last().is_some_and(|token| Words::AND.has(token));
        let amends = is_brief && matches!(thread.asked, Some(Asked::Offer(_)));
        let could_be_sum = sums::is_bare_sum(tokens, at, amends) && !products.follow(&after[..after.len().min(1)]);
        let surely_sum =
            (order_is_given && !another_order) || Words::ONLY.any_of(before) || digits(token) == MIN_DIGITS;
        if (awaits_sum && token.starts_with(|c: char| c.is_ascii_digit()))
            || (could_be_sum && (surely_sum || !like_an_order))
        {
            sums.add(tokens, at, false);
        } else if is_price {
            sums.add(tokens, at, true);
        } else if like_an_order {
            reading.strangers.push(Stranger { typed: token.to_uppercase(), marked: false });
        }
    }
    (reading.amount, reading.asked_sums, reading.prices) = sums.finish();
}

/// A count of days, a date, a pin code, a phone number, or part of a product's name.
fn is_about_something_else(token: &str, before: &[String], after: &[String], products: &items::Products) -> bool {
    let is_date =
        token.matches(['/', '-', '.']).count() == 2 && !token.contains(char::is_alphabetic) && digits(token) <= 8;
    // "Pin code is 560001" and "phone no 98…", but not "my phone, order 9921".
    let label = before.iter().rev().take_while(|word| !matches!(word.as_str(), "order" | "#")).take(2);
    let labelled = label.into_iter().any(|word| Words::OTHER_NUMBER.has(word));
    let by_a_month = before.last().into_iter().chain(after.first()).any(|word| Words::MONTH.has(word));
    is_date
        || by_a_month
        || labelled
        || after.first().is_some_and(|word| Words::UNIT.has(word))
        || products.spells(token)
}
