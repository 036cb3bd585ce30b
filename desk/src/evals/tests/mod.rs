mod files;
mod grading;
mod shipped;

use super::case::Case;
use serde_json::Value;

fn parse(line: Value) -> Result<Case, String> {
    Case::parse(line, "cases.jsonl:1", |folder| Err(format!("no folder {folder}")))
}
