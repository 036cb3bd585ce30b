//! From the paragraphs that answer a question to the sentences shown: the writer words them, and code checks each one.

#[cfg(test)]
mod batches;
mod check;
mod clauses;
mod direction;
mod doers;
mod ellipsis;
mod exceptions;
mod facts;
mod framing;
mod limits;
mod mood;
mod numbers;
mod phrases;
mod plain;
mod pointers;
mod prompt;
mod readings;
mod spans;
mod statement;
mod stretches;
mod support;
mod swaps;
mod translation;
mod verb_last;
mod verdict;
mod wording;

use crate::{
    models::{Chat, ModelError, Models, Piece},
    recorder::Recorder,
    words::first_sentence_end,
};
use check::Check;
use domain::{
    language::Language,
    policy::{Citation, Hit},
    trace::{Source, StepKind, Tokens},
};
use futures::{StreamExt, stream::BoxStream};
use serde_json::json;
use support::Withheld;

const MAX_FACTS: usize = 2;
const MAX_SHOWN: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sentence {
    /// With `[n]` where it cites.
    pub text: String,
    pub citations: Vec<Citation>,
}

/// Yields what may be shown, as soon as it may. Whatever the writer leaves untold, or gets wrong, is quoted from the
/// paragraph. Dropping the stream cancels the model.
pub fn answer(
    models: Models,
    recorder: Recorder,
    question: String,
    language: Language,
    hits: Vec<Hit>,
) -> BoxStream<'static, Sentence> {
    Box::pin(async_stream::stream! {
        let mut check = Check::new(&question, &language, hits.iter().take(MAX_FACTS).map(|hit| &hit.paragraph));
        if let Some(chat) = request(&models, &question, &language, &check).await {
            let args = json!({ "prompt": chat.messages.last().map(|message| &message.content) });
            let step = recorder.begin(StepKind::Write, &models.settings().writer, Source::Code, args);
            let mut draft = Draft::start(&models, &chat).await;
            for _ in 0..MAX_SHOWN {
                let Some((written, finished)) = draft.next_sentence().await else { break };
                // A writer that has gone astray seldom comes back, and a quote is ready at once.
                let Some(sentence) = checked(&models, &recorder, &mut check, &written, finished).await else { break };
                yield sentence;
                if check.is_complete() {
                    break;
                }
            }
            let result = json!({ "text": draft.text, "stopped_early": draft.pieces.is_some() });
            let step = step.tokens(draft.tokens);
            match draft.error {
                Some(error) => step.result(result).fail(error),
                None => step.finish(result),
            }
        }
        for quote in check.quotes() {
            yield quote;
        }
    })
}

/// `None` when nothing that the writer could say would be shown.
async fn request(models: &Models, question: &str, language: &Language, check: &Check) -> Option<Chat> {
    let best = check.facts.first().filter(|fact| !fact.is_list)?;
    if best.language != *language && !translation::can_vouch(models, language, &best.language).await {
        return None;
    }
    Some(prompt::chat(question, language, &check.facts.iter().filter(|fact| !fact.is_list).collect::<Vec<_>>()))
}

async fn checked(
    models: &Models,
    recorder: &Recorder,
    check: &mut Check,
    written: &str,
    finished: bool,
) -> Option<Sentence> {
    let step = recorder.begin(StepKind::Check, "check", Source::Code, json!({ "sentence": written }));
    let mut verdict = if finished { check.judge(written) } else { Err(Withheld::Unfinished) };
    if let Ok(passed) = &verdict {
        let originals = check.originals(passed);
        let other = check.facts.iter().map(|fact| &fact.language).find(|language| **language != passed.language);
        if let Some(other) = other.filter(|_| !originals.is_empty())
            && !translation::vouches(models, (&passed.language, other), &passed.text, &originals).await
        {
            verdict = Err(Withheld::Language);
        }
    }
    match verdict {
        Ok(passed) => {
            let sentence = check.show(passed);
            let cites: Vec<&String> = sentence.citations.iter().map(|citation| &citation.id).collect();
            step.finish(json!({ "shown": sentence.text, "cites": cites }));
            Some(sentence)
        }
        Err(reason) => {
            step.fail(reason);
            None
        }
    }
}

/// The writer's reply as it arrives.
struct Draft {
    /// `None` once the reply has ended.
    pieces: Option<BoxStream<'static, Result<Piece, ModelError>>>,
    text: String,
    /// How much of `text` has been handed out.
    taken: usize,
    ended_well: bool,
    /// Ollama counts only at the end, so a writer that was stopped has its pieces counted instead.
    tokens: Tokens,
    error: Option<ModelError>,
}

impl Draft {
    async fn start(models: &Models, chat: &Chat) -> Self {
        let (pieces, error) = match models.chat_stream(chat).await {
            Ok(pieces) => (Some(pieces), None),
            Err(error) => (None, Some(error)),
        };
        Self { pieces, text: String::new(), taken: 0, ended_well: false, tokens: Tokens::default(), error }
    }

    /// The next sentence, and whether the writer finished it.
    async fn next_sentence(&mut self) -> Option<(String, bool)> {
        loop {
            let rest = &self.text[self.taken..];
            let end = first_sentence_end(rest);
            match &mut self.pieces {
                Some(pieces) if end.is_none() => {
                    let piece = pieces.next().await;
                    self.add(piece);
                }
                _ => {
                    let sentence = &rest[..end.unwrap_or(rest.len())];
                    self.taken += sentence.len();
                    let sentence = Some(sentence.trim()).filter(|sentence| !sentence.is_empty())?;
                    return Some((sentence.to_owned(), end.is_some() || self.ended_well));
                }
            }
        }
    }

    fn add(&mut self, piece: Option<Result<Piece, ModelError>>) {
        match piece {
            Some(Ok(Piece::Text(text))) => {
                self.text.push_str(&text);
                self.tokens.completion += 1;
                return;
            }
            Some(Ok(Piece::Done { tokens, cut_short })) => (self.tokens, self.ended_well) = (tokens, !cut_short),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        self.pieces = None;
    }
}
