//! The commands on a shop that is kept in Postgres, or is on its way there.

use crate::{
    servers::Server,
    workplace::{Workplace, assert_says, stderr},
};
use assert_cmd::assert::OutputAssertExt;
use desk::store::DATABASE_URL;
use std::{fs, net::TcpListener};

const REFUND: [&str; 6] = ["ask", "--as", "arjun", "--yes", "--json", "Order 5208 arrived torn, please refund it"];

impl Workplace {
    /// Every later command is given a new, empty database.
    pub fn use_new_database(&mut self) {
        self.env.insert(DATABASE_URL, self.runtime.block_on(stand_ins::postgres::required_database()));
    }

    fn records(&self) -> [String; 3] {
        [&["orders", "list", "--json"][..], &["refunds", "export"], &["traces", "export"]]
            .map(|args| self.succeed(args))
    }
}

#[test]
fn an_address_that_is_not_the_shops_is_refused_without_its_password_and_evals_ignore_it() {
    let mut place = Workplace::with_demo_shop();
    // It takes each connection and drops it, as no Postgres would.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    place.env.insert(DATABASE_URL, format!("postgres://desk:hunter2@{address}/shop"));
    for args in [&["orders", "list"][..], &["doctor"], &["backup"], &["move-to-postgres"], &["--shop", "new", "init"]] {
        let refusal = stderr(&place.command(args).assert().code(1));
        assert!(refusal.contains(&address) && !refusal.contains("hunter2"), "{refusal}");
    }
    assert!(!place.path("new").exists());
    fs::write(place.path("hello.jsonl"), r#"{"who": "arjun", "text": "hello"}"#).unwrap();
    place.succeed(&["eval", "hello.jsonl", "--trials", "1"]);
}

#[test]
#[ignore = "needs Postgres"]
fn a_shop_moves_whole_and_only_when_stopped_and_its_old_file_opens_no_more() {
    let mut place = Workplace::with_demo_shop();
    place.succeed(&REFUND);
    let before = place.records();
    let mut server = Server::start(&place, &["serve"]);
    server.url();
    place.use_new_database();
    place.fail(&["move-to-postgres"], 1, &["in use"]);
    drop(server);

    assert_eq!(place.json(&["move-to-postgres", "--json"])["refunds"], 1);
    assert_eq!(place.records(), before);
    assert_says(&place.succeed(&REFUND), &["already refunded in full"]);
    assert_eq!(place.json(&["refunds", "list", "--json"]).as_array().unwrap().len(), 1);
    assert_says(&place.succeed(&["doctor"]), &["postgres://", "cartwise.db.moved"]);
    place.fail(&["move-to-postgres"], 1, &["already kept in Postgres"]);
    place.fail(&["--shop", "second", "init"], 1, &["is not empty"]);

    place.env.remove(DATABASE_URL);
    place.fail(&["orders", "list"], 1, &["set CARTWISE_DATABASE_URL"]);
    fs::remove_file(place.path("shop/postgres.id")).unwrap();
    fs::rename(place.path("shop/cartwise.db.moved"), place.path("shop/cartwise.db")).unwrap();
    for command in [&["orders", "list"][..], &["backup"]] {
        place.fail(command, 1, &["out of date"]);
    }
}

#[test]
#[ignore = "needs Postgres"]
fn a_backup_from_postgres_restores_into_an_empty_database_or_into_sqlite() {
    let mut place = Workplace::with_demo_shop();
    place.use_new_database();
    place.succeed(&["move-to-postgres"]);
    place.succeed(&REFUND);
    let before = place.records();
    place.succeed(&["backup", "shop.tar"]);
    place.fail(&["restore", "shop.tar", "--replace"], 1, &["restore into another folder"]);

    fs::remove_dir_all(place.path("shop")).unwrap();
    place.fail(&["restore", "shop.tar"], 1, &["is not empty"]);
    place.use_new_database();
    place.succeed(&["restore", "shop.tar"]);
    assert_eq!((place.records(), place.path("shop/cartwise.db").exists()), (before.clone(), false));

    fs::remove_dir_all(place.path("shop")).unwrap();
    place.env.remove(DATABASE_URL);
    place.succeed(&["restore", "shop.tar"]);
    assert_eq!(place.records(), before);
}
