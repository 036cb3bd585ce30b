use super::pull::small::{MINILM, SMOLLM2};
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use std::{fmt, str::FromStr, time::Duration};

const MAX_TIMEOUT_SECONDS: u64 = 3_600;

/// The `[models]` table of `cartwise.toml`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ModelSettings {
    #[serde(deserialize_with = "model_name")]
    pub chooser: String,
    #[serde(deserialize_with = "model_name")]
    pub writer: String,
    #[serde(deserialize_with = "model_name")]
    pub embedder: String,
    /// The longest that a model may stay silent: before its first word, or between two.
    #[serde(deserialize_with = "timeout_seconds")]
    pub timeout_seconds: u64,
}

impl ModelSettings {
    /// Each model once, though it may have two jobs.
    pub fn names(&self) -> Vec<&str> {
        let mut names = vec![self.embedder.as_str(), &self.chooser, &self.writer];
        names.dedup();
        names
    }

    /// Refuses what cannot be the name of a model in Ollama.
    pub fn parse_name(name: &str) -> Result<String, String> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "._-:/".contains(c)) {
            return Err(format!("{name:?} is not the name of an Ollama model, such as \"gemma3:4b\""));
        }
        Ok(name.to_owned())
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds)
    }
}

impl Default for ModelSettings {
    fn default() -> Self {
        ModelSet::default().settings()
    }
}

fn model_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    ModelSettings::parse_name(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

fn timeout_seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    match u64::deserialize(deserializer)? {
        seconds @ 1..=MAX_TIMEOUT_SECONDS => Ok(seconds),
        _ => Err(D::Error::custom(format!("timeout_seconds must be from 1 to {MAX_TIMEOUT_SECONDS}"))),
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ModelSet {
    #[default]
    Gemma,
    Small,
}

impl ModelSet {
    pub fn settings(self) -> ModelSettings {
        let (chooser, writer, embedder, timeout_seconds) = match self {
            Self::Gemma => ("functiongemma", "gemma3:4b", "embeddinggemma", 60),
            Self::Small => (SMOLLM2.name, SMOLLM2.name, MINILM.name, 30),
        };
        ModelSettings { chooser: chooser.into(), writer: writer.into(), embedder: embedder.into(), timeout_seconds }
    }
}

impl FromStr for ModelSet {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "gemma" => Ok(Self::Gemma),
            "small" => Ok(Self::Small),
            _ => Err("the model sets are gemma and small".into()),
        }
    }
}

impl fmt::Display for ModelSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Gemma => "gemma",
            Self::Small => "small",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_key_a_blank_name_and_a_zero_timeout_are_refused() {
        for (table, cause) in [
            ("writter = 'gemma3:4b'", "unknown field `writter`"),
            ("writer = ' '", "not the name of an Ollama model"),
            ("timeout_seconds = 0", "from 1 to 3600"),
        ] {
            let error = toml::from_str::<ModelSettings>(table).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
