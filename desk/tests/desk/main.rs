//! The desk's integration tests, in one crate so that they link once.

mod console;
mod evals;
mod router;
mod stand_in;
mod wire;
