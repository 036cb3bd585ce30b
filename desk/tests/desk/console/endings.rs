//! A conversation counts as resolved only on evidence.

use super::Console;
use domain::trace::Outcome::{self, Answered, Courtesy, Refused, Unanswered};

/// A message, how its run ended, and the thumb on its reply.
type Turn = (&'static str, Outcome, Option<bool>);

const QUESTION: Turn = ("How long is delivery?", Answered, None);

#[tokio::test]
async fn only_evidence_from_after_the_last_request_resolves_a_conversation() {
    let table: [(&[Turn], &str); 12] = [
        (&[QUESTION], "silent"),
        (&[QUESTION, ("Thanks!", Courtesy, None)], "thanked"),
        (&[QUESTION, ("धन्यवाद", Courtesy, None), ("bye", Courtesy, None)], "thanked"),
        (&[QUESTION, ("ok", Courtesy, None)], "silent"),
        (&[QUESTION, ("thanks for nothing", Courtesy, None)], "silent"),
        (&[QUESTION, ("Thanks!", Courtesy, None), ("And to Nepal?", Unanswered, None)], "silent"),
        (&[("Refund 3918", Refused, None), ("Thanks", Courtesy, None)], "silent"),
        (&[("Thanks", Courtesy, None)], "silent"),
        (&[("Hello", Courtesy, Some(true))], "silent"),
        (&[("How long?", Answered, Some(true)), ("bye", Courtesy, None)], "thumbs_up"),
        (&[("How long?", Answered, Some(true)), ("And to Nepal?", Unanswered, None)], "silent"),
        (&[("How long?", Answered, Some(false)), ("Thanks", Courtesy, None)], "thumbs_down"),
    ];
    let console = Console::open().await;
    for (index, (turns, expected)) in table.into_iter().enumerate() {
        let conversation = index.to_string();
        for (turn, (message, outcome, thumb)) in turns.iter().enumerate() {
            let run = console.run(&conversation, turn as i64, message, *outcome);
            console.save(&run).await;
            if let Some(helpful) = thumb {
                assert!(console.rate(&run, *helpful).await);
            }
        }
        let export = console.export().await;
        let lines = export.iter().filter(|line| line["conversation"] == conversation);
        assert_eq!(lines.filter_map(|line| line["ending"].as_str()).collect::<Vec<_>>(), [expected], "{turns:?}");
    }
}

#[tokio::test]
async fn a_conversation_is_a_silent_exit_only_after_half_an_hour() {
    let console = Console::open().await;
    console.save(&console.run("chat", 3_600_000, "How long?", Answered)).await;
    let silent_and_active =
        async || (console.list("ending=silent").await.total, console.list("with=active").await.total);
    assert_eq!(silent_and_active().await, (0, 1));
    console.desk.clock().advance(31 * 60_000);
    assert_eq!(silent_and_active().await, (1, 0));
}
