//! Amounts as shops write them: `₹1,099.00`, `1.099,00 €`, `Rs. 499/-`, `(12.50)`.

use domain::money::{Currency, InvalidMoney, Money, are_thousands};
use rust_decimal::{Decimal, RoundingStrategy};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    NotAnAmount,
    /// As in `1.234`, with nothing else in the file to go by.
    UnclearMark,
}

/// An amount, before its currency and the file's decimal mark are known.
pub struct Written {
    digits: String,
    is_negative: bool,
    /// A currency's symbol or code, in capitals.
    sign: String,
}

impl Written {
    pub fn read(cell: &str) -> Option<Self> {
        let cell = super::plain(cell);
        let cell = cell.trim_end_matches("/-").trim_end_matches("/=");
        let mut start = cell.find(|letter: char| letter.is_ascii_digit())?;
        let end = cell.rfind(|letter: char| letter.is_ascii_digit())? + 1;
        // The point of `.50` is the number's, and that of `Rs.50` is not.
        if cell[..start].strip_suffix(['.', ',']).is_some_and(|before| !before.ends_with(char::is_alphabetic)) {
            start -= 1;
        }
        let around = || cell[..start].chars().chain(cell[end..].chars());
        let sign: String = around().filter(|&letter| !"-−+(). ".contains(letter)).collect();
        let written = Self {
            digits: cell[start..end].to_owned(),
            is_negative: around().any(|letter| "-−(".contains(letter)),
            sign: sign.to_uppercase(),
        };
        (written.sign.is_empty() || written.currency(Currency::INR).is_some()).then_some(written)
    }

    /// A sign that several currencies share is taken as `local`'s, if it can be.
    pub fn currency(&self, local: Currency) -> Option<Currency> {
        let shared = |codes: &[&'static str]| if codes.contains(&local.code()) { local.code() } else { codes[0] };
        let code = match self.sign.as_str() {
            "" => return None,
            "₹" => "INR",
            "€" => "EUR",
            "£" => "GBP",
            "৳" | "TK" => "BDT",
            "₦" => "NGN",
            "₱" => "PHP",
            "₩" => "KRW",
            "₫" => "VND",
            "₺" => "TRY",
            "฿" => "THB",
            "ZŁ" => "PLN",
            "RM" => "MYR",
            "RP" => "IDR",
            "R$" => "BRL",
            "US$" => "USD",
            "A$" | "AU$" => "AUD",
            "C$" | "CA$" => "CAD",
            "S$" => "SGD",
            "NZ$" => "NZD",
            "RS" | "RUPEES" => shared(&["INR", "PKR", "LKR", "NPR", "MUR"]),
            "¥" => shared(&["JPY", "CNY"]),
            "KR" => shared(&["SEK", "NOK", "DKK", "ISK"]),
            "$" if local.symbol().contains('$') => local.code(),
            "$" => "USD",
            code => code,
        };
        code.parse().ok()
    }

    /// As a number of units. `1,000` is as unlikely as it is ambiguous.
    pub fn count(&self) -> Option<u32> {
        let value = self.value(Some(self.proves().unwrap_or(DecimalMark::Point)), Currency::INR).ok()?;
        let is_clear = self.sign.is_empty() && (self.proves().is_some() || !self.digits.contains(','));
        value.try_into().ok().filter(|_| is_clear && value.fract().is_zero())
    }

    /// The decimal mark that this amount proves its file to use.
    pub fn proves(&self) -> Option<DecimalMark> {
        let at = self.digits.rfind(['.', ','])?;
        let (whole, mark, fraction) = (&self.digits[..at], &self.digits[at..=at], &self.digits[at + 1..]);
        let could_group = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        match (mark, whole.contains(mark)) {
            (".", true) => Some(DecimalMark::Comma),
            (_, true) => Some(DecimalMark::Point),
            _ if could_group => None,
            (".", _) => Some(DecimalMark::Point),
            _ => Some(DecimalMark::Comma),
        }
    }

    pub fn value(&self, in_file: Option<DecimalMark>, currency: Currency) -> Result<Decimal, Fault> {
        let has_thousandths = currency.major(1).minor() >= 1_000;
        let (mark, other) = match self.proves().or(in_file) {
            Some(DecimalMark::Comma) => (',', '.'),
            None if self.digits.contains('.') || self.digits.contains(',') && has_thousandths => {
                return Err(Fault::UnclearMark);
            }
            Some(DecimalMark::Point) | None => ('.', ','),
        };
        let value = if self.digits.contains(['e', 'E']) {
            Decimal::from_scientific(&self.digits.replace(mark, ".")).ok()
        } else {
            let (whole, fraction) = self.digits.split_once(mark).unwrap_or((&self.digits, ""));
            ungrouped(whole, other).and_then(|whole| Decimal::from_str_exact(&format!("0{whole}.{fraction}0")).ok())
        };
        let value = value.filter(|_| !self.digits.contains('_')).ok_or(Fault::NotAnAmount)?;
        Ok(if self.is_negative && !value.is_zero() { -value } else { value })
    }
}

/// `None` unless the groups are of three digits, or of two as in `1,00,000`.
fn ungrouped(whole: &str, separator: char) -> Option<String> {
    let groups: Vec<&str> = whole.split([separator, ' ', '\'', '’']).collect();
    are_thousands(&groups).then(|| groups.concat())
}

/// Exactly, but for the dust that a spreadsheet's arithmetic leaves, as in 59.970000000000006.
pub fn exact(value: Decimal, currency: Currency) -> Result<Money, InvalidMoney> {
    let minor = minor_units(value, currency)?.round_dp(6);
    if !minor.fract().is_zero() {
        return Err(InvalidMoney::TooPrecise);
    }
    i64::try_from(minor).map_err(|_| InvalidMoney::TooLarge)?.try_into()
}

/// For the parts of a total, which stores keep to more places than they charge.
pub fn rounded(value: Decimal, currency: Currency) -> Result<Money, InvalidMoney> {
    let minor = minor_units(value, currency)?.round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero);
    i64::try_from(minor).map_err(|_| InvalidMoney::TooLarge)?.try_into()
}

