//! The record of every run, and what the console makes of it. `docs/console.md` defines each number.

mod ending;
mod export;
mod record;
mod tools;

pub use ending::{Ending, review_ending};
pub use export::export;
pub use record::{load, rate, save};
pub use tools::Tool;
