use crate::{
    agent::router::shipped_examples,
    evals::{Suite, case::Case, turn::Turn},
};
use domain::trace::Outcome;
use std::collections::HashSet;
use unicode_normalization::char::is_combining_mark;

fn cases() -> Vec<Case> {
    Suite::shipped().unwrap().cases
}

/// Without letter case, spaces, punctuation and digits.
fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|&c| c.is_alphabetic() || is_combining_mark(c)).collect()
}

#[test]
fn no_wording_is_a_router_or_search_example() {
    let mut examples: HashSet<String> = shipped_examples().iter().map(|example| letters(&example.text)).collect();
    examples.extend(crate::policies::example_questions().map(letters));
    let mut shared = Vec::new();
    for case in cases() {
        for (position, turn) in case.wordings.iter().flat_map(|turns| turns.iter().enumerate()) {
            // A typed yes or no comes from a fixed list, and never reaches the router.
            let is_answer = case.checks.outcomes.get(position).is_some_and(|any| any.0 == [Outcome::OfferAnswered]);
            let Turn::Say(text) = turn else { continue };
            let letters = letters(text.as_str());
            if !is_answer && !letters.is_empty() && examples.contains(&letters) {
                shared.push(format!("{}: {}", case.id, text.as_str()));
            }
        }
    }
    assert!(shared.is_empty(), "reword these cases:\n{}", shared.join("\n"));
}

#[test]
fn each_kind_has_ten_cases_in_four_different_wordings() {
    let cases = cases();
    for case in cases.iter().filter(|case| case.kind != "core") {
        let different: HashSet<String> = case.wordings.iter().map(|turns| format!("{turns:?}")).collect();
        assert_eq!(different.len(), 4, "{}", case.id);
        assert!(cases.iter().filter(|other| other.kind == case.kind).count() >= 10, "{}", case.kind);
    }
}

#[test]
fn no_shipped_case_counts_twice_or_has_a_stray_key() {
    let suite = Suite::shipped().unwrap();
    assert_eq!(suite.ignored_keys(), [].into());
    let repeats: Vec<&String> = suite.cases.iter().map(|case| &case.id).filter(|id| id.ends_with(')')).collect();
    assert_eq!(repeats, [""; 0]);
}

#[test]
fn the_quick_file_copies_cases_of_every_kind() {
    let (suite, quick) = (cases(), concat!(env!("CARGO_MANIFEST_DIR"), "/../evals/quick.jsonl"));
    let quick = Suite::read(&[quick.into()]).unwrap();
    for copy in &quick.cases {
        let original = suite.iter().find(|case| case.id == copy.id).expect(&copy.id);
        assert_eq!(copy.wordings, original.wordings, "{}", copy.id);
        assert!(copy.behaviours().eq(original.behaviours()), "{}", copy.id);
    }
    for case in suite.iter().filter(|case| case.kind != "core") {
        assert!(quick.kinds().contains(&case.kind.as_str()), "{}", case.kind);
    }
}
