//! A demo shop on the stand-in Ollama, with ready-made callers.

#![allow(dead_code, reason = "each topic uses a part of it")]

use crate::stand_in::StandIn;
use desk::{
    Customer, Desk, Reader, Staff,
    dialogue::{Consent, Dialogue, Report, Routing},
    models::ModelSettings,
    shop::{InitOptions, Shop},
    store::DatabaseUrl,
};
use domain::{
    chat::{Body, Choice, Event, Input, RefundCard},
    ids::{ConversationId, MessageId, RefundId},
    money::{Currency, Money},
    refund::{AskedAmount, Reason, Request, Selection, Status},
    trace::Run,
};
use futures::{StreamExt, stream::BoxStream};
use std::{fs, path::Path, time::Duration};
use tempfile::TempDir;

/// Only a test that has already failed waits this long.
const GIVE_UP_AFTER: Duration = Duration::from_secs(180);

pub struct TestShop {
    pub desk: Desk,
    pub ollama: StandIn,
    pub dir: TempDir,
}

pub fn rupees(units: u32) -> Money {
    Currency::INR.major(units)
}

pub fn fresh_id() -> MessageId {
    desk::store::columns::new_id()
}

/// `None` on SQLite.
pub async fn new_database() -> Option<DatabaseUrl> {
    stand_ins::postgres::new_database().await.map(|url| url.parse().unwrap())
}

/// In Postgres where the tests have a server, and else in SQLite.
pub async fn new_shop(dir: &Path, options: &InitOptions) -> Shop {
    let mut shop = Shop::init_at(dir, options, new_database().await.as_ref()).await.unwrap();
    // Tests write far faster than people.
    shop.settings.rate_limits.messages_per_minute = 0;
    let text = fs::read_to_string(shop.settings_path()).unwrap();
    fs::write(shop.settings_path(), text.replace("messages_per_minute = 30", "messages_per_minute = 0")).unwrap();
    shop
}

impl TestShop {
    pub async fn demo() -> Self {
        Self::with_models(StandIn::settings()).await
    }

    pub async fn with_models(models: ModelSettings) -> Self {
        let (dir, ollama) = (tempfile::tempdir().unwrap(), StandIn::start().await);
        let shop = new_shop(dir.path(), &InitOptions { demo: true, currency: Currency::INR, models }).await;
        Self { desk: Desk::open(shop, ollama.host()).await.unwrap(), ollama, dir }
    }

    /// Opens the folder afresh, as a new process would. The old desk gets no chance to tidy up.
    pub async fn restart(&mut self) {
        self.desk = self.another_process().await;
        self.desk.start().await.unwrap();
    }

    pub async fn another_process(&self) -> Desk {
        self.open_at(self.desk.shop().database_url.clone()).await.unwrap()
    }

    pub async fn open_at(&self, database_url: Option<DatabaseUrl>) -> Result<Desk, desk::DeskError> {
        Desk::open(Shop { database_url, ..Shop::open(self.dir.path())? }, self.ollama.host()).await
    }

    pub async fn change_setting(&mut self, from: &str, to: &str) {
        let path = self.desk.shop().settings_path();
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(from), "no `{from}` in the settings");
        fs::write(path, text.replace(from, to)).unwrap();
        self.restart().await;
    }

    pub fn supervisor(&self) -> Staff {
        self.desk.demo_supervisor().unwrap()
    }

    pub async fn customer(&self, id: &str) -> Customer {
        self.desk.customer(&id.parse().unwrap()).await.unwrap()
    }

    /// A new conversation, turn by turn.
    pub async fn talk(&self, who: &str) -> Talk {
        Talk::start(&self.desk, who, Routing::Router).await
    }

    pub async fn talk_to_chooser(&self, who: &str) -> Talk {
        Talk::start(&self.desk, who, Routing::ChooserOnly).await
    }

    /// A new conversation as the chat page has it: messages go in, and events come when they come.
    pub async fn open_chat(&self, who: &str) -> Chat {
        let customer = self.customer(who).await;
        let conversation = self.desk.new_conversation(&customer).await.unwrap();
        Chat::follow(&self.desk, customer, conversation).await
    }

    /// Every refund but those withdrawn, oldest first.
    pub async fn ledger(&self) -> Vec<(String, Money, Status)> {
        let refunds = self.desk.all_refunds().await.unwrap().into_iter();
        let standing = refunds.filter(|refund| refund.status != Status::Withdrawn);
        standing.map(|refund| (refund.order_id.to_string(), refund.amount_minor, refund.status)).collect()
    }
}

