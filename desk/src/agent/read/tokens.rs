//! Splits a message so that order numbers and sums stay whole: `CW-1001`, `2,499.50`.

use super::Words;
use crate::words::normalised;
use unicode_normalization::char::is_combining_mark;

/// Stands for the `/-` that follows a sum in India.
pub(super) const LOCAL_CURRENCY: &str = "¤";
pub(super) const CURRENCY_SIGNS: &str = "₹$€£¥৳¤";

/// Lower-case words, with `#`, `%`, `-` before a number and currency signs as tokens of their own.
pub(super) fn split(text: &str) -> Vec<String> {
    let chars = normalised(&text.replace("/-", LOCAL_CURRENCY));
    let is_word = |c: char| c.is_alphanumeric() || is_combining_mark(c);
    let mut tokens = vec![String::new()];
    for (at, &c) in chars.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map_or(' ', |at| chars[at]), chars.get(at + 1).map_or(' ', |&c| c));
        let joins = match c {
            '.' | ',' => before.is_ascii_digit() && after.is_ascii_digit(),
            '-' | '_' | '/' => is_word(before) && is_word(after) && (before.is_ascii_digit() || after.is_ascii_digit()),
            '\'' => before.is_alphabetic() && after.is_alphabetic(),
            _ => is_word(c),
        };
        let is_minus = c == '-' && (after.is_ascii_digit() || CURRENCY_SIGNS.contains(after));
        match tokens.last_mut() {
            Some(token) if joins => token.push(c),
            _ if is_minus || matches!(c, '#' | '%') || CURRENCY_SIGNS.contains(c) => {
                tokens.extend([c.into(), String::new()])
            }
            _ => tokens.push(String::new()),
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

/// As `split`, and parts what people type in one piece: `order4471`, `rs500`, `10days`, `4471,3918`.
pub(super) fn tokens(text: &str) -> Vec<String> {
    split(text).into_iter().flat_map(unglue).collect()
}

fn unglue(token: String) -> Vec<String> {
    let numbers: Vec<&str> = token.split([',', '/']).collect();
    if numbers.iter().all(|number| number.len() >= 4 && number.bytes().all(|byte| byte.is_ascii_digit())) {
        return numbers.into_iter().map(str::to_owned).collect();
    }
    let (Some(first), Some(last)) =
        (token.find(|c: char| c.is_ascii_digit()), token.rfind(|c: char| c.is_ascii_digit()))
    else {
        return vec![token];
    };
    let (before, after) = (token[..first].trim_end_matches(['-', '_']), token[last + 1..].trim_start_matches('-'));
    let opens = before.is_empty() || Words::ORDER.has(before) || Words::CURRENCY.has(before);
    let closes = after.is_empty() || Words::UNIT.has(after) || Words::CURRENCY.has(after);
    if !opens || !closes {
        return vec![token];
    }
    [before, &token[first..=last], after].into_iter().filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

/// The `reach` tokens before `at`, and the `reach` after it.
pub(super) fn around(tokens: &[String], at: usize, reach: usize) -> (&[String], &[String]) {
    (&tokens[at.saturating_sub(reach)..at], &tokens[at + 1..tokens.len().min(at + 1 + reach)])
}
