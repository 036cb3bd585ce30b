use super::{start, start_with};
use crate::stand_in::{Endpoint, Script, StandIn};
use desk::models::{
    EmbedInput::{Classify, Document, Query, Similarity},
    ModelError, ModelSet, Models,
};
use serde_json::{Value, json};

fn batches(ollama: &StandIn) -> Vec<Value> {
    ollama.requests(Endpoint::Embed).iter().map(|request| json!([request["truncate"], request["input"]])).collect()
}

#[tokio::test]
async fn embeddinggemma_is_told_each_texts_use_and_documents_are_never_truncated() {
    let (ollama, models) = start_with(ModelSet::Gemma.settings()).await;
    let documents = [Document { title: "Returns", text: "a" }, Document { title: "", text: "a" }];
    models.embed(&[Query("a"), documents[0], Classify("a"), documents[1], Similarity("a")]).await.unwrap();

    let tasks =
        ["search result", "classification", "sentence similarity"].map(|task| format!("task: {task} | query: a"));
    assert_eq!(
        batches(&ollama),
        [json!([false, ["title: Returns | text: a", "title: none | text: a"]]), json!([true, tasks])]
    );
}

#[tokio::test]
async fn an_embedder_without_prefixes_embeds_one_text_once_for_two_uses() {
    let (ollama, models) = start_with(ModelSet::Small.settings()).await;
    let vectors = models.embed(&[Classify("my parcel"), Query("my parcel")]).await.unwrap();
    assert_eq!(vectors[0], vectors[1]);
    assert_eq!(batches(&ollama), [json!([true, ["my parcel"]])]);
}

#[tokio::test]
async fn many_texts_go_in_small_batches_and_come_back_in_order() {
    let (ollama, models) = start().await;
    let texts: Vec<String> = (0..22).map(|n| format!("paragraph {n}")).collect();
    let mut inputs: Vec<_> = texts.iter().map(|text| Query(text)).collect();
    inputs[5] = Document { title: "", text: &texts[5] };
    let vectors = models.embed(&inputs).await.unwrap();

    let sizes: Vec<_> = batches(&ollama).iter().map(|batch| batch[1].as_array().unwrap().len()).collect();
    assert_eq!(sizes, [1, 8, 8, 5]);
    for (text, vector) in texts.iter().zip(vectors) {
        assert_eq!(models.embed(&[Query(text)]).await.unwrap(), [vector], "{text}");
    }
}

#[tokio::test]
async fn too_few_empty_or_uneven_vectors_are_a_broken_reply() {
    let (ollama, models) = start().await;
    for vectors in [json!([]), json!([[1.0]]), json!([[], []]), json!([[1.0], [0.6, 0.8]]), json!("none")] {
        ollama.script(Endpoint::Embed, Script::new().line(json!({ "embeddings": vectors })));
        let result = models.embed(&[Query("a"), Query("b")]).await;
        assert!(matches!(result, Err(ModelError::Broken { .. })), "{vectors}: {result:?}");
    }
}

#[tokio::test]
async fn a_document_that_is_too_long_is_told_apart() {
    let (ollama, models) = start().await;
    ollama.script(Endpoint::Embed, Script::status(400, "the input length exceeds the context length"));
    let result = models.embed(&[Document { title: "", text: "a" }]).await;
    assert_eq!(result, Err(ModelError::TooLong { model: "stand-in-embedder".into() }));
}

#[tokio::test]
async fn a_missing_embedder_is_named() {
    let (ollama, models) = start().await;
    ollama.remove_model("stand-in-embedder");
    let missing = ModelError::Missing { model: "stand-in-embedder".into() };
    assert_eq!(models.embed(&[Query("a")]).await, Err(missing.clone()));
    assert_eq!(models.embedder_key().await, Err(missing));
}

#[tokio::test]
async fn the_key_of_stored_vectors_holds_the_name_the_digest_and_the_prefixes() {
    let (ollama, models) = start_with(ModelSet::Gemma.settings()).await;
    let digest = models.held("embeddinggemma").await.unwrap().unwrap().digest;
    assert_eq!(models.embedder_key().await, Ok(format!("embeddinggemma:latest@{digest}+task-prefixes")));
    let small = Models::new(ollama.host(), ModelSet::Small.settings());
    assert_eq!(small.embedder_key().await, Ok(format!("cartwise-minilm:latest@{digest}+plain")));
}
