//! The hashed n-grams of a message.

use super::scope::{self, Word};
use super::text::{clauses, in_english};
use crate::words::{LEXICON, Part, Role, Token, read_question, sound};
use domain::language::Language;
use linear::BUCKETS;
use std::ops::RangeInclusive;

const CHAR_GRAMS: RangeInclusive<usize> = 2..=5;
/// How far apart two words may stand and still count as a pair.
const PAIR_REACH: usize = 6;
/// Messages of this many words or more count as equally long.
const LONG: usize = 12;

/// The buckets of each kind of n-gram, each once, with the length that the kind has as a vector.
pub struct Grams(pub [(Vec<u32>, f32); 7]);

impl Grams {
    pub fn of(text: &str) -> Self {
        let glossed = in_english(text);
        let words = scope::words(text, glossed.language == Language::english());
        let english = clauses(&glossed.to_string()).concat();
        let kinds = [
            (letters(&words), 1.0),
            (sounds(&words), 1.0),
            (marked(&words), 0.7),
            (meanings(&english), 0.7),
            (distant_pairs(&english), 0.7),
            (concepts(&glossed.tokens), 0.6),
            (outline(&english), 0.5),
        ];
        Self(kinds.map(|(hashes, length)| {
            let mut buckets: Vec<u32> = hashes.into_iter().map(Fnv::bucket).collect();
            buckets.sort_unstable();
            buckets.dedup();
            (buckets, length)
        }))
    }
}

fn sign(word: &Word) -> char {
    if word.negated { '-' } else { '+' }
}

/// Runs of letters inside a word, most of which survive a misspelling or another ending.
fn letters(words: &[Word]) -> Vec<Fnv> {
    let mut runs = Vec::new();
    for word in words {
        let padded: Vec<char> = format!(" {} ", word.text).chars().collect();
        for start in 0..padded.len() {
            let mut hash = Fnv::new(sign(word));
            for (length, c) in (1..=*CHAR_GRAMS.end()).zip(&padded[start..]) {
                hash = hash.push(*c);
                if length >= *CHAR_GRAMS.start() {
                    runs.push(hash);
                }
            }
        }
    }
    runs
}

/// Words and pairs of words, by their sound. Pairs carry "money back" and "what if".
fn sounds(words: &[Word]) -> Vec<Fnv> {
    let mut previous = Fnv::new('^');
    let with_pair = |word: &Word| {
        let heard = sound(&word.text);
        let [alone, pair] = [Fnv::new('w'), previous].map(|start| start.push(sign(word)).push_word(&heard));
        previous = alone;
        [alone, pair]
    };
    words.iter().flat_map(with_pair).collect()
}

/// The negated and supposed words once more, so that they weigh as much in a long message as in a short one.
fn marked(words: &[Word]) -> Vec<Fnv> {
    let marks = |word: &Word| {
        let marks = [word.negated.then_some('n'), word.supposed.then_some('s')];
        marks.map(|mark| mark.map(|mark| Fnv::new(mark).push_word(&sound(&word.text))))
    };
    words.iter().flat_map(marks).flatten().collect()
}

/// The English words and their pairs, through which one language's examples teach the others.
fn meanings(english: &[String]) -> Vec<Fnv> {
    english.windows(1).chain(english.windows(2)).map(|words| Fnv::new('e').push_word(&words.join(" "))).collect()
}

/// What the lexicon makes of the words, so that "smashed", "ripped" and "not working" teach each other.
fn concepts(english: &[Token]) -> Vec<Fnv> {
    let (plain, negated, supposed) = ('c', 'x', 'i');
    let (mut hashes, mut mark) = (Vec::new(), plain);
    for part in read_question(english) {
        match part {
            Part::Word(word) => {
                let meanings = LEXICON.suggests(&word.meaning).iter().chain([&word.meaning]);
                hashes.extend(meanings.map(|meaning| Fnv::new(mark).push_word(meaning)));
                mark = if mark == negated { plain } else { mark };
            }
            Part::Grammar(Role::Not) => mark = negated,
            Part::Grammar(Role::If) => mark = supposed,
            Part::Mark(_) => mark = plain,
            _ => {}
        }
    }
    hashes
}

/// "Refund … not received" is not "not received … refund", whatever stands between.
fn distant_pairs(english: &[String]) -> Vec<Fnv> {
    let starting_at = |at: usize| {
        let first = Fnv::new('d').push_word(&english[at]);
        english[at + 1..].iter().take(PAIR_REACH).map(move |second| first.push_word(second))
    };
    (0..english.len()).flat_map(starting_at).collect()
}

/// How a message starts and ends, and its length, which tell a question from a demand or a greeting.
fn outline(english: &[String]) -> Vec<Fnv> {
    let opening = |count: usize| english[..count.min(english.len())].join(" ");
    let (last, length) = (english.last().cloned().unwrap_or_default(), (english.len().min(LONG) / 2).to_string());
    let parts = [('1', opening(1)), ('2', opening(2)), ('$', last), ('#', length)];
    parts.map(|(kind, part)| Fnv::new(kind).push_word(&part)).into()
}

/// FNV-1a. A cached router outlives the process, so the hash may not be seeded or change with the toolchain.
#[derive(Clone, Copy)]
struct Fnv(u32);

impl Fnv {
    fn new(kind: char) -> Self {
        Self(0x811c_9dc5).push(kind)
    }

    fn push(self, c: char) -> Self {
        Self((self.0 ^ c as u32).wrapping_mul(0x0100_0193))
    }

    fn push_word(self, word: &str) -> Self {
        word.chars().fold(self, Self::push).push(' ')
    }

    fn bucket(self) -> u32 {
        (self.0 ^ (self.0 >> 16)) % BUCKETS as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shared(a: &str, b: &str) -> usize {
        let [a, b] = [a, b].map(|text| Grams::of(text).0.map(|(buckets, _)| buckets).concat());
        a.iter().filter(|bucket| b.contains(bucket)).count()
    }

    #[test]
    fn a_misspelt_word_stays_nearer_its_spelling_than_another_word() {
        assert!(shared("replacment", "replacement") > 3 * shared("replacment", "recipe"));
    }

    #[test]
    fn a_word_is_nearer_its_translation_than_another_word() {
        assert!(shared("ख़राब", "faulty") > shared("ख़राब", "lovely"));
    }

    #[test]
    fn two_faults_are_nearer_each_other_than_another_word() {
        assert!(shared("crack", "spoil") > shared("crack", "spoon"));
    }

    #[test]
    fn word_order_shows() {
        assert!(shared("refund the money", "money the refund") < shared("refund the money", "refund the money"));
    }
}
