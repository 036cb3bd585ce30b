//! A rough key for how a word sounds. Hinglish has no fixed spelling, and typists mostly slip on vowels, so "wapas",
//! "vapis" and "वापस" should count as one word.

/// The word's consonants, without aspiration or doubling. A vowel counts only at the start.
pub(crate) fn sound(word: &str) -> String {
    let mut key = String::new();
    let mut previous = None;
    for c in word.replace("ph", "f").chars() {
        let heard = match (c, previous) {
            ('a' | 'e' | 'i' | 'o' | 'u' | 'अ'..='औ', None) => Some('a'),
            ('a' | 'e' | 'i' | 'o' | 'u', _) => None,
            ('h', Some(before)) if !"aeioun".contains(before) => None,
            _ => consonant(c),
        };
        key.extend(heard.filter(|heard| !key.ends_with(*heard)));
        previous = Some(c);
    }
    key
}

/// Whether `typed` could be the English word written in Devanagari, as "बोतल" is "bottle".
pub(crate) fn sounds_borrowed_from(typed: &str, english: &str) -> bool {
    // English spelling does not tell these apart, and a dot over a letter stands for either nasal.
    let key = |word: &str| sound(&sound(word).replace('c', "k").replace('g', "j").replace('m', "n"));
    // Two consonants are shared by chance too often, unless they are the whole of a syllable.
    let fits =
        |heard: String| (heard.len() >= 3 || (heard.len() == 2 && typed.chars().count() <= 3)) && heard == key(english);
    !typed.is_ascii() && english.is_ascii() && fits(key(typed))
}

/// `None` for Devanagari's vowels and signs. Letters of other scripts stay as they are.
fn consonant(c: char) -> Option<char> {
    Some(match c {
        'q' | 'क' | 'ख' => 'k',
        'ग' | 'घ' => 'g',
        'च' | 'छ' => 'c',
        'z' | 'ज' | 'झ' => 'j',
        'ट' | 'ठ' | 'त' | 'थ' => 't',
        'ड' | 'ढ' | 'द' | 'ध' => 'd',
        'ण' | 'न' | '\u{901}' | '\u{902}' => 'n',
        'प' => 'p',
        'फ' => 'f',
        'ब' | 'भ' => 'b',
        'म' => 'm',
        'य' => 'y',
        'र' => 'r',
        'ल' => 'l',
        'w' | 'व' => 'v',
        'श' | 'ष' | 'स' => 's',
        'ह' => 'h',
        '\u{900}'..='\u{97f}' => return None,
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_english_word_is_known_in_devanagari() {
        for (typed, english) in [("बोतल", "bottle"), ("लैंप", "lamp"), ("चार्जर", "charger"), ("मैट", "mat")]
        {
            assert!(sounds_borrowed_from(typed, english), "{english}");
        }
        for (typed, english) in [("मोटा", "mat"), ("बोतल", "kettle"), ("battle", "bottle")] {
            assert!(!sounds_borrowed_from(typed, english), "{typed}");
        }
    }

    #[test]
    fn spellings_and_scripts_of_a_word_sound_alike() {
        let words = [
            ["wapas", "vapis", "वापस"],
            ["phata", "fata", "फटा"],
            ["refund", "refnd", "रिफंड"],
            ["order", "ordr", "ऑर्डर"],
        ];
        assert_eq!(words.map(|spellings| spellings.map(sound)), [["vps"; 3], ["ft"; 3], ["rfnd"; 3], ["ardr"; 3]]);
    }
}
