//! Splits text into lower-case words, numbers and marks.

use std::fmt;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Token {
    Word(String),
    /// ASCII digits, with no grouping commas and no zero fraction.
    Number(String),
    Mark(char),
}

impl Token {
    pub(crate) fn word(&self) -> Option<&str> {
        match self {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Token::Word(text) | Token::Number(text) => f.write_str(text),
            Token::Mark(mark) => write!(f, "{mark}"),
        }
    }
}

pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let chars = normalised(text);
    let is = |at: usize, test: fn(char) -> bool| chars.get(at).copied().is_some_and(test);
    let run = |from: usize, test: fn(char) -> bool, joiners: &[char]| {
        let goes_on = |&at: &usize| is(at, test) || (joiners.contains(&chars[at]) && is(at + 1, test));
        chars[from..from + (from..chars.len()).take_while(goes_on).count()].iter().collect::<String>()
    };
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(&first) = chars.get(at) {
        let mut length = 1;
        if is_letter(first) {
            let word = run(at, is_letter, &['\'']);
            length = word.chars().count();
            found.push(Token::Word(word));
        } else if is_digit(first) {
            let digits = run(at, is_digit, &[',', '.']);
            length = digits.len();
            found.push(Token::Number(digits.trim_end_matches(".00").replace(',', "")));
        } else if let Some(name) = symbol_name(first) {
            found.push(Token::Word(name.to_owned()));
        } else {
            let joins_words = first == '-' && at > 0 && !is(at - 1, char::is_whitespace) && is(at + 1, is_letter);
            if !joins_words && !first.is_whitespace() {
                found.push(Token::Mark(first));
            }
        }
        at += length;
    }
    found
}

pub(crate) fn spaced(tokens: &[Token]) -> String {
    tokens.iter().map(Token::to_string).collect::<Vec<_>>().join(" ")
}

/// Lower case, with ASCII digits and plain punctuation.
pub(crate) fn normalised(text: &str) -> Vec<char> {
    text.nfkc().flat_map(char::to_lowercase).filter_map(plain).collect()
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() || is_combining_mark(c)
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

fn plain(c: char) -> Option<char> {
    match c {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        '०'..='९' => char::from_digit(u32::from(c) - u32::from('०'), 10),
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '‐'..='–' | '−' => Some('-'),
        '।' | '॥' => Some('.'),
        _ => Some(c),
    }
}

fn symbol_name(symbol: char) -> Option<&'static str> {
    Some(match symbol {
        '₹' => "rs",
        '$' => "usd",
        '€' => "eur",
        '£' => "gbp",
        '%' => "percent",
        '&' => "and",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spaced(text: &str) -> String {
        super::spaced(&tokens(text))
    }

    #[test]
    fn numbers_read_the_same_however_they_are_written() {
        assert_eq!(spaced("₹1,00,000.00, ₹१००० or 12.50%"), "rs 100000 , rs 1000 or 12.50 percent");
    }

    #[test]
    fn a_hyphen_parts_words_and_stays_between_numbers() {
        assert_eq!(spaced("Final-sale, 10-day, 5–7 can’t"), "final sale , 10 day , 5 - 7 can't");
    }
}
