//! What `wording.toml` says of the wordings that mean the same.

use crate::words::{LEXICON, Token, Word, tokens};
use serde::Deserialize;
use std::{
    collections::{BTreeMap, HashMap},
    sync::LazyLock,
};

pub(super) static WORDING: LazyLock<Wording> =
    LazyLock::new(|| toml::from_str(include_str!("wording.toml")).expect("the shipped wordings are valid"));

#[derive(Deserialize)]
pub(super) struct Wording {
    pub same: Synonyms,
    pub actions: List,
    pub either_voice: List,
    pub payouts: List,
    pub dues: List,
    pub tenders: List,
    pub periods: List,
    pub after_a_count: List,
    pub means: List,
    pub kinds: List,
    pub trades: List,
    pub motives: List,
    pub customers_do: List,
    pub shops_do: List,
    pub written: Rewrites,
    pub english: Rewrites,
    pub verb_last: VerbLast,
}

#[derive(Deserialize)]
pub(super) struct VerbLast {
    pub ifs: List,
    pub thens: List,
    pub buts: List,
    pub infinitives: List,
    pub not_infinitives: List,
    pub obliging: List,
    pub imperatives: List,
    pub not_imperatives: List,
    pub passives: List,
    pub future_passives: List,
    pub to_you: List,
    pub endings: List,
    pub written: Rewrites,
    pub glossed: Rewrites,
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub(super) struct List(Vec<String>);

impl From<String> for List {
    fn from(list: String) -> Self {
        Self(tokens(&list).iter().map(Token::to_string).collect())
    }
}

impl List {
    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.0.iter().any(|listed| listed == word)
    }

    pub(super) fn has_ending_of(&self, word: &str) -> bool {
        self.0.iter().any(|ending| word.ends_with(ending))
    }

    pub(super) fn has_meaning_of(&self, word: &str) -> bool {
        let meaning = LEXICON.meaning(word);
        self.0.iter().any(|listed| LEXICON.meaning(listed) == meaning)
    }

    pub(super) fn means(&self, word: &Word) -> bool {
        self.0.iter().any(|listed| WORDING.same.of(&LEXICON.meaning(listed)) == word.meaning)
    }
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub(super) struct Synonyms(HashMap<String, String>);

impl From<String> for Synonyms {
    fn from(lines: String) -> Self {
        let mut same = HashMap::new();
        for line in lines.lines() {
            let meanings: Vec<String> = line.split_whitespace().map(|word| LEXICON.meaning(word)).collect();
            same.extend(meanings.iter().map(|each| (each.clone(), meanings[0].clone())));
        }
        Self(same)
    }
}

impl Synonyms {
    /// The check's name for one of the lexicon's meanings.
    pub(super) fn of<'a>(&'a self, meaning: &'a str) -> &'a str {
        self.0.get(meaning).map_or(meaning, String::as_str)
    }
}

/// Phrases with what stands for them, the longest first.
#[derive(Deserialize)]
#[serde(from = "BTreeMap<String, String>")]
pub(super) struct Rewrites(Vec<(Vec<Token>, Vec<Token>)>);

impl From<BTreeMap<String, String>> for Rewrites {
    fn from(table: BTreeMap<String, String>) -> Self {
        let mut rewrites = Vec::new();
        for (plain, phrases) in &table {
            // On the left, `_` makes one word of a phrase.
            let whole = |word: &str| if word.contains('_') { vec![Token::Word(word.to_owned())] } else { tokens(word) };
            let plain: Vec<Token> = plain.split_whitespace().flat_map(whole).collect();
            rewrites
                .extend(phrases.split_whitespace().map(|phrase| (tokens(&phrase.replace('_', " ")), plain.clone())));
        }
        rewrites.sort_by_key(|(phrase, _)| (std::cmp::Reverse(phrase.len()), phrase.contains(&Token::Mark('*'))));
        Self(rewrites)
    }
}

impl Rewrites {
    pub(super) fn apply(&self, mut rest: &[Token]) -> Vec<Token> {
        let mut rewritten = Vec::new();
        while !rest.is_empty() {
            let fits = |phrase: &[Token]| {
                phrase.len() <= rest.len()
                    && phrase.iter().zip(rest).all(|(wanted, token)| wanted == token || stands_for(wanted, token))
            };
            let found = self.0.iter().find(|(phrase, _)| fits(phrase));
            let (phrase, plain) = found.map_or((&[][..], &rest[..1]), |(phrase, plain)| (phrase, plain));
            let matched = |wanted: &Token| {
                phrase.iter().zip(rest).find(|(listed, token)| *listed == wanted && stands_for(wanted, token))
            };
            rewritten.extend(plain.iter().map(|token| matched(token).map_or(token, |(_, matched)| matched).clone()));
            rest = &rest[phrase.len().max(1)..];
        }
        rewritten
    }
}

fn stands_for(wildcard: &Token, token: &Token) -> bool {
    matches!((wildcard, token), (Token::Mark('#'), Token::Number(_)) | (Token::Mark('*'), Token::Word(_)))
}
