//! What `they` or `the plan` stands for, where an earlier sentence of the paragraph has named it.

use super::{clauses::Clause, ellipsis::subject, plain};
use crate::words::{Glossed, LEXICON, Part, Role, Token};

/// Lets each clause of a fact's sentence be told with the names that it points back to.
pub(super) fn name(clauses: &mut [Clause], sentence: &Glossed, earlier: &[Glossed], last: Option<&Clause>) {
    let words: Vec<&str> = sentence.tokens.iter().map(|token| token.word().unwrap_or_default()).collect();
    let pronoun = words.iter().position(|word| ["they", "them"].contains(word));
    // With a plural of its own before it, `they` may be that.
    let points_back = pronoun.is_some_and(|at| at > 0 && !words[..at].iter().any(|word| is_plural(word)));
    if let (Some(last), [clause]) = (last.filter(|_| points_back), &mut *clauses) {
        clause.antecedent.extend_from_slice(subject(&last.body));
    }
    // `the pack of 10` says itself which pack it is.
    let is_bare = |three: &&[&str]| !matches!(LEXICON.role(three[2]), Some(Role::Scope | Role::Link | Role::Which));
    for noun in words.windows(3).filter(|three| three[0] == "the").filter(is_bare).map(|three| three[1]) {
        let names = |clause: &&mut Clause| clause.body.iter().filter_map(Part::word).any(|word| word.written == noun);
        if let Some(kind) = kind_of(noun, earlier) {
            clauses.iter_mut().filter(names).for_each(|clause| clause.antecedent.extend_from_slice(&kind));
        }
    }
}

fn is_plural(word: &str) -> bool {
    is_content(word) && word.ends_with('s')
}

fn is_content(word: &str) -> bool {
    !word.is_empty() && LEXICON.role(word).is_none()
}

/// `hearing`, for `the test`, if `a hearing test` is the only test so far.
fn kind_of(noun: &str, earlier: &[Glossed]) -> Option<Vec<Part>> {
    let mut mentions = earlier.iter().flat_map(|text| {
        let is_it = |at: &usize| text.tokens[*at].word().is_some_and(|word| word.trim_end_matches('s') == noun);
        (0..text.tokens.len()).filter(is_it).map(move |at| (text, at))
    });
    let (text, at) = mentions.next().filter(|_| mentions.next().is_none())?;
    let [article, Token::Word(kind)] = text.tokens[..at].last_chunk()? else { return None };
    let is_named = ["a", "an", "the", "our"].contains(&article.word()?) && is_content(kind) && !LEXICON.is_past(kind);
    is_named.then(|| plain::parts(&plain::glossed(kind, &text.language)))
}
