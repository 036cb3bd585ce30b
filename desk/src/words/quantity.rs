//! Numbers with their units: `₹1,000`, `5 to 7 working days`, `above ₹499`, `9 am`.

use super::{
    lexicon::{LEXICON, Role},
    tokens::Token,
};
use serde::Deserialize;
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unit {
    Day,
    WorkingDay,
    Hour,
    Minute,
    Week,
    Month,
    Year,
    Am,
    Pm,
    Rupee,
    Dollar,
    Euro,
    Pound,
    Percent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Duration,
    Money,
    Clock,
    Count,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    AtMost,
    AtLeast,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Quantity {
    /// The start of a range, with its own unit where it has one: `9 am` in `9 am to 7 pm`.
    pub from: Option<(String, Option<Unit>)>,
    pub value: String,
    pub unit: Option<Unit>,
    pub bound: Option<Bound>,
}

impl Quantity {
    /// The quantity at the start of `tokens`, and how many of them it takes.
    pub(super) fn at(tokens: &[Token]) -> Option<(Self, usize)> {
        let (value, unit, length) = amount(tokens)?;
        let joined = match tokens.get(length) {
            Some(Token::Mark('-')) => true,
            Some(Token::Word(word)) => {
                ["to", "from"].contains(&word.as_str()) || (word == "and" && matches!(unit, None | Some(Unit::Am)))
            }
            _ => false,
        };
        let end = joined.then(|| amount(&tokens[length + 1..])).flatten();
        Some(match end.filter(|(_, end_unit, _)| unit.is_none() || measure(unit) == measure(*end_unit)) {
            Some((end, end_unit, more)) => {
                let from = Some((value, unit.filter(|_| unit != end_unit)));
                (Self { from, value: end, unit: end_unit, bound: None }, length + 1 + more)
            }
            None => (Self { from: None, value, unit, bound: None }, length),
        })
    }

    pub(crate) fn measure(&self) -> Measure {
        measure(self.unit)
    }

    /// Calendar days, for a single number of days or weeks.
    pub(crate) fn days(&self) -> Option<u32> {
        let number: u32 = self.value.parse().ok().filter(|_| self.from.is_none())?;
        match self.unit? {
            Unit::Day => Some(number),
            Unit::Week => number.checked_mul(7),
            _ => None,
        }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((from, _)) = &self.from {
            write!(f, "{from} to ")?;
        }
        f.write_str(&self.value)?;
        match self.unit {
            Some(Unit::WorkingDay) => f.write_str(" working day"),
            Some(unit) => write!(f, " {}", format!("{unit:?}").to_lowercase()),
            None => Ok(()),
        }
    }
}

impl Bound {
    pub(super) fn of(role: Role) -> Option<Self> {
        match role {
            Role::AtMost | Role::Before => Some(Self::AtMost),
            Role::AtLeast | Role::After => Some(Self::AtLeast),
            _ => None,
        }
    }
}

fn measure(unit: Option<Unit>) -> Measure {
    match unit {
        None | Some(Unit::Percent) => Measure::Count,
        Some(Unit::Am | Unit::Pm) => Measure::Clock,
        Some(Unit::Rupee | Unit::Dollar | Unit::Euro | Unit::Pound) => Measure::Money,
        Some(_) => Measure::Duration,
    }
}

fn amount(tokens: &[Token]) -> Option<(String, Option<Unit>, usize)> {
    let currency = |word: &str| LEXICON.unit(word).filter(|unit| measure(Some(*unit)) == Measure::Money);
    match tokens {
        [Token::Word(word), Token::Number(value), ..] => Some((value.clone(), Some(currency(word)?), 2)),
        [Token::Word(word), Token::Mark('.'), Token::Number(value), ..] if word == "rs" => {
            Some((value.clone(), currency(word), 3))
        }
        [Token::Number(value), rest @ ..] => {
            let words: Vec<&str> = rest.iter().take(2).map_while(Token::word).collect();
            let unit =
                (1..=words.len()).rev().find_map(|count| Some((LEXICON.unit(&words[..count].join("_"))?, count)));
            Some((value.clone(), unit.map(|(unit, _)| unit), 1 + unit.map_or(0, |(_, count)| count)))
        }
        _ => None,
    }
}
