//! Puts facts and the writer's sentences into one plain wording, so that the rules compare like with like.

use super::{
    clauses::is_verb,
    ellipsis::{is_participle, is_preposition},
    verb_last,
    wording::WORDING,
};
use crate::words::{
    Bound, Glossed, LEXICON, Measure, Part, Role, Token, gloss_as, gloss_english, is_a_word, read, spaced, tokens,
};
use domain::language::Language;

pub(super) fn glossed(text: &str, likely: &Language) -> Glossed {
    let written = tokens(text);
    // `The fitters charge by the foot` can be read as Hinglish, word for word.
    let is_english = written.iter().filter_map(Token::word).all(|word| word.contains('\'') || is_a_word(word));
    let first = if is_english { gloss_english(text) } else { gloss_as(text, likely) };
    // Tokens keep no hyphens, and `sugar-free` says nothing of a price.
    let written = WORDING.written.apply(&tokens(&text.to_lowercase().replace("-free", "less")));
    let mut glossed = if first.verb_last {
        let mut glossed = gloss_as(&spaced(&verb_last::spelt_out(&written)), &first.language);
        glossed.tokens = verb_last::without_participles(&glossed.tokens);
        glossed
    } else if first.language == Language::english() {
        gloss_english(&spaced(&written))
    } else {
        first
    };
    glossed.tokens = WORDING.english.apply(&glossed.tokens);
    if !glossed.verb_last {
        spell_out(&mut glossed.tokens);
    }
    glossed
}

/// Short words whose sense their neighbours settle.
fn spell_out(tokens: &mut [Token]) {
    let has_comma = tokens.contains(&Token::Mark(','));
    let is_number = |token: &Token| matches!(token, Token::Number(_));
    for at in 0..tokens.len() {
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        let next = tokens.get(at + 1).and_then(Token::word).unwrap_or_default();
        let follows_a_unit = at > 1 && is_number(&tokens[at - 2]) && WORDING.periods.has(next);
        let follows_a_sum = before.is_some_and(is_number) || before.and_then(Token::word) == Some("percent");
        let follows_grammar = before
            .and_then(Token::word)
            .is_some_and(|word| LEXICON.role(word).is_some() || LEXICON.verbs.contains(word) || word == "than");
        let counts = next.is_empty()
            || next.starts_with("no_")
            || WORDING.after_a_count.has(next)
            || LEXICON.role(next).is_some();
        let forbids = before.and_then(Token::word) == Some("you")
            || tokens.get(at + 3).and_then(Token::word).is_some_and(|verb| LEXICON.is_past(verb));
        let plain = match tokens[at].word() {
            Some("a" | "an") if follows_a_sum => Token::Word("per".to_owned()),
            Some("a" | "an") if follows_grammar && WORDING.periods.has(next) => Token::Number("1".to_owned()),
            // With a comma or a second number, `while` only contrasts.
            Some("while") if before.and_then(Token::word).is_some() && !tokens[at..].iter().any(is_number) => {
                Token::Word("when".to_owned())
            }
            Some("once") if at == 0 || !counts => Token::Word("when".to_owned()),
            // `may not fade` doubts, whereas `may not be returned` forbids.
            Some("may" | "might") if next == "not" && !forbids => Token::Word("perhaps".to_owned()),
            Some("a" | "an") if follows_a_unit => Token::Word("per".to_owned()),
            Some("to") if at == 0 && has_comma => Token::Word("for".to_owned()),
            _ => continue,
        };
        tokens[at] = plain;
    }
}

pub(super) fn parts(glossed: &Glossed) -> Vec<Part> {
    let mut parts = read(glossed);
    let has_sum = parts.iter().filter_map(Part::quantity).any(|sum| sum.measure() == Measure::Money);
    let is_timed = parts.iter().any(tells_a_time);
    for at in 0..parts.len() {
        let is_subject = parts.get(at + 1).is_some_and(is_verb);
        let goes_on = parts.get(at + 1).is_some_and(|next| next.word().is_some() || is_preposition(next));
        if parts[at].word().is_some_and(|word| word.meaning == "minimum") {
            bind(&mut parts[at..], Bound::AtLeast);
        } else if parts[at].role() == Some(Role::AtMost) && goes_on {
            bind(&mut parts[at..], Bound::AtMost);
        }
        let gives_money_back = returns_money(&parts, at, glossed.verb_last);
        let Part::Word(word) = &mut parts[at] else { continue };
        // `lagane ka`, `dene par`: inside a clause these are no light verbs.
        if glossed.verb_last && goes_on && ["take", "give"].contains(&word.written.as_str()) {
            word.written = format!("{}ing", word.written.trim_end_matches('e'));
        }
        // `Seat covers take 8 days`: before a verb it is a noun, which only the verb's form would hide.
        if is_subject && LEXICON.verbs.contains(&word.written) {
            word.written.truncate(word.written.trim_end_matches('s').len());
        }
        word.meaning = match word.written.as_str() {
            "no_charge" | "no_extra_charge" => "free",
            // What `ships` in 2 days has not arrived by then.
            "ship" | "ships" | "shipped" if is_timed => "dispatch",
            _ if gives_money_back => "refund",
            "price" | "rate" if has_sum => "cost",
            written => verb_last::root(written).filter(|_| glossed.verb_last).unwrap_or(WORDING.same.of(&word.meaning)),
        }
        .to_owned();
    }
    parts
}

