use std::path::PathBuf;

/// Each message names the cause and, where there is one, the command that fixes it. They are for staff, not customers.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("OLLAMA_HOST is {spelling:?}, which is not an address: {cause}. Write it like 127.0.0.1:11434.")]
    BadHost { spelling: String, cause: String },
    #[error("Ollama does not answer at {host}: {cause}. Start it with `ollama serve`, or correct OLLAMA_HOST.")]
    Unreachable { host: String, cause: String },
    #[error("Ollama does not have the model {model}. Get it with `cartwise models pull`.")]
    Missing { model: String },
    #[error(
        "Ollama sent nothing for {seconds} s while the desk waited for {subject}. Run `cartwise doctor`; \
         on a slow machine, raise timeout_seconds in cartwise.toml."
    )]
    Stalled { subject: String, seconds: u64 },
    #[error(
        "{model} was busy with other messages. If this repeats, add a host to OLLAMA_HOST or choose a smaller model."
    )]
    Busy { model: String },
    #[error("The customer had left, so the model was stopped.")]
    Abandoned,
    #[error(
        "{model} at {host} is not the build that the desk's vectors come from, so it is not used. Give every host the \
         same build, then restart the desk."
    )]
    OtherEmbedder { model: String, host: String },
    #[error("The text is longer than {model} can read.")]
    TooLong { model: String },
    #[error("Ollama reported an error for {subject}: {message}. Run `cartwise doctor`.")]
    Refused { subject: String, message: String },
    #[error("Ollama's reply for {subject} was broken: {cause}. Ollama's own log may say why.")]
    Broken { subject: String, cause: String },
    #[error(
        "Ollama could not get {model} from its library: {cause}. Check the network and run `cartwise models pull` \
         again, or use the set from Hugging Face: `cartwise init --models small`."
    )]
    LibraryUnreachable { model: String, cause: String },
    #[error("Ollama's library has no model named {model}. Correct the name under [models] in cartwise.toml.")]
    NotInLibrary { model: String },
    #[error("Could not download {url}: {cause}. Check the network and run `cartwise models pull` again.")]
    Download { url: String, cause: String },
    #[error("Could not use the download cache at {path}: {cause}. Free some space, or set CARTWISE_CACHE.")]
    Cache { path: PathBuf, cause: String },
}

impl ModelError {
    /// Whether another host might do better.
    pub(super) fn may_be_the_hosts(&self) -> bool {
        !matches!(self, Self::TooLong { .. } | Self::Busy { .. } | Self::Abandoned)
    }
}

/// The innermost error: reqwest's outer ones say only that a request failed.
pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
