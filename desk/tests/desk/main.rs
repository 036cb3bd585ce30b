//! The desk's integration tests, in one crate so that they link once.

mod access;
mod agent;
mod console;
mod corrections;
mod customers;
mod evals;
mod import;
mod nodes;
mod payouts;
mod policies;
mod router;
mod shop;
mod store;
mod tune;
mod wire;

use stand_ins::ollama as stand_in;
