//! Two words may not trade places: `a phone is free with every case` has all the words of its opposite.

use super::wording::WORDING;
use crate::words::{Glossed, LEXICON, Role, Token};

/// A sentence's words in order, without articles, between two blanks that stand for its ends.
#[derive(Debug)]
pub(super) struct WordOrder(Vec<Slot>);

#[derive(Debug, Clone, PartialEq)]
enum Slot {
    Content(String),
    /// `and`, `or` or a comma.
    Joiner,
    Other(String),
}

impl WordOrder {
    pub(super) fn of(text: &Glossed) -> Self {
        let slot = |token: &Token| match (token, token.word().and_then(|word| LEXICON.role(word))) {
            (Token::Mark(','), _) | (_, Some(Role::And | Role::Or)) => Some(Slot::Joiner),
            (Token::Mark(_), _) | (_, Some(Role::Filler | Role::Your)) => None,
            (_, Some(Role::Be)) => Some(Slot::Other("is".to_owned())),
            (Token::Word(word), None) => Some(Slot::Content(WORDING.same.of(&LEXICON.meaning(word)).to_owned())),
            _ => Some(Slot::Other(token.to_string())),
        };
        let end = || [Slot::Other(String::new())];
        Self(end().into_iter().chain(text.tokens.iter().filter_map(slot)).chain(end()).collect())
    }

    fn frame(&self) -> impl Iterator<Item = &Slot> {
        self.0.iter().filter(|slot| matches!(slot, Slot::Other(_)))
    }

    /// Whether two words each stand where the fact has the other. The entries of a list may come in any order.
    pub(super) fn swaps_two_words(&self, fact: &Self) -> bool {
        let said = &self.0;
        // In a sentence that is built anew, as an active is from a passive, the first and last words trade by right.
        let is_rebuilt = !self.frame().eq(fact.frame());
        let given = &fact.0[usize::from(is_rebuilt)..fact.0.len() - usize::from(is_rebuilt)];
        let fits = |word: &Slot, at: usize| {
            let is_given = |pair: [&Slot; 2]| given.windows(2).any(|two| two.iter().eq(pair));
            usize::from(is_given([&said[at - 1], word])) + usize::from(is_given([word, &said[at + 1]]))
        };
        let words: Vec<usize> = (0..said.len()).filter(|&at| matches!(said[at], Slot::Content(_))).collect();
        let are_swapped = |one: usize, other: usize| {
            let is_apart = said[one..other].iter().any(|slot| matches!(slot, Slot::Other(_)));
            let gain = |word: usize, at: usize| fits(&said[word], at).checked_sub(fits(&said[at], at));
            let gains = gain(one, other).zip(gain(other, one));
            is_apart && gains.is_some_and(|(first, second)| first.min(second) > 0)
        };
        words.iter().any(|&one| words.iter().any(|&other| one < other && are_swapped(one, other)))
    }
}
