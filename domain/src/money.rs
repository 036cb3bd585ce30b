//! Exact sums of money.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::{fmt, iter::Sum, ops::Add, str::FromStr};

/// A sum in minor units (paise, cents). Never negative.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema, utoipa::ToSchema))]
#[serde(try_from = "i64")]
pub struct Money(i64);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InvalidMoney {
    #[error("an amount cannot be negative")]
    Negative,
    #[error("the amount is too large")]
    TooLarge,
    #[error("the amount has more decimal places than the currency")]
    TooPrecise,
    #[error("`{0}` is not an amount; write it like 2499 or 2,499.50")]
    NotANumber(String),
}

impl Money {
    pub const ZERO: Money = Money(0);
    /// Far above any order, and low enough that thousands of sums add up without overflow.
    pub const MAX: Money = Money(1_000_000_000_000_000);

    pub fn minor(self) -> i64 {
        self.0
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    /// What remains after `spent`, never below zero.
    pub fn less(self, spent: Money) -> Money {
        Money((self.0 - spent.0).max(0))
    }

    /// `part` in `whole` of this sum, rounded down.
    pub fn portion(self, part: i64, whole: i64) -> Money {
        let exact = i128::from(self.0) * i128::from(part.clamp(0, whole.max(0))) / i128::from(whole.max(1));
        Money(exact as i64)
    }
}

impl TryFrom<i64> for Money {
    type Error = InvalidMoney;

    fn try_from(minor: i64) -> Result<Self, InvalidMoney> {
        match minor {
            ..0 => Err(InvalidMoney::Negative),
            _ if minor > Self::MAX.0 => Err(InvalidMoney::TooLarge),
            _ => Ok(Self(minor)),
        }
    }
}

impl Add for Money {
    type Output = Money;

    fn add(self, other: Money) -> Money {
        Money(self.0.saturating_add(other.0))
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Money>>(sums: I) -> Money {
        sums.fold(Money::ZERO, Add::add)
    }
}

/// An ISO 4217 currency.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Currency(iso_currency::Currency);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a currency code; use one such as INR, USD or EUR")]
pub struct UnknownCurrency(String);

impl Currency {
    pub const INR: Currency = Currency(iso_currency::Currency::INR);

    pub fn code(self) -> &'static str {
        self.0.code()
    }

    pub fn symbol(self) -> String {
        self.0.symbol().to_string()
    }

    fn decimals(self) -> u32 {
        self.0.exponent().map_or(0, u32::from)
    }

    /// Whole rupees, dollars and so on.
    pub fn major(self, units: u32) -> Money {
        Money(i64::from(units) * 10_i64.pow(self.decimals()))
    }

    /// Reads `2499`, `2,499`, `₹2499` or `12.90` exactly. A comma that groups no thousands, as in `12,90`, is refused.
    pub fn parse(self, typed: &str) -> Result<Money, InvalidMoney> {
        let not_a_number = || InvalidMoney::NotANumber(typed.to_owned());
        let digits = typed.trim().trim_start_matches(&self.symbol()).trim_start();
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let groups: Vec<&str> = whole.trim_start_matches(['-', '+']).split(',').collect();
        if !are_thousands(&groups) || fraction.contains(',') || digits.contains('_') {
            return Err(not_a_number());
        }
        let major = Decimal::from_str_exact(&digits.replace(',', "")).map_err(|_| not_a_number())?;
        let minor = major.checked_mul(Decimal::from(10_i64.pow(self.decimals()))).ok_or(InvalidMoney::TooLarge)?;
        if !minor.fract().is_zero() {
            return Err(InvalidMoney::TooPrecise);
        }
        i64::try_from(minor).map_err(|_| InvalidMoney::TooLarge)?.try_into()
    }

    /// `2499.00`, for another program to read.
    pub fn decimal(self, sum: Money) -> String {
        Decimal::new(sum.0, self.decimals()).to_string()
    }

    /// `₹2,499`, `₹1,00,000.50`, `$12.90`
    pub fn format(self, sum: Money) -> String {
        let unit = 10_i64.pow(self.decimals());
        let whole = (sum.0 / unit).to_string();
        let group = if self == Self::INR { 2 } else { 3 };
        let mut text = self.symbol();
        for (index, digit) in whole.char_indices() {
            let remaining = whole.len() - index;
            if index > 0 && remaining >= 3 && (remaining - 3).is_multiple_of(group) {
                text.push(',');
            }
            text.push(digit);
        }
        match sum.0 % unit {
            0 => text,
            fraction => format!("{text}.{fraction:0width$}", width = self.decimals() as usize),
        }
    }
}

/// Whether a whole number is in one piece, or is parted as `1,000,000` or `10,00,000` is. `0,500` is a decimal.
pub fn are_thousands(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    let opens = (1..=3).contains(&first.len()) && !first.starts_with('0');
    opens && last.len() == 3 && middle.iter().all(|group| (2..=3).contains(&group.len()))
}

impl FromStr for Currency {
    type Err = UnknownCurrency;

    fn from_str(code: &str) -> Result<Self, UnknownCurrency> {
        iso_currency::Currency::from_code(&code.trim().to_uppercase())
            .filter(|currency| currency.exponent().is_some())
            .map(Self)
            .ok_or_else(|| UnknownCurrency(code.to_owned()))
    }
}

impl TryFrom<String> for Currency {
    type Error = UnknownCurrency;

    fn try_from(code: String) -> Result<Self, UnknownCurrency> {
        code.parse()
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> String {
        currency.code().to_owned()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_read_exactly() {
        for (typed, minor) in [("2,499", 249_900), ("₹2499", 249_900), ("12.90", 1_290), ("1,00,000.5", 10_000_050)] {
            assert_eq!(Currency::INR.parse(typed), Ok(Money(minor)), "{typed}");
        }
    }

    #[test]
    fn what_cannot_be_read_exactly_is_refused() {
        assert_eq!(Currency::INR.parse("12.905"), Err(InvalidMoney::TooPrecise));
        assert_eq!(Currency::INR.parse("-5"), Err(InvalidMoney::Negative));
        assert_eq!(Currency::INR.parse("99999999999999999999"), Err(InvalidMoney::TooLarge));
        for typed in ["12,90", "1.299,00", "0,500", "4471,500", "1,,000", ",100", "", "all"] {
            assert_eq!(Currency::INR.parse(typed), Err(InvalidMoney::NotANumber(typed.into())));
        }
    }

    #[test]
    fn each_currency_groups_and_divides_in_its_own_way() {
        let format = |code: &str, minor| code.parse::<Currency>().unwrap().format(Money(minor));
        assert_eq!(format("INR", 1_234_567_850), "₹1,23,45,678.50");
        assert_eq!(format("INR", 49_900), "₹499");
        assert_eq!(format("usd", 123_456_705), "$1,234,567.05");
        assert_eq!(format("JPY", 1_500), "¥1,500");
    }
}
