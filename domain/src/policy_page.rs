//! The policies as staff read and edit them, beside the refund settings.

use crate::{policy::Document, runs::Named};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PolicyPage {
    /// Each file's title, with its stem.
    pub files: Vec<Named>,
    /// `None` in a shop with no policies yet.
    pub open: Option<Document>,
    pub settings: Vec<Setting>,
    pub flags: Vec<Flag>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    /// As in `cartwise.toml`.
    pub key: String,
    pub label: String,
    pub value: String,
    pub disputed: bool,
}

/// A paragraph that disagrees with a setting.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flag {
    pub document: String,
    pub paragraph: String,
    pub sentence: String,
}
