//! The record of every run, and the numbers counted from it. `docs/console.md` defines each.

mod ending;
mod export;
mod figures;
mod filter;
mod list;
mod period;
mod record;
mod tools;

pub(crate) use ending::SILENCE_MS;
pub use ending::{Ending, review_ending};
pub use export::export;
pub use figures::{Calls, Figures, Question, Slice, Timing, Work, figures};
pub use filter::{MANY_STEPS, RunFilter, Trait, query_of};
pub use list::{Listed, Page, around, list};
pub use period::{Period, Preset};
pub use record::{load, rate, save};
pub use tools::ToolGroup;
