//! A refund request, from the message to the table's verdict in the customer's words.

use super::{
    read::{Reading, Target},
    reply::Reply,
    thread::Asked,
    turn::Turn,
};
use crate::{DeskError, refunds::Proposal};
use domain::{
    chat::Choice,
    ids::OrderId,
    order::Order,
    policy::Paragraph,
    refund::{AskedAmount, Reason, Refund, Request, Selection},
    rules::{Offer, Referral, Refusal, Verdict},
    trace::Outcome,
};

/// What the router or the chooser adds to what code has read. The amount and the items count only so far as the
/// customer's own words bear them out.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Wish {
    pub reason: Option<Reason>,
    pub amount: String,
    pub items: String,
}

impl Wish {
    pub fn because(reason: Option<Reason>) -> Self {
        Self { reason, ..Self::default() }
    }
}

impl Turn {
    pub async fn refund(&mut self, wish: Wish, reading: &Reading) -> Result<Reply, DeskError> {
        let orders = self.orders.clone();
        let choice = |turn: &Self, order: &Order| Choice::Refund {
            order: order.id.clone(),
            request: turn.request(&wish, reading, order),
        };
        match reading.target(&orders, &self.thread) {
            Target::One(order) => self.propose(&order.id, self.request(&wish, reading, order)).await,
            Target::OneOf(candidates) => Ok(self.ask_which_order(&candidates, choice)),
            Target::NotFound(typed) => self.not_found(&typed, choice).await,
        }
    }

    /// This message laid over what the earlier turns said of the order.
    fn request(&self, wish: &Wish, reading: &Reading, order: &Order) -> Request {
        let draft = self.thread.draft_for(&order.id);
        let asked = self.thread.asked.as_ref().filter(|_| self.thread.order.as_ref() == Some(&order.id));
        let items = match reading.selection(order, asked) {
            Selection::Unstated if reading.names_items_of(order) => match reading.confirm_items(&wish.items, order) {
                Selection::Unstated => reading.items_complained_of(order),
                confirmed => confirmed,
            },
            Selection::Unstated => draft.items.clone(),
            // The answer to "how many?" leaves the other chosen items as they were.
            Selection::Items(picks) if matches!(asked, Some(Asked::Units { .. })) => draft.items.clone().with(&picks),
            items => items,
        };
        let other_items =
            draft.items != Selection::Unstated && items != draft.items && !matches!(asked, Some(Asked::Units { .. }));
        let chosen =
            self.desk().rules().currency.parse(&wish.amount).ok().filter(|sum| reading.asked_sums.contains(sum));
        let amount = match (reading.amount, chosen) {
            (AskedAmount::Unreadable, Some(sum)) => AskedAmount::Exactly(sum),
            (AskedAmount::Unstated, _) if !other_items && !reading.wants_all() && asked != Some(&Asked::Amount) => {
                draft.amount
            }
            (amount, _) => amount,
        };
        // "It's the kurta" answers the question, and is no second thought on what went wrong.
        let settled =
            draft.reason.filter(|_| matches!(asked, Some(Asked::Items | Asked::Units { .. } | Asked::Amount)));
        Request { reason: settled.or(wish.reason).or(draft.reason), items, amount }
    }

    pub async fn propose(&mut self, order: &OrderId, request: Request) -> Result<Reply, DeskError> {
        self.look_up(self.decided_by, order.as_str()).await?;
        let Proposal { order, verdict, refund } = self.session.propose_refund(self.decided_by, order, &request).await?;
        self.thread.turn_to(&order.id);
        self.thread.request = request.clone();
        if matches!(verdict, Verdict::Refuse(_) | Verdict::HandOver(_)) {
            self.thread.request =
                Request { reason: request.reason.filter(|_| order.units() == 1), ..Request::default() };
        }
        match (verdict, refund) {
            (Verdict::Offer(offer), Some(refund)) => Ok(self.offer(&offer, &refund, &order).await),
            (Verdict::Offer(_), None) => unreachable!("an offer is in the ledger before it is told"),
            (Verdict::Ask(question), _) => Ok(self.ask(question, &order, &request)),
            (Verdict::Refuse(refusal), pending) => Ok(self.refuse(refusal, &order, pending).await),
            (Verdict::HandOver(referral), _) => self.refer(referral, &order).await,
        }
    }

