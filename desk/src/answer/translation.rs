//! A sentence in another language than its fact needs a close embedding, from an embedder that proves able to tell.

use crate::{
    models::{EmbedInput, ModelError, Models},
    words::Glossary,
};
use domain::language::Language;
use linear::dot;
use std::collections::BTreeMap;
use tokio::sync::Mutex;

/// By embedder and language: the cosine that a translation must reach, or `None` if the embedder cannot tell.
static BARS: Mutex<BTreeMap<(String, Language), Option<f32>>> = Mutex::const_new(BTreeMap::new());

/// A failing embedder vouches for nothing, and the paragraph is quoted instead.
pub(super) async fn can_vouch(models: &Models, one: &Language, other: &Language) -> bool {
    matches!(bar(models, one, other).await, Ok(Some(_)))
}

pub(super) async fn vouches(
    models: &Models,
    languages: (&Language, &Language),
    sentence: &str,
    originals: &[&str],
) -> bool {
    let Ok(Some(bar)) = bar(models, languages.0, languages.1).await else { return false };
    let inputs: Vec<EmbedInput> = [sentence].iter().chain(originals).map(|text| EmbedInput::Similarity(text)).collect();
    models
        .embed(&inputs)
        .await
        .is_ok_and(|vectors| vectors[1..].iter().all(|original| dot(original, &vectors[0]) >= bar))
}

async fn bar(models: &Models, one: &Language, other: &Language) -> Result<Option<f32>, ModelError> {
    let mut highest = f32::MIN;
    for language in [one, other].into_iter().filter(|language| **language != Language::english()) {
        let key = (models.embedder_key().await?, language.clone());
        let known = BARS.lock().await.get(&key).copied();
        let bar = match known {
            Some(bar) => bar,
            None => probe(models, language).await?,
        };
        BARS.lock().await.insert(key, bar);
        let Some(bar) = bar else { return Ok(None) };
        highest = highest.max(bar);
    }
    Ok(Some(highest))
}

async fn probe(models: &Models, language: &Language) -> Result<Option<f32>, ModelError> {
    let Some(glossary) = Glossary::of(language).filter(|glossary| glossary.probes.len() > 1) else { return Ok(None) };
    let texts = glossary.probes.iter().flat_map(|(english, translation)| [english, translation]);
    let vectors = models.embed(&texts.map(|text| EmbedInput::Similarity(text)).collect::<Vec<_>>()).await?;
    Ok(parting(vectors.as_chunks().0))
}

/// Halfway between the worst true pair and the best false one, if every true pair beats every false one.
fn parting(pairs: &[[Vec<f32>; 2]]) -> Option<f32> {
    let (mut worst_true, mut best_false) = (f32::MAX, f32::MIN);
    for (at, [english, _]) in pairs.iter().enumerate() {
        for (other, [_, translation]) in pairs.iter().enumerate() {
            match dot(english, translation) {
                cosine if at == other => worst_true = worst_true.min(cosine),
                cosine => best_false = best_false.max(cosine),
            }
        }
    }
    (worst_true > best_false).then(|| worst_true.midpoint(best_false))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_embedder_must_match_every_probe_with_its_own_translation() {
        let (east, north) = (vec![1.0, 0.0], vec![0.0, 1.0]);
        assert_eq!(parting(&[[east.clone(), east.clone()], [north.clone(), north.clone()]]), Some(0.5));
        assert_eq!(parting(&[[east.clone(), east.clone()], [north, east]]), None);
    }
}
