//! Which of several named items a message complains of: "the kurta is fine but the mug broke".

use super::{Reading, Words, items};
use domain::{
    language::Language,
    order::Order,
    refund::{Pick, Reason, Selection},
};

/// Past these, a message is too tangled to pick items from, and the desk asks.
const MAX_CLAUSES: usize = 16;
/// "The mug" in "the mug and the kurta broke" says nothing yet, and shares what follows.
const MAX_BARE_WORDS: usize = 2;

#[derive(Debug, Clone)]
pub(super) struct Clause {
    words: Reading,
    reason: Option<Reason>,
}

impl Reading {
    /// `reason_in` tells what a clause says is wrong.
    pub fn weigh_clauses(&mut self, text: &str, language: &Language, reason_in: impl Fn(&str) -> Option<Reason>) {
        let mut pieces: Vec<String> = Vec::new();
        for sentence in text.split([',', '.', ';', '!', '?', ':', '।', '\n']) {
            let words: Vec<&str> = sentence.split_whitespace().collect();
            pieces.extend(words.chunk_by(|_, next| !Words::TURN.has(&next.to_lowercase())).map(|part| part.join(" ")));
        }
        let (count, mut pending) = (pieces.len(), String::new());
        for (at, piece) in pieces.into_iter().enumerate().take_while(|_| count <= MAX_CLAUSES) {
            pending = format!("{pending} {piece}");
            let (words, reason) = (Reading::of_words(&pending, language), reason_in(&pending));
            let says_little =
                words.length() <= MAX_BARE_WORDS && reason.is_none() && !Words::EXCEPT.any_of(&words.tokens);
            if !says_little || at + 1 == count {
                self.clauses.push(Clause { words, reason });
                pending.clear();
            }
        }
    }

    /// The reason that the clauses agree on. In a long message it is a few words that the rest can drown.
    pub fn reason(&self) -> Option<Reason> {
        let mut reasons = self.clauses.iter().filter_map(|clause| clause.reason);
        reasons.next().filter(|first| reasons.all(|other| other == *first))
    }

    /// `Unstated` unless every item that is named is clearly either complained of or kept.
    pub fn items_complained_of(&self, order: &Order) -> Selection {
        if items::speaks_of_all(&self.tokens, order) {
            return Selection::Unstated;
        }
        let (mut complained, mut neutral): (Vec<Pick>, Vec<Pick>) = Default::default();
        for Clause { words, reason } in &self.clauses {
            let sets_aside = Words::EXCEPT.any_of(&words.tokens);
            match (words.both().find_map(|tokens| items::selection(tokens, order)), reason.is_some()) {
                // "The rest is broken", "all broken except the kurta"
                (_, true) if sets_aside => return Selection::Unstated,
                (None, _) => {}
                (Some(_), false) if sets_aside => {}
                (Some(Selection::Items(picks)), true) => complained.extend(picks),
                (Some(Selection::Items(picks)), false) => neutral.extend(picks),
                (Some(_), _) => return Selection::Unstated,
            }
        }
        neutral.retain(|pick| complained.iter().all(|other| other.item != pick.item));
        match (complained.len(), neutral.len()) {
            (1.., 0) => Selection::Items(complained),
            (0, 1) => Selection::Items(neutral),
            _ => Selection::Unstated,
        }
    }
}
