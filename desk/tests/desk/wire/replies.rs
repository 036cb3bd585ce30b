use super::{chooser_chat, read_stream, start, writer_chat};
use crate::stand_in::{Endpoint, Gate, Script};
use desk::models::{ModelError, Piece};
use domain::trace::Tokens;
use futures::StreamExt;
use serde_json::json;

const DONE: Piece = Piece::Done { tokens: Tokens { prompt: 40, completion: 10 }, cut_short: false };
const HINDI: &str = "₹2,499 की वापसी 10 दिनों में हो सकती है।";

#[tokio::test]
async fn hindi_cut_at_each_byte_in_turn_arrives_intact() {
    let (ollama, models) = start().await;
    let line = format!("{}\n", Script::text_line(HINDI)).into_bytes();
    for cut in 1..line.len() {
        ollama.script(Endpoint::Writer, Script::new().chunk(&line[..cut]).chunk(&line[cut..]).done());
        assert_eq!(read_stream(&models).await, (HINDI.to_owned(), Ok(DONE)), "cut at byte {cut}");
    }
}

#[tokio::test]
async fn an_error_line_after_text_keeps_the_text_and_fails_the_stream() {
    let (ollama, models) = start().await;
    let line = format!("{}\n", Script::text_line(HINDI));
    let byte_by_byte = line.bytes().fold(Script::new(), |script, byte| script.chunk([byte]));
    ollama.script(Endpoint::Writer, byte_by_byte.error("the runner crashed"));

    let (text, end) = read_stream(&models).await;
    assert_eq!(text, HINDI);
    assert!(end.unwrap_err().to_string().contains("the runner crashed"));
}

#[tokio::test]
async fn two_lines_in_one_chunk_and_a_last_line_without_a_newline_are_all_read() {
    let (ollama, models) = start().await;
    let (one, two) = (Script::text_line("One. "), Script::text_line("Two."));
    let last = json!({ "message": { "content": " Three." }, "done": true, "prompt_eval_count": 40, "eval_count": 10 });
    ollama.script(Endpoint::Writer, Script::new().chunk(format!("{one}\n{two}\r\n\n")).chunk(last.to_string()));
    assert_eq!(read_stream(&models).await, ("One. Two. Three.".to_owned(), Ok(DONE)));
}

#[tokio::test]
async fn a_reply_that_ends_without_done_or_with_garbage_is_broken() {
    let (ollama, models) = start().await;
    for ending in [&b""[..], b"{\"message\": {\"cont", b"<html>\n", b"\xff\xfe\n"] {
        ollama.script(Endpoint::Writer, Script::new().say("Yes yes").chunk(ending));
        let (text, end) = read_stream(&models).await;
        assert_eq!(text, "Yes yes");
        assert!(matches!(end, Err(ModelError::Broken { .. })), "{end:?}");
    }
    ollama.script(Endpoint::Chooser, Script::new().ask_for([("get_order", json!({}))]));
    assert!(matches!(models.chat(&chooser_chat()).await, Err(ModelError::Broken { .. })));
}

#[tokio::test]
async fn a_reply_that_reached_its_length_is_cut_short() {
    let (ollama, models) = start().await;
    ollama.script(Endpoint::Writer, Script::new().say("You can").done_because("length"));
    assert!(matches!(read_stream(&models).await.1, Ok(Piece::Done { cut_short: true, .. })));
    ollama.script(Endpoint::Chooser, Script::new().done_because("length"));
    assert!(models.chat(&chooser_chat()).await.unwrap().cut_short);
}

#[tokio::test]
async fn a_missing_count_is_zero_and_the_other_is_kept() {
    let (ollama, models) = start().await;
    ollama.script(Endpoint::Writer, Script::new().line(json!({ "done": true, "eval_count": 7 })));
    assert_eq!(models.chat(&writer_chat()).await.unwrap().tokens, Tokens { prompt: 0, completion: 7 });
}

#[tokio::test]
async fn a_refusal_names_its_cause_and_its_fix() {
    let (ollama, models) = start().await;
    for (status, body, words) in [
        (404, "model 'stand-in-writer' not found", "stand-in-writer. Get it with `cartwise models pull`"),
        (400, "stand-in-writer does not support chat", "does not support chat (HTTP 400)"),
        (400, "the input length exceeds the context length", "longer than stand-in-writer can read"),
        (500, "runner \u{1b}[31mcrashed", "runner [31mcrashed (HTTP 500)"),
        (503, "server busy, please try again", "server busy, please try again (HTTP 503)"),
    ] {
        ollama.script(Endpoint::Writer, Script::status(status, body));
        let error = models.chat(&writer_chat()).await.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[tokio::test]
async fn calls_arrive_in_order_and_as_the_model_made_them_however_wrong() {
    let (ollama, models) = start().await;
    let made = [
        ("get_order", json!({ "order_id": 4471 })),
        ("propose_refund", json!({ "order_id": "4471", "amount": "2499" })),
        ("", json!({})),
        ("send_gift_card", json!({ "amount": 2499.5 })),
    ];
    ollama.script(Endpoint::Chooser, Script::new().ask_for(made[..2].to_vec()).ask_for(made[2..].to_vec()).done());

    let calls = models.chat(&chooser_chat()).await.unwrap().calls;
    let read: Vec<_> =
        calls.iter().map(|call| (call.function.name.as_str(), call.function.arguments.clone())).collect();
    assert_eq!(read, made);
}

#[tokio::test]
async fn no_call_and_no_text_is_an_empty_reply_and_no_error() {
    let (ollama, models) = start().await;
    ollama.script(Endpoint::Chooser, Script::new().done());
    let reply = models.chat(&chooser_chat()).await.unwrap();
    assert_eq!((reply.content.as_str(), reply.calls.len()), ("", 0));
}

#[tokio::test]
async fn text_is_passed_on_before_the_reply_ends_and_dropping_the_stream_hangs_up() {
    let (ollama, models) = start().await;
    ollama.script(Endpoint::Writer, Script::new().say("First.").wait(&Gate::new()).done());
    let mut pieces = models.chat_stream(&writer_chat()).await.unwrap();
    assert_eq!(pieces.next().await, Some(Ok(Piece::Text("First.".into()))));
    drop(pieces);
    ollama.idle().await;
}

#[tokio::test]
async fn the_client_recovers_when_ollama_comes_back() {
    let (ollama, models) = start().await;
    ollama.script(Endpoint::Writer, Script::new().say("First.").hang());
    let mut pieces = models.chat_stream(&writer_chat()).await.unwrap();
    pieces.next().await.unwrap().unwrap();

    ollama.go_down();
    assert!(matches!(pieces.next().await, Some(Err(ModelError::Broken { .. }))));
    let error = models.chat(&chooser_chat()).await.unwrap_err().to_string();
    assert!(error.contains(&ollama.host().to_string()) && error.contains("`ollama serve`"), "{error}");

    ollama.come_back();
    ollama.script(Endpoint::Chooser, Script::text("Back."));
    assert_eq!(models.chat(&chooser_chat()).await.unwrap().content, "Back.");
}
