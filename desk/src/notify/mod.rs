//! Tells staff of what waits for them, and a customer who has left of what was decided.

mod delivery;
mod news;
mod outbox;
mod presence;
mod settings;
mod webhook;

pub use delivery::Channel;
pub use settings::NotifySettings;

pub(crate) use news::{handed_over, refund_moved, staff_replied};
pub(crate) use presence::Presence;
pub(crate) use webhook::Webhook;
