use super::{RETURNS, Shelf};
use crate::stand_in::Endpoint;
use desk::{DeskError, policies::Policies};

#[tokio::test]
async fn however_a_file_is_saved_it_gives_the_same_paragraphs_and_ids() {
    let shelf = Shelf::empty().await;
    shelf.write("returns.md", RETURNS);
    let expected = shelf.paragraphs().await;
    assert!(expected[0].id == "returns-0" && expected[0].text.starts_with("Electronics"));

    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{RETURNS}").encode_utf16().flat_map(bytes).collect();
    let saved: [Vec<u8>; 7] = [
        RETURNS.replace('\n', "\r\n").into(),
        RETURNS.replace('\n', "\r").into(),
        format!("\u{feff}{RETURNS}").into(),
        RETURNS.replace("\n\n", "\n \t\u{a0}\n").into(),
        RETURNS.replace(", ", ",\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for (case, bytes) in saved.iter().enumerate() {
        shelf.write("returns.md", bytes);
        assert_eq!(shelf.paragraphs().await, expected, "case {case}");
    }
}

#[tokio::test]
async fn a_windows_1252_file_with_an_upper_case_extension_is_read_and_other_files_are_not() {
    let shelf = Shelf::empty().await;
    shelf.write("Fees.MD", b"Our caf\xe9\x92s delivery costs \xa35.");
    for ignored in ["notes.txt", ".#fees.md", "~$fees.md", "fees.md~"] {
        shelf.write(ignored, "Delivery is free.");
    }
    let [paragraph] = &shelf.paragraphs().await[..] else { panic!("one file is a policy") };
    assert_eq!((&*paragraph.id, &*paragraph.text), ("Fees-0", "Our café’s delivery costs £5."));
}

#[tokio::test]
async fn an_edit_of_the_same_size_is_searched_at_once_and_only_it_is_embedded() {
    let shelf = Shelf::demo().await;
    shelf.policies.warm_up().await.unwrap();
    let requests = shelf.ollama.requests(Endpoint::Embed).len();

    shelf.write("returns.md", RETURNS.replace("within 10 days", "within 14 days"));
    shelf.policies.warm_up().await.unwrap();

    let [request] = &shelf.ollama.requests(Endpoint::Embed)[requests..] else { panic!("one request is enough") };
    assert_eq!(request["input"].as_array().unwrap().len(), 1);
    assert!(shelf.answering("Can electronics be returned?").await.unwrap().text.contains("14 days"));
}

#[tokio::test]
async fn a_restart_embeds_nothing_and_a_deleted_file_leaves_search_and_the_database() {
    let shelf = Shelf::demo().await;
    let stored = async || -> i64 {
        sqlx::query_scalar("SELECT COUNT(*) FROM policy_vectors").fetch_one(shelf.store.reader()).await.unwrap()
    };
    shelf.policies.warm_up().await.unwrap();
    let (requests, before) = (shelf.ollama.requests(Endpoint::Embed).len(), stored().await);

    Policies::new(shelf.dir.path().to_owned(), shelf.store.clone(), shelf.ollama.models()).warm_up().await.unwrap();
    assert_eq!(shelf.ollama.requests(Endpoint::Embed).len(), requests);

    std::fs::remove_file(shelf.dir.path().join("delivery.md")).unwrap();
    assert_eq!(shelf.answering("Do you accept EMI?").await, None);
    assert!(stored().await < before);
}

#[tokio::test]
async fn search_works_again_once_ollama_is_back() {
    let shelf = Shelf::demo().await;
    shelf.ollama.go_down();
    assert!(matches!(shelf.policies.warm_up().await, Err(DeskError::Model(_))));
    shelf.ollama.come_back();
    assert_eq!(shelf.answering("Is EMI available?").await.unwrap().id, "delivery-9");
}

#[tokio::test]
async fn files_past_a_limit_are_refused_with_the_cause() {
    let shelf = Shelf::empty().await;
    for (text, cause) in [
        ("a".repeat(16_000_001), "16 MB"),
        ("a\n\n".repeat(20_001), "20000 paragraphs"),
        ("word ".repeat(4_001), "terms-0 is over 20000 characters"),
    ] {
        shelf.write("terms.md", text);
        let error = shelf.policies.documents().await.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn two_files_that_would_share_ids_are_refused() {
    let shelf = Shelf::demo().await;
    shelf.write("returns.markdown", "No returns.");
    assert!(shelf.policies.documents().await.unwrap_err().to_string().contains("would share paragraph ids"));
}

#[tokio::test]
async fn of_two_edits_of_one_text_the_second_is_refused() {
    let shelf = Shelf::demo().await;
    let save = |text| shelf.policies.save("returns", text, Some(RETURNS));
    let (first, second) = tokio::join!(save("Returns take a week."), save("No returns."));

    assert_eq!(first.unwrap().paragraphs[0].id, "returns-0");
    assert!(matches!(second, Err(DeskError::Invalid(words)) if words.contains("has changed")));
    assert_eq!(std::fs::read_to_string(shelf.dir.path().join("returns.md")).unwrap(), "Returns take a week.\n");
}

#[tokio::test]
async fn a_new_policy_needs_a_plain_name_of_its_own() {
    let shelf = Shelf::demo().await;
    for stem in ["", "../outside", "a/b", ".hidden", "returns", "RETURNS"] {
        assert!(matches!(shelf.policies.save(stem, "Text.", None).await, Err(DeskError::Invalid(_))), "{stem}");
    }
    shelf.policies.save("gift-wrap", "Gift wrapping costs ₹30.", None).await.unwrap();
    assert_eq!(shelf.answering("Do you offer gift wrapping?").await.unwrap().id, "gift-wrap-0");
}
