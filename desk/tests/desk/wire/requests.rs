use super::{chooser_chat, start, start_with, writer_chat};
use crate::stand_in::{Endpoint, StandIn};
use desk::models::{Chat, ChooserStyle, ModelSet, Shape};
use serde_json::{Value, json};

fn turns(request: &Value) -> Vec<(&str, &str)> {
    let messages = request["messages"].as_array().unwrap().iter();
    messages.map(|message| (message["role"].as_str().unwrap(), message["content"].as_str().unwrap())).collect()
}

#[tokio::test]
async fn a_chat_sets_every_option_whose_default_would_harm() {
    let (ollama, models) = start().await;
    models.chat(&Chat { stop: vec!["\n\n".into()], ..writer_chat() }).await.unwrap();

    let request = &ollama.requests(Endpoint::Writer)[0];
    let stop = ["\n\n", "<own_stop>"];
    assert_eq!(
        request["options"],
        json!({ "num_ctx": 4096, "num_predict": 64, "temperature": 0.0, "repeat_penalty": 1.0, "stop": stop })
    );
    assert_eq!([&request["truncate"], &request["think"]], [false, false]);
}

#[tokio::test]
async fn a_model_with_both_jobs_is_loaded_and_asked_with_one_context_size() {
    let (ollama, models) = start_with(ModelSet::Small.settings()).await;
    models.warm_up().await.unwrap();
    models.chat(&Chat { shape: Shape::Json(json!({ "type": "object" })), ..chooser_chat() }).await.unwrap();
    models.chat(&writer_chat()).await.unwrap();

    let sizes = [Endpoint::Load, Endpoint::Chooser, Endpoint::Writer]
        .map(|endpoint| ollama.requests(endpoint)[0]["options"]["num_ctx"].as_u64());
    assert_eq!(sizes, [Some(4096); 3]);
}

#[tokio::test]
async fn format_never_goes_beside_tools() {
    let (ollama, models) = start().await;
    let schema = json!({ "type": "object", "required": ["tool"] });
    models.chat(&chooser_chat()).await.unwrap();
    models.chat(&Chat { shape: Shape::Json(schema.clone()), ..chooser_chat() }).await.unwrap();

    let [native, constrained] = &ollama.requests(Endpoint::Chooser)[..] else { panic!("two requests were made") };
    assert_eq!((&native["tools"][0]["function"]["name"], native.get("format")), (&json!("get_order"), None));
    assert_eq!((&constrained["format"], constrained.get("tools")), (&schema, None));
}

#[tokio::test]
async fn the_choosers_style_comes_from_what_ollama_says_of_it() {
    for style in [ChooserStyle::NativeCalls, ChooserStyle::Json, ChooserStyle::FunctionGemma] {
        let (ollama, models) = start_with(StandIn::settings_for(style)).await;
        assert_eq!(models.chooser_style().await, Ok(style));
        ollama.go_down();
        assert_eq!(models.chooser_calls_tools().await, Ok(style != ChooserStyle::Json), "it is remembered");
    }
}

#[tokio::test]
async fn functiongemma_gets_googles_trigger_as_its_whole_system_message_and_its_stop_words() {
    let (ollama, models) = start_with(ModelSet::Gemma.settings()).await;
    models.chat(&chooser_chat()).await.unwrap();

    let request = &ollama.requests(Endpoint::Chooser)[0];
    let trigger = "You are a model that can do function calling with the following functions";
    assert_eq!(turns(request), [("system", trigger), ("user", "Be brief.\n\nCan I return it?")]);
    assert_eq!(request["options"]["stop"], json!(["<end_of_turn>", "<own_stop>", "<start_function_response>"]));
}

#[tokio::test]
async fn another_chooser_keeps_its_system_message() {
    let (ollama, models) = start().await;
    models.chat(&chooser_chat()).await.unwrap();
    assert_eq!(turns(&ollama.requests(Endpoint::Chooser)[0]), [("system", "Be brief."), ("user", "Can I return it?")]);
}
