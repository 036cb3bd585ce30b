//! A customer's messages. Each is stored before anything else, and stays unanswered until its run has ended.

use super::{Change, Conversation, claims};
use crate::{
    DeskError,
    refunds::ledger,
    store::{Connection, Row, columns::Columns},
};
use domain::{
    chat::{Body, Choice, Input},
    ids::{ConversationId, MessageId, RunId},
    refund::Origin,
    time::UnixMs,
};

const MAX_TITLE_CHARS: usize = 80;
const MAX_EVENTS_REREAD: i64 = 200;
/// More unanswered messages than this in one conversation are refused, rather than queued without end.
const MAX_WAITING: usize = 20;

#[derive(Debug, Clone)]
pub(crate) struct Message {
    pub id: MessageId,
    pub event: i64,
    pub received_at: UnixMs,
    pub input: Input,
    /// The customer's words, or the button's label.
    pub text: String,
    /// Its holder alone may answer.
    pub claim: Option<String>,
}

impl Message {
    pub(super) fn from_row(row: &Row) -> Result<Self, DeskError> {
        Ok(Self {
            id: row.word("id")?,
            event: row.number("event_id")?,
            received_at: row.number("received_at")?,
            input: row.json("input")?,
            text: row.word("text")?,
            claim: row.word("claim")?,
        })
    }
}

/// Where a message that arrives now would stand.
pub(crate) struct Arrival {
    pub is_resent: bool,
    pub finds_queue_full: bool,
}

pub(crate) async fn arrival(
    db: &mut Connection,
    conversation: &ConversationId,
    id: &MessageId,
) -> Result<Arrival, DeskError> {
    let query = "SELECT (SELECT COUNT(*) FROM messages WHERE conversation_id = $1 AND id = $2) AS known,
                        (SELECT COUNT(*) FROM messages WHERE conversation_id = $1 AND answered = 0) AS waiting";
    let row = sqlx::query(query).bind(conversation.as_str()).bind(id.as_str()).fetch_one(db).await?;
    Ok(Arrival { is_resent: row.flag("known")?, finds_queue_full: row.number::<usize>("waiting")? >= MAX_WAITING })
}

/// Gives the message, claimed for the caller, if it is the desk's to answer.
pub(crate) async fn store(
    change: &mut Change<'_>,
    conversation: &Conversation,
    id: MessageId,
    input: Input,
    text: String,
) -> Result<Option<Message>, DeskError> {
    let now = change.now;
    let event = change.emit(&conversation.id, Body::Customer { id: id.clone(), text: text.clone() }).await?;
    // An offer's buttons work whoever holds the conversation.
    let for_desk = !conversation.is_with_staff() || matches!(input, Input::Choice(Choice::Answer { .. }));
    let (claim, claimed_until) = claims::new(now);
    sqlx::query(
        "INSERT INTO messages (conversation_id, id, event_id, received_at, input, text, answered, claim, claimed_until)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
    )
    .bind(conversation.id.as_str())
    .bind(id.as_str())
    .bind(event)
    .bind(now.0)
    .bind(serde_json::to_string(&input)?)
    .bind(&text)
    .bind(i64::from(!for_desk))
    .bind(&claim)
    .bind(claimed_until)
    .execute(change.db())
    .await?;
    sqlx::query("UPDATE conversations SET title = COALESCE(title, $2), updated_at = $3 WHERE id = $1")
        .bind(conversation.id.as_str())
        .bind(text.chars().take(MAX_TITLE_CHARS).collect::<String>())
        .bind(now.0)
        .execute(change.db())
        .await?;
    Ok(for_desk.then_some(Message { id, event, received_at: now, input, text, claim: Some(claim) }))
}

/// Claims the id of an action by staff, and says whether this is its first use.
pub(crate) async fn claim(
    change: &mut Change<'_>,
    conversation: &ConversationId,
    id: &MessageId,
) -> Result<bool, DeskError> {
    let query = "INSERT INTO messages (conversation_id, id, event_id, received_at, text, answered)
                 VALUES ($1, $2, 0, $3, '', 1) ON CONFLICT DO NOTHING";
    let query = sqlx::query(query).bind(conversation.as_str()).bind(id.as_str()).bind(change.now.0);
    Ok(query.execute(change.db()).await?.rows_affected() == 1)
}

/// Oldest first.
pub(crate) async fn unanswered(db: &mut Connection, conversation: &ConversationId) -> Result<Vec<Message>, DeskError> {
    let query = sqlx::query("SELECT * FROM messages WHERE conversation_id = $1 AND answered = 0 ORDER BY event_id");
    query.bind(conversation.as_str()).fetch_all(db).await?.iter().map(Message::from_row).collect()
}

pub(crate) async fn mark_answered(
    db: &mut Connection,
    conversation: &ConversationId,
    messages: &[Message],
    run: Option<&RunId>,
) -> Result<(), DeskError> {
    for message in messages {
        let query = sqlx::query("UPDATE messages SET answered = 1, run_id = $3 WHERE conversation_id = $1 AND id = $2");
        query
            .bind(conversation.as_str())
            .bind(message.id.as_str())
            .bind(run.map(RunId::as_str))
            .execute(&mut *db)
            .await?;
    }
    Ok(())
}

/// For a message that the customer did not type, so that it is never read as their words.
pub(crate) async fn forget_input(
    db: &mut Connection,
    conversation: &ConversationId,
    id: &MessageId,
) -> Result<(), DeskError> {
    let query = sqlx::query("UPDATE messages SET input = NULL WHERE conversation_id = $1 AND id = $2");
    Ok(query.bind(conversation.as_str()).bind(id.as_str()).execute(db).await.map(drop)?)
}

/// Gives the desk what nobody replied to, so that the end of a hand-over swallows nothing. Staff's words and refunds
/// reply to all before them. News of another refund is no reply, and a run replies only to its own messages.
pub(crate) async fn reopen_unreplied(db: &mut Connection, conversation: &ConversationId) -> Result<(), DeskError> {
    let runs = "SELECT id, run_id FROM messages WHERE conversation_id = $1 AND run_id IS NOT NULL";
    let runs: Vec<(String, String)> = sqlx::query_as(runs).bind(conversation.as_str()).fetch_all(&mut *db).await?;
    let mut desk_spoke_since = false;
    let query = sqlx::query("SELECT body FROM events WHERE conversation_id = $1 ORDER BY id DESC LIMIT $2");
    for row in query.bind(conversation.as_str()).bind(MAX_EVENTS_REREAD).fetch_all(&mut *db).await? {
        match row.json("body")? {
            Body::Customer { id, .. } if desk_spoke_since && runs.iter().any(|(message, _)| message == id.as_str()) => {
            }
            Body::Customer { id, .. } => {
                let query = "UPDATE messages SET answered = 0, run_id = NULL, claimed_until = 0
                             WHERE conversation_id = $1 AND id = $2 AND answered = 1 AND input IS NOT NULL";
                sqlx::query(query).bind(conversation.as_str()).bind(id.as_str()).execute(&mut *db).await?;
            }
            Body::Said { run: Some(run), .. } if runs.iter().any(|(_, own)| own == run.as_str()) => {
                desk_spoke_since = true
            }
            Body::Said { run: Some(_), .. } | Body::Staff { .. } => break,
            Body::Refund(card) if ledger::find(db, &card.id).await?.origin == Origin::Staff => break,
            _ => {}
        }
    }
    Ok(())
}
