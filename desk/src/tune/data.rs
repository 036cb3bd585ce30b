//! A line of the training or held-out file.

use super::pick::Pick;
use crate::{
    DeskError,
    agent::chooser::{briefing::Briefing, lean},
    bounded::{MEGABYTE, read_file},
    models::ToolCall,
};
use domain::{intent::Intent, language::Language, money::Currency};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::Path;

const MAX_FILE_BYTES: usize = 64 * MEGABYTE;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Line {
    /// The exchange in the usual chat format. The last message holds the right call, or none.
    pub messages: Vec<Value>,
    pub tools: Value,
    /// The same exchange as the tuned model reads and writes it, which is what is trained on.
    pub prompt: String,
    pub completion: String,
    pub kind: Intent,
    pub language: Language,
    /// With `briefing`, enough to build any chooser's prompt.
    pub text: String,
    pub briefing: Briefing,
}

pub(super) struct Question {
    pub line: Line,
    pub answer: Pick,
}

/// Never empty.
pub(super) fn read(path: &Path, currency: Currency) -> Result<Vec<Question>, DeskError> {
    if !path.exists() {
        return Err(DeskError::Setup(format!("{} is missing; run `cartwise tune export`", path.display())));
    }
    let refused =
        |number: usize, cause: &str| DeskError::Invalid(format!("{}, line {number}: {cause}", path.display()));
    let bytes = read_file(path, MAX_FILE_BYTES).map_err(DeskError::io(path))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let questions = lines.map(|(line, number)| {
        question(line, currency).map_err(|cause| refused(number, &format!("not an example: {cause}")))
    });
    match questions.collect::<Result<Vec<_>, _>>()? {
        none if none.is_empty() => Err(refused(1, "the file is empty; run `cartwise tune export`")),
        questions => Ok(questions),
    }
}

fn question(text: &str, currency: Currency) -> Result<Question, String> {
    // serde counts lines from the start of this one.
    let line: Line = serde_json::from_str(text).map_err(|error| error.to_string().replace("line 1 ", ""))?;
    let reply = line.messages.last().filter(|message| message["role"] == "assistant");
    let calls = reply.and_then(|reply| Vec::<ToolCall>::deserialize(&reply["tool_calls"]).ok());
    let calls = calls.ok_or("its last message must be the assistant's, with a list of `tool_calls`")?;
    let calls: Vec<_> = calls.into_iter().map(|call| lean::filled_out(call.function)).collect();
    Ok(Question { answer: Pick::of(&calls, currency)?, line })
}
