//! What shoppers ask any shop, and how shops answer. A paragraph may share no word with a question and still read like
//! the usual answers to it.

use super::query_text;
use crate::{
    DeskError,
    models::{Cache, EmbedInput, ModelError, Models, cache_dir, fingerprint},
    task::blocking,
    words::glossary_bytes,
};
use domain::language::Language;
use include_dir::{Dir, File, include_dir};
use linear::{Coarse, add_scaled, dot, probabilities, with_length};
use serde::{Deserialize, Serialize};

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/search-examples");

/// The log-odds between two themes whose cosines to a text differ by one standard deviation.
const SHARPNESS: f32 = 3.0;
/// Below this, two texts are simply unrelated.
pub(super) const LEAST_AGREEMENT: f32 = -8.0;

/// One block of an example file.
pub(crate) struct Example {
    pub questions: Vec<&'static str>,
    answers: Vec<&'static str>,
}

/// The shipped examples, as one embedder sees them.
#[derive(Serialize, Deserialize)]
pub struct Themes {
    /// For each theme, the mean of its questions.
    asked: Vec<Coarse>,
    /// The mean of that and of its answers, since a real answer often echoes its question.
    answered: Vec<Coarse>,
    /// The log-odds for a whole unit of cosine. Embedders differ in how widely they spread texts.
    scale: f32,
}

/// The chance of each theme, for one text.
pub(super) struct Blend(Vec<f32>);

impl Themes {
    /// Only the first call for an embedder is slow.
    pub async fn load(models: &Models) -> Result<Self, DeskError> {
        let cache = Cache::new(&cache_dir(), "search", &models.embedder_key().await?);
        let code: [&[u8]; 2] = [include_bytes!("question.rs"), include_bytes!("themes.rs")];
        let recipe = code.into_iter().chain(linear::RECIPE).chain(files().map(File::contents)).chain(glossary_bytes());
        let key = fingerprint(recipe);
        Ok(cache.get_or_make(&key, "themes", Self::embed(&cache, models)).await?)
    }

    async fn embed(cache: &Cache, models: &Models) -> Result<Self, ModelError> {
        let examples = examples();
        let questions = examples.iter().flat_map(|example| example.questions.iter().copied()).collect::<Vec<_>>();
        let in_english = move || questions.iter().map(|text| query_text(text, &Language::english())).collect();
        let questions: Vec<String> = blocking(in_english).await;
        let answers: Vec<String> =
            examples.iter().flat_map(|example| &example.answers).map(|text| (*text).to_owned()).collect();
        let questions = cache.embed(models, &questions, |text| EmbedInput::Query(text)).await?;
        let answers = cache.embed(models, &answers, |text| EmbedInput::Document { title: "", text }).await?;
        Ok(blocking(move || Self::new(&examples, &questions, &answers)).await)
    }

    /// The vectors are in the order of the examples' lines.
    fn new(examples: &[Example], mut questions: &[Vec<f32>], mut answers: &[Vec<f32>]) -> Self {
        let (mut asked, mut answered, mut samples) = (Vec::new(), Vec::new(), Vec::new());
        for example in examples {
            let own = questions.split_off(..example.questions.len()).unwrap_or_default();
            let question = direction(own);
            let answer = direction(answers.split_off(..example.answers.len()).unwrap_or_default());
            asked.push(Coarse::of(&question));
            answered.push(Coarse::of(&direction(&[question, answer])));
            samples.extend(own.first().map(|first| Coarse::of(first)));
        }
        let spread =
            samples.iter().map(|sample| deviation(&sample.cosines(&asked))).sum::<f32>() / samples.len() as f32;
        Self { asked, answered, scale: SHARPNESS / spread.max(f32::EPSILON) }
    }

    pub(super) fn of_question(&self, embedding: &[f32]) -> Blend {
        self.blend(embedding, &self.asked)
    }

    pub(super) fn of_paragraph(&self, passages: &[impl AsRef<[f32]>]) -> Blend {
        self.blend(&direction(passages), &self.answered)
    }

    fn blend(&self, vector: &[f32], themes: &[Coarse]) -> Blend {
        let mut cosines = Coarse::of(vector).cosines(themes);
        cosines.iter_mut().for_each(|cosine| *cosine *= self.scale);
        Blend(probabilities(&cosines))
    }
}

impl Blend {
    /// The log of how much likelier than by chance the two texts are on one theme.
    pub(super) fn agreement(&self, other: &Self) -> f32 {
        (dot(&self.0, &other.0) * self.0.len() as f32).ln().max(LEAST_AGREEMENT)
    }
}

/// The vectors' mean, at unit length.
fn direction(vectors: &[impl AsRef<[f32]>]) -> Vec<f32> {
    let mut sum = vec![0.0; vectors.first().map_or(0, |first| first.as_ref().len())];
    vectors.iter().for_each(|vector| add_scaled(&mut sum, vector.as_ref(), 1.0));
    with_length(sum, 1.0)
}

fn deviation(values: &[f32]) -> f32 {
    let count = values.len() as f32;
    (dot(values, values) / count - (values.iter().sum::<f32>() / count).powi(2)).max(0.0).sqrt()
}

fn files() -> impl Iterator<Item = &'static File<'static>> {
    FOLDER.files().filter(|file| file.path().extension().is_some_and(|ending| ending == "txt"))
}

pub(crate) fn examples() -> Vec<Example> {
    let lines: Vec<Vec<&str>> =
        files().map(|file| file.contents_utf8().expect("the shipped examples are UTF-8").lines().collect()).collect();
    let example = |block: &[&'static str]| {
        let marked = |mark| block.iter().filter_map(|line| line.strip_prefix(mark)).collect();
        Example { questions: marked("? "), answers: marked("= ") }
    };
    lines.iter().flat_map(|lines| lines.split(|line| line.is_empty())).map(example).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_examples_belongs_to_a_theme_with_questions_and_answers() {
        let examples = examples();
        assert!(examples.iter().all(|example| example.questions.len() >= 3 && !example.answers.is_empty()));
        let lines = files().flat_map(|file| file.contents_utf8().unwrap().lines()).filter(|line| !line.is_empty());
        assert_eq!(lines.count(), examples.iter().map(|it| it.questions.len() + it.answers.len()).sum::<usize>());
    }

    #[test]
    fn a_question_agrees_with_the_usual_answer_to_it_though_the_two_are_not_close() {
        let axes = [0, 1, 2, 3].map(|axis| (0..4).map(|at| f32::from(at == axis)).collect::<Vec<f32>>());
        let examples = [(); 2].map(|()| Example { questions: vec![""], answers: vec![""] });
        let themes = Themes::new(&examples, &axes[..2], &axes[2..]);
        let question = themes.of_question(&axes[0]);
        assert!(question.agreement(&themes.of_paragraph(&axes[2..3])) > 0.5);
        assert!(question.agreement(&themes.of_paragraph(&axes[3..])) < -2.0);
    }
}
