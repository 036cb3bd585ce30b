//! What Cartwise Desk knows without I/O or a clock: money, orders, the refund rules, and the shapes that pages show.

pub mod chat;
pub mod dashboard;
pub mod evals;
pub mod ids;
pub mod inbox;
pub mod intent;
pub mod language;
pub mod message;
pub mod money;
pub mod order;
pub mod order_pages;
pub mod payouts;
pub mod policy;
pub mod policy_page;
pub mod refund;
pub mod rules;
pub mod runs;
pub mod scorecard;
pub mod time;
pub mod trace;
