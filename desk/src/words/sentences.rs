//! Where sentences end. Unicode's rules split `Rs. 499` and move a `[1]` after the full stop to the next sentence.

const ABBREVIATIONS: [&str; 14] =
    ["rs", "e.g", "i.e", "mr", "mrs", "ms", "dr", "st", "vs", "approx", "incl", "pvt", "a.m", "रु"];

/// The sentences and list items of a whole text.
pub(crate) fn sentences(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (sentence, after) = rest.split_at(first_sentence_end(rest).unwrap_or(rest.len()));
        found.push(sentence.trim_end());
        rest = after.trim_start();
    }
    found
}

/// The end of the first sentence with its citations, once the text after it shows that it is over.
pub(crate) fn first_sentence_end(text: &str) -> Option<usize> {
    for (at, mark) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + mark.len_utf8()..]);
        if mark == '\n' && !before.trim().is_empty() {
            return Some(at);
        }
        if !is_stop(mark) || (mark == '.' && is_abbreviated(before, after)) {
            continue;
        }
        let rest = past_citations(after.trim_start_matches(|c| is_stop(c) || "\"”’')".contains(c)))?;
        let next = rest.trim_start_matches(' ').chars().next()?;
        let stands_apart = rest.starts_with(char::is_whitespace) || mark != '.' || rest.len() < after.len();
        if stands_apart && next != ',' {
            return Some(text.len() - rest.len());
        }
    }
    None
}

fn is_stop(mark: char) -> bool {
    matches!(mark, '.' | '!' | '?' | '।' | '॥' | '。')
}

fn is_abbreviated(before: &str, after: &str) -> bool {
    let word = before.rsplit(|c: char| c.is_whitespace() || c == '(').next().unwrap_or_default().to_lowercase();
    let numbers_an_item = word.len() <= 2 && word.parse::<u8>().is_ok() && before.trim_start().len() == word.len();
    let goes_on = after.trim_start().starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit());
    ABBREVIATIONS.contains(&word.as_str())
        || numbers_an_item
        || (goes_on && ["no", "etc", "p.m"].contains(&word.as_str()))
}

/// What follows any `[1]` or `[1, 2].` at the start. `None` while a bracket is still open.
fn past_citations(mut text: &str) -> Option<&str> {
    while let Some(inside) = text.trim_start_matches(' ').strip_prefix('[') {
        let closing = inside.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',' || c == ' ');
        match closing.strip_prefix(']') {
            Some(after) => text = after.trim_start_matches(is_stop),
            None if closing.is_empty() => return None,
            None => break,
        }
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_decimals_and_list_numbers_end_no_sentence() {
        assert_eq!(
            sentences("It costs Rs. 499. That is $5.90, e.g. by card.\n1. Pay at shop.example now"),
            ["It costs Rs. 499.", "That is $5.90, e.g. by card.", "1. Pay at shop.example now"]
        );
    }

    #[test]
    fn a_citation_after_the_stop_stays_with_its_sentence() {
        assert_eq!(sentences("One. [1] Two [2]. तीन।[1][2] Four"), ["One. [1]", "Two [2].", "तीन।[1][2]", "Four"]);
    }

    #[test]
    fn a_sentence_is_not_over_while_a_citation_could_follow() {
        for unfinished in ["One.", "One. ", "One. [", "One. [1", "One. [1]", "It costs Rs. 4"] {
            assert_eq!(first_sentence_end(unfinished), None, "{unfinished}");
        }
    }
}
