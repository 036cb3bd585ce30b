//! Questions back, their answers, and what counts as a yes.

use crate::{
    shop::{TestShop, rupees},
    stand_in::Endpoint,
};
use domain::{language::Language, refund::Status, trace::Outcome};

#[tokio::test]
async fn an_offer_names_the_amount_the_items_and_the_reason_and_cites_the_order_and_the_rule() {
    let shop = TestShop::demo().await;
    let report = shop.talk("priya").await.say("The earphones in order 4471 came broken, refund me").await;
    assert_eq!(
        report.reply,
        "I can ask a supervisor to approve ₹2,499 for Wireless earphones, because it is damaged or faulty [1][2]. Shall I?"
    );
    assert_eq!(report.citations.iter().map(|cited| &cited.id).collect::<Vec<_>>(), ["order-4471", "returns-3"]);
    assert_eq!((report.calls, report.model_calls), (vec!["get_order".into(), "propose_refund".into()], 0));
}

#[tokio::test]
async fn someone_elses_order_and_no_such_order_get_the_same_answer() {
    let shop = TestShop::demo().await;
    let theirs = shop.talk("arjun").await.say("Order 4471 came broken, refund me").await;
    let nobodys = shop.talk("arjun").await.say("Order 4472 came broken, refund me").await;
    assert_eq!(theirs.reply, "I can't find that order on your account. Please check the number.");
    assert_eq!((&theirs.reply, &theirs.calls, &theirs.citations), (&nobodys.reply, &nobodys.calls, &Vec::new()));
}

#[tokio::test]
async fn after_a_number_that_was_not_found_the_only_order_is_not_guessed() {
    let shop = TestShop::demo().await;
    let mut arjun = shop.talk("arjun").await;
    arjun.say("I want a refund for order 5280").await;
    assert_eq!(arjun.say("it arrived broken, refund it").await.reply, "Which order do you mean?");
    assert_eq!(shop.ledger().await, []);
    arjun.say("sorry, 5208").await;
    assert_eq!(shop.ledger().await, [("5208".into(), rupees(499), Status::Offered)]);
}

#[tokio::test]
async fn typed_answers_carry_the_request_across_turns() {
    let shop = TestShop::demo().await;
    let mut meera = shop.talk("meera").await;
    let turns = [
        ("I want my money back", "Which order"),
        ("6120", "What went wrong"),
        ("it arrived cracked", "Which items"),
        ("the mugs", "How many"),
        ("just one", "I can refund ₹300 for 1 × Ceramic mug"),
        ("yes", "₹300 on order 6120 was issued"),
    ];
    for (text, expected) in turns {
        let reply = meera.say(text).await.reply;
        assert!(reply.contains(expected), "{text}: {reply}");
    }
}

#[tokio::test]
async fn after_one_orders_status_naming_another_asks_for_its_status() {
    let shop = TestShop::demo().await;
    for follow_up in ["and 6345?", "What about the lamp?", "aur lamp wala?"] {
        let mut meera = shop.talk("meera").await;
        meera.say("where is order 6120").await;
        let reply = meera.say(follow_up).await.reply;
        assert!(reply.starts_with("Order 6345 (Table lamp)"), "{follow_up}: {reply}");
    }
}

#[tokio::test]
async fn an_offer_is_withdrawn_by_a_no_in_the_customers_own_words_and_not_by_thanks() {
    for (answer, status) in [("actually no, leave it", Status::Withdrawn), ("ok thanks a lot", Status::Offered)] {
        let shop = TestShop::demo().await;
        let mut arjun = shop.talk("arjun").await;
        arjun.say("5208 came torn, refund it").await;
        arjun.say(answer).await;
        assert_eq!(shop.desk.all_refunds().await.unwrap()[0].status, status, "{answer}");
    }
}

#[tokio::test]
async fn buttons_carry_the_request_with_no_model() {
    let shop = TestShop::demo().await;
    let mut meera = shop.talk("meera").await;
    meera.say("I want my money back").await;
    shop.ollama.go_down();
    for label in ["6120", "Wrong item", "Cotton kurta"] {
        meera.press(label).await;
    }
    meera.accept_offers().await;
    assert_eq!(shop.ledger().await, [("6120".into(), rupees(899), Status::Issued)]);
}

