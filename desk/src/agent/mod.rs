//! The path of one message: read, route, choose, tools, outcome.

pub mod router;
