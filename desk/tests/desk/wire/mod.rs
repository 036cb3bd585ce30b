//! The model client against a scripted Ollama: what it sends, and how it reads what comes back.

mod deadlines;
mod embeddings;
mod hosts;
mod properties;
mod pulls;
mod replies;
mod requests;

use crate::stand_in::StandIn;
use desk::models::{Chat, ChatMessage, Job, ModelError, ModelSettings, Models, Piece, Shape};
use futures::StreamExt;
use serde_json::json;

fn writer_chat() -> Chat {
    let messages = vec![ChatMessage::system("Be brief.".into()), ChatMessage::user("Can I return it?".into())];
    Chat { job: Job::Writer, messages, shape: Shape::Text, max_tokens: 64, stop: Vec::new() }
}

fn chooser_chat() -> Chat {
    let parameters = json!({ "type": "object", "properties": { "order_id": { "type": "string" } } });
    let function = json!({ "name": "get_order", "description": "Finds an order.", "parameters": parameters });
    let tool = serde_json::from_value(json!({ "type": "function", "function": function })).unwrap();
    Chat { job: Job::Chooser, shape: Shape::Tools(vec![tool]), ..writer_chat() }
}

async fn start_with(settings: ModelSettings) -> (StandIn, Models) {
    let ollama = StandIn::start().await;
    let models = Models::new(ollama.host(), settings);
    (ollama, models)
}

async fn start() -> (StandIn, Models) {
    start_with(StandIn::settings()).await
}

/// The writer's text, and how its stream ended.
async fn read_stream(models: &Models) -> (String, Result<Piece, ModelError>) {
    let mut pieces = models.chat_stream(&writer_chat()).await.unwrap();
    let mut text = String::new();
    loop {
        match pieces.next().await.expect("a stream ends with Done or an error") {
            Ok(Piece::Text(piece)) => text.push_str(&piece),
            end => {
                assert!(pieces.next().await.is_none(), "something followed {end:?}");
                return (text, end);
            }
        }
    }
}
