//! What the store promises on either database.

use crate::shop::{TestShop, new_database};
use desk::{
    Desk,
    access::Admission,
    sign_in::Person,
    store::{Durability, Store},
};
use futures::future::join_all;

async fn switches(store: &Store) -> Vec<String> {
    sqlx::query_scalar("SELECT name FROM switches ORDER BY name").fetch_all(store.reader()).await.unwrap()
}

fn add(name: &str) -> desk::store::Query<'static> {
    sqlx::query("INSERT INTO switches (name) VALUES ($1)").bind(name.to_owned())
}

#[tokio::test]
async fn of_writes_that_share_a_commit_those_that_fail_or_are_dropped_leave_nothing_and_spoil_no_other() {
    let shop = TestShop::demo().await;
    let store = shop.desk.store();
    let write = async |number: u32| {
        let (mut tx, name) = (store.write().await.unwrap(), format!("{number:02}"));
        add(&name).execute(&mut *tx).await.unwrap();
        match number % 3 {
            0 => tx.commit().await.unwrap(),
            1 => assert!(add(&name).execute(&mut *tx).await.is_err()),
            _ => drop(tx),
        }
    };
    join_all((0..60).map(write)).await;
    assert_eq!(switches(store).await, (0..60).step_by(3).map(|number| format!("{number:02}")).collect::<Vec<_>>());
}

#[tokio::test]
async fn what_two_processes_read_under_the_write_lock_stays_true_until_they_commit() {
    let shop = TestShop::demo().await;
    let desks = [shop.desk.clone(), shop.another_process().await];
    let count_up = async |desk: &Desk| {
        let mut tx = desk.store().write().await.unwrap();
        let count: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM switches").fetch_one(&mut *tx).await.unwrap();
        add(&count.to_string()).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
    };
    join_all(desks.iter().cycle().take(40).map(count_up)).await;
    assert_eq!(switches(shop.desk.store()).await.len(), 40);
}

#[tokio::test]
async fn text_sorts_by_its_bytes_and_a_reader_sees_one_moment() {
    let shop = TestShop::demo().await;
    let store = shop.desk.store();
    let mut earlier = store.reader().begin().await.unwrap();
    let count = || sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM switches");
    assert_eq!(count().fetch_one(&mut *earlier).await.unwrap(), 0);
    let mut tx = store.write().await.unwrap();
    for name in ["a", "B", "#9", "10", "é", "f"] {
        add(name).execute(&mut *tx).await.unwrap();
    }
    tx.commit().await.unwrap();
    assert_eq!(switches(store).await, ["#9", "10", "B", "a", "f", "é"]);
    assert_eq!(count().fetch_one(&mut *earlier).await.unwrap(), 0);
}

#[tokio::test]
async fn a_nul_in_what_somebody_types_finds_nothing_and_breaks_nothing() {
    let shop = TestShop::demo().await;
    let (desk, staff) = (&shop.desk, shop.supervisor());
    assert_eq!(desk.sign_in("as\0ha", "a long password").await.unwrap(), Admission::Wrong);
    assert!(desk.run_list(&staff, &"q=a%00b&question=%00".parse().unwrap()).await.unwrap().rows.is_empty());
    for person in [Person::Known("pri\0ya@example.com"), Person::OfOrder("4471\0")] {
        assert!(matches!(desk.records_of(person).await, Err(desk::DeskError::NotFound(_))));
    }
}

#[tokio::test]
async fn a_file_opens_whatever_its_folder_is_called() {
    let dir = tempfile::tempdir().unwrap();
    let folder = dir.path().join("50% off? a+b #1 दुकान %41");
    std::fs::create_dir(&folder).unwrap();
    Store::open(&folder.join("shop.db"), Durability::Full).await.unwrap().close().await;
    assert!(folder.join("shop.db").exists());
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_shop_opens_no_database_but_its_own() {
    let (shop, other) = (TestShop::demo().await, TestShop::demo().await);
    let empty = new_database().await.expect("a Postgres server");
    let cases = [
        (None, "set CARTWISE_DATABASE_URL"),
        (Some(empty), "holds no shop"),
        (other.desk.shop().database_url.clone(), "holds another shop"),
    ];
    for (url, words) in cases {
        let refusal = shop.open_at(url).await.map(drop).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn the_desk_goes_on_after_postgres_has_dropped_its_connections() {
    let shop = TestShop::demo().await;
    shop.customer("priya").await;
    let others = "SELECT COUNT(pg_terminate_backend(pid, 5000)) FROM pg_stat_activity
                  WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'";
    sqlx::query(others).execute(shop.another_process().await.store().reader()).await.unwrap();
    tokio::time::sleep(std::time::Duration::from_millis(1_100)).await;
    assert!(shop.talk("arjun").await.request("5208", None).await.is_some());
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn pgvector_scores_paragraphs_as_the_desk_does_on_sqlite() {
    let shop = TestShop::demo().await;
    let dir = tempfile::tempdir().unwrap();
    let file = Store::open(&dir.path().join("vectors.db"), Durability::Scratch).await.unwrap();
    let on_sqlite = desk::policies::Policies::new(shop.desk.shop().policies_dir(), file, shop.ollama.models());
    let scores = async |policies: &desk::policies::Policies| {
        let hits = policies.find("How much does express delivery cost?", 5).await.unwrap();
        hits.into_iter().map(|hit| (hit.paragraph.id, hit.score)).collect::<Vec<_>>()
    };
    let expected = scores(&on_sqlite).await;
    let agrees = |found: &[(String, f32)]| {
        let same = |(one, other): (&(String, f32), &(String, f32))| one.0 == other.0 && (one.1 - other.1).abs() < 1e-4;
        found.len() == expected.len() && found.iter().zip(&expected).all(same)
    };
    let found = scores(shop.desk.policies()).await;
    assert!(agrees(&found), "{found:?} against {expected:?}");

    let mut tx = shop.desk.store().write().await.unwrap();
    sqlx::query("UPDATE policy_embeddings SET embedding = embedding - embedding").execute(&mut *tx).await.unwrap();
    tx.commit().await.unwrap();
    assert!(!agrees(&scores(shop.desk.policies()).await), "the search does not read pgvector's table");
}
