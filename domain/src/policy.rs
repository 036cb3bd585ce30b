//! Policy paragraphs, and the numbered facts that replies cite.

use crate::ids::OrderId;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paragraph {
    /// The file's stem and the paragraph's position in it, from 0: `returns-0`.
    pub id: String,
    /// The file's stem: `returns`.
    pub document: String,
    /// The headings above the paragraph, outermost first.
    pub headings: Vec<String>,
    /// Plain text, with a line for each item of a list.
    pub text: String,
}

/// One policy file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub stem: String,
    pub title: String,
    pub markdown: String,
    pub paragraphs: Vec<Paragraph>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub paragraph: Paragraph,
    pub score: f32,
    /// False when the paragraph is merely the nearest, and does not answer the query.
    pub answers: bool,
}

/// A paragraph whose days or amounts differ from a refund setting.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disagreement {
    pub paragraph_id: String,
    /// The setting's key in `cartwise.toml`.
    pub setting: String,
    /// `3 days`
    pub policy_says: String,
    /// `10 days`
    pub setting_says: String,
}

/// A fact that a reply marks `[n]`, kept as it read then.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Citation {
    pub n: u32,
    /// A paragraph's id, or `order-4471`.
    pub id: String,
    pub title: String,
    pub text: String,
    pub source: CitedSource,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CitedSource {
    Order(OrderId),
    /// The stem of the policy file.
    Document(String),
}

impl Paragraph {
    pub fn cite(&self, n: u32) -> Citation {
        Citation {
            n,
            id: self.id.clone(),
            title: self.headings.last().unwrap_or(&self.document).clone(),
            text: self.text.clone(),
            source: CitedSource::Document(self.document.clone()),
        }
    }
}
