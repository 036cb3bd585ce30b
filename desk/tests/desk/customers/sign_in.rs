use super::{PRIYA, RealShop, SITE_SECRET};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use desk::{
    dialogue::Routing,
    sign_in::{CodeRequest, CustomerPass, Person},
};
use domain::time::{DAY_MS, HOUR_MS};
use ring::hmac;
use serde_json::{Value, json};

impl RealShop {
    /// The challenge and the mailed code.
    async fn code_for(&self, address: &str) -> (String, String) {
        let CodeRequest::Taken { challenge } = self.desk().request_code(address).await.unwrap() else {
            panic!("refused")
        };
        (challenge, self.post.next_mail().await.text[..6].to_owned())
    }

    async fn holder(&self, pass: Option<CustomerPass>) -> Option<String> {
        Some(self.desk().pass_holder(&pass?).await.unwrap()?.id().to_string())
    }

    async fn enter(&self, challenge: &str, address: &str, code: &str) -> Option<String> {
        self.holder(self.desk().enter_code(challenge, address, code).await.unwrap()).await
    }

    fn token(&self, secret: &str, alg: &str, changes: Value) -> String {
        let now = self.desk().clock().now().0 / 1000;
        let mut claims = json!({"aud": "cartwise-desk", "iat": 0, "exp": 300, "email": PRIYA});
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        for time in ["iat", "exp"] {
            claims[time] = claims[time].as_i64().map(|offset| now + offset).into();
        }
        let signed =
            [json!({"alg": alg}), claims].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let signature = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), signed.as_bytes());
        format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
    }
}

#[tokio::test]
async fn a_code_works_once_for_its_own_address_and_browser() {
    let it = RealShop::start().await;
    let (challenge, code) = it.code_for(" Priya@Example.com").await;
    assert_eq!(it.enter(&challenge, "arjun@example.com", &code).await, None);
    assert_eq!(it.enter("another browser", PRIYA, &code).await, None);
    assert_eq!(it.enter(&challenge, PRIYA, &code).await.unwrap(), "priya");
    assert_eq!(it.enter(&challenge, PRIYA, &code).await, None);
}

#[tokio::test]
async fn a_code_ends_after_five_wrong_tries_or_ten_minutes() {
    let it = RealShop::start().await;
    for (wrong_tries, wait_ms, works) in [(4, 0, true), (5, 0, false), (0, 600_000, false)] {
        let (challenge, code) = it.code_for(PRIYA).await;
        for _ in 0..wrong_tries {
            assert_eq!(it.enter(&challenge, PRIYA, "wrong").await, None);
        }
        it.desk().clock().advance(wait_ms);
        assert_eq!(it.enter(&challenge, PRIYA, &code).await.is_some(), works);
    }
}

#[tokio::test]
async fn known_and_unknown_addresses_get_the_same_answers_and_limits() {
    let it = RealShop::start().await;
    for allowed in [5, 5, 0] {
        for address in [PRIYA, "nobody@example.com"] {
            for asked in 0..6 {
                let answer = it.desk().request_code(address).await.unwrap();
                assert_eq!(answer == CodeRequest::TooMany, asked >= allowed, "{address} {asked}");
            }
        }
        it.desk().clock().advance(HOUR_MS);
    }
    assert_eq!(it.desk().request_code("4471").await.unwrap(), CodeRequest::NotAnAddress);
    it.post.next_mail().await;
    assert!(it.post.mails_to("nobody@example.com").is_empty());
}

#[tokio::test]
async fn an_address_on_two_records_opens_both_and_no_third() {
    let it = RealShop::start().await;
    it.sql("UPDATE orders SET email = 'priya@example.com' WHERE customer_id = 'arjun'").await;
    let (challenge, code) = it.code_for(PRIYA).await;
    let pass = it.desk().enter_code(&challenge, PRIYA, &code).await.unwrap().unwrap();
    assert_eq!(it.desk().other_records(&pass).await.unwrap().len(), 1);
    for (order, holder) in [("4471", "priya"), ("5208", "arjun"), ("7034", "arjun")] {
        it.desk().switch_record(&pass, &order.parse().unwrap()).await.unwrap();
        assert_eq!(it.holder(Some(pass.clone())).await.unwrap(), holder);
    }
    it.desk().clock().advance(7 * DAY_MS);
    assert_eq!(it.holder(Some(pass)).await, None);
}