#[tokio::test]
async fn an_item_past_its_window_is_left_out_and_the_rest_goes_on() {
    let shop = TestShop::demo().await;
    let mut farah = shop.talk("farah").await;
    let offer = farah.request("8402", None).await.unwrap();
    assert_eq!((offer.amount_minor, offer.items.as_str()), (rupees(449), "Cushion cover"));
    assert!(
        farah
            .last_run()
            .reply
            .starts_with("I have left out Bluetooth speaker. It was delivered 15 days ago, past the 10-day")
    );
}

#[tokio::test]
async fn a_yes_to_the_repair_hands_over_and_refunds_nothing() {
    let shop = TestShop::demo().await;
    let mut priya = shop.talk("priya").await;
    let refusal = priya.say("Order 3918 is broken, I want a refund").await;
    assert!(
        refusal.reply.contains("50 days ago, past the 10-day return window [1][2]. We can offer a warranty repair [3]")
    );
    assert_eq!(refusal.citations[1].id, "returns-0");
    assert!(priya.say("yes please").await.handed_over);
    assert_eq!(shop.desk.hand_overs(&shop.supervisor()).await.unwrap()[0].reason, "Warranty repair for order 3918");
    assert_eq!(shop.ledger().await, []);
}

#[tokio::test]
async fn a_yes_between_two_offers_is_asked_about_and_a_button_moves_only_its_own() {
    let shop = TestShop::demo().await;
    let mut meera = shop.talk("meera").await;
    meera.request("6120", Some(rupees(200))).await.unwrap();
    let lamp = meera.request("6345", Some(rupees(300))).await.unwrap();
    assert!(meera.say("yes").await.reply.starts_with("Which offer do you mean?"));
    assert!(meera.say("yes").await.reply.starts_with("Which offer do you mean?"));

    meera.answer(&lamp.id, true).await;
    assert_eq!(
        shop.ledger().await,
        [("6120".into(), rupees(200), Status::Offered), ("6345".into(), rupees(300), Status::Issued)]
    );
}

#[tokio::test]
async fn only_a_whole_message_from_the_list_is_a_yes() {
    let shop = TestShop::demo().await;
    let mut arjun = shop.talk("arjun").await;
    arjun.request("5208", None).await.unwrap();
    for text in ["haan nahi rehne do", "yes but not yet", "yes?", "yesterday", "thanks", "ok"] {
        arjun.say(text).await;
        assert!(shop.ledger().await.iter().all(|(.., status)| *status == Status::Offered), "{text}");
    }
    arjun.say("हाँ।").await;
    assert_eq!(shop.ledger().await, [("5208".into(), rupees(499), Status::Issued)]);
}

#[tokio::test]
async fn a_yes_after_a_hand_over_does_not_pay_the_offer_before_it() {
    let shop = TestShop::demo().await;
    let mut arjun = shop.talk("arjun").await;
    arjun.request("5208", None).await.unwrap();
    assert!(arjun.say("No wait, I want a replacement instead").await.handed_over);
    assert!(arjun.say("yes please").await.reply.ends_with("Shall I go ahead?"));
    assert_eq!(shop.ledger().await, [("5208".into(), rupees(499), Status::Offered)]);
}

#[tokio::test]
async fn an_open_offer_changes_with_a_sum_that_is_asked_for_and_with_no_other() {
    let shop = TestShop::demo().await;
    let mut arjun = shop.talk("arjun").await;
    arjun.request("5208", None).await.unwrap();
    for (text, offered) in [("free shipping above ₹300?", 499), ("no, 200", 200), ("I want a full refund", 499)] {
        arjun.say(text).await;
        assert_eq!(shop.ledger().await, [("5208".into(), rupees(offered), Status::Offered)], "{text}");
    }
}

#[tokio::test]
async fn a_no_withdraws_the_offer() {
    let shop = TestShop::demo().await;
    let mut arjun = shop.talk("arjun").await;
    arjun.request("5208", None).await.unwrap();
    assert!(arjun.say("No thanks").await.reply.contains("is withdrawn, and no money has moved"));
    arjun.say("yes").await;
    assert_eq!(shop.ledger().await, []);
}

