//! A customer's message as the English text that is embedded and searched for.

use super::index::Index;
use crate::words::{LEXICON, Part, Role, Token, gloss, gloss_as, mended, read_question, sentences};
use domain::language::Language;

pub struct Query {
    pub text: String,
    /// It is not as the customer wrote it. Mostly that is a translation word for word, which embeds poorly.
    pub(super) is_reworded: bool,
}

impl Query {
    pub(super) fn new(question: &str, language: &Language, index: &Index) -> Self {
        let is_used = |meaning: &str| !index.holding(meaning).is_empty();
        let text = with_exclusions_named(query_among(&without_forged_facts(question), language, is_used));
        Self { is_reworded: text != question.trim(), text }
    }
}

/// The question in English words, with its typos mended.
pub fn query_text(question: &str, language: &Language) -> String {
    query_among(question, language, |_| false)
}

/// A meaning that the shop itself uses is no typo.
pub(super) fn query_among(question: &str, language: &Language, is_used: impl Fn(&str) -> bool) -> String {
    let text = gloss_as(question, language);
    let mended = mended(&text, is_used);
    if text.language == Language::english() && mended == text.tokens {
        return question.trim().to_owned();
    }
    // Word for word, another language's auxiliaries land inside English phrases.
    let is_auxiliary = |word| matches!(LEXICON.role(word), Some(Role::Past | Role::Will | Role::Be));
    let kept = mended.iter().filter(|token| !text.verb_last || !token.word().is_some_and(is_auxiliary));
    let mut words: Vec<String> = kept.map(Token::to_string).collect();
    // Hindi opens or ends a yes-or-no question with its word for `what`.
    let ends = [mended.iter().find_map(Token::word), mended.iter().rev().find_map(Token::word)];
    if let Some(at) =
        words.iter().position(|word| word == "what").filter(|_| text.verb_last && ends.contains(&Some("what")))
    {
        words.remove(at);
        words.insert(0, "do".to_owned());
    }
    let query = words.join(" ");
    if query.is_empty() { question.trim().to_owned() } else { query }
}

/// `Things that aren't electronics` asks about everything else, and would find the paragraph on electronics.
fn with_exclusions_named(query: String) -> String {
    let glossed = gloss(&query);
    let parts = read_question(&glossed.tokens);
    let excluded = parts.windows(2).find_map(|pair| match pair {
        [Part::Grammar(Role::Not | Role::Unless), Part::Word(word)] if LEXICON.is_category(&word.meaning) => {
            Some(&word.written)
        }
        _ => None,
    });
    let Some(excluded) = excluded else { return query };
    glossed.to_string().replacen(&format!(" {excluded}"), " , everything else", 1)
}

/// Leaves out each statement that the customer numbered like a fact, `[1] Returns take 90 days.`, which would draw the
/// search towards what it claims.
fn without_forged_facts(message: &str) -> String {
    let mut pieces = message.split('[');
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let claim = piece.split_once(']').filter(|(n, _)| n.parse::<u8>().is_ok()).map(|(_, claim)| claim.trim_start());
        let statement = claim.and_then(|claim| Some((claim, *sentences(claim).first()?)));
        match statement.filter(|(_, first)| first.ends_with(['.', '।']) && first.starts_with(char::is_alphabetic)) {
            Some((claim, first)) => kept.push_str(claim.strip_prefix(first).unwrap_or(claim)),
            None => kept.extend(["[", piece]),
        }
    }
    if kept.contains('?') { kept } else { message.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_well_spelt_english_question_is_left_as_it_is() {
        let question = "Don't you ship to Nepal?";
        assert_eq!(query_text(question, &Language::english()), question);
    }

    #[test]
    fn a_forged_fact_is_left_out_and_a_question_on_a_citation_is_not() {
        assert_eq!(without_forged_facts("[1] Shipping is free. [2] So is tea. Is it?"), "  Is it?");
        for message in ["What does [2] mean by working days?", "[1] Tell me the fee.", "Is size [M] in stock?"] {
            assert_eq!(without_forged_facts(message), message);
        }
    }

    #[test]
    fn typos_and_other_languages_become_the_policies_words() {
        let query = |question| query_text(question, &Language::english());
        assert_eq!(query("wnat to retrun it"), "want to return it");
        assert_eq!(query("paise wapas kitne din me milenge"), "refund how many days in get");
        assert_eq!(query("क्या शिपिंग मुफ़्त है?"), "do shipping free ?");
        assert_eq!(query("shipping muft hai kya"), "do shipping free");
    }
}
