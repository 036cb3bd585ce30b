//! The parts that pages are built from.

mod hydrated;
mod icon;
mod page;
mod records;
mod states;
mod submission;

pub use hydrated::{Interactive, provide_hydrated};
pub use icon::Icon;
pub use page::{Brand, NotFoundPage, PageHead, PageTitle, Time};
pub use records::{Avatar, OrderFacts, RefundLines, RefundProgress, StatusBadge};
pub use states::{Empty, Failure, Loaded};
pub use submission::{Submission, SubmissionError};
