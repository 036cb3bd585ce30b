//! Puts text into English words, one for one, with the files in `glossaries/`.

use super::{
    lexicon::LEXICON,
    mending::is_a_word,
    tokens::{Token, spaced, tokens},
};
use domain::language::Language;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use std::{
    collections::{BTreeMap, HashMap},
    fmt,
    sync::LazyLock,
};
use unicode_normalization::UnicodeNormalization;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/glossaries");
static GLOSSARIES: LazyLock<Vec<Glossary>> = LazyLock::new(|| FILES.files().map(Glossary::load).collect());

const MAX_PHRASE_WORDS: usize = 3;

/// Text in English words. Words that no glossary knows stay as they were.
pub(crate) struct Glossed {
    pub language: Language,
    /// The language puts its verb last, and its prepositions after their nouns.
    pub verb_last: bool,
    pub tokens: Vec<Token>,
}

impl fmt::Display for Glossed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spaced(&self.tokens))
    }
}

/// What decides how a text is read, for the key of anything stored that was made from one.
pub(crate) fn glossary_bytes() -> impl Iterator<Item = &'static [u8]> {
    let code: [&[u8]; 7] = [
        include_bytes!("glossary.rs"),
        include_bytes!("lexicon.rs"),
        include_bytes!("mending.rs"),
        include_bytes!("reading.rs"),
        include_bytes!("sound.rs"),
        include_bytes!("spelling.rs"),
        include_bytes!("tokens.rs"),
    ];
    FILES.files().map(include_dir::File::contents).chain(code)
}

pub(crate) fn gloss(text: &str) -> Glossed {
    gloss_as(text, &Language::english())
}

/// `likely` settles a text whose own words could be either language.
pub(crate) fn gloss_as(text: &str, likely: &Language) -> Glossed {
    let tokens = tokens(text);
    let (english, foreign): (Vec<_>, Vec<_>) = GLOSSARIES.iter().partition(|each| each.language == Language::english());
    let words = || tokens.iter().filter_map(Token::word);
    let unknown: Vec<&str> = words().filter(|word| !LEXICON.knows(word) && english[0].exact(word).is_none()).collect();
    let mut used: Vec<(usize, &Glossary)> = foreign
        .into_iter()
        .map(|glossary| (unknown.iter().filter(|word| glossary.respelt(word).is_some()).count(), glossary))
        .filter(|(count, _)| *count > 0)
        .collect();
    used.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let main = used.first().filter(|(count, glossary)| {
        let english_grammar = words().filter(|word| LEXICON.role(word).is_some() && glossary.exact(word).is_none());
        count + usize::from(glossary.language == *likely) > english_grammar.count()
    });
    let (main, others) = main.map_or((english[0], &[][..]), |(_, main)| (*main, &used[..]));
    let glossaries: Vec<&Glossary> = others.iter().map(|(_, glossary)| *glossary).chain(english).collect();
    Glossed { language: main.language.clone(), verb_last: main.verb_last, tokens: translate(&tokens, &glossaries) }
}

/// For a text that is known to be English.
pub(crate) fn gloss_english(text: &str) -> Glossed {
    let language = Language::english();
    Glossed { tokens: translate(&tokens(text), Glossary::of(&language).as_slice()), language, verb_last: false }
}

fn translate(tokens: &[Token], glossaries: &[&Glossary]) -> Vec<Token> {
    let mut english = Vec::new();
    let mut rest = tokens;
    while let Some(first) = rest.first() {
        let words: Vec<&str> = rest.iter().take(MAX_PHRASE_WORDS).map_while(Token::word).collect();
        let found = (1..=words.len()).rev().find_map(|length| {
            let phrase = words[..length].join("_");
            glossaries.iter().find_map(|glossary| glossary.meaning(&phrase)).map(|meaning| (length, meaning))
        });
        match (found, first) {
            (Some((_, meaning)), _) => english.extend_from_slice(meaning),
            (None, Token::Word(word)) => english.push(Token::Word(word.trim_end_matches("'s").to_owned())),
            (None, other) => english.push(other.clone()),
        }
        rest = &rest[found.map_or(1, |(length, _)| length)..];
    }
    english
}

#[derive(Deserialize)]
struct File {
    name: String,
    #[serde(default)]
    probes: Vec<(String, String)>,
    #[serde(default)]
    verb_last: bool,
    #[serde(default)]
    folds: Vec<(String, String)>,
    #[serde(default)]
    endings: BTreeMap<String, String>,
    words: BTreeMap<String, String>,
}

