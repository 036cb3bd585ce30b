//! The shipped examples of what shoppers ask any shop and how shops answer. A paragraph may share no word with a
//! question and still read like the usual answers to it.

use super::{precedents::Precedents, query_text, themes::Themes};
use crate::{
    DeskError,
    models::{Cache, EmbedInput, ModelError, Models, cache_dir, fingerprint},
    task::blocking,
    words::glossary_bytes,
};
use domain::language::Language;
use include_dir::{Dir, File, include_dir};
use linear::{Coarse, mean_direction};
use serde::{Deserialize, Serialize};

static THEMES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/search-examples/themes");
static PRECEDENTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/search-examples/precedents");

/// The shipped examples, as one embedder sees them.
#[derive(Serialize, Deserialize)]
pub struct SearchExamples {
    pub(super) themes: Themes,
    pub(super) precedents: Precedents,
}

/// One block of an example file.
struct Block {
    questions: Vec<&'static str>,
    answers: Vec<&'static str>,
}

/// The mean directions of a block's questions and of its answers.
pub(super) struct Exchange {
    pub question: Vec<f32>,
    pub answer: Vec<f32>,
}

impl SearchExamples {
    /// Only the first call for an embedder is slow.
    pub async fn load(models: &Models) -> Result<Self, DeskError> {
        let cache = Cache::new(&cache_dir(), "search", &models.embedder_key().await?);
        let code: [&[u8]; 4] = [
            include_bytes!("examples.rs"),
            include_bytes!("precedents.rs"),
            include_bytes!("query.rs"),
            include_bytes!("themes.rs"),
        ];
        let files = files(&THEMES).chain(files(&PRECEDENTS)).map(File::contents);
        let key = fingerprint(code.into_iter().chain(linear::RECIPE).chain(files).chain(glossary_bytes()));
        let make = async {
            let (themes, precedents) =
                (embed(&THEMES, &cache, models).await?, embed(&PRECEDENTS, &cache, models).await?);
            Ok(blocking(move || Self::new(&themes, &precedents)).await)
        };
        Ok(cache.get_or_make(&key, "examples", make).await?)
    }

    fn new(themes: &[Exchange], precedents: &[Exchange]) -> Self {
        let themes = Themes::new(themes);
        Self { precedents: Precedents::new(precedents, themes.scale), themes }
    }
}

/// For each example, how like it a text is. `scale` is the log-odds for a whole unit of cosine.
pub(super) fn log_odds(vector: &[f32], examples: &[Coarse], scale: f32) -> Vec<f32> {
    Coarse::of(vector).cosines(examples).into_iter().map(|cosine| cosine * scale).collect()
}

async fn embed(folder: &'static Dir<'_>, cache: &Cache, models: &Models) -> Result<Vec<Exchange>, ModelError> {
    let blocks = blocks(folder);
    let questions: Vec<&str> = blocks.iter().flat_map(|block| block.questions.iter().copied()).collect();
    let in_english = move || questions.iter().map(|text| query_text(text, &Language::english())).collect();
    let questions: Vec<String> = blocking(in_english).await;
    let answers: Vec<String> = blocks.iter().flat_map(|block| &block.answers).map(|text| (*text).to_owned()).collect();
    let mut questions = &cache.embed(models, &questions, |text| EmbedInput::Query(text)).await?[..];
    let mut answers = &cache.embed(models, &answers, |text| EmbedInput::Document { title: "", text }).await?[..];
    let exchange = |block: &Block| Exchange {
        question: mean_direction(questions.split_off(..block.questions.len()).unwrap_or_default()),
        answer: mean_direction(answers.split_off(..block.answers.len()).unwrap_or_default()),
    };
    Ok(blocks.iter().map(exchange).collect())
}

fn files(folder: &'static Dir<'_>) -> impl Iterator<Item = &'static File<'static>> {
    folder.files().filter(|file| file.path().extension().is_some_and(|ending| ending == "txt"))
}

fn blocks(folder: &'static Dir<'_>) -> Vec<Block> {
    let lines =
        |file: &'static File<'_>| file.contents_utf8().expect("the shipped examples are UTF-8").lines().collect();
    let lines: Vec<Vec<&str>> = files(folder).map(lines).collect();
    let block = |lines: &[&'static str]| {
        let marked = |mark| lines.iter().filter_map(|line| line.strip_prefix(mark)).collect();
        Block { questions: marked("? "), answers: marked("= ") }
    };
    lines.iter().flat_map(|lines| lines.split(|line| line.is_empty())).map(block).collect()
}

#[cfg(test)]
pub(crate) fn example_questions() -> impl Iterator<Item = &'static str> {
    [&THEMES, &PRECEDENTS].into_iter().flat_map(blocks).flat_map(|block| block.questions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_examples_belongs_to_a_block_with_questions_and_answers() {
        for (folder, least_questions) in [(&THEMES, 3), (&PRECEDENTS, 1)] {
            let blocks = blocks(folder);
            assert!(blocks.iter().all(|block| block.questions.len() >= least_questions && !block.answers.is_empty()));
            let lines = files(folder).flat_map(|file| file.contents_utf8().unwrap().lines());
            let read = blocks.iter().map(|block| block.questions.len() + block.answers.len());
            assert_eq!(lines.filter(|line| !line.is_empty()).count(), read.sum::<usize>());
        }
    }
}
