use super::{PRIYA, RealShop};
use crate::shop::fresh_id;
use desk::sign_in::Person;
use domain::{
    chat::Choice,
    inbox::{CaseAction, Decision},
    time::DAY_MS,
};
use std::fs;

const HER_DETAILS: [&str; 8] =
    [PRIYA, "9800000001", "TRACK-ZEBRA", "priya@okbank", "zebra message", "zebra note", "zebra refusal", "zebra staff"];

impl RealShop {
    async fn gather_details(&self) {
        self.sql("UPDATE customers SET phone = '9800000001' WHERE id = 'priya'").await;
        self.sql("UPDATE orders SET email = 'priya@example.com', tracking = 'TRACK-ZEBRA' WHERE id = '4471'").await;
        let (refund, priya) = (self.awaiting_approval().await, "priya".parse().unwrap());
        let decline = Decision::Decline { note: "zebra refusal".parse().unwrap() };
        self.desk().decide(&self.staff, &refund, decline).await.unwrap();
        self.sql("UPDATE refunds SET upi_id = 'priya@okbank' WHERE customer_id = 'priya'").await;
        self.desk().set_note(&self.staff, &priya, Some("zebra note".parse().unwrap())).await.unwrap();
        let mut talk = self.shop.talk("priya").await;
        talk.0.press(Choice::Person).await.unwrap();
        // With no model the message is stored, traced and handed over, which is all that is needed here.
        self.shop.ollama.go_down();
        talk.say("zebra message").await;
        let correct = sqlx::query(
            "INSERT INTO corrections (run, intent, refund_under_way, learnt, staff, at, embedder, embedding)
             SELECT id, 'human', 0, 1, 'zebra staff', 0, '', $1 FROM runs WHERE customer = 'priya'",
        );
        let mut tx = self.desk().store().write().await.unwrap();
        correct.bind(vec![0_u8]).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
        self.desk().make_link(Person::Known(PRIYA)).await.unwrap();
    }

    /// Those of her details that can be read anywhere in SQLite's files, or in a whole copy of Postgres's tables.
    async fn details_on_disk(&self) -> Vec<&'static str> {
        let backup = self.shop.dir.path().join("copy.tar");
        if self.desk().store().is_postgres() {
            _ = fs::remove_file(&backup);
            desk::backup::back_up(self.desk().shop(), &backup).await.unwrap();
        }
        let files =
            ["cartwise.db", "cartwise.db-wal", "copy.tar"].map(|name| fs::read(self.shop.dir.path().join(name)));
        let bytes = files.map(Result::unwrap_or_default).concat();
        let text = String::from_utf8_lossy(&bytes);
        HER_DETAILS.into_iter().chain(["priya", "Priya"]).filter(|detail| text.contains(detail)).collect()
    }

    async fn events_of(&self, who: &str) -> Vec<i64> {
        let chat = self.desk().chat(&self.shop.customer(who).await, None).await.unwrap();
        chat.events.iter().map(|event| event.id).collect()
    }
}

#[tokio::test]
async fn an_export_holds_all_her_details_and_nobody_elses() {
    let it = RealShop::start().await;
    it.shop.talk("arjun").await.request("5208", None).await.unwrap();
    it.gather_details().await;
    let records = it.desk().records_of(Person::OfOrder("#4471")).await.unwrap();
    let export = it.desk().export_customer(&records[0]).await.unwrap();

    for part in ["profile", "orders", "refunds", "conversations", "events", "hand_overs", "traces", "notices"] {
        assert_ne!(export[part].as_array().unwrap().len(), 0, "{part}");
    }
    let export = export.to_string();
    assert!(HER_DETAILS.iter().all(|detail| export.contains(detail)), "{export}");
    assert!(!export.contains("arjun") && !export.contains("Jute"), "{export}");
}

#[tokio::test]
async fn erasure_leaves_no_detail_in_the_files_and_every_amount_in_the_ledger() {
    let it = RealShop::start().await;
    it.shop.talk("arjun").await.request("5208", None).await.unwrap();
    it.gather_details().await;
    let (ledger, arjuns, hers) = (it.shop.ledger().await, it.events_of("arjun").await, it.events_of("priya").await);
    assert_eq!(it.details_on_disk().await.len(), 10);

    let erased = it.desk().erase_customers(&["priya".parse().unwrap()]).await.unwrap();

    assert_eq!((erased.conversations, erased.orders_kept, erased.refunds_kept), (2, 2, 1));
    assert_eq!(it.details_on_disk().await, [""; 0]);
    assert_eq!((it.shop.ledger().await, it.events_of("arjun").await), (ledger, arjuns));
    it.shop.talk("arjun").await.0.press(Choice::Person).await.unwrap();
    assert!(it.events_of("arjun").await.first() > hers.last(), "an event id was given twice");
}

#[tokio::test]
async fn a_customer_who_is_owed_money_is_not_erased() {
    let it = RealShop::start().await;
    it.awaiting_approval().await;
    let records = ["arjun", "priya"].map(|id| id.parse().unwrap());
    let refusal = it.desk().erase_customers(&records).await.unwrap_err().to_string();
    assert!(refusal.contains("order 4471 has a pending refund"), "{refusal}");
    assert!(it.desk().customer(&records[0]).await.is_ok());
}

#[tokio::test]
async fn old_conversations_and_traces_go_unless_somebody_still_waits() {
    let it = RealShop::start().await;
    it.awaiting_approval().await;
    let mut talk = it.shop.talk("arjun").await;
    let offer = talk.request("5208", None).await.unwrap();
    talk.answer(&offer.id, false).await;
    let guest = it.desk().new_guest().await.unwrap();
    let guests = it.desk().new_conversation(&guest).await.unwrap();
    it.desk().act(&it.staff, &guests, fresh_id(), CaseAction::Take).await.unwrap();
    let after_days = async |days: i64| {
        it.desk().clock().advance(days * DAY_MS);
        it.desk().forget_old_records().await.unwrap();
        let trace = desk::traces::load(it.desk().store(), &talk.last_run().id).await.unwrap();
        (trace.is_some(), it.desk().customer(guest.id()).await.is_ok())
    };

    assert_eq!(after_days(364).await, (true, true));
    assert_eq!(after_days(2).await, (false, true));
    it.desk().act(&it.staff, &guests, fresh_id(), CaseAction::Close).await.unwrap();
    assert_eq!(after_days(364).await, (false, true));
    assert_eq!(after_days(2).await, (false, false));
    assert!(it.events_of("arjun").await.is_empty() && !it.events_of("priya").await.is_empty());
    assert_eq!(it.desk().all_refunds().await.unwrap().len(), 2);
}
