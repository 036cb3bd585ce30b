use super::{PROVIDERS, PayingShop};
use crate::shop::{new_database, rupees};
use desk::{
    backup::{Existing, back_up, restore},
    shop::Shop,
    switches::{self, Switch},
};
use domain::{inbox::Decision, payouts::PayoutAction, refund::Status};
use std::{fs, path::PathBuf};
use tempfile::TempDir;

impl PayingShop {
    async fn back_up(&self) -> (TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let file = back_up(self.desk().shop(), folder.path()).await.unwrap();
        (folder, file)
    }

    /// The disk is lost, and the shop comes back on a new one.
    async fn restore(&mut self, file: &std::path::Path) {
        self.shop.dir = tempfile::tempdir().unwrap();
        let url = new_database().await;
        restore(file, self.shop.dir.path(), Existing::Refuse, url.as_ref()).await.unwrap();
        self.shop.desk = self.shop.open_at(url).await.unwrap();
        self.restart().await;
    }
}

#[tokio::test]
async fn a_backup_of_an_open_shop_brings_back_its_settings_policies_and_ledger() {
    let mut shop = PayingShop::start(None).await;
    shop.approved().await;
    let cases = |shop: &PayingShop| shop.shop.dir.path().join("evals/own.jsonl");
    fs::create_dir(cases(&shop).parent().unwrap()).unwrap();
    fs::write(cases(&shop), "{}").unwrap();
    let contents = async |shop: &PayingShop| {
        let desk = shop.desk();
        let files = [desk.shop().settings_path(), cases(shop)].map(|path| fs::read(path).unwrap());
        (files, desk.policies().documents().await.unwrap(), desk.ledger().await.unwrap())
    };
    let before = contents(&shop).await;
    let (_folder, file) = shop.back_up().await;
    assert!(back_up(shop.desk().shop(), &file).await.unwrap_err().to_string().contains("already exists"));
    shop.restore(&file).await;
    assert_eq!(contents(&shop).await, before);
}

#[tokio::test]
async fn nothing_is_paid_or_approved_by_itself_until_staff_resume() {
    let mut shop = PayingShop::start(Some(PROVIDERS[0])).await;
    let queued = shop.approved().await;
    let (_folder, file) = shop.back_up().await;
    shop.restore(&file).await;
    let small = shop.accept("priya", "4471", Some(rupees(100))).await;
    shop.pay().await;
    assert_eq!((shop.status(&queued).await, shop.status(&small).await), (Status::Approved, Status::AwaitingApproval));
    assert_eq!((shop.count().await, shop.provider.amounts()), (1, vec![]));
    assert!(shop.board().await.pause.unwrap().backup_made.is_some());

    shop.desk().resume_payouts(&shop.staff).await.unwrap();
    shop.pay().await;
    assert_eq!((shop.status(&queued).await, shop.count().await), (Status::Issued, 0));
}

#[tokio::test]
async fn what_a_provider_paid_after_the_backup_is_not_paid_again() {
    for provider in PROVIDERS {
        let mut shop = PayingShop::start(Some(provider)).await;
        let (queued, awaiting) = (shop.approved().await, shop.accept("priya", "4471", None).await);
        let (_folder, file) = shop.back_up().await;
        shop.desk().decide(&shop.staff, &awaiting, Decision::Approve).await.unwrap();
        shop.pay().await;
        shop.provider.books().keys.clear();

        shop.restore(&file).await;
        shop.desk().resume_payouts(&shop.staff).await.unwrap();
        shop.desk().decide(&shop.staff, &awaiting, Decision::Approve).await.unwrap();
        for id in [&queued, &awaiting] {
            assert!(shop.act(id, PayoutAction::PayByHand).await.unwrap_err().contains("may have paid"));
        }
        shop.pay().await;
        assert_eq!((shop.status(&queued).await, shop.status(&awaiting).await), (Status::Issued, Status::Issued));
        assert_eq!(shop.provider.books().requests.len(), 2);
    }
}

#[tokio::test]
async fn resuming_leaves_the_owners_own_pause_in_place() {
    let mut shop = PayingShop::start(None).await;
    let mut tx = shop.desk().store().write().await.unwrap();
    switches::set(&mut tx, Switch::AutomaticRefundsPaused, true).await.unwrap();
    tx.commit().await.unwrap();
    let (_folder, file) = shop.back_up().await;
    shop.restore(&file).await;
    shop.desk().resume_payouts(&shop.staff).await.unwrap();
    let id = shop.accept("arjun", "5208", None).await;
    assert_eq!(shop.status(&id).await, Status::AwaitingApproval);
}

#[tokio::test]
async fn a_shop_is_replaced_only_when_asked_and_stopped_and_even_then_is_kept() {
    let shop = PayingShop::start(None).await;
    let (_folder, file) = shop.back_up().await;
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    restore(&file, dir, Existing::Refuse, None).await.unwrap();
    fs::write(dir.join("policies/newer.md"), "Written after the backup.").unwrap();
    assert!(restore(&file, dir, Existing::Refuse, None).await.unwrap_err().to_string().contains("--replace"));

    let serving = desk::Desk::open(Shop::open(dir).unwrap(), shop.shop.ollama.host()).await.unwrap();
    assert!(restore(&file, dir, Existing::SetAside, None).await.unwrap_err().to_string().contains("in use"));
    serving.stop().await;

    fs::write(dir.join("cartwise.db"), "what a bad disk left of it").unwrap();
    let aside = restore(&file, dir, Existing::SetAside, None).await.unwrap().set_aside.unwrap();
    assert!(Shop::open(&aside).unwrap().policies_dir().join("newer.md").exists());
    assert!(Shop::exists(dir) && !dir.join("policies/newer.md").exists());
}

#[tokio::test]
async fn a_damaged_backup_is_refused_and_leaves_nothing() {
    let shop = PayingShop::start(None).await;
    let (_folder, file) = shop.back_up().await;
    let sound = fs::read(&file).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    let cases = [
        (&flipped[..], "cartwise.db in it is damaged"),
        (&sound[..sound.len() / 2], "cut short"),
        (b"", "not a file from"),
    ];
    for (bytes, cause) in cases {
        fs::write(&file, bytes).unwrap();
        let dir = tempfile::tempdir().unwrap();
        let error = restore(&file, dir.path(), Existing::SetAside, None).await.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 0);
    }
}
