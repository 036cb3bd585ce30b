//! Order numbers and sums in made-up messages.

use super::{Reading, Thread};
use crate::shop::demo_orders;
use domain::{
    language::Language,
    money::{Currency, Money},
    order::Order,
    refund::AskedAmount,
    time::Date,
};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

/// Numbers as stores give them: `4471`, `#1001`, `CW-1001`, `INV/2027/15`, `403-1234567-7654321`.
const ORDER_NUMBER: &str =
    "#?[1-9][0-9]{3,11}|(CW|OD|INV|SO)[-_/]?[0-9]{3,9}|INV/20[0-9]{2}/[0-9]{1,4}|[0-9]{3}-[0-9]{7}-[0-9]{7}";
const AROUND_A_NUMBER: [(&str, &str); 8] = [
    ("", ""),
    ("#", " is broken"),
    ("My order ", " came cracked."),
    ("order no.", ", refund please"),
    ("Where is (", ")?"),
    ("Order: \"", "\"\nThanks"),
    ("मेरा ऑर्डर ", " टूटा है"),
    ("It took 12 days, and order ", "'s lid is missing"),
];
const AROUND_A_SUM: [(&str, &str); 6] = [
    ("Refund ₹", " of order 4471"),
    ("Order 4471 is dented, please refund Rs. ", ""),
    ("4471: I want ", " rupees back"),
    ("refund rs", " for #4471"),
    ("refund ", "/- on order 4471"),
    ("It is scratched. Refund INR ", ". Order 4471."),
];
const SCRAPS: &str = "(order |refund |rs |₹|#|[0-9]{1,5}|[०-९]{1,4}|4471|447|[-/.,_'%( ]|[a-zA-Z]{1,3}|\\PC){0,14}";

fn read(text: &str, number: &str) -> Reading {
    let order = demo_orders()[0].order(Currency::INR, Date::constant(2027, 1, 2));
    let orders = [Order { id: number.parse().unwrap(), ..order }];
    Reading::of(text, &Language::english(), &orders, &Thread::default(), Currency::INR)
}

fn in_devanagari(text: &str) -> String {
    text.chars().map(|c| c.to_digit(10).and_then(|digit| char::from_u32('०' as u32 + digit)).unwrap_or(c)).collect()
}

#[test]
fn half_of_a_parted_sum_is_never_the_sum() {
    for text in ["4471: refund ₹1 500", "4471: I want 1'500 rupees back", "4471: I want 4 471 rupees back"] {
        assert_eq!(read(text, "4471").amount, AskedAmount::Unreadable, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_own_number_is_found_and_is_no_sum(
        number in ORDER_NUMBER,
        (before, after) in select(&AROUND_A_NUMBER[..]),
        spell in select(&[str::to_owned, str::to_lowercase, in_devanagari][..]),
    ) {
        let reading = read(&format!("{before}{}{after}", spell(&number)), &number);
        prop_assert_eq!(reading.orders, [number.parse().unwrap()]);
        prop_assert_eq!((reading.strangers, reading.amount), (Vec::new(), AskedAmount::Unstated));
    }

    #[test]
    fn a_number_with_a_digit_more_or_less_is_a_strangers(number in ORDER_NUMBER, digit in proptest::option::of(0..10_u8)) {
        let typed = digit.map_or_else(|| number[..number.len() - 1].to_owned(), |digit| format!("{number}{digit}"));
        let reading = read(&format!("Order #{typed} is broken"), &number);
        prop_assert_eq!(reading.orders, []);
        prop_assert!(!reading.strangers.is_empty());
    }

    #[test]
    fn a_sum_that_is_asked_for_is_read_to_the_paisa(
        minor in prop_oneof![1..1_000_000_i64, (1..200_000_i64).prop_map(|rupees| rupees * 100)],
        (before, after) in select(&AROUND_A_SUM[..]),
        is_grouped in any::<bool>(),
    ) {
        let sum = Money::try_from(minor).unwrap();
        let typed = if is_grouped { Currency::INR.format(sum).replace('₹', "") } else { Currency::INR.decimal(sum) };
        let reading = read(&format!("{before}{typed}{after}"), "4471");
        prop_assert_eq!((reading.amount, reading.orders.len()), (AskedAmount::Exactly(sum), 1));
    }

    #[test]
    fn a_sum_in_another_spelling_is_read_whole_or_not_at_all(
        thousands in 1..100_i64,
        rest in 0..1_000_i64,
        paise in 0..100_i64,
        form in 0..4_usize,
        (before, after) in select(&AROUND_A_SUM[..]),
    ) {
        let whole = thousands * 1_000 + rest;
        let (typed, minor) = [
            (format!("{thousands} {rest:03}"), whole * 100),
            (format!("{thousands}'{rest:03}"), whole * 100),
            (format!("{thousands}.{rest:03},{paise:02}"), whole * 100 + paise),
            (format!("{thousands},{paise:02}"), thousands * 100 + paise),
        ][form].clone();
        let amount = read(&format!("{before}{typed}{after}"), "4471").amount;
        prop_assert!([AskedAmount::Unreadable, AskedAmount::Exactly(minor.try_into().unwrap())].contains(&amount), "{typed}: {amount:?}");
    }

    #[test]
    fn nothing_is_read_that_the_message_does_not_spell(text in SCRAPS) {
        let reading = read(&text, "4471");
        let digits: String = crate::words::normalised(&text).into_iter().filter(char::is_ascii_digit).collect();
        prop_assert!(reading.orders.is_empty() || digits.contains("4471"));
        for sum in reading.asked_sums.iter().chain(&reading.prices) {
            prop_assert!(digits.contains(sum.minor().to_string().trim_end_matches('0')), "{sum:?}");
        }
    }
}
