//! What a text can be found by.

use crate::words::{Kind, LEXICON, Measure, Part, Role, Token, gloss, read, read_question, stem, tokens};

const MAX_OPENING_PARTS: usize = 3;

/// The meanings of the text's words and phrases, `not_` with each negated word, and its numbers with what they measure.
pub(crate) fn terms_of(text: &str) -> Vec<String> {
    let text = gloss(text);
    let parts = read(&text);
    let mut meanings = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        match part {
            Part::Word(word) => {
                meanings.push(word.meaning.clone());
                meanings.extend(word.written.starts_with("cash ").then(|| LEXICON.meaning("cash")));
                let before = parts[..at].iter().rev().find(|part| part.role() != Some(Role::Past));
                let is_negated = before.and_then(Part::role) == Some(Role::Not);
                meanings.extend(is_negated.then(|| format!("not_{}", word.meaning)));
            }
            Part::Quantity(quantity) => {
                meanings.push(quantity.value.clone());
                meanings.extend(measure_term(quantity.measure()));
                meanings.extend(quantity.days().map(|_| LEXICON.meaning("day")));
            }
            _ => {}
        }
    }
    let loose = read_question(&text.tokens);
    let phrases = loose.iter().filter_map(Part::word).map(|word| word.meaning.clone());
    let nobody = text.tokens.iter().filter(|token| token.word() == Some("nobody")).map(|_| LEXICON.meaning("nobody"));
    let more: Vec<String> = phrases.chain(nobody).filter(|term| !meanings.contains(term)).collect();
    meanings.extend(more);
    meanings
}

/// The stems of all its words, function words too, each marked apart from a meaning. Someone who has read a page, or
/// wrote its question, uses the very word and not a synonym.
pub(super) fn wording_of(text: &str) -> Vec<String> {
    tokens(text).iter().filter_map(Token::word).map(|word| format!("={}", stem(word))).collect()
}

/// The kind of item or order that a text opens with: `sale` in `Final-sale items …`.
pub(super) fn special_case(text: &str) -> Option<String> {
    let words: Vec<&str> = text.split_whitespace().take(2 * MAX_OPENING_PARTS).collect();
    let parts = read(&gloss(&words.join(" ")));
    let opening = &parts[..parts.len().min(MAX_OPENING_PARTS)];
    opening.windows(2).find_map(|pair| {
        let (kind, thing) = (&pair[0].word()?.meaning, &pair[1].word()?.meaning);
        (["item", "order"].contains(&thing.as_str()) && LEXICON.kind(kind) == Kind::Topic).then(|| kind.clone())
    })
}

pub(super) fn measure_term(measure: Measure) -> Option<String> {
    let name = match measure {
        Measure::Duration => "DURATION",
        Measure::Money => "MONEY",
        Measure::Clock => "CLOCK",
        Measure::Count => return None,
    };
    Some(LEXICON.meaning(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wording_tells_synonyms_apart_and_is_never_taken_for_a_meaning() {
        assert_eq!(terms_of("dispatched"), terms_of("despatched"));
        assert_eq!(wording_of("Why dispatched?"), ["=whi", "=dispatch"]);
        assert_eq!(wording_of("despatched"), ["=despatch"]);
    }
}
