//! What leaves the process for an operator's tools: logs, and each run's spans.

mod content;
mod exporter;
pub mod logs;
mod spans;

pub use exporter::Exporter;
