//! Evals: scripted conversations, each in a fresh shop, graded on what the desk did. `docs/evals.md` has the format.

mod case;
mod checks;
mod grade;
mod keys;
mod leaks;
mod ledger;
mod phrase;
mod runner;
mod score;
mod storage;
mod suite;
mod trial;
mod turn;

#[cfg(test)]
mod tests;

pub use runner::EvalOptions;
pub use suite::Suite;
