//! Takes contact details out of a message that will leave the database.

/// An order number, a sum or a date has fewer digits.
const MIN_PHONE_DIGITS: usize = 10;

/// Masks email addresses, UPI ids, and numbers as long as a phone's or a card's. `order` is kept however long it is.
pub(crate) fn mask(text: &str, order: Option<&str>) -> String {
    let is_address = |word: &str| word.trim_matches('@').contains('@');
    let words: Vec<&str> =
        text.split_whitespace().map(|word| if is_address(word) { "[email]" } else { word }).collect();
    let text = words.join(" ");
    match order.filter(|order| order.chars().filter(|c| c.is_numeric()).count() >= MIN_PHONE_DIGITS) {
        Some(order) => text.split(order).map(mask_numbers).collect::<Vec<_>>().join(order),
        None => mask_numbers(&text),
    }
}

fn mask_numbers(mut rest: &str) -> String {
    let mut masked = String::new();
    while let Some(start) = rest.find(char::is_numeric) {
        let from_digit = &rest[start..];
        let run = from_digit.split(|c: char| !c.is_numeric() && !" -().".contains(c)).next().unwrap_or_default();
        let number = run.trim_end_matches(|c: char| !c.is_numeric());
        match number.chars().filter(|c| c.is_numeric()).count() {
            MIN_PHONE_DIGITS.. => masked.extend([rest[..start].trim_end_matches(['+', '(']), "[phone]"]),
            _ => masked.extend([&rest[..start], number]),
        }
        rest = &from_digit[number.len()..];
    }
    masked + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_phone_numbers_go_in_any_spelling() {
        for (text, masked) in [
            ("mail a.b@example.com or pay me@okbank", "mail [email] or pay [email]"),
            ("call +91 98765-43210, or (020) 7946 0958.", "call [phone], or [phone]."),
            ("मेरा नंबर ९८७६५४३२१० है", "मेरा नंबर [phone] है"),
        ] {
            assert_eq!(mask(text, None), masked);
        }
    }

    #[test]
    fn order_numbers_sums_and_dates_stay() {
        let text = "order 4471 for ₹2,499.50 on 12-01-2027, and 403-1234567-1234567";
        assert_eq!(mask(text, Some("403-1234567-1234567")), text);
    }
}
