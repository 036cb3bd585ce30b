//! The numbered facts of one answer: the part of each paragraph that bears on the question.

use super::{
    Sentence,
    clauses::{Clause, clauses},
    framing::Framing,
    plain, pointers,
    readings::readings,
    statement::Statement,
    support::Told,
};
use crate::{
    policies::{Question, terms_of},
    words::{Kind, LEXICON, Part, Role, Word, after_yes_or_no, gloss, sentences, without_orders},
};
use domain::{
    language::Language,
    policy::{Citation, Paragraph},
};

/// A longer paragraph is cut down to the sentences around its best one.
const MAX_FACT_CHARS: usize = 600;

pub(super) struct Fact {
    pub citation: Citation,
    pub language: Language,
    /// The words of the paragraph's own heading, unless that names several things.
    pub heading: Vec<Word>,
    pub lines: Vec<Line>,
    /// A list reads best as the shop wrote it, and its items mean little one by one.
    pub is_list: bool,
    /// What its opening yes or no answers, which a quote of that must show too.
    answered: Option<String>,
}

/// One sentence of a fact.
pub(super) struct Line {
    pub text: String,
    pub framing: Framing,
    pub points: Vec<Point>,
}

pub(super) struct Point {
    pub statement: Statement,
    /// What follows from it, each with the most of it that it tells.
    pub readings: Vec<(Statement, Told)>,
    /// The answer is incomplete without it, and has not told it yet.
    pub owed: bool,
}

impl Fact {
    /// `None` for a paragraph that only gives orders to the desk.
    pub(super) fn new(n: u32, paragraph: &Paragraph, question: &Question) -> Option<Self> {
        let (text, answered) = standing_alone(paragraph);
        let (text, answered) = (unbracketed(&text), answered.as_deref().map(unbracketed));
        let language = gloss(&text).language;
        let is_list = text.contains('\n');
        let texts = if is_list { text.lines().collect() } else { sentences(&text) };
        let scores: Vec<f32> = texts.iter().map(|text| relevance(question, &terms_of(text))).collect();
        let best = (0..texts.len()).rev().max_by(|&one, &other| scores[one].total_cmp(&scores[other]))?;
        let mut lines: Vec<Line> = Vec::new();
        let mut last: Option<Clause> = None;
        let mut wanted = false;
        let mut warranty = None;
        let mut earlier = Vec::new();
        for at in if is_list { 0..texts.len() } else { around(&texts, best) } {
            let glossed = plain::glossed(texts[at], &language);
            let parts = plain::parts(&glossed);
            let goes_on =
                matches!(parts.first().and_then(Part::role), Some(Role::It | Role::But | Role::Unless | Role::After))
                    || parts.get(1).and_then(Part::word).is_some_and(|word| word.written == "afterwards");
            wanted = is_list || scores[at] > 0.0 || scores[best] == 0.0 || (wanted && goes_on);
            if let Some(before) = lines.last_mut().filter(|_| wanted && goes_on) {
                before.points.iter_mut().for_each(|point| point.owed = true);
            }
            let mut found = clauses(&parts, glossed.verb_last, last.as_ref());
            pointers::name(&mut found, &glossed, &earlier, last.as_ref());
            // What is `not covered` is so by the warranty that the paragraph has spoken of.
            warranty = warranty.or_else(|| parts.iter().find(|part| means(part, "warranti")).cloned());
            for clause in found.iter_mut().filter(|clause| clause.body.iter().any(|part| means(part, "includ"))) {
                clause.antecedent.extend(warranty.clone());
            }
            let points = points(&found, glossed.verb_last, question, wanted);
            lines.push(Line { text: texts[at].to_owned(), framing: Framing::of(&glossed), points });
            earlier.push(glossed);
            last = found.pop();
        }
        let heading = paragraph.headings.last().map(|heading| plain::parts(&gloss(heading))).unwrap_or_default();
        let names_several = heading
            .iter()
            .any(|part| matches!(part, Part::Grammar(Role::And | Role::Or | Role::Not) | Part::Mark(',')));
        let heading = heading.iter().filter_map(Part::word).filter(|_| !names_several).cloned().collect();
        Some(Self { citation: paragraph.cite(n), language, heading, lines, is_list, answered })
    }

