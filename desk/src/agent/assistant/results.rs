//! What an assistant gets back. Doc comments here are the descriptions in the tools' output schemas.

use crate::{agent::reply::Reply, api::Citation, listings::RefundListing, voice::Voice};
use domain::{
    chat::Choice,
    ids::{ConversationId, OrderId, RefundId},
    money::{Currency, Money},
    order::{Order, OrderState},
    policy::Hit,
    refund::{Refund, Status},
    time::Date,
    trace::Outcome,
};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum ToolResult {
    Order(OrderFound),
    Policies(PolicyHits),
    Refund(RefundOutcome),
    HandedOver(HandedOver),
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct OrderFound {
    /// How the order and its refunds stand, in the customer's language.
    message: String,
    citations: Vec<Citation>,
    order_id: OrderId,
    state: OrderState,
    #[schemars(with = "String")]
    currency: Currency,
    paid_minor: Money,
    items: Vec<OrderedItem>,
    #[schemars(with = "Option<String>")]
    placed_on: Option<Date>,
    /// The promised delivery date.
    #[schemars(with = "Option<String>")]
    due_on: Option<Date>,
    #[schemars(with = "Option<String>")]
    delivered_on: Option<Date>,
    tracking: Option<String>,
    /// Oldest first. Only `issued` means paid.
    refunds: Vec<RefundListing>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
struct OrderedItem {
    name: String,
    quantity: i64,
    /// For all its units.
    price_minor: Option<Money>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct PolicyHits {
    /// Best first.
    paragraphs: Vec<PolicyHit>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
struct PolicyHit {
    id: String,
    headings: Vec<String>,
    text: String,
    /// False for a paragraph that is merely the nearest. If none answers, the policies do not say.
    answers: bool,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RefundOutcome {
    outcome: Standing,
    /// For the customer, in their language, from the shop's records.
    pub(super) message: String,
    pub(super) citations: Vec<Citation>,
    /// Only `issued` means paid.
    refund: Option<RefundListing>,
    /// Answers that the desk's question can have.
    options: Vec<String>,
    /// Show it to the customer, who answers the offer there. Do not open it for them.
    pub link: Option<String>,
    #[serde(skip)]
    pub(super) offer: Option<OpenOffer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Standing {
    /// Nothing is paid until the customer says yes.
    Offered,
    /// The customer said yes or no, and the refund's status tells what came of it.
    Answered,
    /// Something is missing. Ask the customer, and call again with all the arguments.
    Asked,
    Refused,
    /// A person will decide.
    HandedOver,
}

#[derive(Debug, Clone)]
pub(super) struct OpenOffer {
    pub refund: RefundId,
    pub conversation: ConversationId,
    /// `Yes, refund ₹499`
    pub yes: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct HandedOver {
    pub(super) message: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct StaffMessage {
    pub(super) day: Date,
    pub(super) name: String,
    pub(super) text: String,
}

impl OrderFound {
    pub(super) fn new(reply: &Reply, order: Order, refunds: &[Refund]) -> Self {
        let own = refunds.iter().filter(|refund| refund.order == order.id && refund.status != Status::Withdrawn);
        let items = order.items.into_iter();
        Self {
            message: reply.speech.text.clone(),
            citations: citations(reply),
            refunds: own.cloned().map(RefundListing::from).collect(),
            order_id: order.id,
            state: order.state,
            currency: order.currency,
            paid_minor: order.paid,
            items: items
                .map(|it| OrderedItem { name: it.name, quantity: it.quantity.into(), price_minor: it.price })
                .collect(),
            placed_on: order.placed_on,
            due_on: order.due_on,
            delivered_on: order.delivered_on,
            tracking: order.tracking,
        }
    }
}

impl PolicyHits {
    pub(super) fn new(hits: Vec<Hit>) -> Self {
        let hit = |Hit { paragraph, answers, .. }| PolicyHit {
            id: paragraph.id,
            headings: paragraph.headings,
            text: paragraph.text,
            answers,
        };
        Self { paragraphs: hits.into_iter().map(hit).collect() }
    }
}

impl RefundOutcome {
    pub(super) fn new(reply: &Reply, conversation: &ConversationId, voice: &Voice) -> Self {
        let outcome = match reply.outcome {
            Outcome::Offered => Standing::Offered,
            Outcome::OfferAnswered => Standing::Answered,
            Outcome::Asked => Standing::Asked,
            Outcome::HandedOver => Standing::HandedOver,
            _ => Standing::Refused,
        };
        let refund = reply.cards.first().map(|(refund, _)| refund);
        let options = reply.buttons.iter().filter(|button| matches!(button.choice, Choice::Refund { .. }));
        Self {
            outcome,
            message: reply.speech.text.clone(),
            citations: citations(reply),
            refund: refund.cloned().map(RefundListing::from),
            options: options.map(|button| button.label.clone()).collect(),
            link: None,
            offer: refund.filter(|_| outcome == Standing::Offered).map(|refund| OpenOffer {
                refund: refund.id.clone(),
                conversation: conversation.clone(),
                yes: voice.answer_label(refund, true),
            }),
        }
    }
}

fn citations(reply: &Reply) -> Vec<Citation> {
    reply.speech.citations.iter().cloned().map(Citation::from).collect()
}
