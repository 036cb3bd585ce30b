//! A conversation on the screen, for its customer and for staff.

mod citations;
mod composer;
mod entries;
mod upi;
mod view;

pub use citations::CitedIn;
pub use composer::{Composer, focus_composer};
pub use entries::Transcript;
pub use view::{TranscriptView, Viewer, scroll_to_latest};
