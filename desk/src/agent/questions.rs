//! Asking for what is missing, with a button for each answer.

use super::{reply::Reply, thread::Asked, turn::Turn};
use crate::DeskError;
use domain::{
    chat::{Button, Choice},
    order::Order,
    refund::{AskedAmount, Pick, Reason, Request, Selection},
    rules::{Balance, Question},
    trace::Outcome,
};

/// More than these can still be typed.
const MAX_BUTTONS: usize = 8;
/// How many of the newest orders a later "that one" can pick up the request for.
const MAX_REMEMBERED_ORDERS: usize = 50;

impl Turn {
    /// `meaning` gives what picking an order would mean.
    pub fn ask_which_order(&mut self, candidates: &[&Order], meaning: impl Fn(&Self, &Order) -> Choice) -> Reply {
        if candidates.is_empty() {
            return self.ask_to_sign_in().unwrap_or_else(|| self.offer_person(Outcome::Refused, "no-orders"));
        }
        let mut reply = self.order_options(Outcome::Asked, "ask-order", candidates, meaning);
        if let [only] = &reply.buttons[..] {
            reply.yes = Some(only.choice.clone());
        }
        reply
    }

    /// The same words for someone else's order and for none.
    pub async fn not_found(
        &mut self,
        typed: &str,
        meaning: impl Fn(&Self, &Order) -> Choice,
    ) -> Result<Reply, DeskError> {
        self.look_up(self.decided_by, typed).await?;
        if let Some(reply) = self.ask_to_sign_in() {
            return Ok(reply);
        }
        let orders = self.orders.clone();
        let reply = self.order_options(Outcome::Refused, "not-found", &orders.iter().collect::<Vec<_>>(), meaning);
        Ok(reply.with_person(&self.voice()))
    }

    /// For a guest, whichever order they name. A demo has no sign-in.
    pub fn ask_to_sign_in(&self) -> Option<Reply> {
        let (voice, can_sign_in) = (self.voice(), self.session.customer.is_guest() && !self.desk().shop.settings.demo);
        can_sign_in.then(|| Reply::saying(Outcome::Refused, voice.say("sign-in-first")).with_person(&voice))
    }

    pub fn offer_person(&self, outcome: Outcome, key: &str) -> Reply {
        let voice = self.voice();
        Reply::saying(outcome, voice.say(key)).confirming(&voice, voice.button("button-person", Choice::Person))
    }

    fn order_options(
        &mut self,
        outcome: Outcome,
        key: &str,
        orders: &[&Order],
        meaning: impl Fn(&Self, &Order) -> Choice,
    ) -> Reply {
        let options: Vec<Choice> =
            orders.iter().take(MAX_REMEMBERED_ORDERS).map(|order| meaning(self, order)).collect();
        // Whatever was spoken of before, it is not what this message means.
        (self.thread.order, self.thread.request) = Default::default();
        let voice = self.voice();
        let button = |(order, choice): (&&Order, &Choice)| Button {
            label: voice.about_order("button-order", order, ""),
            choice: choice.clone(),
        };
        let buttons = orders.iter().zip(&options).take(MAX_BUTTONS).map(button).collect();
        let for_refund = matches!(options.first(), Some(Choice::Refund { .. }));
        Reply { buttons, asked: Some(Asked::Order { for_refund, options }), ..Reply::saying(outcome, voice.say(key)) }
    }

    pub fn ask(&self, question: Question, order: &Order, request: &Request) -> Reply {
        let (mut reply, voice) = (Reply::new(Outcome::Asked), self.voice());
        let cite = reply.speech.cite_order(&voice, order);
        let button = |label: String, request: Request| Button {
            label,
            choice: Choice::Refund { order: order.id.clone(), request },
        };
        let with_items = |label: String, items: Selection| button(label, Request { items, ..request.clone() });
        let (asked, sentence, buttons): (_, _, Vec<Button>) = match question {
            Question::Reason => {
                let label = |reason: Reason| voice.say(&format!("reason-{}", reason.as_str()));
                let buttons = Reason::ALL
                    .map(|reason| button(label(reason), Request { reason: Some(reason), ..request.clone() }));
                (Asked::Reason, voice.about_order("ask-reason", order, &cite), buttons.into())
            }
            Question::Items => {
                let balance = Balance::of(order, &self.refunds);
                let open = order.items.iter().enumerate().filter(|(item, _)| !balance.left_on(*item).is_zero());
                let each = open
                    .take(MAX_BUTTONS)
                    .map(|(item, it)| with_items(voice.name(it), Selection::Items(vec![Pick { item, units: None }])));
                let buttons = each.chain([with_items(voice.say("button-everything"), Selection::Everything)]);
                (Asked::Items, voice.about_order("ask-items", order, &cite), buttons.collect())
            }
            Question::Units { item } => {
                let (it, all) = (&order.items[item], order.items[item].quantity);
                let counts = (1..all).take(MAX_BUTTONS - 1).chain([all]);
                let pick = |units| {
                    with_items(voice.item(it, units), request.items.clone().with(&[Pick { item, units: Some(units) }]))
                };
                let args = [("units", &*all.to_string()), ("item", &voice.name(it)), ("cite", &cite)];
                (Asked::Units { item }, voice.say_with("ask-units", &args), counts.map(pick).collect())
            }
            Question::Amount { up_to } => {
                let amount = voice.money(up_to);
                let all = button(
                    voice.say_with("button-amount", &[("amount", &amount)]),
                    Request { amount: AskedAmount::Exactly(up_to), ..request.clone() },
                );
                reply.yes = Some(all.choice.clone());
                (Asked::Amount, voice.say_with("ask-amount", &[("amount", &amount), ("cite", &cite)]), vec![all])
            }
        };
        reply.speech.add(sentence);
        Reply { asked: Some(asked), buttons, ..reply }
    }
}
