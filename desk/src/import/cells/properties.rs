//! Made-up cells: what an exporter writes is read back exactly, and a cell that is read loses no digit.

use super::{
    amounts::{DecimalMark, Written, exact},
    packed::records,
};
use domain::money::Currency;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::json;

/// What groups the thousands, and what marks the decimals.
const CONVENTIONS: [(&str, char); 7] =
    [("", '.'), ("", ','), (",", '.'), (".", ','), (" ", ','), ("\u{a0}", ','), ("'", '.')];
const SIGNS: [(&str, &str); 7] =
    [("", ""), ("₹", ""), ("Rs. ", "/-"), ("Rs.", ""), ("", " €"), ("INR ", ""), ("$", "")];
/// Product names hold the very marks that the format parts its fields with.
const NAME: &str =
    "[A-Zऔ][a-z]{1,6}( \\| [A-Z][a-z]{1,4}|; [a-z]{2,4}|: [a-z]{2,4}| 16:9|, [0-9]{1,3}\"| - Red){0,3}(\\|[A-Z]{1,2})?";

fn any_items() -> impl Strategy<Value = Vec<(String, u8, String)>> {
    vec((NAME, 1..20_u8, "[1-9][0-9]{0,3}\\.[0-9]{2}"), 1..5)
}

fn unpacked(cell: &str) -> Vec<[Option<String>; 3]> {
    records(cell)
        .iter()
        .map(|record| ["name", "quantity", "total"].map(|key| record.get(key).map(str::to_owned)))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_amount_reads_back_in_every_convention(
        minor in (0..100_000_000_000_i64, 0..36_u32).prop_map(|(minor, shift)| minor >> shift),
        (separator, mark) in select(&CONVENTIONS[..]),
        (before, after) in select(&SIGNS[..]),
        drops_zeros in any::<bool>(),
    ) {
        let minor = if drops_zeros { minor / 100 * 100 } else { minor };
        let whole = (minor / 100).to_string();
        let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let fraction = if drops_zeros { String::new() } else { format!("{mark}{:02}", minor % 100) };
        let cell = format!("{before}{}{fraction}{after}", groups.join(separator));
        let in_file = Some(if mark == '.' { DecimalMark::Point } else { DecimalMark::Comma });
        let value = Written::read(&cell).map(|written| written.value(in_file, Currency::INR));
        let read = value.and_then(|value| exact(value.ok()?, Currency::INR).ok());
        prop_assert_eq!(read.map(|sum| sum.minor()), Some(minor), "{}", cell);
    }

    #[test]
    fn a_cell_that_reads_as_an_amount_is_well_formed_and_keeps_its_digits(
        cell in "[₹(-]?([0-9]{1,4}|[.,' _+-]){1,7}[)€]?",
        in_file in select(&[None, Some(DecimalMark::Point), Some(DecimalMark::Comma)][..]),
    ) {
        let Some(Ok(value)) = Written::read(&cell).map(|written| written.value(in_file, Currency::INR)) else { return Ok(()) };
        let significant = |text: &str| text.matches(char::is_numeric).collect::<String>().trim_matches('0').to_owned();
        prop_assert_eq!(significant(&cell), significant(&value.to_string()));
        prop_assert_eq!(value.is_sign_negative(), !value.is_zero() && cell.contains(['-', '(']));
        // `1234 567` is two numbers, and `0.500.000` is none.
        let runs: Vec<&str> = cell.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
        let is_grouped = runs.len() > 2 || (runs.len() == 2 && value.fract().is_zero() && !runs[1].trim_matches('0').is_empty());
        prop_assert!(!is_grouped || (runs[0].len() <= 3 && !runs[0].starts_with('0')), "{} read as {}", cell, value);
    }

    #[test]
    fn packed_items_come_back_as_they_were(items in any_items(), between in select(&[";", "||"][..]), as_json in any::<bool>()) {
        let pairs = items.iter().map(|(name, quantity, total)| format!("name:{name}|quantity:{quantity}|total:{total}"));
        let objects = items.iter().map(|(name, quantity, total)| json!({ "name": name, "quantity": quantity, "total": total }));
        let cell = if as_json { json!(objects.collect::<Vec<_>>()).to_string() } else { pairs.collect::<Vec<_>>().join(between) };
        let written = items.into_iter().map(|(name, quantity, total)| [name, quantity.to_string(), total].map(Some));
        prop_assert_eq!(unpacked(&cell), written.collect::<Vec<_>>(), "{}", cell);
    }

    #[test]
    fn a_scrambled_cell_gives_only_values_that_it_holds(cell in "(name|total|quantity|[:|;]|[a-c1-3 ]|\\PC){0,24}") {
        for value in unpacked(&cell).into_iter().flatten().flatten() {
            prop_assert!(cell.contains(&value), "{value:?}");
        }
    }
}
