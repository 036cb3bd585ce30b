//! How often one customer may write, and one address may call. Each process counts for itself.

mod limiter;
mod settings;

pub use limiter::{Limiter, RetryAfter};
pub use settings::{Proxies, RateLimitSettings};

use crate::{Customer, Desk, DeskError, monitoring::Limit};

impl Desk {
    /// Counts one message or tool call of the customer's, by whichever interface it came.
    pub fn admit(&self, customer: &Customer) -> Result<(), DeskError> {
        self.message_limit.admit(customer.id()).map_err(|retry_after| {
            self.monitor().count_refusal(Limit::Customer);
            DeskError::TooFast { retry_after }
        })
    }
}