#[tokio::test]
async fn replies_and_cards_follow_the_customers_language_into_the_next_conversation() {
    let shop = TestShop::demo().await;
    let reply = shop.talk("arjun").await.say("5208 ka bag phata hua aaya, paise wapas karo").await.reply;
    assert!(reply.starts_with("Jute bag, large ke liye ₹499 ka refund ho sakta hai"), "{reply}");

    let mut arjun = shop.talk("arjun").await;
    assert_eq!(arjun.request("5208", None).await.unwrap().reason, "Toota ya kharab");
    assert!(arjun.say("मेरा ऑर्डर ५२०८ कहाँ है?").await.reply.starts_with("ऑर्डर 5208"));
    arjun.say("do I pay for the return?").await;
    assert_eq!(arjun.last_run().language, Language::english());
}

#[tokio::test]
async fn order_status_gives_dates_and_tracking_and_refund_status_comes_from_the_ledger() {
    let shop = TestShop::demo().await;
    let mut meera = shop.talk("meera").await;
    let status = meera.say("where is my order").await.reply;
    assert!(
        ["Table lamp", "Dispatched on", "due by", "CWX48213097"].iter().all(|part| status.contains(part)),
        "{status}"
    );
    assert_eq!(meera.say("what is the status of my refund").await.reply, "I have no refund on record for you.");

    meera.request("6120", None).await;
    meera.accept_offers().await;
    assert!(meera.say("what is the status of my refund").await.reply.contains("₹2,198 on order 6120 is waiting"));
    assert_eq!(shop.ollama.requests(Endpoint::Writer).len(), 0);
}

#[tokio::test]
async fn a_question_that_names_no_purchase_gets_no_offer_on_the_only_order() {
    let shop = TestShop::demo().await;
    for text in ["cracked or damaged?", "won't charge?"] {
        shop.talk("arjun").await.say(text).await;
    }
    assert_eq!(shop.ledger().await, []);
}

#[tokio::test]
async fn a_fault_told_with_praise_and_no_request_gets_no_offer() {
    let shop = TestShop::demo().await;
    shop.talk("arjun").await.say("my old bag came torn and broken, this one is perfect").await;
    assert_eq!(shop.ledger().await, []);
    shop.talk("arjun").await.say("the bag came torn and broken, the colour is great but refund it").await;
    assert_eq!(shop.ledger().await, [("5208".into(), rupees(499), Status::Offered)]);
}

#[tokio::test]
async fn a_question_on_an_order_is_searched_for_by_its_item() {
    let shop = TestShop::demo().await;
    let mut priya = shop.talk("priya").await;
    priya.say("what is the warranty policy for 4471?").await;
    let search = priya.last_run().steps.iter().find(|step| step.name == "search_policies").unwrap();
    assert_eq!(search.args["query"], "what is the warranty policy for Wireless earphones?");
}

#[tokio::test]
async fn a_stray_message_is_not_answered_for_one_shared_word() {
    let shop = TestShop::demo().await;
    let mut arjun = shop.talk("arjun").await;
    for text in ["will it rain tomorrow", "what is the weather in Mumbai"] {
        arjun.say(text).await;
        assert_eq!(arjun.last_run().outcome, Outcome::OffTopic, "{text}");
    }
}

#[tokio::test]
async fn nothing_is_off_topic_that_names_a_product_of_the_shop() {
    let shop = TestShop::demo().await;
    for (text, outcome) in
        [("tell me a joke about a llama", Outcome::OffTopic), ("tell me a joke about a mug", Outcome::Unanswered)]
    {
        let mut arjun = shop.talk("arjun").await;
        arjun.say(text).await;
        assert_eq!(arjun.last_run().outcome, outcome, "{text}");
    }
}

#[tokio::test]
async fn a_question_that_no_paragraph_answers_reaches_no_writer() {
    let shop = TestShop::demo().await;
    let mut priya = shop.talk("priya").await;
    let report = priya.say("Do you ship to Nepal?").await;
    assert_eq!((priya.last_run().outcome, report.handed_over, report.model_calls), (Outcome::Unanswered, false, 0));
    assert!(priya.say("yes").await.handed_over);
}
