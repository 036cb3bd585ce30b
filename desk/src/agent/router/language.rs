//! Which language a message is in: naive Bayes over its words, learnt from the examples and the locale files.

use super::{shipped_examples, wording};
use domain::language::Language;
use fluent_syntax::ast::{Entry, Expression, Pattern, PatternElement};
use include_dir::{Dir, include_dir};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

static LOCALES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/locales");
static DETECTOR: LazyLock<Detector> = LazyLock::new(|| Detector::learn(shipped_texts()));

/// The share of English words in any language's messages. It keeps "memory foam pillow ka price" Hinglish.
const BORROWED: f64 = 0.2;
/// The share of a message's words that are in no example, and are known only by their spelling.
const UNLISTED: f64 = 0.1;
/// The lead in log odds that English needs. One English word cannot reach it: everybody writes "ok" and "refund".
const ENGLISH_LEAD: f64 = 1.7;
/// Most messages are English, so any other language needs more.
const OTHER_LEAD: f64 = 2.5;
/// A letter's probability in a language that never uses it.
const FOREIGN_LETTER: f64 = 1e-5;
/// No word is longer. Longer ones would only underflow the probabilities.
const MAX_WORD_CHARS: usize = 30;

/// `None` when the text does not tell, as with "4471", "ok" or a script that no language here uses. Needs no model.
pub fn detect_language(text: &str) -> Option<Language> {
    DETECTOR.detect(text)
}

struct Detector(BTreeMap<Language, Vocabulary>);

impl Detector {
    fn learn(texts: impl Iterator<Item = (Language, String)>) -> Self {
        let mut languages = BTreeMap::from([(Language::english(), Vocabulary::default())]);
        for (language, text) in texts {
            let vocabulary = languages.entry(language).or_default();
            words(&wording(&text)).for_each(|word| vocabulary.add(word));
        }
        Self(languages)
    }

    fn detect(&self, text: &str) -> Option<Language> {
        let text = wording(text);
        let english = &self.0[&Language::english()];
        let mut scores: Vec<(&Language, f64)> = self.0.keys().map(|language| (language, 0.0)).collect();
        let distinct: BTreeSet<&str> = words(&text).collect();
        for word in distinct.into_iter().filter(|word| self.0.values().any(|known| known.can_spell(word))) {
            let listed = self.0.values().any(|known| known.count(word) > 0);
            let in_english = english.probability(word);
            for ((_, score), known) in scores.iter_mut().zip(self.0.values()) {
                let evidence = (BORROWED + (1.0 - BORROWED) * known.probability(word) / in_english).ln();
                // A word that was seldom seen may be a name or a misspelling, unless its very script tells.
                *score += match known.count(word) {
                    _ if !english.can_spell(word) => evidence,
                    0 if listed => evidence.min(0.0),
                    0 => evidence.clamp(-1.0, 1.0),
                    count => evidence.min(1.0 + f64::from(count).ln_1p()),
                };
            }
        }
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (best, score) = scores[0];
        let needed = if *best == Language::english() { ENGLISH_LEAD } else { OTHER_LEAD };
        scores.get(1).is_none_or(|second| score - second.1 >= needed).then(|| best.clone())
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(' ').map(|word| word.trim_matches(|c: char| !c.is_alphabetic()));
    words.filter(|word| (1..=MAX_WORD_CHARS).contains(&word.chars().count()))
}

/// One language's words, and the runs of up to three letters that they are spelt with.
#[derive(Default)]
struct Vocabulary {
    words: HashMap<String, u32>,
    total: u32,
    /// By the letters before, padded with `ANY`: how often each letter followed, and how often any did.
    letters: HashMap<[char; 3], u32>,
}

const ANY: char = '*';

impl Vocabulary {
    fn add(&mut self, word: &str) {
        self.total += 1;
        if let Some(count) = self.words.get_mut(word) {
            *count += 1;
            return;
        }
        self.words.insert(word.to_owned(), 1);
        for [a, b, c] in trigrams(word) {
            for run in contexts(a, b).into_iter().flat_map(|[a, b]| [[a, b, c], [a, b, ANY]]) {
                *self.letters.entry(run).or_default() += 1;
            }
        }
    }

    fn count(&self, word: &str) -> u32 {
        self.words.get(word).copied().unwrap_or(0)
    }

    fn can_spell(&self, word: &str) -> bool {
        word.chars().any(|c| self.letters.contains_key(&[ANY, ANY, c]))
    }

    fn probability(&self, word: &str) -> f64 {
        let listed = f64::from(self.count(word)) / f64::from(self.total.max(1));
        let spelt: f64 = trigrams(word).into_iter().map(|trigram| self.letter_probability(trigram)).product();
        (1.0 - UNLISTED) * listed + UNLISTED * spelt
    }

