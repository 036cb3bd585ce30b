//! The desk's integration tests, in one crate so that they link once.

mod access;
mod agent;
mod console;
mod corrections;
mod customers;
mod evals;
mod import;
mod payouts;
mod policies;
mod router;
mod shop;
mod stand_in;
mod tune;
mod wire;
