use std::{
    io,
    path::{Path, PathBuf},
};

#[derive(Debug, thiserror::Error)]
pub enum DeskError {
    /// The caller's input is wrong. A visitor may read the words.
    #[error("{0}")]
    Invalid(String),
    /// No such thing, or not the caller's. A visitor may read the words.
    #[error("{0}")]
    NotFound(String),
    #[error("Too many messages. Try again in {} s.", retry_after.seconds)]
    TooFast { retry_after: crate::rate_limits::RetryAfter },
    /// The shop's folder or settings need the owner's attention.
    #[error("{0}")]
    Setup(String),
    #[error(transparent)]
    Model(#[from] crate::models::ModelError),
    #[error("the database failed: {0}")]
    Db(#[from] sqlx::Error),
    #[error("a stored record cannot be read: {0}")]
    Json(#[from] serde_json::Error),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

impl DeskError {
    /// For `map_err`, so that the error names its file.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self + '_ {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
