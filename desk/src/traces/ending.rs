//! How a conversation stands. It is resolved only on evidence from after the customer's last request.

use super::record::read_thumb;
use crate::{
    DeskError,
    store::{
        Connection,
        columns::{Columns, word},
    },
};
use domain::{
    ids::{ConversationId, RunId},
    time::UnixMs,
    trace::{Outcome, Run},
};
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

/// A conversation that has been silent for less than this may yet go on.
pub(crate) const SILENCE_MS: i64 = 30 * 60_000;
/// How far back to look for the last request, through a run of greetings and thanks.
const TURNS_LOOKED_AT: i64 = 20;
const THANKS: [&str; 11] =
    ["thank", "thx", "thnx", "thnk", "thanx", "shukri", "dhanyav", "dhanyaw", "धन्यवाद", "शुक्रिया", "थैंक"];
const REFUSALS: [&str; 5] = ["no", "nothing", "nahi", "nahin", "नहीं"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    RefundIssued,
    ThumbsUp,
    Thanked,
    ClosedByStaff,
    /// It is in the inbox, or its refund is accepted and not yet paid.
    Waiting,
    ThumbsDown,
    /// No evidence either way.
    Silent,
}

impl Ending {
    pub const ALL: [Ending; 7] = [
        Self::RefundIssued,
        Self::ThumbsUp,
        Self::Thanked,
        Self::ClosedByStaff,
        Self::Waiting,
        Self::ThumbsDown,
        Self::Silent,
    ];

    pub fn is_resolved(self) -> bool {
        matches!(self, Self::RefundIssued | Self::ThumbsUp | Self::Thanked | Self::ClosedByStaff)
    }
}

struct Turn {
    run: RunId,
    started_at: UnixMs,
    outcome: Outcome,
    thanks: bool,
    helpful: Option<bool>,
}

/// A plain "ok" or a goodbye is no evidence, and neither is "no thanks".
pub(super) fn is_thanks(run: &Run) -> bool {
    let message = run.message.to_lowercase();
    run.outcome == Outcome::Courtesy
        && message.unicode_words().any(|word| THANKS.iter().any(|stem| word.starts_with(stem)))
        && !message.unicode_words().any(|word| REFUSALS.contains(&word))
}

/// Works the ending out again. Call it in the transaction that changes a conversation's refunds or hand-overs.
pub async fn review_ending(db: &mut Connection, conversation: &ConversationId) -> Result<(), DeskError> {
    let turns = latest_turns(db, conversation).await?;
    let Some(latest) = turns.first() else { return Ok(()) };
    let request = turns.iter().position(|turn| turn.outcome != Outcome::Courtesy).unwrap_or(turns.len() - 1);
    let (asked, since_asked) = (&turns[request], &turns[..=request]);

    let records = sqlx::query(
        "SELECT (SELECT COUNT(*) FROM hand_overs WHERE conversation_id = $1 AND ended_at IS NULL)
                  + (SELECT COUNT(CASE WHEN status IN ('awaiting_approval', 'approved') THEN 1 END)
                     FROM refunds WHERE conversation_id = $1) AS waiting,
                (SELECT COUNT(*) FROM hand_overs
                 WHERE conversation_id = $1 AND ending = 'closed' AND ended_at >= $2) AS closed,
                (SELECT COUNT(CASE WHEN status = 'issued' AND updated_at >= $2 THEN 1 END)
                 FROM refunds WHERE conversation_id = $1) AS issued",
    )
    .bind(conversation.as_str())
    .bind(asked.started_at.0)
    .fetch_one(&mut *db)
    .await?;

    let thumb = since_asked.iter().find_map(|turn| turn.helpful).filter(|_| asked.outcome != Outcome::Courtesy);
    let answered = matches!(asked.outcome, Outcome::Answered | Outcome::Status);
    let ending = [
        (Ending::Waiting, records.flag("waiting")?),
        (Ending::RefundIssued, records.flag("issued")?),
        (Ending::ClosedByStaff, records.flag("closed")?),
        (Ending::ThumbsDown, thumb == Some(false)),
        (Ending::ThumbsUp, thumb == Some(true)),
        (Ending::Thanked, answered && since_asked.iter().any(|turn| turn.thanks)),
    ]
    .into_iter()
    .find_map(|(ending, holds)| holds.then_some(ending))
    .unwrap_or(Ending::Silent);

    sqlx::query(
        "UPDATE runs SET ending = CASE WHEN id = $2 THEN $3 END
         WHERE conversation = $1 AND (id = $2 OR ending IS NOT NULL)",
    )
    .bind(conversation.as_str())
    .bind(latest.run.as_str())
    .bind(word(&ending))
    .execute(db)
    .await?;
    Ok(())
}

/// Newest first.
async fn latest_turns(db: &mut Connection, conversation: &ConversationId) -> Result<Vec<Turn>, DeskError> {
    let rows = sqlx::query(
        "SELECT id, started_at, outcome, thanks, helpful FROM runs WHERE conversation = $1
         ORDER BY started_at DESC, id DESC LIMIT $2",
    )
    .bind(conversation.as_str())
    .bind(TURNS_LOOKED_AT)
    .fetch_all(db)
    .await?;
    rows.iter()
        .map(|row| {
            Ok(Turn {
                run: row.word("id")?,
                started_at: row.number("started_at")?,
                outcome: row.word("outcome")?,
                thanks: row.flag("thanks")?,
                helpful: read_thumb(row)?,
            })
        })
        .collect()
}
