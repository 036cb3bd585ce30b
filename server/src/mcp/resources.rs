//! What an assistant can read: each policy file, and what staff wrote to the customer.

use desk::{DeskError, agent::assistant::Assistant};
use domain::policy::{Document, Paragraph};
use rmcp::model::{ReadResourceResult, Resource, ResourceContents};

const STAFF_MESSAGES: &str = "cartwise://staff-messages";
const MARKDOWN: &str = "text/markdown";
const JSON: &str = "application/json";

pub async fn list(assistant: &Assistant) -> Result<Vec<Resource>, DeskError> {
    let policy =
        |file: Document| Resource::new(uri_of(&file), file.stem).with_title(file.title).with_mime_type(MARKDOWN);
    let staff = Resource::new(STAFF_MESSAGES, "staff-messages").with_title("Messages from staff").with_mime_type(JSON);
    Ok(assistant.desk().policies().documents().await?.into_iter().map(policy).chain([staff]).collect())
}

/// An address is only ever compared with those listed, never made into a path.
pub async fn read(assistant: &Assistant, uri: &str) -> Result<Option<ReadResourceResult>, DeskError> {
    let found = if uri == STAFF_MESSAGES {
        Some((serde_json::to_string(&assistant.staff_messages().await?)?, JSON))
    } else {
        let documents = assistant.desk().policies().documents().await?;
        documents.into_iter().find(|file| uri_of(file) == uri).map(|file| (published(&file), MARKDOWN))
    };
    Ok(found.map(|(text, kind)| ReadResourceResult::new(vec![ResourceContents::text(text, uri).with_mime_type(kind)])))
}

/// The paragraphs under their headings. The file itself may hold comments and front matter that customers never see.
fn published(file: &Document) -> String {
    let (mut blocks, mut above): (_, &[String]) = (Vec::new(), &[]);
    for Paragraph { headings, text, .. } in &file.paragraphs {
        let shared = std::iter::zip(above, headings).take_while(|(earlier, now)| earlier == now).count();
        blocks.extend(
            (1..).zip(headings).skip(shared).map(|(level, heading)| format!("{} {heading}", "#".repeat(level))),
        );
        blocks.push(text.clone());
        above = headings;
    }
    blocks.join("\n\n")
}

fn uri_of(file: &Document) -> String {
    format!("cartwise://policies/{}", app::paths::escaped(&file.stem))
}
