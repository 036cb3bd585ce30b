//! Decides what a message asks for, without a language model: a linear classifier trained on shipped examples.

mod classifier;
mod examples;
mod familiarity;
mod features;
mod grams;
mod language;
mod load;
mod mixtures;
mod scope;
mod teaching;
mod text;

pub use classifier::{Calibration, Route, Router};
pub use examples::{Example, Label, shipped_examples};
pub use language::detect_language;
pub use teaching::{Exam, Lesson};
pub use text::{embedding_text, translated, wording};
