//! Takes a JSON object apart key by key, so that each error names its key.

use serde::{Deserialize, Deserializer, de::DeserializeOwned, de::Error as _};
use serde_json::{Map, Value};

pub(super) struct Keys {
    given: Map<String, Value>,
    absent: Vec<&'static str>,
}

impl Keys {
    pub fn of(value: Value) -> Result<Self, String> {
        match value {
            Value::Object(given) => Ok(Self { given, absent: Vec::new() }),
            _ => Err("expected a JSON object, in { }".to_owned()),
        }
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>, String> {
        let Some(value) = self.given.remove(key) else {
            self.absent.push(key);
            return Ok(None);
        };
        serde_json::from_value(value).map_err(|error| format!("`{key}`: {error}"))
    }

    /// One value or a list of them. An absent key is an empty list.
    pub fn list<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Vec<T>, String> {
        Ok(self.take::<List<T>>(key)?.map(|list| list.0).unwrap_or_default())
    }

    /// The keys that nothing took. Other tools may add their own, but a misspelt check would never fail, so it is refused.
    pub fn rest(self) -> Result<Vec<String>, String> {
        for key in self.given.keys() {
            if let Some(meant) = self.absent.iter().find(|known| is_misspelling(key, known)) {
                return Err(format!("unknown key {key:?}; did you mean `{meant}`?"));
            }
        }
        Ok(self.given.into_iter().map(|(key, _)| key).collect())
    }
}

fn is_misspelling(key: &str, known: &str) -> bool {
    let letters = |key: &str| key.to_lowercase().replace(['_', '-', ' '], "");
    let slips = match known.len() {
        ..=2 => 0,
        3..=6 => 1,
        _ => 2,
    };
    strsim::damerau_levenshtein(&letters(key), &letters(known)) <= slips
}

struct List<T>(Vec<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = match Value::deserialize(deserializer)? {
            Value::Array(values) => values,
            value => vec![value],
        };
        values.into_iter().map(serde_json::from_value).collect::<Result<_, _>>().map(Self).map_err(D::Error::custom)
    }
}

/// One value, or a list that is not empty.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct OneOrMore<T>(pub Vec<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for OneOrMore<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let List(values) = List::deserialize(deserializer)?;
        if values.is_empty() { Err(D::Error::custom("the list is empty")) } else { Ok(Self(values)) }
    }
}

/// An id, which people also write as a bare number.
pub(super) struct Id<T>(pub T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Id<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = match Value::deserialize(deserializer)? {
            Value::Number(number) if number.is_u64() => Value::String(number.to_string()),
            value => value,
        };
        serde_json::from_value(value).map(Self).map_err(D::Error::custom)
    }
}
