//! Finds the word that a typo stands for.

use std::collections::BTreeSet;

#[derive(Default)]
pub(crate) struct Speller {
    words: BTreeSet<String>,
}

impl Speller {
    pub(crate) fn learn<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        for word in words {
            if !self.knows(word) && !word.is_empty() && word.bytes().all(|letter| letter.is_ascii_lowercase()) {
                self.words.insert(word.to_owned());
            }
        }
    }

    pub(crate) fn knows(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// The nearest known word with the same first letter, if a slip of the hand explains the difference.
    /// `rank` settles ties, lowest first.
    pub(crate) fn correct(&self, typed: &str, rank: impl Fn(&str) -> u8) -> Option<String> {
        let first = typed.get(..1).filter(|_| typed.is_ascii() && typed.len() >= 3)?;
        let candidates = self.words.range(first.to_owned()..).take_while(|word| word.starts_with(first));
        let forms = candidates.flat_map(|word| inflections(word, typed));
        forms.filter_map(|word| Some((slip(typed, &word)?, rank(&word), word))).min().map(|(_, _, word)| word)
    }
}

/// The word, and its form with the ending that was typed.
fn inflections(word: &str, typed: &str) -> impl Iterator<Item = String> {
    let ending = ["ing", "ed", "s"].into_iter().find(|ending| typed.ends_with(ending) && word.len() >= 4);
    let root = |ending| if ending == "s" { word } else { word.trim_end_matches('e') };
    [Some(word.to_owned()), ending.map(|ending| format!("{}{ending}", root(ending)))].into_iter().flatten()
}

/// How far apart two spellings are. One changed letter makes another real word of most short words, so those need the
/// same letters or the same consonants.
fn slip(typed: &str, word: &str) -> Option<usize> {
    if typed.len().abs_diff(word.len()) > 3 {
        return None;
    }
    let distance = strsim::osa_distance(typed, word);
    let sounds_alike = consonants(typed) == consonants(word);
    let swapped = distance == 1
        && typed.len() == word.len()
        && typed.chars().all(|c| word.contains(c))
        && word.chars().all(|c| typed.contains(c));
    let is_clipped = sounds_alike && word.len() - typed.len().min(word.len()) == distance;
    let allowed = match typed.len() {
        ..=3 => usize::from(swapped || (is_clipped && consonants(typed).len() == 3)),
        _ if is_clipped => 3,
        4 => usize::from(swapped || word.len() > 4),
        5 => usize::from(swapped || sounds_alike || word.len() != 5),
        _ => 1 + usize::from(sounds_alike && word.len() > 6),
    };
    (distance <= allowed).then_some(2 * distance - usize::from(distance > 0 && (sounds_alike || swapped)))
}

fn consonants(word: &str) -> Vec<u8> {
    let mut letters: Vec<u8> = word.bytes().filter(|letter| !b"aeiouy".contains(letter)).collect();
    letters.dedup();
    letters
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corrected(typed: &str) -> Option<String> {
        let mut speller = Speller::default();
        speller.learn(["return", "warranty", "delivery", "want", "charge", "card", "stock"]);
        speller.correct(typed, |_| 0)
    }

    #[test]
    fn swapped_dropped_and_misheard_letters_are_mended() {
        for (typed, word) in [
            ("retrun", "return"),
            ("wnat", "want"),
            ("warenty", "warranty"),
            ("dlvry", "delivery"),
            ("chrges", "charges"),
        ] {
            assert_eq!(corrected(typed).as_deref(), Some(word));
        }
    }

    #[test]
    fn a_short_word_one_letter_away_is_another_word() {
        assert_eq!(corrected("cart"), None);
        assert_eq!(corrected("stork"), None);
    }
}