pub(crate) struct Glossary {
    /// The language as a prompt names it.
    pub name: String,
    /// English sentences with their translations.
    pub probes: Vec<(String, String)>,
    language: Language,
    verb_last: bool,
    folds: Vec<(String, String)>,
    as_written: HashMap<String, Vec<Token>>,
    folded: HashMap<String, Vec<Token>>,
    /// By spelling without the short `a`, which typists of Hinglish leave out.
    clipped: HashMap<String, Vec<Token>>,
}

impl Glossary {
    pub(crate) fn of(language: &Language) -> Option<&'static Self> {
        GLOSSARIES.iter().find(|glossary| glossary.language == *language)
    }

    fn load(source: &include_dir::File) -> Self {
        let file: File = toml::from_slice(source.contents()).expect("the shipped glossaries are valid");
        let listed =
            file.words.iter().flat_map(|(english, list)| list.split_whitespace().map(move |word| (word, english)));
        let (roots, whole): (Vec<_>, Vec<_>) = listed.partition(|(word, _)| word.ends_with('-'));
        let mut entries: Vec<_> = whole.into_iter().map(|(word, english)| (word.to_owned(), tokens(english))).collect();
        for (tense, endings) in &file.endings {
            for (root, english) in &roots {
                let meaning = tokens(&format!("{tense} {english}"));
                let forms = endings.split_whitespace().map(|ending| format!("{root}{ending}").replace('-', ""));
                entries.extend(forms.map(|form| (form, meaning.clone())));
            }
        }
        let mut glossary = Self {
            language: Language::new(&source.path().file_stem().unwrap_or_default().to_string_lossy()),
            name: file.name,
            probes: file.probes,
            verb_last: file.verb_last,
            folds: file.folds,
            as_written: HashMap::new(),
            folded: HashMap::new(),
            clipped: HashMap::new(),
        };
        // In reverse, so that a word listed whole wins over a verb's form.
        for (word, meaning) in entries.into_iter().rev() {
            let word: String = word.nfkc().collect();
            if !glossary.folds.is_empty() {
                let folded = glossary.fold(&word);
                glossary.clipped.insert(clip(&folded), meaning.clone());
                glossary.folded.insert(folded, meaning.clone());
            }
            glossary.as_written.insert(word, meaning);
        }
        glossary
    }

    fn fold(&self, word: &str) -> String {
        let folded = self.folds.iter().fold(word.to_owned(), |word, (from, to)| word.replace(from, to));
        let mut letters: Vec<char> = folded.chars().collect();
        letters.dedup();
        letters.into_iter().collect()
    }

    fn exact(&self, phrase: &str) -> Option<&[Token]> {
        self.as_written.get(phrase).map(Vec::as_slice)
    }

    fn respelt(&self, phrase: &str) -> Option<&[Token]> {
        self.exact(phrase).or_else(|| self.folded.get(&self.loosely(phrase)?).map(Vec::as_slice))
    }

    fn meaning(&self, phrase: &str) -> Option<&[Token]> {
        self.respelt(phrase).or_else(|| self.clipped.get(&clip(&self.loosely(phrase)?)).map(Vec::as_slice))
    }

    /// `None` for an English word, which is taken for this language's only when it is listed just so.
    fn loosely(&self, phrase: &str) -> Option<String> {
        (!self.folds.is_empty() && !is_a_word(phrase)).then(|| self.fold(phrase))
    }
}

fn clip(word: &str) -> String {
    let inside = |at: usize| at > 0 && at + 1 < word.len();
    word.char_indices().filter(|&(at, letter)| letter != 'a' || !inside(at)).map(|(_, letter)| letter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glossed(text: &str) -> (String, String) {
        let glossed = gloss(text);
        (glossed.language.to_string(), glossed.to_string())
    }

    #[test]
    fn spelling_variants_of_hinglish_mean_the_same() {
        for text in ["paise wapas kab milenge", "paise vaapas kb milenge", "pese waapis kab milengey"] {
            let (language, english) = glossed(text);
            assert_eq!(language, "hi-Latn");
            assert!(english.starts_with("refund when"), "{text}: {english}");
        }
    }

    #[test]
    fn hindi_is_read_with_or_without_its_dots_and_long_vowels() {
        assert_eq!(glossed("ख़राब ईयरफ़ोन"), ("hi".into(), "faulty earphones".into()));
        assert_eq!(glossed("खराब इयरफोन"), ("hi".into(), "faulty earphones".into()));
    }

    #[test]
    fn english_words_that_hinglish_shares_stay_english() {
        assert_eq!(glossed("do I pay for the return?"), ("en".into(), "do i pay for the return ?".into()));
        for text in ["is the refund done", "eye test fee", "yoga mat thickness", "the bar stool", "bike sizing"] {
            assert_eq!(glossed(text), ("en".into(), text.into()));
        }
        assert_eq!(glossed("yoga mat kharab hai").1, "yoga mat faulty is");
    }
}
