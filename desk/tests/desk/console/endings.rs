//! A conversation counts as resolved only on evidence.

use super::Console;
use crate::shop::fresh_id;
use domain::{
    chat::Choice,
    inbox::CaseAction,
    trace::Outcome::{self, Answered, Courtesy, Refused, Unanswered},
};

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

async fn endings(console: &Console) -> Vec<String> {
    console.export().await.iter().filter_map(|line| line["ending"].as_str().map(str::to_owned)).collect()
}

#[tokio::test]
async fn a_refund_resolves_its_conversation_when_it_is_paid_and_not_before() {
    let console = Console::open().await;
    let mut priya = console.shop.talk("priya").await;
    let offer = priya.request("4471", None).await.unwrap();
    assert_eq!(endings(&console).await, ["silent"]);
    priya.accept_offers().await;
    assert_eq!(endings(&console).await, ["waiting"]);
    priya.0.approve(&offer.id).await.unwrap();
    assert_eq!(endings(&console).await, ["refund_issued"]);

    let tiles = console.desk.dashboard(&console.staff, &Default::default()).await.unwrap().tiles;
    let shown = |label| &tiles.iter().find(|tile| tile.label == label).unwrap().value;
    assert_eq!([shown("Resolved"), shown("Money refunded")], ["100%", "₹2,499"]);
}

#[tokio::test]
async fn a_hand_over_is_resolved_by_closing_it_and_not_by_handing_it_back() {
    let console = Console::open().await;
    let mut priya = console.shop.talk("priya").await;
    for (action, ending) in [(CaseAction::HandBack, "silent"), (CaseAction::Close, "closed_by_staff")] {
        priya.0.press(Choice::Person).await.unwrap();
        assert_eq!(endings(&console).await, ["waiting"]);
        console.desk.act(&console.staff, priya.0.conversation(), fresh_id(), action).await.unwrap();
        assert_eq!(endings(&console).await, [ending]);
    }
}
