//! What the desk keeps about people, for how long, and its export and erasure.

mod erase;
pub(crate) mod erased;
mod export;
mod retention;

pub use erase::Erased;
pub use retention::PrivacySettings;

use crate::{DeskError, store::Connection};

/// Deletes the conversation with its traces. Its refunds stay in the ledger.
async fn delete_conversation(db: &mut Connection, id: &str) -> Result<(), DeskError> {
    for statement in [
        "UPDATE event_floor SET id = (SELECT MAX(id) FROM events WHERE conversation_id = $1)
         WHERE id < (SELECT MAX(id) FROM events WHERE conversation_id = $1)",
        "UPDATE refunds SET conversation_id = NULL WHERE conversation_id = $1",
        "DELETE FROM runs WHERE conversation = $1",
        "DELETE FROM refund_cards WHERE conversation_id = $1",
        "DELETE FROM hand_overs WHERE conversation_id = $1",
        "DELETE FROM messages WHERE conversation_id = $1",
        "DELETE FROM events WHERE conversation_id = $1",
        "DELETE FROM conversations WHERE id = $1",
    ] {
        sqlx::query(statement).bind(id).execute(&mut *db).await?;
    }
    Ok(())
}
