//! Several Ollamas behind one `Models`.

use super::{chooser_chat, pulls::pull, read_stream, start_with, writer_chat};
use crate::stand_in::{Endpoint, Script, StandIn};
use desk::models::{EmbedInput, ModelError, ModelSet, Models};
use futures::{FutureExt, future::pending};
use std::time::Duration;

const QUERY: [EmbedInput; 1] = [EmbedInput::Query("refund")];

async fn two_hosts() -> ([StandIn; 2], Models) {
    let hosts = [StandIn::start().await, StandIn::start().await];
    let models = Models::new(hosts[0].host_with(&hosts[1]), StandIn::settings());
    (hosts, models)
}

fn asked(hosts: &[StandIn; 2], endpoint: Endpoint) -> [usize; 2] {
    hosts.each_ref().map(|host| host.requests(endpoint).len())
}

#[tokio::test]
async fn a_request_goes_to_the_host_with_the_least_to_do_whatever_the_model() {
    let (hosts, models) = two_hosts().await;
    let under_way = models.chat_stream(&writer_chat()).await.unwrap();
    models.chat(&chooser_chat()).await.unwrap();
    models.embed(&QUERY).await.unwrap();
    assert_eq!(
        [Endpoint::Writer, Endpoint::Chooser, Endpoint::Embed].map(|it| asked(&hosts, it)),
        [[1, 0], [0, 1], [0, 1]]
    );

    drop(under_way);
    models.embed(&QUERY).await.unwrap();
    assert_eq!(asked(&hosts, Endpoint::Embed), [1, 1]);
}

#[tokio::test]
async fn whatever_one_host_does_wrong_the_next_gives_the_whole_reply() {
    for fault in [
        Script::status(500, "runner crashed"),
        Script::new().say("Half a").error("runner crashed"),
        Script::new().say("Half a"),
    ] {
        let ([first, second], models) = two_hosts().await;
        first.script(Endpoint::Chooser, fault);
        second.script(Endpoint::Chooser, Script::text("Whole."));
        assert_eq!(models.chat(&chooser_chat()).await.unwrap().content, "Whole.");
    }
    let ([first, second], models) = two_hosts().await;
    first.remove_model("stand-in-writer");
    second.script(Endpoint::Writer, Script::text("Whole."));
    assert_eq!(read_stream(&models).await.0, "Whole.");
}

#[tokio::test]
async fn a_text_that_is_too_long_is_not_the_hosts_fault() {
    let (hosts, models) = two_hosts().await;
    hosts[0].script(Endpoint::Embed, Script::status(400, "the input length exceeds the context length"));
    assert!(matches!(models.embed(&QUERY).await, Err(ModelError::TooLong { .. })));
    models.embed(&QUERY).await.unwrap();
    assert_eq!(asked(&hosts, Endpoint::Embed), [2, 0]);
}

#[tokio::test]
async fn a_host_that_failed_is_rested_and_then_tried_again() {
    let (hosts, models) = two_hosts().await;
    let has_failed = || models.queues()[0].hosts.iter().map(|host| host.has_failed).collect::<Vec<_>>();
    hosts[0].go_down();
    models.embed(&QUERY).await.unwrap();
    hosts[0].come_back();
    models.embed(&QUERY).await.unwrap();
    assert_eq!((asked(&hosts, Endpoint::Embed), has_failed()), ([0, 2], vec![true, false]));

    let ask_until_it_is_tried = async {
        while hosts[0].requests(Endpoint::Embed).is_empty() {
            tokio::time::sleep(Duration::from_millis(100)).await;
            models.embed(&QUERY).await.unwrap();
        }
    };
    tokio::time::timeout(Duration::from_secs(300), ask_until_it_is_tried).await.unwrap();
    assert_eq!(has_failed(), [false, false]);
}

#[tokio::test]
async fn a_host_with_another_build_of_the_embedder_chats_but_never_embeds() {
    let (hosts, models) = two_hosts().await;
    hosts[1].change_digests();
    let key = models.embedder_key().await.unwrap();
    let _keeps_the_first_busy = models.chat_stream(&writer_chat()).await.unwrap();
    models.embed(&QUERY).await.unwrap();
    models.chat(&chooser_chat()).await.unwrap();

    hosts[0].go_down();
    assert!(models.embed(&QUERY).await.is_err());
    assert_eq!((asked(&hosts, Endpoint::Embed), asked(&hosts, Endpoint::Chooser)), ([1, 0], [0, 1]));
    assert_eq!(models.embedder_key().await, Ok(key));
}

#[tokio::test]
async fn an_ollama_that_comes_back_with_another_embedder_is_refused() {
    let (ollama, models) = start_with(StandIn::settings()).await;
    models.embed(&QUERY).await.unwrap();
    ollama.go_down();
    models.embed(&QUERY).await.unwrap_err();
    ollama.change_digests();
    ollama.come_back();
    assert!(matches!(models.embed(&QUERY).await, Err(ModelError::OtherEmbedder { .. })));
}

#[tokio::test]
async fn a_pull_serves_every_host_that_is_up_and_names_the_one_that_is_not() {
    let (hosts, models) = two_hosts().await;
    hosts.iter().for_each(|host| host.remove_model("stand-in-writer"));
    hosts[0].go_down();
    let error = pull(&hosts[1], &models).await.unwrap_err().to_string();
    assert!(error.contains(&hosts[0].host().to_string()), "{error}");
    assert_eq!(asked(&hosts, Endpoint::Pull), [0, 1]);

    hosts[0].come_back();
    let heard = pull(&hosts[1], &models).await.unwrap();
    assert_eq!(asked(&hosts, Endpoint::Pull), [1, 1]);
    assert!(heard.contains(&format!("stand-in-writer at {} ready 0/0", hosts[0].host())), "{heard:?}");
}

#[tokio::test]
async fn idle_models_are_loaded_again_and_so_are_those_of_a_host_that_came_back() {
    let (hosts, models) = two_hosts().await;
    hosts[0].go_down();
    models.warm_up().await.unwrap();
    hosts[0].come_back();
    models.keep_warm(Duration::MAX).await;
    assert_eq!((asked(&hosts, Endpoint::Load), asked(&hosts, Endpoint::Embed)), ([2, 2], [1, 1]));
    models.keep_warm(Duration::ZERO).await;
    assert_eq!((asked(&hosts, Endpoint::Load), asked(&hosts, Endpoint::Embed)), ([4, 4], [2, 2]));
}

#[tokio::test]
async fn one_model_with_both_jobs_has_one_bounded_queue() {
    let (_ollama, models) = start_with(ModelSet::Small.settings()).await;
    let (writer, chooser) = (writer_chat(), chooser_chat());
    let running = (models.chat_stream(&writer).await.unwrap(), models.chat_stream(&writer).await.unwrap());
    let mut waiting = Vec::new();
    for ahead in 0..64 {
        let mut chat = models.chat(&chooser).boxed();
        assert!(tokio::task::unconstrained(&mut chat).now_or_never().is_none());
        waiting.push(chat);
        if ahead == 1 {
            let optional = models.optional(pending()).chat(&writer).now_or_never();
            assert!(matches!(optional, Some(Err(ModelError::Busy { .. }))), "{optional:?}");
        }
    }
    assert!(matches!(models.chat(&chooser).now_or_never(), Some(Err(ModelError::Busy { .. }))));
    assert_eq!((models.queues()[1].waiting, models.queues()[1].turned_away), (64, 2));

    drop(running);
    futures::future::try_join_all(waiting).await.unwrap();
}
