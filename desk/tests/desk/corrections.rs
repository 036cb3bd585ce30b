//! Staff correct a run, and the router learns it.

use crate::shop::{Talk, TestShop};
use desk::{
    Desk,
    corrections::Correction,
    dialogue::Routing,
    evals::{EvalOptions, Suite},
    tune::{ExportOptions, Folder},
};
use domain::{ids::RunId, intent::Intent, refund::Reason, runs::CorrectionAction, trace::Run};
use std::{fs, num::NonZeroU16};

const MISROUTED: &str = "do you do monogram stitching on towels";
const REWORDED: &str = "is monogram stitching possible";

async fn run_of(desk: &Desk, who: &str, text: &str) -> Run {
    let mut talk = Talk::start(desk, who, Routing::Router).await;
    talk.say(text).await;
    talk.last_run().clone()
}

async fn intent_of(desk: &Desk, text: &str) -> Intent {
    run_of(desk, "arjun", text).await.intent.unwrap()
}

async fn queue(shop: &TestShop) -> Vec<RunId> {
    let list = shop.desk.run_list(&shop.supervisor(), &"with=to_review".parse().unwrap()).await.unwrap();
    list.rows.into_iter().map(|row| row.id).collect()
}

#[tokio::test]
async fn a_correction_routes_another_wording_at_once_and_after_a_restart_until_it_is_withdrawn() {
    let shop = TestShop::demo().await;
    let (run, untaught) = (run_of(&shop.desk, "priya", MISROUTED).await, intent_of(&shop.desk, REWORDED).await);
    assert_ne!(untaught, Intent::Human);

    let exam = shop.desk.correct(&shop.supervisor(), &run.id, Correction::of_intent(Intent::Human)).await.unwrap();
    assert!(exam.passed(), "{exam:?}");
    assert_eq!(intent_of(&shop.desk, REWORDED).await, Intent::Human);
    assert_eq!(intent_of(&shop.desk, "do you do cash on delivery").await, Intent::Policy);
    assert_eq!(intent_of(&shop.another_process().await, REWORDED).await, Intent::Human);
    assert_eq!(intent_of(&TestShop::demo().await.desk, REWORDED).await, untaught, "another shop shares the cache");

    shop.desk.withdraw_correction(&shop.supervisor(), &run.id).await.unwrap();
    assert_eq!(intent_of(&shop.desk, REWORDED).await, untaught);
}

#[tokio::test]
async fn a_correction_reaches_a_node_that_is_already_serving() {
    let shop = TestShop::demo().await;
    let (run, other) = (run_of(&shop.desk, "priya", MISROUTED).await, shop.another_process().await);
    other.start().await.unwrap();
    assert_ne!(intent_of(&other, REWORDED).await, Intent::Human);
    shop.desk.correct(&shop.supervisor(), &run.id, Correction::of_intent(Intent::Human)).await.unwrap();
    for _ in 0..240 {
        tokio::time::sleep(std::time::Duration::from_millis(500)).await;
        if intent_of(&other, REWORDED).await == Intent::Human {
            return;
        }
    }
    panic!("the other node never learnt it");
}

#[tokio::test]
async fn a_correction_that_would_lower_held_back_accuracy_is_not_learnt() {
    let (shop, text) = (TestShop::demo().await, "where is my order");
    let run = run_of(&shop.desk, "priya", text).await;
    let exam = shop.desk.correct(&shop.supervisor(), &run.id, Correction::of_intent(Intent::OffTopic)).await.unwrap();
    assert!(!exam.passed(), "{exam:?}");
    assert_eq!(intent_of(&shop.desk, text).await, Intent::OrderStatus);
    assert_eq!(intent_of(&shop.another_process().await, text).await, Intent::OrderStatus);
    let form = shop.desk.correction_form(&shop.supervisor(), &run.id).await.unwrap().unwrap();
    assert!(form.notice.unwrap().label.contains("not learnt"));
}