#[tokio::test]
async fn an_address_on_only_some_of_a_records_orders_does_not_open_export_or_erase_it() {
    const GIFTED: &str = "gifted@example.com";
    let it = RealShop::start().await;
    // An import gives a record the address of its latest order.
    it.sql("UPDATE customers SET email = 'gifted@example.com' WHERE id = 'priya'").await;
    it.sql("UPDATE orders SET email = 'gifted@example.com' WHERE id = '4471'").await;
    for other_order in ["UPDATE orders SET email = email", "UPDATE orders SET email = NULL WHERE id = '3918'"] {
        it.sql(other_order).await;
        let token = it.token(SITE_SECRET, "HS256", json!({ "email": GIFTED }));
        assert_eq!(it.desk().enter_token(&token).await.unwrap(), None);
        assert!(it.desk().records_of(Person::Known(GIFTED)).await.is_err());
    }
    let own = it.token(SITE_SECRET, "HS256", json!({ "email": null, "sub": "priya" }));
    assert_eq!(it.holder(it.desk().enter_token(&own).await.unwrap()).await.unwrap(), "priya");
}

#[tokio::test]
async fn a_sign_in_by_address_ends_when_the_record_gets_somebody_elses_order() {
    let it = RealShop::start().await;
    let pass = it.desk().enter_token(&it.token(SITE_SECRET, "HS256", json!({ "email": PRIYA }))).await.unwrap();
    assert_eq!(it.holder(pass.clone()).await.unwrap(), "priya");
    // The pass is kept in a web session, which an erasure does not reach.
    assert!(!json!(pass).to_string().contains("priya"));
    it.sql("UPDATE orders SET email = 'other@example.com' WHERE id = '3918'").await;
    assert_eq!(it.desk().pass_holder(&pass.unwrap()).await.unwrap(), None);
    let refusal = it.desk().records_of(Person::Known(PRIYA)).await.unwrap_err().to_string();
    assert!(refusal.contains("only some of the orders of `priya`"), "{refusal}");
}

#[tokio::test]
async fn a_site_token_counts_only_with_our_key_algorithm_audience_and_life() {
    let it = RealShop::start().await;
    for (changes, holder) in
        [(json!({}), Some("priya")), (json!({"sub": "arjun"}), Some("arjun")), (json!({"email": null}), None)]
    {
        let pass = it.desk().enter_token(&it.token(SITE_SECRET, "HS256", changes)).await.unwrap();
        assert_eq!(it.holder(pass).await.as_deref(), holder);
    }
    for (token, fault) in [
        (it.token("another secret", "HS256", json!({})), "signature"),
        (it.token(SITE_SECRET, "none", json!({})), "algorithm"),
        (it.token(SITE_SECRET, "HS256", json!({"aud": "another"})), "`aud`"),
        (it.token(SITE_SECRET, "HS256", json!({"exp": 301})), "longer than"),
        (it.token(SITE_SECRET, "HS256", json!({"exp": null})), "`exp`"),
        (it.token(SITE_SECRET, "HS256", json!({"iat": -400, "exp": -100})), "expired"),
        (it.token(SITE_SECRET, "HS256", json!({"iat": 9000, "exp": 9100})), "not valid yet"),
        ("4471".to_owned(), "not a JWT"),
    ] {
        let refusal = it.desk().enter_token(&token).await.unwrap_err().to_string();
        assert!(refusal.contains(fault), "{refusal}");
    }
}

#[tokio::test]
async fn a_link_works_once_within_a_day_and_replaces_the_one_before() {
    let it = RealShop::start().await;
    it.sql("UPDATE customers SET phone = '+919800000002' WHERE id = 'arjun'").await;
    let make = async || {
        let link = it.desk().make_link(Person::Known("+91 98000-00002")).await.unwrap();
        link.url.strip_prefix("https://help.example.com/enter#").unwrap().to_owned()
    };
    let enter = async |secret: &str| it.holder(it.desk().enter_link(secret).await.unwrap()).await;
    let (replaced, link) = (make().await, make().await);
    assert_eq!(enter(&replaced).await, None);
    assert_eq!(enter(&link).await.unwrap(), "arjun");
    assert_eq!(enter(&link).await, None);
    let late = make().await;
    it.desk().clock().advance(DAY_MS);
    assert_eq!(enter(&late).await, None);
}

#[tokio::test]
async fn a_guest_who_names_an_order_is_pointed_to_signing_in_and_keeps_the_conversation() {
    let it = RealShop::start().await;
    let guest = it.desk().new_guest().await.unwrap();
    let mut dialogue = it.desk().dialogue(&guest, Routing::Router).await.unwrap();
    for order in ["4471", "9999"] {
        dialogue.say(format!("Where is my order {order}?").parse().unwrap()).await.unwrap();
    }
    let [real, made_up] = dialogue.runs() else { panic!("two runs") };
    assert!(real.reply.contains("Sign in") && real.reply == made_up.reply, "{}", real.reply);

    let pass = it.desk().enter_token(&it.token(SITE_SECRET, "HS256", json!({}))).await.unwrap().unwrap();
    it.desk().adopt_guest(&guest, &pass).await.unwrap();
    assert_eq!(it.desk().chat(&it.shop.customer("priya").await, None).await.unwrap().conversation, real.conversation);
    assert!(it.desk().chat(&guest, Some(&real.conversation)).await.is_err());
}
