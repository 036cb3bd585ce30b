//! Looks over a shop, its Ollama and this machine, and says what is wrong and how to fix it.

use crate::{
    Desk, DeskError,
    models::{ChooserStyle, ModelError, Models, OllamaHost},
    shop::Shop,
};
use serde::Serialize;
use std::{fmt::Display, path::Path};
use sysinfo::System;

const MB: u64 = 1_000_000;
/// A rough allowance for one model's context and runner.
const BYTES_BESIDE_WEIGHTS: u64 = 400 * MB;
/// A rough allowance for the operating system and the desk.
const BYTES_BESIDE_MODELS: u64 = 1_000 * MB;
const FUNCTION_GEMMA_NEEDS: [u32; 3] = [0, 13, 5];

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub topic: &'static str,
    pub verdict: Verdict,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Ok,
    /// The desk works, but the owner should look.
    Warning,
    Problem,
}

impl Verdict {
    fn on(self, topic: &'static str, detail: impl Display) -> Finding {
        Finding { topic, verdict: self, detail: detail.to_string() }
    }
}

/// Goes on past each fault as far as it can, so that one run shows them all.
pub async fn examine(folder: &Path) -> Vec<Finding> {
    let (shop, host) = match (Shop::open(folder).and_then(Shop::with_database_from_env), OllamaHost::from_env()) {
        (Ok(shop), Ok(host)) => (shop, host),
        (shop, host) => {
            let shop = shop.err().map(|error| Verdict::Problem.on("settings", error));
            return shop.into_iter().chain(host.err().map(|error| Verdict::Problem.on("ollama", error))).collect();
        }
    };
    let mut findings = vec![Verdict::Ok.on("settings", format!("{}, in {}", shop.settings.name, folder.display()))];
    let models = Models::new(host.clone(), shop.settings.models.clone());
    match Desk::open(shop, host).await {
        Ok(desk) => {
            findings.extend(database(desk.shop()));
            findings.extend(policies(&desk).await.unwrap_or_else(|error| vec![Verdict::Problem.on("policies", error)]));
            findings.extend(notices(&desk).await.unwrap_or_else(|error| Some(Verdict::Problem.on("notices", error))));
            desk.stop().await;
        }
        Err(error) => findings.push(Verdict::Problem.on("database", error)),
    }
    findings.extend(hosts(&models).await);
    findings
}

async fn hosts(models: &Models) -> Vec<Finding> {
    let (mut findings, mut embedders) = (Vec::new(), Vec::new());
    for one in models.on_each_host() {
        let mut found = ollama(&one).await.unwrap_or_else(|error| vec![Verdict::Problem.on("ollama", error)]);
        let host = one.host().to_string();
        for finding in found.iter_mut().filter(|it| models.host().is_several() && !it.detail.contains(&host)) {
            finding.detail = format!("{host}: {}", finding.detail);
        }
        if found.len() > 1 {
            embedders.extend(one.embedder_key().await.map(|key| (key, host)));
        }
        findings.extend(found);
    }
    for (_, host) in embedders.iter().filter(|(key, _)| *key != embedders[0].0) {
        let (model, host) = (models.settings().embedder.clone(), host.clone());
        findings.push(Verdict::Problem.on("embedder", ModelError::OtherEmbedder { model, host }));
    }
    findings
}

fn database(shop: &Shop) -> Vec<Finding> {
    let Some(url) = &shop.database_url else {
        return vec![Verdict::Ok.on("database", "it opens, and its tables are up to date")];
    };
    let leftovers = [shop.moved_path(), shop.database_path()].into_iter().filter(|path| path.exists()).map(|path| {
        let advice = "is from before the move to Postgres. Erasing a customer does not reach it, so delete it.";
        Verdict::Warning.on("database", format!("{} {advice}", path.display()))
    });
    let opens = Verdict::Ok.on("database", format!("{url} opens, and its tables are up to date"));
    [opens].into_iter().chain(leftovers).collect()
}

async fn notices(desk: &Desk) -> Result<Option<Finding>, DeskError> {
    desk.connect(|name| std::env::var(name).ok())?;
    let failed = |(count, problem)| Verdict::Warning.on("notices", format!("{count} not delivered. Latest: {problem}"));
    Ok(desk.undelivered_notices().await?.map(failed))
}

