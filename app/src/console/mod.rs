//! The console's pages that look back: traces, evals and policies. The server sends them ready to draw.

mod chart;
mod correction;
mod dashboard;
mod evals;
mod pace;
pub mod parts;
mod policies;
mod policy_editor;
mod policy_trial;
pub mod query_form;
mod run;
mod run_list;

pub use dashboard::DashboardPage;
pub use evals::EvalsPage;
pub use policies::PoliciesPage;
pub use run::RunPage;

const TRACES: &str = "/staff/traces";
const EVALS: &str = "/staff/evals";
const POLICIES: &str = "/staff/policies";
