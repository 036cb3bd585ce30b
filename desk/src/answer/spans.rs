//! A length of time keeps its sense: how long something lasts, how soon it happens, or the notice or wait that it needs.

use super::{statement::Statement, wording::WORDING};
use crate::words::{Glossed, LEXICON, Role, Token};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Sense {
    /// `for 3 days`
    Lasts,
    /// `in 3 days`, `within 3 days`
    Within,
    /// `takes 3 days`
    Takes,
    /// `3 days before`
    Notice,
    /// `3 days after`
    Wait,
}

/// The lengths of time in a sentence, each by its number.
#[derive(Debug, Default)]
pub(super) struct Spans(Vec<(String, Sense)>);

impl Spans {
    pub(super) fn of(text: &Glossed) -> Self {
        let word = |at: usize| text.tokens.get(at).and_then(Token::word).unwrap_or_default();
        let span = |(at, token): (usize, &Token)| {
            let Token::Number(number) = token else { return None };
            let unit = at + 1 + usize::from(["working", "business"].contains(&word(at + 1)));
            WORDING.periods.has(word(unit).trim_end_matches('s')).then_some(())?;
            let is_hedge = |word: &&str| ["", "up", "to", "about"].contains(word);
            let before = (at.saturating_sub(4)..at).rev().map(word).find(|word| !is_hedge(word)).unwrap_or_default();
            let sense = match (if text.verb_last { word(unit + 1) } else { before }, word(unit + 1), word(unit + 2)) {
                ("in" | "within", ..) => Sense::Within,
                (_, "before" | "ahead" | "notice" | "prior", _) | (_, _, "advance" | "notice") => Sense::Notice,
                ("take" | "takes", ..) => Sense::Takes,
                (_, "after", _) if !["to", "have", "until"].contains(&word(at.wrapping_sub(1))) => Sense::Wait,
                ("for" | "last" | "lasts" | "window", ..) => Sense::Lasts,
                ("is", ..) if text.tokens.iter().filter_map(Token::word).any(is_a_term) => Sense::Lasts,
                _ => return None,
            };
            Some((number.clone(), sense))
        };
        Self(text.tokens.iter().enumerate().filter_map(span).collect())
    }

    /// `rented in 3 days`, for `rented for 3 days`; `returns take 7 days`, where they can be made within 7.
    pub(super) fn change_sense(&self, given: &Self, claim: &Statement, fact: &Statement) -> bool {
        // What may be done for a time may be done within it.
        let is_open = |statement: &Statement| {
            statement.has(Role::May)
                || statement.has_conditions()
                || ["accept", "free", "warranti", "window"].iter().any(|meaning| statement.says(meaning))
        };
        let agrees = |said, given| match (said, given) {
            (Sense::Within, Sense::Lasts) | (Sense::Lasts, Sense::Within) => is_open(claim) || is_open(fact),
            (Sense::Takes, Sense::Within) => !fact.has(Role::May) && !fact.has(Role::Must) && !fact.says("accept"),
            (Sense::Within | Sense::Wait, Sense::Takes)
            | (Sense::Takes | Sense::Lasts, Sense::Wait)
            | (Sense::Wait, Sense::Lasts) => true,
            _ => said == given,
        };
        let mut stated =
            self.0.iter().filter(|(number, _)| claim.quantities.iter().any(|(said, _)| said.value == *number));
        stated.any(|(number, said)| {
            let mut senses = given.0.iter().filter(|(other, _)| other == number).peekable();
            senses.peek().is_some() && !senses.any(|(_, given)| agrees(*said, *given))
        })
    }
}

fn is_a_term(word: &str) -> bool {
    ["window", "warranti", "valid"].contains(&LEXICON.meaning(word).as_str())
}
