//! An opening `yes` or `no`, and whether the sentence after it settles the question.

use super::{ellipsis::is_participle, facts::Fact, statement::Statement, support::is_essential, wording::WORDING};
use crate::{
    policies::Question,
    words::{Kind, LEXICON, Part, Role, Token, Word},
};

/// The customer's words are no evidence: all that they asked must be in the supported statement.
pub(super) fn settles(yes: bool, claim: &Statement, question: &Question, asked: &[Part], facts: &[Fact]) -> bool {
    // `No, it is free` answers `is there a charge?` as `yes, it is free` would the opposite question.
    let asks = |meaning: &str| question.terms.iter().any(|term| term.meaning == meaning);
    let waives = !yes && claim.says("free") && !claim.negated && (asks("cost") || asks("pay")) && !asks("free");
    let yes = yes || waives;
    // An everyday word matters too once the facts use it: `opened`, where they also speak of `unopened`.
    let points = || facts.iter().flat_map(|fact| &fact.lines).flat_map(|line| &line.points);
    let matters =
        |meaning: &str| !LEXICON.neutral.contains(meaning) && points().any(|point| point.statement.says(meaning));
    let terms = question.terms.iter().map(|term| (WORDING.same.of(&term.meaning), term.kind));
    let mut subjects = terms
        .filter(|(meaning, kind)| *kind != Kind::Everyday || matters(meaning))
        .filter(|(meaning, _)| !(waives && ["cost", "pay"].contains(meaning)));
    let is_asked = |word: &Word| WORDING.tenders.means(word) && asks(&word.meaning);
    let names_the_tender = claim.words.iter().any(|(word, _)| is_asked(word))
        && claim.words.iter().all(|(word, _)| is_asked(word) || !is_essential(word));
    // A way of paying that the shop refuses is refused for all its goods, unless the facts join the two.
    let is_the_goods = |meaning: &str| {
        let naming = || points().map(|point| &point.statement).filter(|fact| fact.says(meaning));
        naming().any(|fact| fact.subject.iter().any(|subject| subject == meaning))
            && !naming().any(|fact| fact.words.iter().any(|(word, _)| is_asked(word)))
    };
    let says = |meaning: &str| {
        claim.words.iter().any(|(word, place)| word.meaning == meaning && (place.in_condition || place.negated != yes))
            || (names_the_tender && (meaning == "pay" || (!yes && is_the_goods(meaning))))
    };
    // Search reads `pay for` and `store credit` as one term each.
    let is_preposition = |word: &str| matches!(LEXICON.role(word), Some(Role::Scope | Role::Link));
    let is_met = |term: &str| says(term) || term.split('_').all(|word| is_preposition(word) || says(word));
    let turns =
        |role| matches!(role, Role::Not | Role::Before | Role::After | Role::Unless | Role::AtLeast | Role::Only);
    let same_turns = asked
        .iter()
        .filter_map(Part::role)
        .filter(|role| turns(*role))
        .all(|role| claim.words.iter().any(|(_, place)| place.time == Some(role)));
    let same_numbers =
        asked.iter().filter_map(Part::quantity).all(|asked| claim.quantities.iter().any(|(said, _)| said == asked));
    let widens = asked.iter().filter_map(Part::word).any(|word| {
        ["all", "alway", "anytim", "anyth", "still"].contains(&word.meaning.as_str()) && !claim.says(&word.meaning)
    });
    claim.negated != yes
        && !asks_what_happened(asked)
        && same_turns
        && same_numbers
        && !widens
        && subjects.all(|(meaning, _)| is_met(meaning))
}

/// No policy settles `has my refund been approved?` or `refund ho gaya kya?`.
fn asks_what_happened(asked: &[Part]) -> bool {
    let last = asked.iter().rfind(|part| part.mark().is_none() && part.role() != Some(Role::Asking));
    match asked {
        [Part::Grammar(Role::Past | Role::Have), ..] => true,
        [Part::Grammar(Role::Be), Part::Grammar(Role::Speaker), ..] if last.is_some_and(is_participle) => true,
        _ => last.and_then(Part::role) == Some(Role::Past),
    }
}

/// Takes a `yes`, a `no` and any courtesies off the start. Gives the verdict, and whether there was a courtesy.
pub(super) fn take_opening(tokens: &mut Vec<Token>) -> (Option<bool>, bool) {
    let (mut verdict, mut courteous) = (None, false);
    loop {
        let words: Vec<&str> = tokens.iter().map_while(Token::word).collect();
        let length = match words[..] {
            ["yes", ..] if verdict.is_none() => {
                verdict = Some(true);
                1
            }
            ["no" | "not"] if verdict.is_none() => {
                verdict = Some(false);
                1
            }
            _ if LEXICON.courtesies.contains(&words.join("_")) => {
                courteous = true;
                words.len()
            }
            _ => return (verdict, courteous),
        };
        let marks = tokens[length..]
            .iter()
            .take_while(|token| matches!(token, Token::Mark(',' | '.' | '!' | '-' | '—')))
            .count();
        tokens.drain(..length + marks);
    }
}
