//! The `words-` lists of the locale files. They help to pick numbers and names out of a message, never its intent.

use super::tokens::split;
use crate::locale::Locale;
use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

static LISTS: LazyLock<HashMap<&'static str, HashSet<String>>> = LazyLock::new(|| {
    let mut lists: HashMap<_, HashSet<_>> = HashMap::new();
    for locale in Locale::all() {
        for key in locale.keys().filter(|key| key.starts_with("words-")) {
            lists.entry(key).or_default().extend(locale.say(key, &[]).split(',').map(|entry| split(entry).join(" ")));
        }
    }
    lists
});

/// One list, over all languages: customers mix them freely.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Words(&'static str);

impl Words {
    pub const YES: Words = Words("words-yes");
    pub const NO: Words = Words("words-no");
    pub const OK: Words = Words("words-ok");
    pub const ORDER: Words = Words("words-order");
    pub const OTHER_NUMBER: Words = Words("words-other-number");
    pub const UNIT: Words = Words("words-unit");
    pub const CURRENCY: Words = Words("words-currency");
    pub const ASKING: Words = Words("words-asking");
    pub const BACK: Words = Words("words-back");
    pub const ONLY: Words = Words("words-only");
    pub const PRICE_BEFORE: Words = Words("words-price-before");
    pub const PRICE_AFTER: Words = Words("words-price-after");
    pub const VAGUE_SUM: Words = Words("words-vague-sum");
    pub const COUNTS: [Words; 3] = [Words("words-one"), Words("words-two"), Words("words-three")];
    pub const ALL_UNITS: Words = Words("words-all-units");
    pub const EVERYTHING: Words = Words("words-everything");
    pub const FULL: Words = Words("words-full");
    pub const MONTH: Words = Words("words-month");
    pub const NOT: Words = Words("words-not");
    pub const AND: Words = Words("words-and");
    pub const TURN: Words = Words("words-turn");
    pub const EXCEPT: Words = Words("words-except");
    pub const PRAISE: Words = Words("words-praise");
    pub const LATEST: Words = Words("words-latest");
    pub const EARLIEST: Words = Words("words-earliest");
    pub const MY: Words = Words("words-my");
    pub const GENERIC: Words = Words("words-generic");

    pub fn has(self, token: &str) -> bool {
        LISTS[self.0].contains(token)
    }

    /// Allows for one slip of the finger in a word of five letters or more.
    pub fn nearly_has(self, token: &str) -> bool {
        LISTS[self.0].iter().any(|word| word.len() >= 5 && strsim::damerau_levenshtein(word, token) <= 1)
    }

    pub fn any_of(self, tokens: &[String]) -> bool {
        tokens.iter().any(|token| self.has(token))
    }
}
