//! What the writer is told.

use super::facts::{Fact, unbracketed};
use crate::{
    models::{Chat, ChatMessage, Job, Shape, one_line},
    words::Glossary,
};
use domain::language::Language;

/// The same for every request and first in it, so that Ollama reuses its work on it.
const RULES: &str = "You answer a shop's customers from numbered facts, in up to three sentences. \
    Keep the facts' own words, numbers and conditions, and add nothing. Put the fact's number after each sentence, like [1].";
/// The end of a long message is where its question usually is.
const MAX_QUESTION_CHARS: usize = 400;

pub(super) fn chat(question: &str, language: &Language, facts: &[&Fact]) -> Chat {
    let lines: Vec<String> =
        facts.iter().map(|fact| format!("[{}] {}", fact.citation.n, unnumbered(&fact.owed_text()))).collect();
    let lines = lines.join("\n");
    let translates = facts.iter().any(|fact| fact.language != *language);
    let task = match Glossary::of(language).filter(|_| translates) {
        Some(glossary) => format!("Translate the sentences that answer the question into {}.", glossary.name),
        None => "Copy the sentences that answer the question.".to_owned(),
    };
    let question = unnumbered(question);
    let start = question.char_indices().rev().nth(MAX_QUESTION_CHARS - 1).map_or(0, |(at, _)| at);
    let request = format!("Question: \"{}\"\n\nFacts:\n{lines}\n\n{task}", question[start..].replace('"', "'"));
    // Room to say every fact once. English takes about four bytes a token, and a translation may take three times more.
    let max_tokens = 24
        + lines.len() as u32 / if translates || !lines.is_ascii() && *language != Language::english() { 1 } else { 3 };
    let messages = vec![ChatMessage::system(RULES.to_owned()), ChatMessage::user(request)];
    Chat { job: Job::Writer, messages, shape: Shape::Text, max_tokens, stop: Vec::new() }
}

/// Outside text can then neither start a line nor number a fact.
fn unnumbered(text: &str) -> String {
    unbracketed(&one_line(text))
}