async fn policies(desk: &Desk) -> Result<Vec<Finding>, DeskError> {
    let documents = desk.policies().documents().await?;
    let mut findings = vec![match documents.iter().map(|document| document.paragraphs.len()).sum() {
        0 => Verdict::Warning
            .on("policies", "There are none, so no question gets an answer. Put Markdown files in policies/."),
        paragraphs => Verdict::Ok.on("policies", format!("paragraphs: {paragraphs}, files: {}", documents.len())),
    }];
    for clash in desk.policies().disagreements(&desk.shop().settings.rules).await? {
        let detail = format!(
            "{} says {}, but {} in cartwise.toml is {}. Refunds follow the setting: change one of the two.",
            clash.paragraph_id, clash.policy_says, clash.setting, clash.setting_says
        );
        findings.push(Verdict::Warning.on("policies", detail));
    }
    Ok(findings)
}

async fn ollama(models: &Models) -> Result<Vec<Finding>, ModelError> {
    let version = models.ollama_version().await?;
    let settings = models.settings();
    let mut findings = vec![Verdict::Ok.on("ollama", format!("version {version} at {}", models.host()))];
    for (job, model, capability) in [
        ("chooser", &settings.chooser, "completion"),
        ("writer", &settings.writer, "completion"),
        ("embedder", &settings.embedder, "embedding"),
    ] {
        findings.push(match models.capabilities(model).await {
            Ok(has) if has.iter().any(|has| has == capability) => Verdict::Ok.on(job, model),
            Ok(_) => Verdict::Problem.on(
                job,
                format!("{model} is no {capability} model. Name another {job} under [models] in cartwise.toml."),
            ),
            Err(error) => Verdict::Problem.on(job, error),
        });
    }
    let function_gemma = settings.chooser.starts_with("functiongemma")
        || models.chooser_style().await == Ok(ChooserStyle::FunctionGemma);
    if function_gemma && is_older(&version, FUNCTION_GEMMA_NEEDS) {
        findings.push(Verdict::Problem.on("ollama", "FunctionGemma needs Ollama 0.13.5 or later. Update Ollama."));
    }
    if models.host().is_local() {
        findings.push(memory(models).await?);
    }
    Ok(findings)
}

async fn memory(models: &Models) -> Result<Finding, ModelError> {
    let mut weights = Vec::new();
    for model in models.settings().names() {
        match models.held(model).await? {
            Some(held) => weights.push(held.bytes),
            None => return Ok(Verdict::Warning.on("memory", format!("The fit is unknown until {model} is pulled."))),
        }
    }
    let mut system = System::new();
    system.refresh_memory();
    Ok(fit(&weights, system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)))
}

fn fit(weights: &[u64], memory_bytes: u64) -> Finding {
    let needed = weights.iter().map(|bytes| bytes + BYTES_BESIDE_WEIGHTS).sum::<u64>();
    let gigabytes = |bytes: u64| bytes as f64 / 1e9;
    let sizes = format!(
        "The models need about {:.1} GB of this machine's {:.1} GB.",
        gigabytes(needed),
        gigabytes(memory_bytes)
    );
    if needed + BYTES_BESIDE_MODELS <= memory_bytes {
        return Verdict::Ok.on("memory", sizes);
    }
    let advice = "Unless a GPU holds them, replies will be slow or fail. Name smaller ones under [models] in \
                  cartwise.toml, then run `cartwise models pull`.";
    Verdict::Warning.on("memory", format!("{sizes} {advice}"))
}

/// A build from source calls itself 0.0.0, and is not taken for old.
fn is_older(version: &str, than: [u32; 3]) -> bool {
    let numbers: Vec<u32> = version.split(['.', '-']).map_while(|number| number.parse().ok()).collect();
    numbers.iter().any(|number| *number > 0) && numbers.as_slice() < than.as_slice()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_gigabytes_of_weights_fit_in_eight_but_not_in_six() {
        let weights = [300 * MB, 600 * MB, 3_300 * MB];
        assert_eq!(fit(&weights, 8_000 * MB).verdict, Verdict::Ok);
        let tight = fit(&weights, 6_000 * MB);
        assert_eq!(tight.verdict, Verdict::Warning);
        assert!(tight.detail.starts_with("The models need about 5.4 GB of this machine's 6.0 GB."), "{tight:?}");
    }

    #[test]
    fn versions_compare_by_number() {
        let older = ["0.9.6", "0.13.4", "0.13.5-rc1", "0.24.0", "0.0.0"].map(|version| is_older(version, [0, 13, 5]));
        assert_eq!(older, [true, true, false, false, false]);
    }
}
