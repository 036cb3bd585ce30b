use super::start_with;
use crate::stand_in::{Endpoint, Script, StandIn};
use desk::models::{Hub, ModelError, ModelSet, ModelSettings, Models};
use serde_json::json;
use std::sync::Mutex;

/// Its hub is the stand-in, which has no files to download.
pub async fn pull(ollama: &StandIn, models: &Models) -> Result<Vec<String>, ModelError> {
    let cache = tempfile::tempdir().unwrap();
    let hub = Hub { endpoint: ollama.host().to_string(), cache: cache.path().into() };
    let heard = Mutex::new(Vec::new());
    let listen = |at: desk::models::Progress| {
        heard.lock().unwrap().push(format!("{} {} {}/{}", at.model, at.stage, at.done_bytes, at.total_bytes));
    };
    models.pull(&hub, &listen).await?;
    Ok(heard.into_inner().unwrap())
}

async fn failure_of_pull(script: Script) -> ModelError {
    let (ollama, models) = start_with(ModelSet::Gemma.settings()).await;
    ollama.remove_model("gemma3:4b");
    ollama.script(Endpoint::Pull, script);
    pull(&ollama, &models).await.unwrap_err()
}

#[tokio::test]
async fn only_what_is_missing_is_pulled_with_progress_and_only_once() {
    let (ollama, models) = start_with(ModelSet::Gemma.settings()).await;
    ollama.remove_model("gemma3:4b");
    assert_eq!(
        pull(&ollama, &models).await.unwrap(),
        [
            "embeddinggemma ready 0/0",
            "functiongemma ready 0/0",
            "gemma3:4b pulling 0123456789ab 0/1048576",
            "gemma3:4b pulling 0123456789ab 1048576/1048576",
            "gemma3:4b ready 0/0",
        ]
    );
    pull(&ollama, &models).await.unwrap();
    assert_eq!(ollama.requests(Endpoint::Pull).len(), 1);
}

#[tokio::test]
async fn an_unreachable_library_is_told_apart_from_an_unknown_model_and_a_full_disk() {
    let after_manifest = |error| Script::new().line(json!({ "status": "pulling manifest" })).error(error);
    let offline = failure_of_pull(after_manifest("pull model manifest: dial tcp: no such host")).await;
    assert!(matches!(offline, ModelError::LibraryUnreachable { .. }), "{offline}");
    let unknown = failure_of_pull(after_manifest("pull model manifest: file does not exist")).await;
    assert_eq!(unknown, ModelError::NotInLibrary { model: "gemma3:4b".into() });
    let full = failure_of_pull(after_manifest("write blob: no space left on device")).await;
    assert!(matches!(&full, ModelError::Refused { message, .. } if message.contains("no space")), "{full}");
}

#[tokio::test]
async fn a_pull_that_ends_without_success_has_failed() {
    let error = failure_of_pull(Script::new().line(json!({ "status": "writing manifest" }))).await;
    assert!(matches!(error, ModelError::Broken { .. }), "{error}");
}

#[tokio::test]
async fn one_job_may_name_a_small_model_which_is_imported_at_eight_bits() {
    let writer = ModelSet::Small.settings().writer;
    let (ollama, models) = start_with(ModelSettings { writer: writer.clone(), ..ModelSet::Gemma.settings() }).await;
    ollama.remove_model(&writer);
    ollama.hold_every_blob();
    pull(&ollama, &models).await.unwrap();

    let [create] = &ollama.requests(Endpoint::Create)[..] else { panic!("one model is created") };
    assert_eq!([&create["model"], &create["quantize"]], [&writer, "q8_0"]);
    assert_eq!(create["parameters"]["stop"], json!(["<|im_start|>", "<|im_end|>"]));
    assert!(ollama.requests(Endpoint::Pull).is_empty());
}

#[tokio::test]
async fn the_small_embedder_is_imported_with_its_pooling_and_unquantised() {
    let (ollama, models) = start_with(ModelSet::Small.settings()).await;
    ollama.remove_model("cartwise-minilm");
    ollama.hold_every_blob();
    pull(&ollama, &models).await.unwrap();

    let create = &ollama.requests(Endpoint::Create)[0];
    assert_eq!(create.get("quantize"), None);
    for file in ["modules.json", "1_Pooling/config.json", "tokenizer_config.json"] {
        assert!(create["files"][file].as_str().is_some_and(|digest| digest.starts_with("sha256:")), "{file}");
    }
}

#[tokio::test]
async fn a_failed_download_names_its_address_and_creates_no_model() {
    let (ollama, models) = start_with(ModelSet::Small.settings()).await;
    ollama.remove_model("cartwise-minilm");
    let error = pull(&ollama, &models).await.unwrap_err().to_string();
    assert!(error.contains("all-MiniLM-L6-v2/resolve/") && error.contains("HTTP 404"), "{error}");
    assert!(ollama.requests(Endpoint::Create).is_empty());
}
