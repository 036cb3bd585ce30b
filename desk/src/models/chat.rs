use super::{
    CHOOSER, ChatMessage, ChooserStyle, MessageRole, ModelError, Models, ToolCall, ToolInfo,
    gateway::{KEEP_ALIVE, LaneId, Place},
};
use domain::trace::Tokens;
use futures::{StreamExt, TryStreamExt, stream::BoxStream};
use ollama_rs::{generation::chat::request::ChatMessageRequest, models::ModelOptions};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

/// FunctionGemma was trained with exactly these words as its system message.
pub const FUNCTION_GEMMA_TRIGGER: &str = "You are a model that can do function calling with the following functions";
/// Without the first it invents a tool's result and goes on.
const FUNCTION_GEMMA_STOP: [&str; 2] = ["<start_function_response>", "<end_of_turn>"];
/// The same for every request: Ollama reloads a model when it changes, and one model may have both jobs.
const CONTEXT_TOKENS: u64 = 4_096;
/// A token's line has some 150 bytes. A stream far past its `max_tokens` is broken, and might never end.
const BYTES_A_TOKEN: usize = 1_000;
const SPARE_BYTES: usize = 64_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Chooser,
    Writer,
}

#[derive(Debug, Clone)]
pub struct Chat {
    pub job: Job,
    /// Put text from outside through [`defuse`](super::defuse()) first.
    pub messages: Vec<ChatMessage>,
    pub shape: Shape,
    pub max_tokens: u32,
    /// Added to the model's own stop words.
    pub stop: Vec<String>,
}

/// One or the other, because a schema's grammar would prevent native calls.
#[derive(Debug, Clone)]
pub enum Shape {
    Text,
    Tools(Vec<ToolInfo>),
    Json(Value),
}

#[derive(Debug, Clone, Default)]
pub struct Reply {
    pub content: String,
    pub calls: Vec<ToolCall>,
    pub tokens: Tokens,
    /// The reply reached `max_tokens`, so its end is unfinished.
    pub cut_short: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Done { tokens: Tokens, cut_short: bool },
}

/// Ollama leaves out whatever is zero or empty.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    message: LineMessage,
    done: bool,
    done_reason: String,
    prompt_eval_count: u32,
    eval_count: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LineMessage {
    content: String,
    tool_calls: Vec<ToolCall>,
}

type Lines = BoxStream<'static, Result<Line, ModelError>>;

impl Line {
    fn tokens(&self) -> Tokens {
        Tokens { prompt: self.prompt_eval_count, completion: self.eval_count }
    }

    fn cut_short(&self) -> bool {
        self.done_reason == "length"
    }
}

impl Models {
    /// A host that fails, even in mid-reply, is followed by the next.
    pub async fn chat(&self, chat: &Chat) -> Result<Reply, ModelError> {
        let (gateway, body) = (&self.shared.gateway, self.request_body(chat).await?);
        let reply = gateway.run(self.lane_for(chat.job), self.need(), |place| self.whole_reply(place, &body));
        self.while_wanted(reply).await
    }

