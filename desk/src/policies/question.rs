//! A question as the terms that an answer should hold.

use super::{index::Index, terms::measure_term};
use crate::words::{
    Kind, LEXICON, Measure, Part, Role, Token, gloss, gloss_as, is_a_word, mended, read_question, sentences,
};
use domain::language::Language;

/// Search reads this many of a message's distinct words, which bounds its work.
const MAX_TERMS: usize = 64;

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
pub(super) fn with_exclusions_named(query: String) -> String {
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
pub(super) fn without_forged_facts(message: &str) -> String {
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

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Term {
    pub meaning: String,
    pub kind: Kind,
    /// Several words with one strict meaning, such as `pay on arrival`, which seldom match by chance.
    pub is_phrase: bool,
    /// From a sentence that only leads up to the question.
    pub background: bool,
}

#[derive(Debug)]
pub(crate) struct Question {
    pub terms: Vec<Term>,
    pub(super) wants_yes_or_no: bool,
    /// It asks only what, how, why, where or which.
    pub(super) is_open: bool,
}

impl Term {
    /// The terms of a paragraph that meet this one, itself first.
    pub(crate) fn met_by(&self) -> impl Iterator<Item = &str> {
        [&self.meaning].into_iter().chain(LEXICON.suggests(&self.meaning)).map(String::as_str)
    }

    /// What the term counts for, before its rarity.
    pub(crate) fn weight(&self) -> f32 {
        let weight = match self.kind {
            Kind::Everyday => 0.35,
            Kind::Product => 0.85,
            Kind::Topic | Kind::Name => 1.0,
        };
        if self.background { weight * 0.7 } else { weight }
    }
}

impl Question {
    /// Also mends typos of the shop's own words.
    pub(super) fn new(query: &str, index: &Index) -> Self {
        let mut question = Self::parse(query, |typed| {
            let is_unknown = !is_a_word(typed) && index.holding(&LEXICON.meaning(typed)).is_empty();
            is_unknown.then(|| index.speller.correct(typed, |_| 0)).flatten()
        });
        question.terms.truncate(MAX_TERMS);
        question
    }

    /// `used` holds the terms of the paragraphs that it is put to.
    pub(crate) fn read(question: &str, language: &Language, used: &[String]) -> Self {
        Self::parse(&query_among(question, language, |meaning| used.iter().any(|term| term == meaning)), |_| None)
    }

    fn parse(query: &str, correct: impl Fn(&str) -> Option<String>) -> Self {
        let sentences: Vec<Vec<Part>> =
            sentences(query).iter().map(|text| read_question(&gloss(text).tokens)).collect();
        let any_asks = sentences.iter().any(|parts| asks(parts));
        let is_closed = |parts: &Vec<Part>| matches!(parts[..], [Part::Grammar(Role::Be | Role::May | Role::Will), ..]);
        let opens = |parts: &Vec<Part>| matches!(parts[..], [Part::Grammar(Role::Asking | Role::Which), ..]);
        let wants_yes_or_no = sentences.iter().any(is_closed);
        let mut question =
            Self { terms: Vec::new(), wants_yes_or_no, is_open: !wants_yes_or_no && sentences.iter().any(opens) };
        for parts in &sentences {
            let background = any_asks && !asks(parts);
            let mut add = |meaning: String, kind: Option<Kind>| {
                let kind = kind.unwrap_or_else(|| LEXICON.kind(&meaning));
                let mut words = parts.iter().filter_map(Part::word);
                let is_phrase = LEXICON.is_strict(&meaning)
                    && words.any(|word| word.meaning == meaning && word.written.contains(' '));
                question.add(Term { meaning, kind, is_phrase, background });
            };
            for part in parts {
                match part {
                    Part::Word(word) if LEXICON.kind(&word.meaning) == Kind::Name => match correct(&word.written) {
                        Some(mended) if LEXICON.role(&mended).is_some() => {}
                        Some(mended) => add(LEXICON.meaning(&mended), None),
                        // Too short to name anything: a stray particle, or what a typo left of one.
                        None if word.written.chars().count() < 3 => {}
                        None => add(word.meaning.clone(), None),
                    },
                    Part::Word(word) => {
                        add(word.meaning.clone(), None);
                        // A loose phrase, such as `delivery time`, is also about its words.
                        let within = word.written.split(' ').map(|word| LEXICON.meaning(word));
                        let is_loose = word.meaning.contains('_') && !LEXICON.is_strict(&word.meaning);
                        within
                            .filter(|word| is_loose && LEXICON.kind(word) == Kind::Topic)
                            .for_each(|word| add(word, None));
                    }
                    Part::Grammar(Role::Not)
                        if parts.iter().filter_map(Part::word).any(|word| word.meaning == "home") =>
                    {
                        add(LEXICON.meaning("nobody"), None)
                    }
                    Part::Quantity(quantity) => {
                        let terms = measure_term(quantity.measure()).into_iter().chain([quantity.value.clone()]);
                        terms.for_each(|term| add(term, Some(Kind::Everyday)));
                    }
                    _ => {}
                }
            }
            if let [Part::Grammar(Role::If), Part::Grammar(Role::Will | Role::Be | Role::May), ..] = parts[..] {
                measure_term(Measure::Duration).into_iter().for_each(|term| add(term, Some(Kind::Everyday)));
            }
        }
        question
    }

    fn add(&mut self, term: Term) {
        match self.terms.iter_mut().find(|known| known.meaning == term.meaning) {
            Some(known) => known.background &= term.background,
            None => self.terms.push(term),
        }
    }
}

fn asks(parts: &[Part]) -> bool {
    let opens_a_question = |role| matches!(role, Role::Asking | Role::Be | Role::May | Role::Will | Role::Which);
    parts.contains(&Part::Mark('?')) || parts.first().and_then(Part::role).is_some_and(opens_a_question)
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