#[tokio::test]
async fn thumbs_down_tool_errors_and_unsure_runs_wait_for_review_until_corrected() {
    let shop = TestShop::demo().await;
    run_of(&shop.desk, "priya", "Where is my order 4471?").await;
    let disliked = run_of(&shop.desk, "priya", "hello").await;
    shop.desk.rate(&shop.customer("priya").await, &disliked.conversation, &disliked.id, false).await.unwrap();
    let failed = run_of(&shop.desk, "priya", "Where is my order 9999?").await;
    let unsure = run_of(&shop.desk, "priya", "என் பணத்தை திருப்பிக் கொடுங்கள்").await;
    assert_eq!(queue(&shop).await, [unsure.id.clone(), failed.id.clone(), disliked.id.clone()]);

    shop.desk.correct(&shop.supervisor(), &unsure.id, Correction::of_intent(Intent::Refund)).await.unwrap();
    assert_eq!(queue(&shop).await, [failed.id, disliked.id]);
}

#[tokio::test]
async fn a_wrong_order_a_bad_sum_and_a_button_are_refused() {
    let shop = TestShop::demo().await;
    let typed = run_of(&shop.desk, "priya", "hello").await.id;
    let mut talk = shop.talk("priya").await;
    talk.request("4471", None).await;
    for (run, fields, cause) in [
        (&typed, "intent=refund&order=5208", "not this customer's"),
        (&typed, "intent=refund&amount=lots", "`lots` is not an amount"),
        (&typed, "intent=shout", "unknown variant `shout`"),
        (&talk.last_run().id, "intent=human", "nothing to teach"),
    ] {
        let action = CorrectionAction::Save(fields.to_owned());
        let error = shop.desk.submit_correction(&shop.supervisor(), run, action).await.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(!shop.desk.correction_form(&shop.supervisor(), &typed).await.unwrap().unwrap().corrected);
}

#[tokio::test]
async fn a_correction_becomes_an_eval_case_and_a_training_example_without_contact_details() {
    let shop = TestShop::with_models(desk::models::ModelSet::Small.settings()).await;
    let (desk, staff) = (&shop.desk, shop.supervisor());
    let run = run_of(desk, "arjun", "5208 did a humpty dumpty, ring 98765 43210 or arjun@example.com").await;
    let correction = Correction {
        order: Some("5208".parse().unwrap()),
        reason: Some(Reason::Damaged),
        ..Correction::of_intent(Intent::Refund)
    };
    assert!(desk.correct(&staff, &run.id, correction).await.unwrap().passed());

    desk.make_eval_case(&staff, &run.id).await.unwrap();
    let files = [desk.make_eval_case(&staff, &run.id).await.unwrap()];
    let (suite, options) =
        (Suite::read(&files).unwrap(), EvalOptions { trials: NonZeroU16::MIN, routing: Routing::Router });
    let passes = async |desk: &Desk| desk.eval(&suite, options, |_| ()).await.unwrap().cases[0].passed();
    assert_eq!(suite.case_count(), 1);
    assert!(passes(desk).await);
    assert!(!passes(&TestShop::demo().await.desk).await, "a shop that was not corrected passes too");

    desk.export_tuning_data(ExportOptions { training: 10, held_out: 10 }).await.unwrap();
    let training = fs::read_to_string(Folder::of(desk.shop()).training()).unwrap();
    let example: serde_json::Value = serde_json::from_str(training.lines().next().unwrap()).unwrap();
    assert_eq!(
        example["prompt"],
        "<user>Order 5208\nCustomer: 5208 did a humpty dumpty, ring [phone] or [email]<model>"
    );
    assert_eq!(example["completion"], r#"{"tool":"propose_refund","reason":"damaged","order_id":"5208"}<|im_end|>"#);
    for written in [training, fs::read_to_string(&files[0]).unwrap()] {
        assert!(!written.contains("43210") && !written.contains("arjun"), "{written}");
    }
}
