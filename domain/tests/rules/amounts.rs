//! Typed sums: what is written is read back exactly, and nothing else is read as a sum.

use domain::money::{Currency, Money};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

fn any_currency() -> impl Strategy<Value = Currency> {
    select(vec!["INR", "USD", "EUR", "JPY", "KWD", "AED", "CHF", "BRL"]).prop_map(|code| code.parse().unwrap())
}

fn any_sum() -> impl Strategy<Value = Money> {
    (0..=Money::MAX.minor(), 0..50_u32).prop_map(|(minor, shift)| (minor >> shift).try_into().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_sum_reads_back_from_both_of_its_spellings(currency in any_currency(), sum in any_sum()) {
        prop_assert_eq!(currency.parse(&currency.format(sum)), Ok(sum));
        prop_assert_eq!(currency.parse(&currency.decimal(sum)), Ok(sum));
    }

    #[test]
    fn commas_count_only_where_a_shop_would_put_them(typed in "[0-9,]{1,10}(\\.[0-9]{1,2})?") {
        let Ok(sum) = Currency::INR.parse(&typed) else { return Ok(()) };
        let (whole, fraction) = typed.split_once('.').unwrap_or((&typed, ""));
        prop_assert_eq!(sum.minor(), format!("{}{fraction:0<2}", whole.replace(',', "")).parse::<i64>().unwrap());
        let groups: Vec<&str> = whole.split(',').collect();
        if let [first, middle @ .., last] = &groups[..] {
            prop_assert!((1..=3).contains(&first.len()) && !first.starts_with('0') && last.len() == 3);
            prop_assert!(middle.iter().all(|group| (2..=3).contains(&group.len())));
        }
    }

    #[test]
    fn no_digit_is_lost_or_made_up(typed in "[-+₹ .,_e0-9०-९]{0,8}[0-9.]{0,32}") {
        let Ok(sum) = Currency::INR.parse(&typed) else { return Ok(()) };
        let significant = |text: &str| text.matches(char::is_numeric).collect::<String>().trim_matches('0').to_owned();
        prop_assert_eq!(significant(&typed), significant(&sum.minor().to_string()));
        prop_assert!(sum.is_zero() || !typed.contains(['-', 'e', '_']));
    }
}
