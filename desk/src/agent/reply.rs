//! What a turn has to show, before it is stored.

use super::thread::Asked;
use crate::voice::{Speech, Voice};
use domain::{
    chat::{Button, Choice},
    order::Order,
    policy::Hit,
    refund::{Refund, Status},
    trace::Outcome,
};

pub(super) struct Reply {
    pub outcome: Outcome,
    pub speech: Speech,
    /// Each refund as it stood when the words were chosen.
    pub cards: Vec<(Refund, Order)>,
    pub buttons: Vec<Button>,
    pub asked: Option<Asked>,
    /// What a typed yes would mean.
    pub yes: Option<Choice>,
    /// Paragraphs from which the writer is to answer.
    pub facts: Vec<Hit>,
}

impl Reply {
    pub fn new(outcome: Outcome) -> Self {
        let speech = Speech::default();
        Self { outcome, speech, cards: Vec::new(), buttons: Vec::new(), asked: None, yes: None, facts: Vec::new() }
    }

    pub fn saying(outcome: Outcome, sentence: String) -> Self {
        let mut reply = Self::new(outcome);
        reply.speech.add(sentence);
        reply
    }

    /// A button for a person, beside a reply that asks nothing.
    pub fn with_person(mut self, voice: &Voice) -> Self {
        self.buttons.push(voice.button("button-person", Choice::Person));
        self
    }

    /// A question that a yes or a no answers.
    pub fn confirming(mut self, voice: &Voice, button: Button) -> Self {
        self.yes = Some(button.choice.clone());
        self.buttons.extend([button, voice.button("button-dismiss", Choice::Dismiss)]);
        self
    }

    /// The refund's status from the ledger, with its card.
    pub fn tell(&mut self, voice: &Voice, refund: &Refund, order: &Order) {
        voice.tell_status(&mut self.speech, refund, order);
        self.show(refund, order);
    }

    pub fn show(&mut self, refund: &Refund, order: &Order) {
        if refund.status == Status::Offered {
            self.asked = Some(Asked::Offer(refund.id.clone()));
            self.yes = Some(Choice::Answer { refund: refund.id.clone(), accept: true });
        }
        self.cards.push((refund.clone(), order.clone()));
    }

    /// Whether the customer can return to an earlier question after this reply.
    pub fn is_an_aside(&self) -> bool {
        use Outcome::*;
        matches!(self.outcome, Answered | Unanswered | Courtesy | OffTopic | Failed)
    }
}