fn minor_units(value: Decimal, currency: Currency) -> Result<Decimal, InvalidMoney> {
    value.checked_mul(currency.major(1).minor().into()).ok_or(InvalidMoney::TooLarge)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paise(cell: &str, in_file: Option<DecimalMark>) -> Result<i64, Fault> {
        let value = Written::read(cell).ok_or(Fault::NotAnAmount)?.value(in_file, Currency::INR)?;
        Ok(exact(value, Currency::INR).unwrap().minor())
    }

    #[test]
    fn one_amount_reads_the_same_in_every_spelling() {
        let spellings = ["1099.5", "₹1,099.50", "1.099,50 €", "1 099,5", "Rs. 1,099.50/-", "1'099.50", "INR 1099.500"];
        for cell in spellings.into_iter().chain(["1.0995E+03", "１０９９.５", "1099.5000000000002"]) {
            assert_eq!(paise(cell, None), Ok(109_950), "{cell}");
        }
        assert_eq!(paise("Rs.50", None), Ok(5_000));
        assert_eq!(paise("$.50", None), Ok(50));
        assert_eq!(paise("1,00,000", None), Ok(10_000_000));
    }

    #[test]
    fn a_point_before_three_digits_needs_the_rest_of_the_file() {
        assert_eq!(paise("1.250", None), Err(Fault::UnclearMark));
        assert_eq!(paise("1.250", Some(DecimalMark::Comma)), Ok(125_000));
        assert_eq!(paise("1.250", Some(DecimalMark::Point)), Ok(125));
        assert_eq!(paise("1,250", None), Ok(125_000));
    }

    #[test]
    fn digits_among_other_things_are_no_amount() {
        for cell in [
            "about 500",
            "5k",
            "10%",
            "1,2,3",
            "12 34",
            "100-200",
            "2024-01-05",
            "1_000",
            "1.2.3",
            "free",
            "1234 567",
            "0,500,000",
        ] {
            assert_eq!(paise(cell, Some(DecimalMark::Point)), Err(Fault::NotAnAmount), "{cell}");
        }
    }
}
