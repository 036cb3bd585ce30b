//! The `cartwise` binary as its users run it, with a scripted Ollama.

mod api;
mod ask;
mod doctor;
mod eval;
mod import;
mod limits;
mod listings;
mod mcp;
mod monitoring;
mod postgres;
mod servers;
mod setup;
mod tune;
mod workplace;

use stand_ins::ollama as stand_in;
