//! Spells out what Hindi and Hinglish say by a verb's form, which a word-for-word gloss would lose.

use super::wording::WORDING;
use crate::words::{LEXICON, Role, Token, is_a_word};

const MIN_ROOT_CHARS: usize = 3;
/// Stands for the passive's `jata` until the text is glossed.
const PASSIVE: &str = "passively";
/// Stands for `aapko`, which names the doer of a duty and otherwise only who gets something.
const TO_YOU: &str = "addressee";

fn word(text: &str) -> Token {
    Token::Word(text.to_owned())
}

/// English words put in here pass through the glossary unchanged.
pub(super) fn spelt_out(written: &[Token]) -> Vec<Token> {
    let lists = &WORDING.verb_last;
    let written = lists.written.apply(written);
    let last_word = written.iter().rposition(|token| token.word().is_some());
    let mut spelt: Vec<Token> = Vec::new();
    let mut clause = 0;
    for (at, token) in written.iter().enumerate() {
        let text = token.word().unwrap_or_default();
        let before = at.checked_sub(1).and_then(|before| written[before].word()).unwrap_or_default();
        let follows_infinitive = lists.infinitives.has_ending_of(before) && !lists.not_infinitives.has(before);
        if lists.thens.has(text) && spelt.len() > clause + 1 {
            // `X ho to Y` needs no `agar`.
            let opening = (clause..spelt.len()).find(|&at| spelt[at].word().is_some_and(|word| lists.ifs.has(word)));
            let opening = opening.map_or_else(|| word("agar"), |at| spelt.remove(at));
            spelt.insert(clause, opening);
            spelt.pop_if(|last| *last == Token::Mark(','));
            spelt.push(Token::Mark(','));
        } else if lists.obliging.has(text) && follows_infinitive {
            spelt.push(word("chahiye"));
        } else if lists.passives.has(text) {
            spelt.push(word(PASSIVE));
        } else if lists.future_passives.has(text) {
            spelt.extend([word(PASSIVE), word("hoga")]);
        } else if Some(at) == last_word && lists.imperatives.has_ending_of(text) && !lists.not_imperatives.has(text) {
            spelt.extend([token.clone(), word("yourself"), word("sakte"), word("chahiye")]);
        } else if lists.to_you.has(text) {
            spelt.push(word(TO_YOU));
        } else {
            spelt.push(token.clone());
        }
        let after_verdict = at < 2 && *token == Token::Mark(',');
        if lists.buts.has(text) || *token == Token::Mark(';') || after_verdict {
            clause = spelt.len();
        }
    }
    spelt
}

/// A past form tells of no deed in a passive (`bheja jata hai`) or before its noun (`tooti hui bottle`).
pub(super) fn without_participles(glossed: &[Token]) -> Vec<Token> {
    let text = |at: usize| glossed.get(at).and_then(Token::word);
    let role = |at: usize| text(at).and_then(|word| LEXICON.role(word));
    let is_content = |at: usize| text(at).is_some() && role(at).is_none();
    let is_passive =
        |at: usize| text(at) == Some(PASSIVE) || (role(at) == Some(Role::Not) && text(at + 1) == Some(PASSIVE));
    let is_dropped = |at: usize| match text(at) {
        Some(PASSIVE) => true,
        Some(TO_YOU) => (at..glossed.len()).all(|at| role(at) != Some(Role::Must)),
        Some("been") => {
            is_content(at + 1) || is_passive(at + 1) || (text(at + 1) == Some("been") && is_content(at + 2))
        }
        Some("did") => is_content(at + 2) || is_passive(at + 2) || (text(at + 2) == Some("been") && is_content(at + 3)),
        _ => false,
    };
    let plain = |at: usize| if text(at) == Some(TO_YOU) { word("you") } else { glossed[at].clone() };
    let kept: Vec<Token> = (0..glossed.len()).filter(|&at| !is_dropped(at)).map(plain).collect();
    WORDING.verb_last.glossed.apply(&kept)
}

/// A word that no glossary knows, without its ending: `peesa` and `peeste` are one verb.
pub(super) fn root(word: &str) -> Option<&str> {
    let roots = WORDING.verb_last.endings.iter().filter_map(|ending| word.strip_suffix(ending));
    roots.filter(|root| root.chars().count() >= MIN_ROOT_CHARS && !is_a_word(word)).min_by_key(|root| root.len())
}
