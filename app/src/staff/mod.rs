//! The console's frame, and the pages on which staff act.

mod approvals;
mod case;
mod hand_overs;
mod inbox;
mod layout;
mod links;
mod orders;
mod payouts;
mod sign_in;

pub use approvals::ApprovalsPage;
pub use case::CasePage;
pub use hand_overs::HandOversPage;
pub use inbox::{keep_fresh, use_inbox_counts};
pub use layout::StaffLayout;
pub use links::LinksPage;
pub use orders::{ImportPage, OrderRecordPage, OrdersPage};
pub use payouts::PayoutsPage;
pub use sign_in::{SignInPage, SignInProblem};
