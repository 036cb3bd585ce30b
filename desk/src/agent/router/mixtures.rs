//! Messages joined at random from short phrases.
//!
//! In the written examples a fault comes with its own product and wording, so a classifier takes "lamp" for damage and
//! a long demand for no reason at all. Here every part meets every other, and only the telling one goes with the label.

use super::examples::{Label, phrase_files};
use domain::intent::{Courtesy, Intent};
use domain::refund::Reason;
use fastrand::Rng;
use serde::Deserialize;

/// Mixtures for each phrase that names a fault, so that a language with more phrases gets more of them.
const PER_FAULT: usize = 16;
const MIN_MISSPELT_LETTERS: usize = 5;
const SEED: u64 = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Phrases {
    things: Vec<String>,
    orders: Vec<String>,
    asides: Vec<String>,
    /// Things whose damage is no fault of the order.
    bystanders: Vec<String>,
    demands: Vec<String>,
    swaps: Vec<String>,
    waivers: Vec<String>,
    whereabouts: Vec<String>,
    progress: Vec<String>,
    suppositions: Vec<String>,
    damaged: Vec<String>,
    wrong_item: Vec<String>,
    not_delivered: Vec<String>,
    other: Vec<String>,
    praise: Vec<String>,
    thanks: Vec<String>,
}

/// Always the same ones, in the same order.
pub fn mixtures() -> Vec<(String, Label)> {
    let mut random = Rng::with_seed(SEED);
    let mut mixtures = Vec::new();
    for file in phrase_files() {
        let phrases: Phrases =
            toml::from_slice(file.contents()).unwrap_or_else(|error| panic!("{:?}: {error}", file.path()));
        let faults: Vec<(&str, Reason)> = Reason::ALL
            .into_iter()
            .flat_map(|reason| phrases.faults(reason).iter().map(move |fault| (&**fault, reason)))
            .collect();
        for &(fault, reason) in faults.iter().cycle().take(faults.len() * PER_FAULT) {
            mixtures.push(phrases.mix(fault, reason, &mut random));
        }
    }
    mixtures
}

fn one<'p>(phrases: &'p [String], random: &mut Rng) -> &'p str {
    random.choice(phrases).map_or("", String::as_str)
}

fn maybe<'p>(phrases: &'p [String], percent: u8, random: &mut Rng) -> &'p str {
    if random.u8(..100) < percent { one(phrases, random) } else { "" }
}

impl Phrases {
    fn faults(&self, reason: Reason) -> &[String] {
        match reason {
            Reason::Damaged => &self.damaged,
            Reason::WrongItem => &self.wrong_item,
            Reason::NotDelivered => &self.not_delivered,
            Reason::Other => &self.other,
        }
    }

    fn mix(&self, fault: &str, reason: Reason, random: &mut Rng) -> (String, Label) {
        let thing = maybe(&self.things, 75, random);
        let subject = format!("{} {thing}", maybe(&self.orders, 65, random));
        let complaint = format!("{subject} {fault}");
        let missing = reason == Reason::NotDelivered;
        let (mut clauses, intent, reason) = match random.u8(..100) {
            0..42 => (vec![complaint, one(&self.demands, random).into()], Intent::Refund, Some(reason)),
            42..52 if missing => {
                (vec![complaint, maybe(&self.whereabouts, 50, random).into()], Intent::OrderStatus, Some(reason))
            }
            42..52 => (vec![complaint], Intent::Refund, Some(reason)),
            52..55 if !missing => (vec![complaint, one(&self.waivers, random).into()], Intent::Chat, Some(reason)),
            55..57 if reason == Reason::Damaged => {
                let praised = format!("{thing} {}", one(&self.praise, random));
                (vec![format!("{} {fault}", one(&self.bystanders, random)), praised], Intent::Chat, None)
            }
            52..62 => (vec![complaint, one(&self.swaps, random).into()], Intent::Human, Some(reason)),
            62..69 => {
                (vec![one(&self.suppositions, random).replace('_', &format!("{thing} {fault}"))], Intent::Policy, None)
            }
            69..83 => (vec![subject, one(&self.demands, random).into()], Intent::Refund, None),
            83..90 => {
                let asked = format!("{subject} {}", one(&self.whereabouts, random));
                (vec![maybe(&self.waivers, 20, random).into(), asked], Intent::OrderStatus, None)
            }
            90..97 => (vec![format!("{subject} {}", one(&self.progress, random))], Intent::RefundStatus, None),
            _ => (
                vec![format!("{subject} {}", one(&self.praise, random)), one(&self.thanks, random).into()],
                Intent::Chat,
                None,
            ),
        };
        if random.u8(..5) == 0 {
            clauses.reverse();
        }
        while random.u8(..100) < 42 {
            clauses.insert(random.usize(..=clauses.len()), one(&self.asides, random).into());
        }
        let courtesy = (intent == Intent::Chat).then_some(Courtesy::Closing);
        // Many people type no punctuation.
        let text = clauses.join(if random.u8(..3) == 0 { " " } else { ", " });
        (if random.u8(..4) == 0 { misspelt(&text, random) } else { text }, Label { intent, reason, courtesy })
    }
}

/// A third of the longer words lose a letter, or have two change places.
fn misspelt(text: &str, random: &mut Rng) -> String {
    let slip = |word: &str| {
        let mut letters: Vec<char> = word.chars().collect();
        if letters.len() >= MIN_MISSPELT_LETTERS && random.u8(..3) == 0 {
            let at = random.usize(1..letters.len() - 1);
            if random.bool() { letters.swap(at, at + 1) } else { _ = letters.remove(at) }
        }
        String::from_iter(letters)
    };
    text.split(' ').map(slip).collect::<Vec<_>>().join(" ")
}
