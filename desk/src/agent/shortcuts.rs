//! What needs no model: buttons, and a typed yes or no.

use super::{
    read::{Word, whole_word},
    reply::Reply,
    thread::Asked,
    turn::Turn,
};
use crate::{
    Desk, DeskError,
    conversations::{Conversation, events},
    orders,
    refunds::{Answered, ledger},
    store::Connection,
};
use domain::{
    chat::Choice,
    refund::{Refund, Request, Status},
    rules::Moved,
    trace::{Outcome, Source, StepKind},
};
use serde_json::json;

impl Turn {
    pub async fn press(&mut self, choice: Choice) -> Result<Reply, DeskError> {
        let step = self.session.recorder.begin(StepKind::Read, "button", Source::Code, json!({ "text": self.text }));
        step.finish(json!(choice));
        match choice {
            Choice::Answer { refund, accept } => {
                let (desk, session) = (self.desk(), &self.session);
                let Answered { order, refund, moved } =
                    desk.answer_offer(&session.customer, &session.conversation, &refund, accept).await?;
                // A further request starts afresh, though a sole item stays as broken as it was.
                let reason = Some(refund.reason).filter(|_| accept && order.units() == 1);
                self.thread.turn_to(&order.id);
                self.thread.request = Request { reason, ..Request::default() };
                let (mut reply, voice) = (Reply::new(Outcome::OfferAnswered), self.voice());
                reply.tell(&voice, &refund, &order);
                if let Moved::Withdrawn(why) = &moved {
                    voice.tell_withdrawal(&mut reply.speech, why, &order);
                }
                Ok(reply)
            }
            Choice::Order(id) => {
                let order = orders::require(&mut *self.desk().read().await?, &self.session.customer.id, &id).await?;
                self.tell_orders(vec![order]).await
            }
            Choice::Refund { order, request } => self.propose(&order, request).await,
            Choice::Repair(order) => {
                self.session.hand_over(Source::Code, &format!("Warranty repair for order {order}")).await?;
                Ok(Reply::saying(Outcome::HandedOver, self.voice().say("refer-repair")))
            }
            Choice::Person => {
                self.session.hand_over(Source::Code, "The customer asked for a person").await?;
                Ok(Reply::saying(Outcome::HandedOver, self.voice().say("handed-over")))
            }
            Choice::Dismiss => {
                self.thread.drop_question();
                Ok(Reply::saying(Outcome::Courtesy, self.voice().say("dismissed")))
            }
        }
    }

    /// `None` unless the whole message is a yes or a no, and something that the customer has seen waits for one.
    pub async fn answer_typed_word(&mut self) -> Result<Option<Reply>, DeskError> {
        let Some(word) = whole_word(&self.text) else { return Ok(None) };
        let mut offers = ledger::shown_in(&mut *self.desk().read().await?, &self.session.conversation).await?;
        let just_offered = |refund: &Refund| self.thread.asked == Some(Asked::Offer(refund.id.clone()));
        offers.retain(|refund| refund.status == Status::Offered || (just_offered(refund) && word != Word::Ok));
        let accept = word != Word::No;
        let answer = |refund: &Refund| Choice::Answer { refund: refund.id.clone(), accept };

        let choice = match (&self.thread.yes, &offers[..]) {
            (None, []) if accept || self.thread.asked.is_none() => return Ok(None),
            _ if !self.follows_last_reply() => return Ok(Some(self.ask_again(&offers))),
            (_, [_, _, ..]) if matches!(self.thread.yes, None | Some(Choice::Answer { .. })) => {
                return Ok(Some(self.ask_again(&offers)));
            }
            (Some(Choice::Answer { refund, .. }), _) => Choice::Answer { refund: refund.clone(), accept },
            (Some(yes), _) if accept => yes.clone(),
            // After other talk an "ok" only nods, and a "no" may answer that talk.
            (None, [_]) if word == Word::Ok => return Ok(None),
            (None, [offer]) if just_offered(offer) => answer(offer),
            (None, [_]) if accept => return Ok(Some(self.ask_again(&offers))),
            _ => Choice::Dismiss,
        };
        self.press(choice).await.map(Some)
    }

    /// For a yes or no that could mean several things, or that was typed before the question was shown.
    fn ask_again(&self, offers: &[Refund]) -> Reply {
        let step = self.session.recorder.begin(StepKind::Read, "button", Source::Code, json!({ "text": self.text }));
        step.finish(json!({ "unclear_between": offers.iter().map(|offer| &offer.id).collect::<Vec<_>>() }));
        let voice = self.voice();
        let mut reply = match offers {
            [] => return Reply { yes: self.thread.yes.clone(), ..Reply::new(Outcome::Courtesy) },
            [_] => Reply::new(Outcome::Offered),
            _ => Reply::saying(Outcome::Asked, voice.say("which-offer")),
        };
        for offer in offers {
            let Some(order) = self.orders.iter().find(|order| order.id == offer.order) else { continue };
            match offers.len() {
                1 => reply.tell(&voice, offer, order),
                _ => reply.show(offer, order),
            }
        }
        reply
    }
}

impl Desk {
    /// The words that stand for a pressed button in the conversation. It also proves that the button is this customer's.
    pub(super) async fn label_of(
        &self,
        db: &mut Connection,
        conversation: &Conversation,
        choice: &Choice,
    ) -> Result<String, DeskError> {
        let (voice, customer) = (self.voice(&conversation.language), &conversation.customer);
        if let Some(shown) =
            events::last_buttons(db, &conversation.id).await?.into_iter().find(|button| button.choice == *choice)
        {
            return Ok(shown.label);
        }
        Ok(match choice {
            Choice::Answer { refund, accept } => {
                let refund = ledger::find(db, refund).await?;
                if refund.customer != *customer {
                    return Err(ledger::not_found());
                }
                voice.answer_label(&refund, *accept)
            }
            Choice::Order(id) => voice.order_title(&orders::require(db, customer, id).await?),
            Choice::Refund { order, .. } => {
                format!(
                    "{} · {}",
                    voice.say("button-refund"),
                    voice.order_title(&orders::require(db, customer, order).await?)
                )
            }
            Choice::Repair(id) => orders::require(db, customer, id).await.map(|_| voice.say("button-repair"))?,
            Choice::Person => voice.say("button-person"),
            Choice::Dismiss => voice.say("button-dismiss"),
        })
    }
}
