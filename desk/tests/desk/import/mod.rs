//! Importing orders, and what staff do with them.

mod again;
mod exports;
mod refusals;
mod sheets;
mod staff;
mod workbooks;

use crate::{
    shop::{Talk, TestShop},
    stand_in::StandIn,
};
use desk::{
    Desk, Staff,
    access::Admission,
    dialogue::Routing,
    import::{Options, Refusal, Summary},
    listings::OrderListing,
    shop::InitOptions,
};
use domain::{chat::RefundCard, money::Currency, order_pages::OrderRecord};
use std::fs;

/// An empty shop in rupees that is not a demo.
struct OwnShop {
    shop: TestShop,
    desk: Desk,
    staff: Staff,
}

impl OwnShop {
    async fn new() -> Self {
        let (dir, ollama) = (tempfile::tempdir().unwrap(), StandIn::start().await);
        let options = InitOptions { demo: false, currency: Currency::INR, models: StandIn::settings() };
        let desk = Desk::open(crate::shop::new_shop(dir.path(), &options).await, ollama.host()).await.unwrap();
        let password = "correct horse battery";
        desk.add_staff("owner", password).await.unwrap();
        let Admission::Granted(pass) = desk.sign_in("owner", password).await.unwrap() else { panic!("not admitted") };
        let staff = desk.staff(&pass).await.unwrap().unwrap();
        Self { shop: TestShop { desk: desk.clone(), ollama, dir }, desk, staff }
    }

    async fn try_import(&self, file: impl AsRef<[u8]>, options: Options) -> Result<Summary, Refusal> {
        let path = self.shop.dir.path().join("orders-file");
        fs::write(&path, file).unwrap();
        self.desk.import_orders(&path, &options).await.unwrap().outcome
    }

    /// `TODAY` stands for the date.
    async fn import(&self, text: &str) -> Summary {
        self.try_import(text.replace("TODAY", &self.desk.clock().today().to_string()), Options::default())
            .await
            .unwrap()
    }

    async fn refusal(&self, file: impl AsRef<[u8]>) -> Refusal {
        self.try_import(file, Options::default()).await.unwrap_err()
    }

    async fn orders(&self) -> Vec<OrderListing> {
        self.desk.all_orders().await.unwrap()
    }

    /// `number customer paid refunded`, in paise.
    async fn books(&self) -> Vec<String> {
        let line = |it: OrderListing| {
            format!("{} {} {} {}", it.order_id, it.customer_id, it.paid_minor.minor(), it.refunded_minor.minor())
        };
        self.orders().await.into_iter().map(line).collect()
    }

    async fn record(&self, order: &str) -> OrderRecord {
        self.desk.order_record(&self.staff, &order.parse().unwrap()).await.unwrap()
    }

    /// `name price`
    async fn items(&self, order: &str) -> Vec<String> {
        let items = self.record(order).await.order.items.into_iter();
        items.map(|item| format!("{} {}", item.name, item.price.unwrap_or_default())).collect()
    }

    async fn talk(&self, who: &str) -> Talk {
        Talk::start(&self.desk, who, Routing::Router).await
    }

    /// Asks for a refund of a damaged order, and accepts the offer.
    async fn refund(&self, who: &str, order: &str, rupees: u32) -> RefundCard {
        let mut talk = self.talk(who).await;
        let offer = talk.request(order, Some(crate::shop::rupees(rupees))).await.expect("an offer");
        talk.accept_offers().await;
        offer
    }
}

fn mapping(pairs: &[&str]) -> Options {
    Options { map: pairs.iter().map(|pair| pair.parse().unwrap()).collect(), ..Options::default() }
}
