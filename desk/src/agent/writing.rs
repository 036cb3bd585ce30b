//! Shows the writer's sentences as they pass the check. What comes close together goes out in one commit.

use super::{
    reply::Reply,
    turn::{OWN_FAULT, Turn},
};
use crate::{
    DeskError,
    answer::answer,
    conversations::{Conversation, claims},
};
use domain::chat::Body;
use futures::StreamExt;
use std::{panic::AssertUnwindSafe, time::Duration};

/// An answer that starts sooner than this needs no sign of work before it.
const SIGN_AFTER: Duration = Duration::from_millis(50);
/// How long a sentence waits for the next, or for the answer's end.
const SENTENCE_WAIT: Duration = Duration::from_millis(5);

impl Turn {
    /// Answers from the reply's facts, if it has any. Gives the events that are left for the turn's last commit, or
    /// `None` if the answer was broken off.
    pub async fn write_answer(&mut self, reply: &mut Reply) -> Result<Option<Vec<Body>>, DeskError> {
        let facts = std::mem::take(&mut reply.facts);
        if facts.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let (models, recorder) = (self.optional_models.clone(), self.session.recorder.clone());
        let sentences = answer(models, recorder, self.text.clone(), self.language.clone(), facts);
        let mut sentences = AssertUnwindSafe(sentences).catch_unwind();
        let (mut unshown, mut wait) = (vec![Body::Working { label: self.voice().say("working-search") }], SIGN_AFTER);
        loop {
            let next = match tokio::time::timeout(wait, sentences.next()).await {
                Ok(next) => next,
                Err(_) if self.show_now(std::mem::take(&mut unshown)).await? => sentences.next().await,
                Err(_) => return Ok(None),
            };
            match next {
                Some(Ok(sentence)) => {
                    let run = Some(self.run.clone());
                    unshown.push(Body::Said { run, text: sentence.text, citations: sentence.citations });
                    wait = SENTENCE_WAIT;
                }
                Some(Err(_panic)) => {
                    *reply = self.apologise(OWN_FAULT).await?;
                    return Ok(Some(unshown));
                }
                None => return Ok(Some(unshown)),
            }
        }
    }

    /// False once staff have taken the conversation, or another process the message. The desk then says no more.
    async fn show_now(&mut self, bodies: Vec<Body>) -> Result<bool, DeskError> {
        let (desk, conversation) = (self.desk().clone(), &self.session.conversation);
        let mut change = desk.change().await?;
        if Conversation::load(change.db(), conversation).await?.is_with_staff()
            || !claims::stands(change.db(), conversation, &self.messages[0]).await?
        {
            return Ok(false);
        }
        self.emit_all(&mut change, bodies).await?;
        change.commit().await.map(|()| true)
    }
}
