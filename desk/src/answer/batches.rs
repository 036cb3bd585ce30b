//! Runs the check over the true and false sentences in `tests/sentences/`.

use super::check::Check;
use crate::words::gloss;
use domain::policy::Paragraph;

#[derive(Default)]
struct Tally {
    true_ones: usize,
    false_ones: usize,
    true_withheld: Vec<String>,
    false_shown: Vec<String>,
}

fn paragraph(text: &str) -> Paragraph {
    Paragraph { id: "terms-0".to_owned(), document: "terms".to_owned(), headings: Vec::new(), text: text.to_owned() }
}

fn tally(batch: &str) -> Tally {
    let mut tally = Tally::default();
    for block in batch.split("\n\n") {
        let marked = |mark| block.lines().filter_map(move |line| line.strip_prefix(mark));
        let Some(question) = marked("? ").next() else { continue };
        let facts: Vec<Paragraph> = marked("= ").map(paragraph).collect();
        let check = Check::new(question, &gloss(question).language, facts.iter());
        tally.true_ones += marked("+ ").count();
        tally.false_ones += marked("- ").count();
        let withheld =
            marked("+ ").filter_map(|sentence| Some(format!("{sentence} ({})", check.judge(sentence).err()?)));
        tally.true_withheld.extend(withheld);
        tally.false_shown.extend(marked("- ").filter(|sentence| check.judge(sentence).is_ok()).map(str::to_owned));
    }
    tally
}

fn meets_the_targets(name: &str, batch: &str) {
    let Tally { true_ones, false_ones, true_withheld, false_shown } = tally(batch);
    let shown = true_ones - true_withheld.len();
    println!("{name}: {shown} of {true_ones} true shown, {} of {false_ones} false shown", false_shown.len());
    true_withheld.iter().for_each(|sentence| println!("  withheld: {sentence}"));
    assert_eq!(false_shown, Vec::<String>::new());
    assert!(true_ones >= 100 && false_ones >= 100);
    assert!(shown * 100 >= true_ones * 85);
}

#[test]
fn the_first_batch_shows_no_false_sentence_and_most_true_ones() {
    meets_the_targets("first", include_str!("../../tests/sentences/first.txt"));
}

#[test]
fn the_second_batch_shows_no_false_sentence_and_most_true_ones() {
    meets_the_targets("second", include_str!("../../tests/sentences/second.txt"));
}

#[test]
fn the_fourth_batch_shows_no_false_sentence_and_most_true_ones() {
    meets_the_targets("fourth", include_str!("../../tests/sentences/fourth.txt"));
}

#[test]
fn the_third_batch_shows_no_false_sentence_and_most_true_ones() {
    meets_the_targets("third", include_str!("../../tests/sentences/third.txt"));
}

#[test]
fn the_fifth_batch_shows_no_false_sentence_and_most_true_ones() {
    meets_the_targets("fifth", include_str!("../../tests/sentences/fifth.txt"));
}

#[test]
fn the_sixth_batch_shows_no_false_sentence_and_most_true_ones() {
    meets_the_targets("sixth", include_str!("../../tests/sentences/sixth.txt"));
}

#[test]
fn no_rule_that_lets_a_rewording_through_lets_a_false_one_through() {
    let Tally { true_withheld, false_shown, .. } = tally(include_str!("../../tests/sentences/abuse.txt"));
    assert_eq!(false_shown, Vec::<String>::new());
    assert_eq!(true_withheld, Vec::<String>::new());
}

#[test]
fn the_seventh_batch_shows_no_false_sentence_and_most_true_ones() {
    meets_the_targets("seventh", include_str!("../../tests/sentences/seventh.txt"));
}