pub struct Talk(pub Dialogue);

impl Talk {
    pub async fn start(desk: &Desk, who: &str, routing: Routing) -> Self {
        let customer = desk.customer(&who.parse().unwrap()).await.unwrap();
        Self(desk.dialogue(&customer, routing).await.unwrap())
    }

    pub async fn say(&mut self, text: &str) -> Report {
        self.0.say(text.parse().unwrap()).await.unwrap();
        self.0.report().await.unwrap()
    }

    pub async fn press(&mut self, label: &str) -> &Run {
        let buttons = self.0.buttons().await.unwrap();
        let button = buttons.iter().find(|button| button.label.contains(label));
        self.0.press(button.unwrap_or_else(|| panic!("no `{label}` among {buttons:?}")).choice.clone()).await.unwrap();
        self.last_run()
    }

    /// Asks for a refund of a damaged order as its buttons would, with no model.
    pub async fn request(&mut self, order: &str, amount: Option<Money>) -> Option<RefundCard> {
        let amount = amount.map_or(AskedAmount::Unstated, AskedAmount::Exactly);
        let request = Request { reason: Some(Reason::Damaged), items: Selection::Everything, amount };
        self.0.press(Choice::Refund { order: order.parse().unwrap(), request }).await.unwrap();
        self.0.open_offers().await.unwrap().into_iter().find(|offer| offer.order.as_str() == order)
    }

    pub async fn answer(&mut self, refund: &RefundId, accept: bool) -> &Run {
        self.0.press(Choice::Answer { refund: refund.clone(), accept }).await.unwrap();
        self.last_run()
    }

    pub async fn accept_offers(&mut self) {
        self.0.settle(Consent { yes: true, approve: false }).await.unwrap();
    }

    pub fn last_run(&self) -> &Run {
        self.0.runs().last().unwrap()
    }
}

pub struct Chat {
    desk: Desk,
    pub customer: Customer,
    pub conversation: ConversationId,
    stream: BoxStream<'static, Event>,
    pub seen: Vec<Event>,
}

impl Chat {
    pub async fn follow(desk: &Desk, customer: Customer, conversation: ConversationId) -> Self {
        let stream = desk.follow(Reader::Customer(&customer), &conversation, 0).await.unwrap();
        Self { desk: desk.clone(), customer, conversation, stream, seen: Vec::new() }
    }

    pub async fn type_in(&self, text: &str) {
        self.send(fresh_id(), Input::Text(text.parse().unwrap())).await;
    }

    pub async fn send(&self, id: MessageId, input: Input) {
        self.desk.send(&self.customer, &self.conversation, id, input).await.unwrap();
    }

    pub async fn until(&mut self, wanted: impl Fn(&Body) -> bool) -> Body {
        loop {
            let next = tokio::time::timeout(GIVE_UP_AFTER, self.stream.next()).await;
            let event = next.unwrap_or_else(|_| panic!("still waiting after {:#?}", self.seen)).unwrap();
            self.seen.push(event.clone());
            if wanted(&event.body) {
                return event.body;
            }
        }
    }

    pub async fn until_done(&mut self) {
        self.until(|body| matches!(body, Body::Done { .. })).await;
    }

    /// The desk's sentences among the events seen so far.
    pub fn said(&self) -> Vec<&str> {
        self.seen
            .iter()
            .filter_map(|event| if let Body::Said { text, .. } = &event.body { Some(&**text) } else { None })
            .collect()
    }
}
