//! Whether this process could answer a message now.

use crate::{Desk, DeskError, models::Models};
use serde::Serialize;
use std::time::Duration;

const CHECK_WITHIN: Duration = Duration::from_secs(2);

/// It gives no causes, since anyone may ask. Those are for the log and for `doctor`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Readiness {
    pub database: bool,
    /// Each model is on some host that answers.
    pub models: bool,
}

impl Desk {
    pub async fn readiness(&self) -> Readiness {
        let database = async {
            sqlx::query("SELECT id FROM event_floor").fetch_optional(&mut *self.read().await?).await?;
            Ok(())
        };
        let (database, models) = tokio::join!(passes("database", database), passes("models", all_held(&self.models)));
        Readiness { database, models }
    }
}

async fn passes(check: &str, work: impl Future<Output = Result<(), DeskError>>) -> bool {
    let cause = match tokio::time::timeout(CHECK_WITHIN, work).await {
        Ok(Ok(())) => return true,
        Ok(Err(error)) => error.to_string(),
        Err(_) => format!("no answer in {} s", CHECK_WITHIN.as_secs()),
    };
    tracing::warn!(check, cause, "not ready");
    false
}

async fn all_held(models: &Models) -> Result<(), DeskError> {
    for model in models.settings().names() {
        models.find_usable(model).await?;
    }
    Ok(())
}
