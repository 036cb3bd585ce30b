//! The desk itself: the store, the policy index, the agent, its traces and its evals. Every interface enters here.

pub mod agent;
pub mod answer;
pub mod clock;
mod error;
mod identity;
pub mod models;
pub mod policies;
pub mod recorder;
pub mod store;
mod words;
pub mod traces;

pub use error::DeskError;
pub use identity::{Customer, Reader, Staff};