    /// Ends with [`Piece::Done`] or with an error. Dropping the stream cancels the model's work. Another host takes over
    /// only before the first piece, since it would not go on with the same words.
    pub async fn chat_stream(&self, chat: &Chat) -> Result<BoxStream<'static, Result<Piece, ModelError>>, ModelError> {
        let (gateway, body) = (&self.shared.gateway, self.request_body(chat).await?);
        let opened = gateway.run(self.lane_for(chat.job), self.need(), |place| self.reply_lines(place, &body));
        let (mut lines, models) = (self.while_wanted(opened).await?, self.clone());
        Ok(Box::pin(async_stream::try_stream! {
            while let Some(line) = models.while_wanted(lines.try_next()).await? {
                let done = line.done.then(|| Piece::Done { tokens: line.tokens(), cut_short: line.cut_short() });
                if !line.message.content.is_empty() {
                    yield Piece::Text(line.message.content);
                }
                if let Some(done) = done {
                    yield done;
                }
            }
        }))
    }

    /// A chat without messages loads the model, with the options that later requests will have.
    pub(super) async fn load_chat_model(&self, place: Place, lane: LaneId) -> Result<(), ModelError> {
        let job = if lane == CHOOSER { Job::Chooser } else { Job::Writer };
        let empty = Chat { job, messages: Vec::new(), shape: Shape::Text, max_tokens: 1, stop: Vec::new() };
        self.whole_reply(place, &self.request_body(&empty).await?).await.map(drop)
    }

    /// Streams underneath, so that the deadline measures silence rather than the length of the reply.
    async fn whole_reply(&self, place: Place, body: &Value) -> Result<Reply, ModelError> {
        let mut lines = self.reply_lines(place, body).await?;
        let mut reply = Reply::default();
        while let Some(line) = lines.try_next().await? {
            (reply.tokens, reply.cut_short) = (line.tokens(), line.cut_short());
            reply.content.push_str(&line.message.content);
            reply.calls.extend(line.message.tool_calls);
        }
        Ok(reply)
    }

    async fn reply_lines(&self, place: Place, body: &Value) -> Result<Lines, ModelError> {
        let connection = place.connection();
        let response = place.exchange().send(connection.request(Method::POST, "chat").json(body)).await?;
        let exchange = connection.about(place.model(), self.settings().timeout());
        let unfinished = exchange.broken("it ended before the model had finished");
        let tokens = body["options"]["num_predict"].as_u64().unwrap_or_default() as usize;
        let mut lines = exchange.lines::<Line>(response, SPARE_BYTES + tokens * BYTES_A_TOKEN);
        Ok(Box::pin(async_stream::try_stream! {
            let last = loop {
                let line = lines.next().await.unwrap_or_else(|| Err(unfinished.clone()));
                match line.inspect_err(|error| place.failed(error))? {
                    line if line.done => break line,
                    line => yield line,
                }
            };
            drop(place);
            yield last;
        }))
    }

    pub(super) async fn request_body(&self, chat: &Chat) -> Result<Value, ModelError> {
        let traits = self.traits(chat.job).await?;
        let mut messages = chat.messages.clone();
        let mut stop = [traits.stop.as_slice(), &chat.stop].concat();
        if traits.style == ChooserStyle::FunctionGemma && matches!(chat.shape, Shape::Tools(_)) {
            messages = behind_trigger(messages);
            stop.extend(FUNCTION_GEMMA_STOP.map(String::from));
        }
        stop.sort();
        stop.dedup();
        let options = ModelOptions::default()
            .num_ctx(CONTEXT_TOKENS)
            .num_predict(chat.max_tokens.try_into().unwrap_or(i32::MAX))
            .temperature(0.0)
            // Ollama's default penalty works against copying ids and amounts.
            .repeat_penalty(1.0)
            .stop(stop);
        let request = ChatMessageRequest::new(self.lane(chat.job).model.clone(), messages);
        let mut body = json!(request.options(options).keep_alive(KEEP_ALIVE).think(false));
        body["stream"] = json!(true);
        // Otherwise a long prompt silently loses its start, where the rules and the tools are.
        body["truncate"] = json!(false);
        match &chat.shape {
            Shape::Text => {}
            Shape::Tools(tools) => body["tools"] = json!(tools),
            Shape::Json(schema) => body["format"] = schema.clone(),
        }
        Ok(body)
    }
}

/// Makes the trigger the whole system message. Other instructions move to the start of the first user message.
fn behind_trigger(messages: Vec<ChatMessage>) -> Vec<ChatMessage> {
    let (system, mut turns): (Vec<_>, Vec<_>) =
        messages.into_iter().partition(|message| message.role == MessageRole::System);
    if let Some(first) = turns.iter_mut().find(|message| message.role == MessageRole::User) {
        for instructions in system.iter().rev().filter(|message| message.content != FUNCTION_GEMMA_TRIGGER) {
            first.content = format!("{}\n\n{}", instructions.content, first.content);
        }
    }
    turns.insert(0, ChatMessage::system(FUNCTION_GEMMA_TRIGGER.to_owned()));
    turns
}
