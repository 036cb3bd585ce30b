//! Decides whether a sentence of the writer's may be shown, and keeps track of what the answer has told.

use super::{
    Sentence,
    clauses::{Clause, clauses},
    exceptions::{excepts, without_exception},
    facts::Fact,
    framing::Framing,
    plain,
    statement::Statement,
    support::{Told, Withheld, overlap, support},
    verdict::{settles, take_opening},
};
use crate::{
    policies::{Question, terms_of},
    words::{Part, gloss_as, read},
};
use domain::{language::Language, policy::Paragraph};

const PUNCTUATION: &str = ".,;:!-—()\"'/";
/// In a translation, this many words may be unknown to the glossary. The embedder vouches for them.
const UNTRANSLATED_WORDS: usize = 2;

pub(super) struct Check {
    pub facts: Vec<Fact>,
    question: Question,
    /// The question as a statement, which a `yes` affirms.
    asked: Vec<Part>,
    language: Language,
    last_shown: Option<Clause>,
    told: Vec<Backing>,
}

/// The statement of a fact that supports one clause.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Backing {
    fact: usize,
    line: usize,
    point: usize,
    told: Told,
}

/// A sentence whose words pass.
pub(super) struct Passed {
    pub text: String,
    pub language: Language,
    backings: Vec<Backing>,
    last_clause: Option<Clause>,
}

