//! The demo's sample conversations.

use super::Console;
use desk::DeskError;

#[tokio::test]
async fn two_fillings_at_once_hold_each_sample_once_and_none_as_priya_or_arjun() {
    let console = Console::open().await;
    let offered = async || console.desk.dashboard(&console.staff, &Default::default()).await.unwrap().filling;
    let samples = offered().await.unwrap().total as usize;

    let fill = || console.desk.fill_demo_history_for(&console.staff);
    tokio::try_join!(fill(), fill()).unwrap();

    let export = console.export().await;
    assert_eq!(export.iter().filter(|line| line["ending"].is_string()).count(), samples);
    assert!(export.iter().all(|line| line["customer"] != "priya" && line["customer"] != "arjun"));
    assert_eq!(offered().await, None);
}

#[tokio::test]
async fn a_real_shop_and_a_demo_without_ollama_get_no_history() {
    let mut console = Console::open().await;
    console.shop.ollama.go_down();
    let refused = console.desk.fill_demo_history_for(&console.staff).await;
    assert!(matches!(refused, Err(DeskError::Invalid(words)) if words.contains("Ollama")));

    console.shop.ollama.come_back();
    console.shop.change_setting("demo = true", "demo = false").await;
    let refused = console.shop.desk.fill_demo_history(drop).await;
    assert!(matches!(refused, Err(DeskError::Invalid(words)) if words.contains("Only a demo shop")));
    assert!(console.export().await.is_empty());
}