/// A deposit or a fee that is `returned` is refunded.
fn returns_money(parts: &[Part], at: usize, verb_last: bool) -> bool {
    let is_verb_or_not = |part: &&Part| part.role().is_some_and(|role| is_verb(part) || role == Role::Not);
    let subject = parts[..at].iter().rev().find(|part| !is_verb_or_not(part)).and_then(Part::word);
    let ends_the_clause = parts[at + 1..].iter().take(1).all(|part| is_verb_or_not(&part));
    parts[at]
        .word()
        .is_some_and(|word| word.written == "returned" || (verb_last && ends_the_clause && word.written == "return"))
        && (verb_last || !parts[..at].iter().any(|part| part.role() == Some(Role::Scope)))
        && subject.is_some_and(|subject| ["cost", "deposit", "advanc"].contains(&subject.meaning.as_str()))
}

fn tells_a_time(part: &Part) -> bool {
    matches!(part.role(), Some(Role::Before | Role::After))
        || part.quantity().is_some_and(|time| matches!(time.measure(), Measure::Duration | Measure::Clock))
        || part.word().is_some_and(|word| word.written.trim_end_matches('s').ends_with("day"))
}

/// In `the minimum order is ₹400`, the bound stands apart from its number.
fn bind(parts: &mut [Part], bound: Bound) {
    if let Some(Part::Quantity(quantity)) = parts.iter_mut().take(5).find(|part| part.quantity().is_some()) {
        quantity.bound.get_or_insert(bound);
    }
}

/// It opens with a verb's plain form: a listed one, or any word straight before its object.
pub(super) fn instructs(parts: &[Part]) -> bool {
    match parts {
        [first, ..] if is_action(first) => true,
        [first @ Part::Word(word), Part::Grammar(Role::Filler | Role::Your), Part::Word(_), ..] => {
            !is_participle(first) && !["s", "ing", "ly"].iter().any(|ending| word.written.ends_with(ending))
        }
        _ => false,
    }
}

fn is_action(part: &Part) -> bool {
    part.word().is_some_and(|word| WORDING.actions.has(word.written.split(' ').next().unwrap_or_default()))
}

/// `Send us a photo` is `you can and must send us a photo`, which either `can` or `must` restates.
pub(super) fn with_its_doer(parts: &[Part]) -> Vec<Part> {
    let (negation, rest) = match parts {
        [Part::Grammar(Role::Be), not @ Part::Grammar(Role::Not), rest @ ..] => (Some(not.clone()), rest),
        [not @ Part::Grammar(Role::Not), rest @ ..] if rest.first().is_some_and(is_action) => (Some(not.clone()), rest),
        _ => (None, parts),
    };
    let goes_on = |part: &&Part| {
        !matches!(part.role(), Some(Role::If | Role::Unless | Role::Before | Role::After | Role::Which | Role::But))
    };
    let phrase: Vec<&Part> = rest.iter().skip(1).take_while(goes_on).collect();
    let is_listed = |part: &Part| matches!(part.role(), Some(Role::Or | Role::Example | Role::Which));
    let next_clause = phrase.windows(2).position(|two| {
        matches!(two, [Part::Grammar(Role::And), Part::Grammar(Role::We | Role::You | Role::It)])
            || matches!(two, [Part::Mark(',' | ';'), Part::Grammar(_)] if !is_verb(two[1]) && !is_listed(two[1]))
    });
    let has_other_verb = phrase[..next_clause.unwrap_or(phrase.len())].iter().any(|part| is_verb(part));
    if !instructs(rest) || has_other_verb {
        return parts.to_vec();
    }
    [Role::You, Role::May, Role::Must].map(Part::Grammar).into_iter().chain(negation).chain(rest.to_vec()).collect()
}