    async fn offer(&self, offer: &Offer, refund: &Refund, order: &Order) -> Reply {
        let (mut reply, voice) = (Reply::new(Outcome::Offered), self.voice());
        let mut cite = reply.speech.cite_order(&voice, order);
        for (item, refusal) in &offer.left_out {
            let item = &order.items[*item];
            reply.speech.add(voice.say_with("left-out", &[("item", &voice.item(item, item.quantity))]));
            let rule = reply.speech.cite_rule(self.rule_behind(refusal).await);
            voice.tell_refusal(&mut reply.speech, refusal, order, &rule);
        }
        let keywords = match refund.reason {
            Reason::NotDelivered => "not arrived refund",
            Reason::Damaged | Reason::WrongItem | Reason::Other => "refund damaged wrong item",
        };
        cite += &reply.speech.cite_rule(self.desk().policies.rule_paragraph(keywords, None).await);
        let (amount, items) = (voice.money(refund.amount), voice.refund_items(refund, order));
        let reason = voice.say(&format!("because-{}", refund.reason.as_str()));
        let key = if refund.doubts.is_empty() { "offer-automatic" } else { "offer-review" };
        if refund.reason == Reason::NotDelivered {
            let order_mark = reply.speech.cite_order(&voice, order);
            reply.speech.add(voice.about_order("order-status", order, &order_mark));
        }
        reply
            .speech
            .add(voice.say_with(key, &[("amount", &amount), ("items", &items), ("reason", &reason), ("cite", &cite)]));
        reply.show(refund, order);
        reply
    }

    async fn refuse(&self, refusal: Refusal, order: &Order, pending: Option<Refund>) -> Reply {
        let (mut reply, voice) = (Reply::new(Outcome::Refused), self.voice());
        reply.speech.cite_order(&voice, order);
        let rule = reply.speech.cite_rule(self.rule_behind(&refusal).await);
        voice.tell_refusal(&mut reply.speech, &refusal, order, &rule);
        if let Some(pending) = pending {
            reply.show(&pending, order);
        }
        if let Refusal::WindowClosed { .. } = refusal {
            let cite = reply
                .speech
                .cite_rule(self.desk().policies.rule_paragraph("warranty repair return window", None).await);
            reply.speech.add(voice.say_with("repair-offer", &[("cite", &cite)]));
            reply = reply.confirming(&voice, voice.button("button-repair", Choice::Repair(order.id.clone())));
        }
        reply.with_person(&voice)
    }

    /// The paragraph that gives the same window as the settings, if there is one.
    async fn rule_behind(&self, refusal: &Refusal) -> Option<Paragraph> {
        let Refusal::WindowClosed { window_days, .. } = *refusal else { return None };
        self.desk().policies.rule_paragraph("return days delivery", Some(&window_days.to_string())).await
    }

    async fn refer(&self, referral: Referral, order: &Order) -> Result<Reply, DeskError> {
        let (why, key) = match referral {
            Referral::EarlierRefundRefused => ("an earlier refund was declined or failed", "refer-order"),
            Referral::Disputed => ("its payment is disputed", "refer-order"),
            Referral::OtherCurrency => ("it was paid in another currency", "refer-order"),
            Referral::PaymentUnclear => ("it is not clear what was paid", "refer-order"),
            Referral::Undeliverable(_) => ("it is paid, but was cancelled or came back", "refer-order"),
            Referral::LateNonDelivery { .. } => ("said not to have arrived, after the return window", "refer-order"),
            Referral::OtherReason => ("a change of mind, a size or an exchange", "refer-reason"),
            Referral::NoItemPrices => ("part of an order that has no item prices", "refer-amount"),
        };
        self.session.hand_over(self.decided_by, &format!("Refund on order {}: {why}", order.id)).await?;
        let (mut reply, voice) = (Reply::new(Outcome::HandedOver), self.voice());
        let cite = reply.speech.cite_order(&voice, order);
        if matches!(referral, Referral::Undeliverable(_) | Referral::LateNonDelivery { .. }) {
            reply.speech.add(voice.about_order("order-status", order, &cite));
        }
        if referral == Referral::OtherReason
            && let Some(rule) = self.desk().policies.rule_paragraph("changed mind return unused", None).await
        {
            let quote = voice.say_with(
                "policy-says",
                &[("text", &rule.text), ("cite", &reply.speech.cite_rule(Some(rule.clone())))],
            );
            reply.speech.add(quote);
        }
        reply.speech.add(voice.say_with(key, &[("cite", &cite)]));
        Ok(reply)
    }
}
