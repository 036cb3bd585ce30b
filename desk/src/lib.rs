//! The desk itself: the store, the policy index, the agent, its traces and its evals. Every interface enters here.

pub mod access;
pub mod agent;
pub mod answer;
pub mod backup;
pub mod clock;
mod console;
mod conversations;
mod customers;
mod desk;
pub mod dialogue;
pub mod doctor;
mod error;
pub mod evals;
mod identity;
pub mod import;
mod inbox;
pub mod listings;
mod locale;
pub mod models;
mod orders;
pub mod payouts;
pub mod policies;
mod profile;
pub mod recorder;
mod refunds;
pub mod scratch;
pub mod shop;
pub mod store;
pub mod switches;
pub mod traces;
mod voice;
mod words;

pub use desk::Desk;
pub use error::DeskError;
pub use identity::{Customer, Reader, Staff};
