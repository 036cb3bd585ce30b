//! A conversation as the chat page holds it: messages are posted, and answers come on an event stream.

use super::browser::{Browser, answer};
use crate::times::ms_since;
use anyhow::{Context, Result};
use desk::store::columns::new_id;
use domain::{
    chat::{Body, Event, Holder, Input, RefundCard},
    ids::{ConversationId, MessageId},
};
use futures::{StreamExt, TryStreamExt, stream::BoxStream};
use reqwest::Method;
use serde_json::json;
use std::{
    io,
    time::{Duration, Instant},
};
use tokio_util::{
    codec::{FramedRead, LinesCodec},
    io::StreamReader,
};

/// A turn that takes this long is lost.
const GIVE_UP_AFTER: Duration = Duration::from_secs(180);

pub struct Chat {
    browser: Browser,
    pub conversation: ConversationId,
    lines: Option<BoxStream<'static, Result<String>>>,
    last_event: i64,
}

/// What came of a message, timed from just before it was posted.
#[derive(Debug, Default)]
pub struct Turn {
    pub sentences: Vec<String>,
    pub cards: Vec<RefundCard>,
    pub handed_over: bool,
    /// To the first card or sentence.
    pub outcome_ms: Option<f64>,
    pub first_sentence_ms: Option<f64>,
    pub whole_ms: f64,
}

impl Chat {
    pub async fn open(browser: &Browser) -> Result<Self> {
        let conversation = browser.call("visitor/new-conversation", json!({})).await?;
        let mut chat = Self { browser: browser.clone(), conversation, lines: None, last_event: 0 };
        chat.lines = Some(chat.connect().await?);
        Ok(chat)
    }

    /// Once this has succeeded, the desk has accepted the message. It does not borrow the chat, which can go on reading.
    pub fn send(&self, id: &MessageId, input: &Input) -> impl Future<Output = Result<()>> + use<> {
        let arguments = json!({ "conversation": self.conversation, "id": id, "input": input });
        let browser = self.browser.clone();
        async move { browser.call("visitor/send", arguments).await }
    }

    /// After an error, the next call resumes the stream.
    pub async fn next_event(&mut self) -> Result<Body> {
        let mut lines = match self.lines.take() {
            Some(lines) => lines,
            None => self.connect().await?,
        };
        loop {
            let line = lines.try_next().await?.context("the event stream ended")?;
            if let Some(data) = line.strip_prefix("data: ").filter(|data| data.starts_with('{')) {
                let event: Event = serde_json::from_str(data)?;
                (self.lines, self.last_event) = (Some(lines), event.id);
                return Ok(event.body);
            }
        }
    }

    pub async fn say(&mut self, text: &str) -> Result<Turn> {
        self.turn(Input::Text(text.parse()?)).await
    }

    pub async fn turn(&mut self, input: Input) -> Result<Turn> {
        let (id, start) = (new_id(), Instant::now());
        let exchange = futures::future::try_join(self.send(&id, &input), self.read_reply(start));
        Ok(tokio::time::timeout(GIVE_UP_AFTER, exchange).await.context("no reply came")??.1)
    }

    async fn read_reply(&mut self, start: Instant) -> Result<Turn> {
        let mut turn = Turn::default();
        while !matches!(self.next_event().await?, Body::Customer { .. }) {}
        loop {
            match self.next_event().await? {
                Body::Said { text, .. } => {
                    turn.first_sentence_ms.get_or_insert(ms_since(start));
                    turn.outcome_ms.get_or_insert(ms_since(start));
                    turn.sentences.push(text);
                }
                Body::Refund(card) => {
                    turn.outcome_ms.get_or_insert(ms_since(start));
                    turn.cards.push(card);
                }
                Body::Holder { holder, .. } => turn.handed_over = holder != Holder::Desk,
                Body::Done { .. } => return Ok(Turn { whole_ms: ms_since(start), ..turn }),
                _ => {}
            }
        }
    }

    async fn connect(&self) -> Result<BoxStream<'static, Result<String>>> {
        let path = format!("/events/chat?conversation={}&after={}", self.conversation, self.last_event);
        let bytes = answer(self.browser.request(Method::GET, &path).await?).await?.bytes_stream();
        Ok(FramedRead::new(StreamReader::new(bytes.map_err(io::Error::other)), LinesCodec::new()).err_into().boxed())
    }
}
