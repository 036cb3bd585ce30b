use super::{read_stream, start_with, writer_chat};
use crate::stand_in::{Endpoint, Script, StandIn};
use desk::models::{EmbedInput, ModelError, ModelSettings, Models};

const TIMEOUT_SECONDS: u64 = 2;

async fn start_impatient() -> (StandIn, Models) {
    start_with(ModelSettings { timeout_seconds: TIMEOUT_SECONDS, ..StandIn::settings() }).await
}

fn stalled(subject: &str, seconds: u64) -> ModelError {
    ModelError::Stalled { subject: subject.into(), seconds }
}

#[tokio::test]
async fn a_model_that_may_be_loading_gets_three_times_as_long_as_a_loaded_one() {
    let (ollama, models) = start_impatient().await;
    ollama.script(Endpoint::Writer, Script::stall());
    assert_eq!(models.chat(&writer_chat()).await.unwrap_err(), stalled("stand-in-writer", 3 * TIMEOUT_SECONDS));

    models.warm_up().await.unwrap();
    ollama.script(Endpoint::Writer, Script::stall());
    assert_eq!(models.chat(&writer_chat()).await.unwrap_err(), stalled("stand-in-writer", TIMEOUT_SECONDS));
}

#[tokio::test]
async fn a_stall_in_the_middle_of_a_stream_fails_it() {
    let (ollama, models) = start_impatient().await;
    ollama.script(Endpoint::Writer, Script::new().say("You can").hang());
    assert_eq!(read_stream(&models).await, ("You can".into(), Err(stalled("stand-in-writer", TIMEOUT_SECONDS))));
}

#[tokio::test]
async fn a_stalled_embedder_fails_and_works_again_afterwards() {
    let (ollama, models) = start_impatient().await;
    ollama.script(Endpoint::Embed, Script::stall());
    let input = [EmbedInput::Query("refund")];
    assert_eq!(models.embed(&input).await, Err(stalled("stand-in-embedder", TIMEOUT_SECONDS)));
    assert_eq!(models.embed(&input).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_third_chat_waits_in_the_desk_and_not_for_ever() {
    let (ollama, models) = start_impatient().await;
    let chat = writer_chat();
    let unread = (models.chat_stream(&chat).await.unwrap(), models.chat_stream(&chat).await.unwrap());
    assert!(matches!(models.chat(&chat).await, Err(ModelError::Busy { .. })));
    assert_eq!(ollama.requests(Endpoint::Writer).len(), 2);

    drop(unread);
    assert!(models.chat(&chat).await.is_ok());
}
