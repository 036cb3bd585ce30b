//! Shop-wide switches that staff can turn while the desk runs.

use crate::{DeskError, store::Connection};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Switch {
    /// Every refund needs a supervisor.
    AutomaticRefundsPaused,
    /// No approved refund is paid.
    PayoutsPaused,
}

impl Switch {
    fn name(self) -> &'static str {
        match self {
            Self::AutomaticRefundsPaused => "automatic_refunds_paused",
            Self::PayoutsPaused => "payouts_paused",
        }
    }
}

pub async fn is_on(db: &mut Connection, switch: Switch) -> Result<bool, DeskError> {
    let query = sqlx::query("SELECT name FROM switches WHERE name = $1").bind(switch.name());
    Ok(query.fetch_optional(db).await?.is_some())
}

pub async fn set(db: &mut Connection, switch: Switch, on: bool) -> Result<(), DeskError> {
    let query = if on {
        "INSERT INTO switches (name) VALUES ($1) ON CONFLICT DO NOTHING"
    } else {
        "DELETE FROM switches WHERE name = $1"
    };
    sqlx::query(query).bind(switch.name()).execute(db).await?;
    Ok(())
}
