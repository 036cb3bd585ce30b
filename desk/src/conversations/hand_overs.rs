//! A conversation's way into the inbox and out of it.

use super::{Change, Conversation};
use crate::{
    DeskError, Staff, notify,
    store::{
        Row,
        columns::{Columns, new_id, storable},
    },
    traces,
};
use domain::chat::{Body, Holder};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Ending {
    HandedBack,
    Closed,
}

/// Who holds the conversation of an open hand-over.
pub(crate) fn holder(row: &Row) -> Result<Holder, DeskError> {
    Ok(row.word::<Option<String>>("taken_by")?.map_or(Holder::Waiting, Holder::Staff))
}

impl Conversation {
    /// Puts it in the inbox and tells staff, unless it is there already.
    pub async fn hand_over(&mut self, change: &mut Change<'_>, reason: &str) -> Result<(), DeskError> {
        if self.holder == Holder::Desk {
            notify::handed_over(change, self, reason).await?;
        }
        self.put_in_inbox(change, reason).await
    }

    async fn put_in_inbox(&mut self, change: &mut Change<'_>, reason: &str) -> Result<(), DeskError> {
        if self.holder != Holder::Desk {
            return Ok(());
        }
        let query =
            sqlx::query("INSERT INTO hand_overs (id, conversation_id, reason, opened_at) VALUES ($1, $2, $3, $4)");
        query
            .bind(new_id::<String>())
            .bind(self.id.as_str())
            .bind(storable(reason))
            .bind(change.now.0)
            .execute(change.db())
            .await?;
        self.pass_to(change, Holder::Waiting, None).await
    }

    pub async fn take(&mut self, change: &mut Change<'_>, staff: &Staff) -> Result<(), DeskError> {
        let holder = Holder::Staff(staff.name().to_owned());
        if self.holder == holder {
            return Ok(());
        }
        self.put_in_inbox(change, "Staff stepped in").await?;
        let query = sqlx::query("UPDATE hand_overs SET taken_by = $2 WHERE conversation_id = $1 AND ended_at IS NULL");
        query.bind(self.id.as_str()).bind(staff.name()).execute(change.db()).await?;
        let notice = change.desk.voice(&self.language).say_with("staff-joined", &[("name", staff.name())]);
        self.pass_to(change, holder, Some(notice)).await
    }

    pub async fn end_hand_over(&mut self, change: &mut Change<'_>, ending: Ending) -> Result<(), DeskError> {
        if self.holder == Holder::Desk {
            return Ok(());
        }
        let (ending, notice) = match ending {
            Ending::HandedBack => ("handed_back", "staff-left"),
            Ending::Closed => ("closed", "staff-closed"),
        };
        let query = "UPDATE hand_overs SET ended_at = $2, ending = $3 WHERE conversation_id = $1 AND ended_at IS NULL";
        sqlx::query(query).bind(self.id.as_str()).bind(change.now.0).bind(ending).execute(change.db()).await?;
        // What the desk asked before staff came no longer waits for an answer.
        self.thread.drop_question();
        self.save(change.db()).await?;
        let notice = change.desk.voice(&self.language).say(notice);
        self.pass_to(change, Holder::Desk, Some(notice)).await
    }

    async fn pass_to(
        &mut self,
        change: &mut Change<'_>,
        holder: Holder,
        notice: Option<String>,
    ) -> Result<(), DeskError> {
        self.holder = holder.clone();
        change.emit(&self.id, Body::Holder { holder, notice }).await?;
        traces::review_ending(change.db(), &self.id).await
    }
}
