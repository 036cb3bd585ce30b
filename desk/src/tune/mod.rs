//! Fine-tuning the chooser: its data, and the trial that a tuned model must pass. `docs/learning.md` has the loop.

mod compare;
mod comparison;
mod data;
mod export;
mod folder;
mod mask;
mod pick;
mod promotion;
mod register;
mod scene;
mod seed;
mod split;

pub use comparison::{Comparison, Contender, Flip, Part, Tally};
pub use export::{ExportOptions, Exported};
pub use folder::Folder;
pub use promotion::Switched;

pub(crate) use folder::replace_file;
pub(crate) use mask::mask;
