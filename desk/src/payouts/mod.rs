//! Money out. Staff pay an approved refund by hand, or a provider pays it from the outbox.

mod board;
mod holds;
mod outbox;
mod pause;
mod payer;
mod providers;
mod settings;
mod settle;
mod staff;
mod upi;

pub use payer::Payer;
pub use providers::Provider;
pub use settings::PayoutSettings;

pub(crate) use board::count_needing_staff;
pub(crate) use outbox::follow_status;
pub(crate) use pause::pause_for_restore;
