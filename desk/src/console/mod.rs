//! What the staff console shows, worded and measured here so that its pages only have to draw it.

mod charts;
mod correction_form;
mod dashboard;
mod demo_history;
mod names;
mod plot;
mod policy_page;
mod run_list;
mod run_view;
mod scorecard;
mod step_view;
mod tuning;
mod units;

use crate::DeskError;

/// Staff can mend a file or start Ollama, so they are told the cause that a visitor is spared.
fn for_staff(error: DeskError) -> DeskError {
    match error {
        DeskError::Db(_) | DeskError::NotFound(_) => error,
        cause => DeskError::Invalid(cause.to_string()),
    }
}
