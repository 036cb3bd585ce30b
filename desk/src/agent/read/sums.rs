//! The sums in a message, and which of them the customer asks for.

use super::{
    Words,
    tokens::{CURRENCY_SIGNS, LOCAL_CURRENCY, around},
};
use domain::{
    money::{Currency, Money},
    refund::AskedAmount,
};

/// Without a currency beside it, a smaller number is a count: "refund 2 of them".
const MIN_BARE_SUM: f64 = 20.0;

pub(super) struct Sums {
    currency: Currency,
    asked: Vec<Money>,
    prices: Vec<Money>,
    /// A sum is asked for that cannot be read exactly, so the desk must ask rather than offer everything.
    unreadable: bool,
}

fn is_sign(token: &str) -> bool {
    token.chars().count() == 1 && CURRENCY_SIGNS.contains(token)
}

fn is_currency(token: &str) -> bool {
    is_sign(token) || Words::CURRENCY.has(token)
}

fn is_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit())
}

/// `1 500` and `1'500` may be one sum or two numbers, and neither half is the sum.
fn is_parted_sum(first: &str, second: &str) -> bool {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    (1..=2).contains(&first.len()) && digits(first) == first.len() && digits(second) == 3
}

/// In `4471 ₹500` and in `500 rs 4471`, the currency belongs to the number that is not the order's.
pub(super) fn has_currency(tokens: &[String], at: usize, is_order: bool) -> bool {
    let (before, after) = around(tokens, at, 3);
    let mut leading = before.iter().rev().skip_while(|token| *token == "-");
    let led = leading.next().is_some_and(|token| is_currency(token));
    let belongs_to_earlier = is_order && leading.next().is_some_and(|token| is_number(token));
    let followed = after.first().is_some_and(|token| is_currency(token));
    is_number(&tokens[at]) && ((led && !belongs_to_earlier) || (followed && !is_order))
}

/// `expected` is for a brief answer to an offer, which needs no word such as "refund" beside its number.
pub(super) fn is_bare_sum(tokens: &[String], at: usize, expected: bool) -> bool {
    let (before, after) = around(tokens, at, 2);
    let size = tokens[at].replace(',', "").trim_end_matches('k').parse::<f64>();
    let large = size.is_ok_and(|size| size >= MIN_BARE_SUM || tokens[at].contains(['.', 'k']));
    large && (expected || Words::ASKING.any_of(before) || Words::ASKING.any_of(after))
}

/// "I paid ₹2,499 for these" asks for no particular sum, but "I paid in full, refund ₹500" does.
pub(super) fn is_price(tokens: &[String], at: usize) -> bool {
    let (before, after) = around(tokens, at, 5);
    let nearest_cue = before.iter().rev().find(|word| Words::ASKING.has(word) || Words::PRICE_BEFORE.has(word));
    let mut following = after.iter().filter(|word| !is_currency(word));
    nearest_cue.is_some_and(|word| Words::PRICE_BEFORE.has(word))
        || following.next().is_some_and(|word| Words::PRICE_AFTER.has(word))
}

impl Sums {
    pub fn new(currency: Currency) -> Self {
        Self { currency, asked: Vec::new(), prices: Vec::new(), unreadable: false }
    }

    /// `describes_item` is for "the ₹499 bag".
    pub fn add(&mut self, tokens: &[String], at: usize, describes_item: bool) {
        let (before, after) = around(tokens, at, 2);
        let sum = self.currency.parse(&tokens[at]).ok();
        let asks = |word: Option<&String>| word.is_some_and(|word| Words::ASKING.has(word) && !Words::ONLY.has(word));
        let leading = around(tokens, at, 3).0.iter().rev().find(|word| !is_currency(word) && !Words::AND.has(word));
        // "₹200 back" asks, but the "refund" of "I paid ₹499, refund it" starts something new.
        let following = after.iter().find(|word| !is_currency(word)).filter(|word| Words::BACK.has(word));
        let just_asked = asks(leading) || following.is_some();
        if !just_asked && (describes_item || is_price(tokens, at)) {
            self.prices.extend(sum);
            return;
        }
        let symbol = self.currency.symbol();
        let is_foreign = |token: &String| is_sign(token) && token != LOCAL_CURRENCY && !symbol.contains(token.as_str());
        let negative = before.iter().rev().find(|word| !is_currency(word)).is_some_and(|word| word == "-");
        let scaled = after.first().is_some_and(|word| word == "%" || Words::VAGUE_SUM.has(word));
        let is_parted = tokens[at.saturating_sub(1)..].windows(2).take(2).any(|pair| is_parted_sum(&pair[0], &pair[1]));
        match sum {
            Some(sum) if !negative && !scaled && !is_parted && !before.iter().any(is_foreign) => self.asked.push(sum),
            _ => self.unreadable = true,
        }
    }

    /// "Half the money back" names a sum without figures. "It broke in half" does not.
    pub fn note_word(&mut self, tokens: &[String], at: usize) {
        let (before, after) = around(tokens, at, 3);
        let of_money = |words: &[String]| words.iter().any(|word| is_currency(word) || Words::ASKING.has(word));
        let broke = before.last().is_some_and(|word| word == "in");
        let near = of_money(&before[before.len().saturating_sub(2)..]) || of_money(after);
        self.unreadable |= (tokens[at] == "%" || Words::VAGUE_SUM.has(&tokens[at])) && near && !broke;
    }

    /// The amount, the sums that could be it, and the prices.
    pub fn finish(mut self) -> (AskedAmount, Vec<Money>, Vec<Money>) {
        self.asked.sort();
        self.asked.dedup();
        let amount = match self.asked[..] {
            [] if !self.unreadable => AskedAmount::Unstated,
            [sum] if !self.unreadable => AskedAmount::Exactly(sum),
            _ => AskedAmount::Unreadable,
        };
        (amount, self.asked, self.prices)
    }
}
