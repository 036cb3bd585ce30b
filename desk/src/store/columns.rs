//! Domain values in plain columns. They pass through serde, so a stored value is checked like any other input.

use super::Row;
use crate::DeskError;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use sqlx::Row as _;

pub trait Columns {
    /// A text column as an id, a date or an enum's variant. NULL reads as `None`.
    fn word<T: DeserializeOwned>(&self, column: &str) -> Result<T, DeskError>;
    /// An integer column as money or a time. NULL reads as `None`.
    fn number<T: DeserializeOwned>(&self, column: &str) -> Result<T, DeskError>;
    fn flag(&self, column: &str) -> Result<bool, DeskError>;
    fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T, DeskError>;
}

impl Columns for Row {
    fn word<T: DeserializeOwned>(&self, column: &str) -> Result<T, DeskError> {
        Ok(serde_json::from_value(self.try_get::<Option<String>, _>(column)?.into())?)
    }

    fn number<T: DeserializeOwned>(&self, column: &str) -> Result<T, DeskError> {
        Ok(serde_json::from_value(self.try_get::<Option<i64>, _>(column)?.into())?)
    }

    fn flag(&self, column: &str) -> Result<bool, DeskError> {
        Ok(self.try_get::<i64, _>(column)? != 0)
    }

    fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T, DeskError> {
        Ok(serde_json::from_str(self.try_get(column)?)?)
    }
}

/// The inverse of `Columns::word`.
pub fn word(value: &impl Serialize) -> Option<String> {
    match serde_json::to_value(value) {
        Ok(Value::String(word)) => Some(word),
        _ => None,
    }
}

/// Text from outside, without the one character that Postgres cannot hold.
pub fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

/// A fresh id that sorts by time.
pub fn new_id<T: std::str::FromStr<Err: std::fmt::Debug>>() -> T {
    uuid::Uuid::now_v7().to_string().parse().expect("a UUID is a valid id")
}
