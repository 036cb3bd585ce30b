//! Customers of a shop that is not the demo: their sign-in, the notices about them, and their data.

mod notices;
mod post;
mod privacy;
mod sign_in;

use crate::shop::TestShop;
use desk::{Desk, Staff, notify::Channel};
use domain::ids::RefundId;
use post::Post;
use std::fs;

const PRIYA: &str = "priya@example.com";
const OWNER: &str = "owner@example.com";
const SITE_SECRET: &str = "a secret that the site and the desk share";

/// The demo's orders in a real shop. Nothing runs in the background: `deliver_after` empties the outbox.
struct RealShop {
    shop: TestShop,
    staff: Staff,
    post: Post,
}

impl RealShop {
    async fn start() -> Self {
        Self::with_settings(|text| text.replace("demo = true", "")).await
    }

    async fn with_settings(edit: impl Fn(String) -> String) -> Self {
        let (shop, post) = (TestShop::demo().await, Post::start().await);
        let path = shop.desk.shop().settings_path();
        let text = (fs::read_to_string(&path).unwrap().replace("# public_url", "public_url"))
            .replace("[notify]", &format!("[notify]\nemails = ['{OWNER}']\nwebhook = '{}'", post.webhook_url));
        let mail = format!("[mail]\nhost = '127.0.0.1'\nport = {}\nfrom = 'help@example.com'\n", post.smtp_port);
        fs::write(path, edit(text + &mail)).unwrap();
        let mut it = Self { staff: shop.supervisor(), shop, post };
        it.restart().await;
        it.sql("UPDATE customers SET email = id || '@example.com'").await;
        it.sql("UPDATE orders SET email = customer_id || '@example.com'").await;
        it
    }

    async fn restart(&mut self) {
        self.shop.desk = self.shop.another_process().await;
        let secrets = |name: &str| match name {
            "CARTWISE_WEBHOOK_SECRET" => Some(format!("whsec_{}", "abcd".repeat(8))),
            "CARTWISE_SITE_SECRET" => Some(SITE_SECRET.to_owned()),
            _ => None,
        };
        self.desk().connect(secrets).unwrap();
    }

    fn desk(&self) -> &Desk {
        &self.shop.desk
    }

    /// Stands for an import.
    async fn sql(&self, statement: &'static str) {
        let mut tx = self.desk().store().write().await.unwrap();
        sqlx::query(statement).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
    }

    /// priya's ₹2,499.
    async fn awaiting_approval(&self) -> RefundId {
        let mut talk = self.shop.talk("priya").await;
        let offer = talk.request("4471", None).await.unwrap();
        talk.answer(&offer.id, true).await;
        offer.id
    }

    async fn deliver_after(&self, ms: i64) {
        self.desk().clock().advance(ms);
        for channel in [Channel::Mail, Channel::Webhook] {
            self.desk().deliver_notices(channel).await.unwrap();
        }
    }
}
