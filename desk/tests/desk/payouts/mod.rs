//! Money out, in a shop that is not the demo.

mod backups;
mod by_hand;
mod faults;
mod last_look;
mod simulation;

use crate::shop::{Talk, TestShop};
use desk::{Desk, Staff, dialogue::Routing, payouts::Provider, store::columns::word};
use domain::{
    chat::Body,
    ids::RefundId,
    money::Money,
    payouts::{PayoutAction, PayoutBoard},
    refund::Status,
    time::HOUR_MS,
};
use stand_ins::payments::{self as provider, PaymentStandIn, SECRET};
use std::fs;

const PROVIDERS: [Provider; 2] = [Provider::Stripe, Provider::Razorpay];

fn keys(variable: &str) -> Option<String> {
    Some(if variable.ends_with("_ID") { "rzp_test" } else { SECRET }.to_owned())
}

/// The demo's orders in a real shop. Nothing runs in the background: `pay` takes the turns.
struct PayingShop {
    shop: TestShop,
    staff: Staff,
    provider: PaymentStandIn,
    ahead_ms: i64,
}

impl PayingShop {
    async fn start(provider: Option<Provider>) -> Self {
        let shop = TestShop::demo().await;
        let stand_in = PaymentStandIn::start(provider.unwrap_or(Provider::Stripe)).await;
        let mut it = Self { staff: shop.supervisor(), shop, provider: stand_in, ahead_ms: 0 };
        let prefix = if provider == Some(Provider::Razorpay) { "pay_" } else { "ch_" };
        it.sql(format!("UPDATE orders SET payment_id = '{prefix}' || id")).await;
        it.pay_through(provider).await;
        it
    }

    async fn pay_through(&mut self, provider: Option<Provider>) {
        let path = self.desk().shop().settings_path();
        let text = fs::read_to_string(&path).unwrap().replace("demo = true", "");
        let section = word(&provider).map(|name| format!("provider = '{name}'\nbase_url = '{}'", self.provider.url));
        let rest = text.split("[payouts]").next().unwrap();
        fs::write(path, format!("{rest}[payouts]\n{}\n", section.unwrap_or_default())).unwrap();
        self.restart().await;
    }

    fn desk(&self) -> &Desk {
        &self.shop.desk
    }

    async fn another_process(&self) -> Desk {
        let desk = self.shop.another_process().await;
        desk.clock().advance(self.ahead_ms);
        desk
    }

    async fn restart(&mut self) {
        self.shop.desk = self.another_process().await;
    }

    fn wait(&mut self, ms: i64) {
        self.ahead_ms += ms;
        self.desk().clock().advance(ms);
    }

    /// An hour passes, and the outbox does what is due.
    async fn pay(&mut self) {
        self.wait(HOUR_MS);
        pay_due(self.desk()).await;
    }

    /// The customer asks for a refund, and accepts the offer.
    async fn accept(&self, who: &str, order: &str, amount: Option<Money>) -> RefundId {
        let mut talk = Talk::start(self.desk(), who, Routing::Router).await;
        let offer = talk.request(order, amount).await.expect("an offer");
        talk.answer(&offer.id, true).await;
        offer.id
    }

    /// arjun's ₹499, which needs no supervisor.
    async fn approved(&self) -> RefundId {
        let id = self.accept("arjun", "5208", None).await;
        assert_eq!(self.status(&id).await, Status::Approved);
        id
    }

    async fn status(&self, id: &RefundId) -> Status {
        self.desk().ledger().await.unwrap().into_iter().find(|refund| refund.id == *id).unwrap().status
    }

    async fn board(&self) -> PayoutBoard {
        self.desk().payouts(&self.staff).await.unwrap()
    }

    /// The count in the console's navigation.
    async fn count(&self) -> u32 {
        self.desk().inbox_counts(&self.staff).await.unwrap().payouts
    }

    async fn act(&self, id: &RefundId, action: PayoutAction) -> Result<(), String> {
        self.desk().act_on_payout(&self.staff, id, action).await.map_err(|error| error.to_string())
    }

    async fn record(&self, id: &RefundId, reference: &str) -> Result<(), String> {
        self.act(id, PayoutAction::Paid { reference: reference.to_owned() }).await
    }

    /// How many sentences in the customer's latest conversation hold these words.
    async fn times_told(&self, who: &str, words: &str) -> usize {
        let chat = self.desk().chat(&self.shop.customer(who).await, None).await.unwrap();
        chat.events
            .iter()
            .filter(|event| matches!(&event.body, Body::Said { text, .. } if text.contains(words)))
            .count()
    }

    /// Stands for an import that changes the order.
    async fn sql(&self, statement: impl Into<String>) {
        let mut tx = self.desk().store().write().await.unwrap();
        sqlx::query(sqlx::AssertSqlSafe(statement.into())).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
    }
}

async fn pay_due(desk: &Desk) {
    desk.payer(keys).unwrap().expect("a provider").pay_due().await.unwrap();
}