impl Check {
    pub(super) fn new<'a>(
        question: &str,
        language: &Language,
        paragraphs: impl Iterator<Item = &'a Paragraph>,
    ) -> Self {
        let paragraphs: Vec<&Paragraph> = paragraphs.collect();
        let used: Vec<String> = paragraphs.iter().flat_map(|paragraph| terms_of(&paragraph.text)).collect();
        let (asked, question) = (read(&gloss_as(question, language)), Question::read(question, language, &used));
        let mut facts = Vec::new();
        for paragraph in paragraphs {
            facts.extend(Fact::new(facts.len() as u32 + 1, paragraph, &question));
        }
        Self { facts, question, asked, language: language.clone(), last_shown: None, told: Vec::new() }
    }

    pub(super) fn judge(&self, sentence: &str) -> Result<Passed, Withheld> {
        let (text, cited) = take_citations(sentence);
        let find = |n: String| {
            self.facts.iter().position(|fact| fact.citation.n.to_string() == n).ok_or(Withheld::NoSuchFact(n))
        };
        let cited: Vec<usize> = cited.into_iter().map(find).collect::<Result<_, _>>()?;
        let mut glossed = plain::glossed(&text, &self.language);
        let (verdict, courteous) = take_opening(&mut glossed.tokens);
        let mut parts = plain::parts(&glossed);
        let candidates: Vec<usize> = if cited.is_empty() { (0..self.facts.len()).collect() } else { cited.clone() };
        let is_strange = |mark: char| {
            !PUNCTUATION.contains(mark) && !candidates.iter().any(|&at| self.facts[at].text().contains(mark))
        };
        if let Some(mark) = parts.iter().filter_map(Part::mark).find(|mark| is_strange(*mark)) {
            return Err(Withheld::Invented(mark.to_string()));
        }
        if candidates.iter().all(|&at| self.facts[at].language != glossed.language) {
            let is_unknown = |part: &Part| part.word().is_some_and(|word| !word.written.is_ascii());
            if parts.iter().filter(|part| is_unknown(part)).count() <= UNTRANSLATED_WORDS {
                parts.retain(|part| !is_unknown(part));
            }
        }
        let mut clauses = clauses(&parts, glossed.verb_last, self.last_shown.as_ref());
        if clauses.is_empty() && !(courteous && verdict.is_none() && cited.is_empty()) {
            return Err(if verdict.is_some() { Withheld::Verdict } else { Withheld::Empty });
        }
        let claims: Vec<Statement> =
            clauses.iter().map(|clause| self.claim(clause, glossed.verb_last, &candidates)).collect();
        let backings: Vec<Backing> =
            claims.iter().map(|claim| self.back(claim, &candidates)).collect::<Result<_, _>>()?;
        if let Some(&idle) = cited.iter().find(|&&at| !claims.iter().any(|claim| self.back(claim, &[at]).is_ok())) {
            return Err(Withheld::IdleCitation(self.facts[idle].citation.n));
        }
        let framing = Framing::of(&glossed);
        for (claim, backing) in claims.iter().zip(&backings) {
            let line = &self.facts[backing.fact].lines[backing.line];
            framing.keeps(&line.framing, claim, &line.points[backing.point].statement)?;
        }
        if verdict.is_some_and(|yes| !settles(yes, &claims[0], &self.question, &self.asked, &self.facts)) {
            return Err(Withheld::Verdict);
        }
        if !backings.is_empty() && backings.iter().all(|backing| self.told.contains(backing)) {
            return Err(Withheld::Repeats);
        }
        Ok(Passed { text, language: glossed.language, backings, last_clause: clauses.pop() })
    }

    /// The clause as a statement, less an exception that another sentence of a fact makes.
    fn claim(&self, clause: &Clause, verb_last: bool, candidates: &[usize]) -> Statement {
        let whole = Statement::new(clause, verb_last);
        let points = || candidates.iter().flat_map(|&at| &self.facts[at].lines).flat_map(|line| &line.points);
        let is_excepted = points().any(|point| excepts(&point.statement, &whole));
        if is_excepted && self.back(&whole, candidates).is_err() {
            Statement::new(&without_exception(clause, verb_last), verb_last)
        } else {
            whole
        }
    }

    /// The statement that supports the claim, or else what is wrong with the nearest one.
    fn back(&self, claim: &Statement, candidates: &[usize]) -> Result<Backing, Withheld> {
        let mut tried = Vec::new();
        for &fact in candidates {
            for (line, sentence) in self.facts[fact].lines.iter().enumerate() {
                for (point, given) in sentence.points.iter().enumerate() {
                    let heading = &self.facts[fact].heading;
                    let mut readings = given.readings.iter();
                    let outcome = support(claim, &given.statement, heading).or_else(|reason| {
                        readings
                            .find_map(|(read, most)| Some(support(claim, read, heading).ok()?.min(*most)))
                            .ok_or(reason)
                    });
                    let merit = (outcome.clone().ok(), overlap(claim, &given.statement), given.owed);
                    tried.push((merit, outcome.map(|told| Backing { fact, line, point, told })));
                }
            }
        }
        tried.into_iter().rev().max_by_key(|(merit, _)| *merit).map_or(Err(Withheld::Empty), |(_, outcome)| outcome)
    }

    /// The sentences of the facts that a passed sentence translates, rather than repeats.
    pub(super) fn originals(&self, passed: &Passed) -> Vec<&str> {
        let translated = passed.backings.iter().filter(|backing| self.facts[backing.fact].language != passed.language);
        translated.map(|backing| self.facts[backing.fact].lines[backing.line].text.as_str()).collect()
    }

    /// Counts the sentence as told, and cites the facts that support it.
    pub(super) fn show(&mut self, passed: Passed) -> Sentence {
        for backing in passed.backings.iter().filter(|backing| backing.told == Told::Fully) {
            self.facts[backing.fact].lines[backing.line].points[backing.point].owed = false;
        }
        let cited =
            self.facts.iter().enumerate().filter(|(at, _)| passed.backings.iter().any(|backing| backing.fact == *at));
        let citations: Vec<_> = cited.map(|(_, fact)| fact.citation.clone()).collect();
        let marks: String = citations.iter().map(|citation| format!(" [{}]", citation.n)).collect();
        let words = passed.text.trim_end_matches(['.', '!', '।']);
        let stop = passed.text[words.len()..].chars().next().unwrap_or('.');
        let text = format!("{words}{marks}{stop}");
        self.told.extend(passed.backings);
        self.last_shown = passed.last_clause;
        Sentence { text, citations }
    }

    pub(super) fn is_complete(&self) -> bool {
        !self.facts.iter().any(Fact::is_owed)
    }

    /// What the writer left untold.
    pub(super) fn quotes(&self) -> Vec<Sentence> {
        let is_begun = |at| self.told.iter().any(|backing| backing.fact == at);
        self.facts.iter().enumerate().filter_map(|(at, fact)| fact.quote(is_begun(at))).collect()
    }
}

/// The sentence without its `[1]` or `[1, 2]` and without Markdown's marks, and the numbers that it cited.
fn take_citations(sentence: &str) -> (String, Vec<String>) {
    let (mut text, mut cited) = (String::new(), Vec::new());
    let mut rest = sentence;
    while let Some((before, (inside, after))) =
        rest.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?)))
    {
        text.push_str(before.trim_end());
        cited.extend(inside.split(',').map(|n| n.trim().to_owned()));
        rest = after;
    }
    text.push_str(rest);
    let plain = text.replace('*', "").split_whitespace().collect::<Vec<_>>().join(" ");
    (plain.trim_start_matches(['-', '•', ':', ' ']).to_owned(), cited)
}
