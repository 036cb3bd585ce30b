//! The path of one message: store, read, route, choose if unsure, tools, outcome, write, check, show.

pub mod assistant;
pub(crate) mod chooser;
mod hearing;
mod plan;
mod questions;
pub(crate) mod queue;
pub(crate) mod read;
mod refunding;
mod reply;
pub mod router;
mod session;
mod shortcuts;
mod status;
pub(crate) mod thread;
pub mod tools;
mod turn;
mod writing;

/// Who decides what a message asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Routing {
    /// The router when it is sure, unless the shop's settings turn it off.
    Router,
    ChooserOnly,
}
