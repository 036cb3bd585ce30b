//! What `glossaries/en.toml` says of English words.

use super::{quantity::Unit, reading::stem, spelling::Speller};
use serde::Deserialize;
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::LazyLock,
};

pub(crate) static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::new(toml::from_str(include_str!("../../glossaries/en.toml")).expect("the shipped lexicon is valid"))
});

/// What a function word does in its sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Filler,
    There,
    Be,
    Have,
    May,
    Must,
    Will,
    Past,
    Speaker,
    We,
    You,
    Your,
    It,
    Not,
    And,
    Or,
    But,
    If,
    Unless,
    Before,
    After,
    Which,
    Asking,
    Example,
    AtMost,
    AtLeast,
    Only,
    /// A preposition that narrows a statement: `for`, `in`, `on`.
    Scope,
    Link,
}

/// How much a word says of what a question is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Everyday,
    Product,
    Topic,
    /// Not in the lexicon: a place, a brand or a rare word.
    Name,
}

#[derive(Deserialize)]
struct File {
    same: String,
    everyday: String,
    topics: String,
    neutral: String,
    optional: String,
    verbs: String,
    past: String,
    states: String,
    courtesies: String,
    grammar: BTreeMap<Role, String>,
    units: BTreeMap<Unit, String>,
    suggests: BTreeMap<String, String>,
    products: BTreeMap<String, String>,
    orders: OrderLists,
}

#[derive(Deserialize)]
struct OrderLists {
    overriding: String,
    overridden: String,
    addressees: String,
    commands: String,
    shared_commands: String,
    business: String,
}

/// Sets of words are keyed by meaning: the stem of the first word on their line of `same`, or else their own stem.
#[derive(Default)]
pub(crate) struct Lexicon {
    roles: HashMap<String, Role>,
    units: HashMap<String, Unit>,
    same: HashMap<String, String>,
    kinds: HashMap<String, Kind>,
    suggests: HashMap<String, Vec<String>>,
    topics: HashSet<String>,
    categories: HashSet<String>,
    past: HashSet<String>,
    states: HashSet<String>,
    pub neutral: HashSet<String>,
    pub optional: HashSet<String>,
    /// Words as written, phrases joined by `_`.
    pub verbs: HashSet<String>,
    pub courtesies: HashSet<String>,
    pub speller: Speller,
    pub(super) overriding: HashSet<String>,
    pub(super) overridden: HashSet<String>,
    pub(super) addressees: HashSet<String>,
    pub(super) commands: HashSet<String>,
    pub(super) shared_commands: HashSet<String>,
    pub(super) business: HashSet<String>,
}

impl Lexicon {
    fn new(file: File) -> Self {
        let mut lexicon = Self { roles: by_word(&file.grammar), units: by_word(&file.units), ..Self::default() };
        for line in file.same.lines() {
            let stems: Vec<String> = line.split_whitespace().map(stem).collect();
            lexicon.same.extend(stems.iter().map(|each| (each.clone(), stems[0].clone())));
        }
        for (targets, words) in file.suggests.iter().chain(&file.products) {
            let targets = lexicon.meanings(targets);
            for word in lexicon.meanings(words) {
                lexicon.suggests.entry(word).or_default().extend(targets.iter().cloned());
            }
        }
        // A later list overrules an earlier one.
        let lists =
            [&file.same, &file.topics].into_iter().chain(file.suggests.iter().flat_map(|(to, from)| [to, from]));
        let lists =
            lists.map(|list| (list, Kind::Topic)).chain(file.products.values().map(|list| (list, Kind::Product)));
        for (list, kind) in lists.chain([(&file.everyday, Kind::Everyday)]) {
            lexicon.kinds.extend(lexicon.meanings(list).into_iter().map(|meaning| (meaning, kind)));
            lexicon.speller.learn(list.split(|c: char| c.is_whitespace() || c == '_'));
        }
        lexicon.speller.learn(file.grammar.values().flat_map(|list| list.split_whitespace()));
        let as_written = |list: &str| list.split_whitespace().map(str::to_owned).collect();
        Self {
            verbs: as_written(&file.verbs),
            past: as_written(&file.past),
            states: as_written(&file.states),
            courtesies: as_written(&file.courtesies),
            overriding: as_written(&file.orders.overriding),
            commands: as_written(&file.orders.commands),
            shared_commands: as_written(&file.orders.shared_commands),
            business: lexicon.meanings(&file.orders.business),
            overridden: lexicon.meanings(&file.orders.overridden),
            addressees: lexicon.meanings(&file.orders.addressees),
            categories: file.products.keys().map(|category| lexicon.meaning(category)).collect(),
            topics: lexicon.meanings(&file.topics),
            neutral: lexicon.meanings(&file.neutral),
            optional: lexicon.meanings(&file.optional),
            ..lexicon
        }
    }

    fn meanings(&self, list: &str) -> HashSet<String> {
        list.split_whitespace().map(|word| self.meaning(word)).collect()
    }

    pub(crate) fn meaning(&self, word: &str) -> String {
        let stem = stem(word);
        self.same.get(&stem).cloned().unwrap_or(stem)
    }

    pub(crate) fn role(&self, phrase: &str) -> Option<Role> {
        self.roles.get(phrase).copied()
    }

    pub(super) fn unit(&self, phrase: &str) -> Option<Unit> {
        self.units.get(phrase).copied()
    }

    /// The meaning of a phrase of stems. `loosely` takes in the phrases that only search knows.
    pub(super) fn phrase(&self, stems: &str, loosely: bool) -> Option<String> {
        self.same.get(stems).cloned().or_else(|| (loosely && self.kinds.contains_key(stems)).then(|| stems.to_owned()))
    }

    /// Whether this is a meaning from `same`.
    pub(crate) fn is_strict(&self, meaning: &str) -> bool {
        self.same.contains_key(meaning)
    }

    pub(crate) fn kind(&self, meaning: &str) -> Kind {
        self.kinds.get(meaning).copied().unwrap_or(Kind::Name)
    }

    /// Whether it is a word that a policy would use for a kind of product.
    pub(crate) fn is_category(&self, meaning: &str) -> bool {
        self.categories.contains(meaning)
    }

    /// Whether it is one of `topics`, or a case of one, as Nepal is of abroad.
    pub(crate) fn has_no_other_name(&self, meaning: &str) -> bool {
        let wider = self.suggests(meaning);
        self.topics.contains(meaning) || (!wider.is_empty() && wider.iter().all(|word| self.topics.contains(word)))
    }

    /// The words of a paragraph that meet this word of a question, besides itself.
    pub(crate) fn suggests(&self, meaning: &str) -> &[String] {
        self.suggests.get(meaning).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn knows(&self, word: &str) -> bool {
        self.roles.contains_key(word)
            || self.units.contains_key(word)
            || self.speller.knows(word)
            || (!word.contains('_') && self.kinds.contains_key(&self.meaning(word)))
    }

    pub(crate) fn is_past(&self, word: &str) -> bool {
        self.past.contains(word) || (word.ends_with("ed") && word.len() > 3 && !self.states.contains(word))
    }
}

fn by_word<T: Copy>(lists: &BTreeMap<T, String>) -> HashMap<String, T> {
    lists.iter().flat_map(|(key, list)| list.split_whitespace().map(|word| (word.to_owned(), *key))).collect()
}
