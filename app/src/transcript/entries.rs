//! Folds a conversation's events into what is shown.

use domain::{
    chat::{Body, Button, Event, Holder, RefundCard},
    ids::{MessageId, RunId},
    policy::Citation,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Transcript {
    /// Only ever grows, so a position names an entry.
    pub entries: Vec<Entry>,
    /// `Some` while the desk is at work, with what it is doing if it has said.
    pub working: Option<Option<String>>,
    pub buttons: Vec<Button>,
    pub holder: Holder,
    pub last_event: i64,
    day: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    Day(String),
    Customer {
        id: MessageId,
        text: String,
        time: String,
    },
    Reply(Reply),
    Refund(RefundCard),
    Staff {
        name: String,
        text: String,
        time: String,
    },
    Notice(String),
    /// A card stood here. It has moved down to the news about it.
    Moved,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Reply {
    pub run: Option<RunId>,
    pub sentences: Vec<Sentence>,
    pub time: String,
    /// The run is over, and this is the last that it said.
    pub done: bool,
    pub helpful: Option<bool>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sentence {
    pub event: i64,
    pub text: String,
    pub citations: Vec<Citation>,
}

impl Transcript {
    pub fn new(events: Vec<Event>) -> Self {
        let mut transcript = Self {
            entries: Vec::new(),
            working: None,
            buttons: Vec::new(),
            holder: Holder::Desk,
            last_event: 0,
            day: String::new(),
        };
        events.into_iter().for_each(|event| transcript.apply(event));
        transcript
    }

    /// An event that was seen before changes nothing.
    pub fn apply(&mut self, Event { id: event, when, body }: Event) {
        if event <= self.last_event {
            return;
        }
        self.last_event = event;
        if self.day != when.day && matches!(body, Body::Customer { .. } | Body::Said { .. } | Body::Staff { .. }) {
            self.day.clone_from(&when.day);
            self.entries.push(Entry::Day(when.day));
        }
        if let Some(doing) = &mut self.working {
            *doing = None;
        }
        let time = when.time;
        match body {
            Body::Customer { id, text } => {
                self.entries.push(Entry::Customer { id, text, time });
                self.buttons.clear();
                self.working = (!self.is_with_staff()).then_some(None);
            }
            Body::Working { label } => self.working = (!self.is_with_staff()).then_some(Some(label)),
            Body::Said { run, text, citations } => self.say(run, Sentence { event, text, citations }, time),
            Body::Refund(card) => self.show(card),
            Body::Buttons(buttons) => self.buttons = buttons,
            Body::Staff { name, text } => self.entries.push(Entry::Staff { name, text, time }),
            Body::Holder { holder, notice } => {
                self.holder = holder;
                self.entries.extend(notice.map(Entry::Notice));
                if self.is_with_staff() {
                    self.working = None;
                    self.buttons.clear();
                }
            }
            Body::Done { run } => {
                self.working = None;
                if let Some(reply) = self.last_reply_of(&run) {
                    reply.done = true;
                }
            }
            Body::Rated { run, helpful } => {
                if let Some(reply) = self.last_reply_of(&run) {
                    reply.helpful = Some(helpful);
                }
            }
            Body::Labels(_) => {}
        }
    }

    pub fn has_message(&self, wanted: &MessageId) -> bool {
        self.entries.iter().any(|entry| matches!(entry, Entry::Customer { id, .. } if id == wanted))
    }

    pub fn first_message(&self) -> Option<&str> {
        self.entries.iter().find_map(|entry| match entry {
            Entry::Customer { text, .. } => Some(text.as_str()),
            _ => None,
        })
    }

    fn is_with_staff(&self) -> bool {
        matches!(self.holder, Holder::Staff(_))
    }

    fn say(&mut self, run: Option<RunId>, sentence: Sentence, time: String) {
        match self.entries.last_mut() {
            Some(Entry::Reply(reply)) if run.is_some() && reply.run == run => reply.sentences.push(sentence),
            _ => self.entries.push(Entry::Reply(Reply {
                run,
                sentences: vec![sentence],
                time,
                done: false,
                helpful: None,
            })),
        }
    }

    fn show(&mut self, card: RefundCard) {
        let earlier =
            self.entries.iter().position(|entry| matches!(entry, Entry::Refund(shown) if shown.id == card.id));
        match earlier {
            Some(position) if position + 1 == self.entries.len() => self.entries.truncate(position),
            Some(position) => self.entries[position] = Entry::Moved,
            None => {}
        }
        self.entries.push(Entry::Refund(card));
    }

    fn last_reply_of(&mut self, run: &RunId) -> Option<&mut Reply> {
        self.entries.iter_mut().rev().find_map(|entry| match entry {
            Entry::Reply(reply) if reply.run.as_ref() == Some(run) => Some(reply),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use domain::{money::Money, refund::Status, time::Moment};

    fn numbered(bodies: Vec<Body>) -> Vec<Event> {
        bodies.into_iter().zip(1..).map(|(body, id)| Event { id, when: Moment::default(), body }).collect()
    }

    fn asked(id: &str) -> Body {
        Body::Customer { id: id.parse().unwrap(), text: "hello".into() }
    }

    fn said(run: &str) -> Body {
        Body::Said { run: Some(run.parse().unwrap()), text: "Hello.".into(), citations: Vec::new() }
    }

    fn card(status: Status) -> Body {
        Body::Refund(RefundCard {
            id: "refund".parse().unwrap(),
            order: "4471".parse().unwrap(),
            amount_minor: Money::ZERO,
            amount: String::new(),
            items: String::new(),
            reason: String::new(),
            status,
            status_label: String::new(),
            needs_approval: true,
            progress: Vec::new(),
            upi: None,
        })
    }

    #[test]
    fn events_that_arrive_again_change_nothing() {
        let events = numbered(vec![asked("1"), said("a"), said("a")]);
        assert_eq!(Transcript::new([events.clone(), events.clone()].concat()), Transcript::new(events));
    }

    #[test]
    fn the_sentences_of_one_run_form_one_reply() {
        let transcript = Transcript::new(numbered(vec![said("a"), said("a"), said("b")]));
        let lengths = transcript.entries.iter().map(|entry| match entry {
            Entry::Reply(reply) => reply.sentences.len(),
            _ => 0,
        });
        assert_eq!(lengths.collect::<Vec<_>>(), [2, 1]);
    }

    #[test]
    fn a_refund_has_one_card_which_follows_the_news() {
        let bodies = vec![card(Status::Offered), asked("1"), card(Status::Approved), card(Status::Issued)];
        let entries = Transcript::new(numbered(bodies)).entries;
        assert!(
            matches!(&entries[..], [Entry::Moved, Entry::Customer { .. }, Entry::Refund(card)] if card.status == Status::Issued),
            "{entries:?}"
        );
    }

    #[test]
    fn the_desk_is_not_shown_working_while_staff_hold_the_conversation() {
        let taken = Body::Holder { holder: Holder::Staff("Asha".into()), notice: None };
        assert_eq!(Transcript::new(numbered(vec![asked("1")])).working, Some(None));
        assert_eq!(Transcript::new(numbered(vec![asked("1"), taken, asked("2")])).working, None);
    }
}
