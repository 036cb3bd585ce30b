//! What a visitor sees before the desk has any record of them.

use crate::Desk;
use domain::{chat::Labels, language::Language};

impl Desk {
    pub fn default_labels(&self) -> Labels {
        self.voice(&Language::default()).labels()
    }

    /// Questions that need no order.
    pub fn guest_suggestions(&self) -> Vec<String> {
        self.voice(&Language::default()).questions("guest-suggestions")
    }
}
