//! The arithmetic behind the router and the policy search. It is a crate of its own so that debug builds optimise it.

pub mod held_back;
mod ridge;
mod softmax;
mod vectors;

pub use ridge::ridge;
pub use softmax::{BUCKETS, Features, Row, Softmax, probabilities};
pub use vectors::{Coarse, add_scaled, dot, length, mean_direction, with_length};

/// The code that decides what a trained model holds, for the key of a stored one.
pub const RECIPE: [&[u8]; 3] =
    [include_bytes!("held_back.rs"), include_bytes!("softmax.rs"), include_bytes!("vectors.rs")];
