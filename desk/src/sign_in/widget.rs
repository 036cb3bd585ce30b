//! `[widget]` in `cartwise.toml`.

use crate::shop::Origin;
use serde::Deserialize;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WidgetSettings {
    pub origins: Vec<Origin>,
}

impl WidgetSettings {
    pub(crate) const INITIAL_TEXT: &str = r#"
# The sites that may show the chat in a frame.
[widget]
# origins = ["https://example.com", "https://www.example.com"]
"#;
}
