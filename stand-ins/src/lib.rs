//! What tests and benchmarks put in the place of the world outside. None of it is in the `cartwise` binary.

pub mod history;
pub mod ollama;
pub mod order_export;
pub mod payments;
pub mod postgres;
