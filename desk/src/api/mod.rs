//! What other programs ask of the desk, and the keys that let them. Its types are the JSON API's, and their doc
//! comments are the OpenAPI document's descriptions.

mod approvals;
mod attempts;
mod chat;
mod events;
mod keys;
mod orders;
mod replies;

pub use approvals::{ApprovalList, Ruling, RulingResult};
pub use attempts::IdempotencyKey;
pub use chat::{NewConversation, NewMessage, OfferAnswer, StartedConversation, Transcript};
pub use events::{ChatEvent, Happening};
pub use keys::{Key, KeyListing, NewKey, Scope};
pub use orders::{OrderBatch, OrdersPut};
pub use replies::{Reply, ReplyStatus, Sent};

pub(crate) use attempts::KEPT_MS as ATTEMPTS_KEPT_MS;
pub(crate) use events::Citation;

use crate::DeskError;

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("The key is unknown or was revoked.")]
    UnknownKey,
    #[error("{0}")]
    Forbidden(String),
    #[error("This Idempotency-Key was first used with another request. Use a new one for each request.")]
    IdempotencyKeyReused,
    #[error(transparent)]
    Desk(#[from] DeskError),
}