    /// Of `c` after `a` and `b`. A context that was seldom seen leans on the shorter one.
    fn letter_probability(&self, [a, b, c]: [char; 3]) -> f64 {
        const LEAN: f64 = 10.0;
        let count = |run| f64::from(self.letters.get(&run).copied().unwrap_or(0));
        let refine = |shorter, [a, b]: [char; 2]| (count([a, b, c]) + LEAN * shorter) / (count([a, b, ANY]) + LEAN);
        contexts(a, b).into_iter().fold(0.0, refine).max(FOREIGN_LETTER)
    }
}

/// Shortest first.
fn contexts(a: char, b: char) -> [[char; 2]; 3] {
    [[ANY, ANY], [ANY, b], [a, b]]
}

fn trigrams(word: &str) -> Vec<[char; 3]> {
    format!("  {word} ").chars().collect::<Vec<_>>().array_windows().copied().collect()
}

fn shipped_texts() -> impl Iterator<Item = (Language, String)> {
    let locales = LOCALES.files().filter_map(|file| {
        let tag = file.path().to_str()?.strip_suffix(".ftl")?;
        Some(sentences(file.contents_utf8()?).into_iter().map(|text| (Language::new(tag), text)))
    });
    shipped_examples().into_iter().map(|example| (example.language, example.text)).chain(locales.flatten())
}

/// What a locale file says to customers, without its keys, variables and comments, which are English in every file.
fn sentences(locale: &str) -> Vec<String> {
    let resource = fluent_syntax::parser::parse_runtime(locale).unwrap_or_else(|(readable, _)| readable);
    let messages = resource.body.iter().filter_map(|entry| match entry {
        Entry::Message(message) => Some(message),
        _ => None,
    });
    let patterns = messages.flat_map(|m| m.value.iter().chain(m.attributes.iter().map(|attribute| &attribute.value)));
    patterns.flat_map(texts_of).collect()
}

fn texts_of(pattern: &Pattern<&str>) -> Vec<String> {
    let texts = pattern.elements.iter().flat_map(|element| match element {
        PatternElement::TextElement { value } => vec![value.to_string()],
        PatternElement::Placeable { expression: Expression::Select { variants, .. } } => {
            variants.iter().flat_map(|variant| texts_of(&variant.value)).collect()
        }
        PatternElement::Placeable { .. } => Vec::new(),
    });
    texts.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_all(expected: Option<&str>, texts: &[&str]) {
        let expected = expected.map(Language::new);
        let wrong: Vec<_> =
            texts.iter().map(|text| (text, detect_language(text))).filter(|t| t.1 != expected).collect();
        assert_eq!(wrong, []);
    }

    #[test]
    fn english_stays_english_with_words_that_hindi_shares() {
        assert_all(
            Some("en"),
            &["do I pay for the return?", "is the main zip hard to do up", "do you sell a kurta for me"],
        );
    }

    #[test]
    fn misspelt_english_is_english() {
        assert_all(Some("en"), &["wnat to retrun it", "wher is my pakage", "i recieved teh wrnog shoos"]);
    }

    #[test]
    fn devanagari_digits_and_indian_names_leave_a_sentence_english() {
        assert_all(
            Some("en"),
            &["where is order ४४७१", "can you deliver to Bhubaneswar", "this is Kavita Sharma from Pune"],
        );
    }

    #[test]
    fn a_few_hindi_words_make_a_message_hinglish() {
        let texts = [
            "5208 ka bag phata hua aaya",
            "memory foam pillow ka price kya hai",
            "refund chahiye",
            "haan nahi rehne do",
        ];
        assert_all(Some("hi-Latn"), &texts);
    }

    #[test]
    fn devanagari_is_hindi_also_with_english_words_in_it() {
        assert_all(Some("hi"), &["मेरा थैला फटा निकला", "मेरा order 4471 कब deliver होगा", "धन्यवाद"]);
    }

    #[test]
    fn a_text_that_does_not_tell_has_no_language() {
        assert_all(None, &["4471", "#४४७१", "ok", "refund", "👍", "", "என் ஆர்டர் எங்கே"]);
    }

    #[test]
    fn held_back_messages_of_three_words_or_more_get_their_language() {
        let texts = || shipped_examples().into_iter().map(|example| (example.language, example.text)).enumerate();
        let detector = Detector::learn(texts().filter(|(at, _)| at % 4 != 0).map(|(_, text)| text));
        let held_back = texts().step_by(4).map(|(_, text)| text).filter(|(_, text)| words(text).count() >= 3);
        let found: Vec<_> = held_back.map(|(language, text)| (detector.detect(&text), language, text)).collect();
        let (silent, wrong): (Vec<_>, Vec<_>) = found
            .iter()
            .filter(|(got, language, _)| got.as_ref() != Some(language))
            .partition(|(got, ..)| got.is_none());
        println!("of {}: {} without a language, {} wrong", found.len(), silent.len(), wrong.len());
        assert!(wrong.len() * 200 <= found.len(), "{wrong:?}");
        assert!(silent.len() * 20 <= found.len(), "{silent:?}");
    }

    #[test]
    fn one_locale_file_teaches_a_new_language() {
        let spanish = "# Refund offers\n\
            offer = Puedo devolver { $amount } por su pedido, porque el artículo está dañado.\n\
            due = { $late ->\n    [yes] Su pedido no ha llegado.\n   *[no] ¿Dónde está el paquete?\n}\n";
        let taught = sentences(spanish).into_iter().map(|text| (Language::new("es"), text));
        let detector = Detector::learn(shipped_texts().chain(taught));
        assert_eq!(detector.detect("mi paquete no ha llegado"), Some(Language::new("es")));
        assert_eq!(detector.detect("my refund is late, what is the amount"), Some(Language::english()));
    }
}
