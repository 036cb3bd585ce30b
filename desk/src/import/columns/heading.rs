//! A heading as a set of words, so that `Email (Billing)`, `billing_email` and `billingEmail` are the same one.

use super::Field;
use domain::money::Currency;
use std::{collections::HashMap, sync::LazyLock};

const MAX_HEADING_BYTES: usize = 120;
/// Many currency codes are also words, such as ALL and TOP, so only these count without brackets.
const BARE_CURRENCIES: [&str; 9] = ["inr", "usd", "eur", "gbp", "aud", "cad", "bdt", "pkr", "aed"];

static KNOWN: LazyLock<HashMap<String, (Field, usize)>> = LazyLock::new(|| {
    let mut known = HashMap::new();
    for &field in Field::ALL {
        for (rank, name) in field.headings().enumerate() {
            known.entry(Heading::read(name).words).or_insert((field, rank));
            known.entry(name.replace(' ', "")).or_insert((field, rank));
        }
    }
    known
});

#[derive(Debug, Clone, Default)]
pub(super) struct Heading {
    /// In alphabetical order, one spelling for each.
    pub words: String,
    /// The 2 of `Item 2 Name`, where an order's items stand side by side. Otherwise 0.
    pub item: u16,
    /// As in `Amount (USD)`.
    pub currency: Option<Currency>,
}

impl Heading {
    pub fn read(text: &str) -> Self {
        let mut heading = Self::default();
        if text.len() > MAX_HEADING_BYTES {
            return heading;
        }
        let spaced = spaced(text).replace("e mail", "email").replace("line item", "item");
        let mut words: Vec<&str> = spaced.split_whitespace().filter_map(usual_word).collect();
        let is_currency = |word: &&str| {
            BARE_CURRENCIES.contains(word) || text.contains(&format!("({})", word.to_uppercase())) && *word != "cod"
        };
        if let Some(at) = words.iter().position(|word| is_currency(word) && word.parse::<Currency>().is_ok()) {
            heading.currency = words.remove(at).parse().ok();
        } else if text.contains('₹') {
            heading.currency = Some(Currency::INR);
        }
        if let Some(at) = words.iter().position(|word| word.parse::<u16>().is_ok()) {
            heading.item = words.remove(at).parse().unwrap_or_default();
        }
        words.sort_unstable();
        words.dedup();
        heading.words = words.join(" ");
        heading
    }

    /// Its usual meaning, and a rank that is lower for a surer heading.
    pub fn meaning(&self) -> Option<(Field, usize)> {
        KNOWN.get(&self.words).copied().filter(|(field, _)| self.item == 0 || field.is_of_item())
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.contains(&self.words.as_str())
    }
}

/// In lower case, with a space wherever one word gives way to the next.
fn spaced(text: &str) -> String {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in text.chars() {
        if previous.is_lowercase() && (letter.is_uppercase() || letter.is_ascii_digit()) {
            spaced.push(' ');
        }
        match letter {
            '#' | '№' => spaced.push_str(" no "),
            // A rate is not an amount.
            '%' => spaced.push_str(" percent "),
            _ if letter.is_alphanumeric() => spaced.extend(letter.to_lowercase()),
            _ => spaced.push(' '),
        }
        previous = letter;
    }
    spaced
}

fn usual_word(word: &str) -> Option<&str> {
    Some(match word {
        "the" | "of" | "in" | "s" | "rs" | "rupees" | "meta" | "utc" => return None,
        "number" | "num" | "nr" | "nbr" => "no",
        "reference" => "ref",
        "on" | "at" | "time" | "datetime" | "dt" => "date",
        "buyer" | "client" | "cust" | "purchaser" => "customer",
        "product" | "lineitem" | "article" => "item",
        "products" => "items",
        "mobile" | "mob" | "telephone" | "tel" | "whatsapp" | "cell" => "phone",
        "qty" => "quantity",
        "amt" => "amount",
        "fees" | "charge" | "charges" => "fee",
        "fulfilment" => "fulfillment",
        "canceled" => "cancelled",
        "despatch" => "dispatch",
        "despatched" => "dispatched",
        _ => word,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_is_known_in_any_spelling_and_word_order() {
        for (field, spellings) in [
            (Field::OrderId, ["Order #", "orderNumber", "ORDERID", "Order No."]),
            (Field::Email, ["Email (Billing)", "billing_email", "E-mail ID", "Buyer e-mail"]),
            (Field::DeliveredOn, ["Delivered At", "date_delivered", "Date of delivery", "delivered on"]),
            (Field::Total, ["Amount (₹)", "Total Amt (Rs.)", "Grand Total INR", "Total (CHF)"]),
            (Field::Quantity, ["Qty", "Lineitem quantity", "Product Item 2 Quantity", "Quantity (- Refund)"]),
        ] {
            for spelling in spellings {
                assert_eq!(Heading::read(spelling).meaning().map(|(field, _)| field), Some(field), "{spelling}");
            }
        }
    }

    #[test]
    fn headings_that_only_look_alike_mean_nothing() {
        for text in ["Outstanding Balance", "Lineitem compare at price", "Tax 1 Value", "Discount %", "Item #", "State"]
        {
            assert_eq!(Heading::read(text).meaning(), None, "{text}");
        }
    }

    #[test]
    fn no_heading_has_two_meanings() {
        for &field in Field::ALL {
            for name in field.headings() {
                assert_eq!(Heading::read(name).meaning().map(|(field, _)| field), Some(field), "{name}");
            }
        }
    }
}
