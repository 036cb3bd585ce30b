//! Staff accounts and session records.

use crate::shop::TestShop;
use desk::{
    Desk, DeskError,
    access::{Admission, StaffPass},
};
use domain::time::{DAY_MS, UnixMs};
use futures::future::join_all;

const PASSWORD: &str = "correct horse battery";

async fn shop_with_asha() -> TestShop {
    let shop = TestShop::demo().await;
    shop.desk.add_staff("Asha", PASSWORD).await.unwrap();
    shop
}

async fn pass(desk: &Desk, name: &str, password: &str) -> StaffPass {
    match desk.sign_in(name, password).await.unwrap() {
        Admission::Granted(pass) => pass,
        refused => panic!("{name} was refused: {refused:?}"),
    }
}

#[tokio::test]
async fn a_sign_in_ignores_the_case_of_the_name_and_lasts_a_day() {
    let shop = shop_with_asha().await;
    let pass = pass(&shop.desk, " asha ", PASSWORD).await;
    assert_eq!(shop.desk.staff(&pass).await.unwrap().unwrap().name(), "Asha");
    shop.desk.clock().advance(DAY_MS);
    assert_eq!(shop.desk.staff(&pass).await.unwrap(), None);
}

#[tokio::test]
async fn a_name_with_no_account_is_answered_like_one_with_a_wrong_password() {
    let shop = shop_with_asha().await;
    for name in ["Asha", "Nobody"] {
        let answers = join_all((0..7).map(|_| shop.desk.sign_in(name, "a wrong guess"))).await;
        let count = |wanted| answers.iter().filter(|answer| *answer.as_ref().unwrap() == wanted).count();
        assert_eq!((count(Admission::Wrong), count(Admission::TooManyTries)), (5, 2), "{name}");
    }
    let restarted = shop.another_process().await;
    assert_eq!(restarted.sign_in("Asha", PASSWORD).await.unwrap(), Admission::TooManyTries);
    restarted.clock().advance(5 * 60_000);
    pass(&restarted, "Asha", PASSWORD).await;
}

#[tokio::test]
async fn a_taken_name_or_a_short_password_is_refused_and_changes_nothing() {
    let shop = shop_with_asha().await;
    for (name, password, cause) in
        [("ASHA", "another password", "already"), ("Ravi", "short", "8 to 1024"), (" ", PASSWORD, "1 to 64")]
    {
        let refusal = shop.desk.add_staff(name, password).await;
        assert!(matches!(&refusal, Err(DeskError::Invalid(words)) if words.contains(cause)), "{refusal:?}");
    }
    pass(&shop.desk, "Asha", PASSWORD).await;
}

#[tokio::test]
async fn a_new_password_or_removal_ends_the_accounts_sessions_and_no_others() {
    let shop = shop_with_asha().await;
    let desk = &shop.desk;
    desk.add_staff("Ravi", PASSWORD).await.unwrap();
    let (before, ravis) = (pass(desk, "Asha", PASSWORD).await, pass(desk, "Ravi", PASSWORD).await);
    assert!(matches!(desk.set_staff_password("Asha", "short").await, Err(DeskError::Invalid(_))));

    desk.set_staff_password("asha", "another password").await.unwrap();
    assert_eq!(desk.staff(&before).await.unwrap(), None);
    assert_eq!(desk.sign_in("Asha", PASSWORD).await.unwrap(), Admission::Wrong);
    let after = pass(desk, "Asha", "another password").await;

    desk.remove_staff("ASHA").await.unwrap();
    assert_eq!(desk.staff_names().await.unwrap(), ["Ravi"]);
    assert!(matches!(desk.remove_staff("Asha").await, Err(DeskError::NotFound(_))));
    desk.add_staff("Asha", PASSWORD).await.unwrap();
    assert_eq!((desk.staff(&after).await.unwrap(), desk.staff(&ravis).await.unwrap().is_some()), (None, true));
}

#[tokio::test]
async fn an_accent_matches_however_it_was_typed() {
    let shop = TestShop::demo().await;
    shop.desk.add_staff("Ren\u{e9}", "caf\u{e9} au lait").await.unwrap();
    let pass = pass(&shop.desk, "Rene\u{301}", "cafe\u{301} au lait").await;
    assert_eq!(shop.desk.staff(&pass).await.unwrap().unwrap().name(), "Ren\u{e9}");
}

#[tokio::test]
async fn a_session_outlives_the_process_but_not_its_expiry_or_its_end() {
    let shop = TestShop::demo().await;
    let expires_at = UnixMs(shop.desk.clock().now().0 + DAY_MS);
    for id in ["kept", "ended"] {
        shop.desk.save_session(id, "{}", expires_at).await.unwrap();
    }
    shop.desk.end_session("ended").await.unwrap();

    let restarted = shop.another_process().await;
    assert_eq!(restarted.session("kept").await.unwrap(), Some(("{}".to_owned(), expires_at)));
    assert_eq!(restarted.session("ended").await.unwrap(), None);
    restarted.clock().advance(DAY_MS);
    assert_eq!(restarted.session("kept").await.unwrap(), None);
}
