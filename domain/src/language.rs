use serde::{Deserialize, Serialize};
use std::fmt;

/// A language tag, which is also the stem of its locale file: `en`, `hi`, or `hi-Latn` for Hinglish.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Language(String);

impl Language {
    pub fn new(tag: &str) -> Self {
        Self(tag.to_owned())
    }

    pub fn english() -> Self {
        Self::new("en")
    }

    pub fn tag(&self) -> &str {
        &self.0
    }
}

impl Default for Language {
    fn default() -> Self {
        Self::english()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
