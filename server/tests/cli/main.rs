//! The `cartwise` binary as its users run it, with a scripted Ollama.

mod ask;
mod doctor;
mod eval;
mod import;
mod listings;
mod servers;
mod setup;
#[path = "../../../desk/tests/desk/stand_in/mod.rs"]
mod stand_in;
mod tune;
mod workplace;