    pub(super) fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The sentences that bear on the question, which are all that the writer needs to read.
    pub(super) fn owed_text(&self) -> String {
        self.lines.iter().filter(|line| line.is_owed()).map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn is_owed(&self) -> bool {
        self.lines.iter().any(Line::is_owed)
    }

    /// What the answer still owes, in the shop's own words. If the writer told none of it, that is the whole fact.
    pub(super) fn quote(&self, partly_told: bool) -> Option<Sentence> {
        let lines: Vec<&str> =
            self.lines.iter().filter(|line| !partly_told || line.is_owed()).map(|line| line.text.as_str()).collect();
        let answered = after_yes_or_no(lines.first()?).and(self.answered.as_deref());
        let quoted = answered.into_iter().chain(lines).collect::<Vec<_>>().join(if self.is_list { "\n" } else { " " });
        Some(Sentence { text: format!("“{quoted}” [{}]", self.citation.n), citations: vec![self.citation.clone()] })
    }
}

impl Line {
    fn is_owed(&self) -> bool {
        self.points.iter().any(|point| point.owed)
    }
}

/// An FAQ's opening yes or no answers the shop's question, which may not be the customer's. Gives the text without it,
/// or else the whole text and the heading that says what it answers.
fn standing_alone(paragraph: &Paragraph) -> (String, Option<String>) {
    let text = without_orders(&paragraph.text);
    let Some(mut rest) = after_yes_or_no(text).map(str::chars) else { return (text.to_owned(), None) };
    let heading = paragraph.headings.last().map(|heading| without_orders(heading)).filter(|kept| !kept.is_empty());
    match (rest.next(), heading) {
        (_, Some(question)) if question.ends_with('?') => (text.to_owned(), Some(question.to_owned())),
        (Some(first), _) => (first.to_uppercase().chain(rest).collect(), None),
        (None, heading) => (text.to_owned(), heading.map(|heading| format!("{heading}:"))),
    }
}

/// Brackets in outside text would read as citations.
pub(super) fn unbracketed(text: &str) -> String {
    text.replace('[', "(").replace(']', ")")
}

/// Of `UPI refunds take 2 days, and card refunds 5`, a question about cards is owed only the second.
fn points(clauses: &[Clause], verb_last: bool, question: &Question, wanted: bool) -> Vec<Point> {
    let statements: Vec<Statement> = clauses.iter().map(|clause| Statement::new(clause, verb_last)).collect();
    let score = |statement: &Statement| {
        let terms = statement.words.iter().flat_map(|(word, _)| [word.meaning.clone(), LEXICON.meaning(&word.written)]);
        relevance(question, &terms.collect::<Vec<_>>())
    };
    let best = statements.iter().map(score).fold(0.0, f32::max);
    let measures =
        |statement: &Statement| statement.quantities.iter().map(|(number, _)| number.measure()).collect::<Vec<_>>();
    let answered: Vec<_> = statements.iter().filter(|statement| score(statement) >= best).flat_map(measures).collect();
    let points = statements.into_iter().zip(clauses).map(|(statement, clause)| {
        let readings = readings(clause)
            .iter()
            .map(|(reading, told)| {
                (Statement { actors: statement.actors.clone(), ..Statement::new(reading, verb_last) }, *told)
            })
            .collect();
        let is_rival = measures(&statement).iter().any(|measure| answered.contains(measure));
        Point { owed: wanted && (score(&statement) >= best || !is_rival), statement, readings }
    });
    points.collect()
}

fn means(part: &Part, meaning: &str) -> bool {
    part.word().is_some_and(|word| word.meaning == meaning)
}

fn relevance(question: &Question, terms: &[String]) -> f32 {
    let telling = question.terms.iter().filter(|term| term.kind != Kind::Everyday);
    telling.filter(|term| term.met_by().any(|met| terms.iter().any(|term| term == met))).map(|term| term.weight()).sum()
}

/// The best sentence with as many neighbours as fit, since those hold its conditions.
fn around(sentences: &[&str], best: usize) -> std::ops::Range<usize> {
    let fits = |range: &std::ops::Range<usize>| {
        sentences
            .get(range.clone())
            .is_some_and(|run| run.iter().map(|text| text.chars().count()).sum::<usize>() <= MAX_FACT_CHARS)
    };
    let mut range = best..best + 1;
    loop {
        let (back, on) = (range.start.wrapping_sub(1)..range.end, range.start..range.end + 1);
        let choices = if best - range.start < range.end - best { [back, on] } else { [on, back] };
        match choices.into_iter().find(fits) {
            Some(wider) => range = wider,
            None => return range,
        }
    }
}
