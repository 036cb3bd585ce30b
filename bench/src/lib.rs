//! Measures a `cartwise` binary from outside, through the commands and endpoints that its users have.

pub mod faults;
pub mod load;
pub mod report;
pub mod side_by_side;
pub mod site;
mod times;
