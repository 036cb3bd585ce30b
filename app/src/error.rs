use leptos::server_fn::{
    codec::JsonEncoding,
    error::{FromServerFnError, ServerFnErrorErr},
};
use serde::{Deserialize, Serialize};

/// Why a server function failed, in words that a visitor may read. Any other cause goes to the log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum PageError {
    #[error("Please sign in as staff to see this.")]
    StaffOnly,
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Invalid(String),
    #[error("That was too fast. Please wait {seconds} s and try again.")]
    TooFast { seconds: u64 },
    #[error("The desk cannot be reached. Check your connection and try again.")]
    Unreachable,
    #[error("Something went wrong on our side. Please try again.")]
    Internal,
}

impl PageError {
    pub fn no_such(thing: &str) -> Self {
        Self::NotFound(format!("There is no such {thing}."))
    }

    /// Whether the very same request may succeed later.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Unreachable | Self::Internal)
    }
}

impl FromServerFnError for PageError {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        match error {
            ServerFnErrorErr::Args(cause) | ServerFnErrorErr::MissingArg(cause) => Self::Invalid(cause),
            ServerFnErrorErr::Deserialization(cause) if cfg!(feature = "ssr") => Self::Invalid(cause),
            // In the browser, an answer that cannot be read is a proxy's error page.
            ServerFnErrorErr::Request(_) | ServerFnErrorErr::Deserialization(_) => Self::Unreachable,
            _ => Self::Internal,
        }
    }
}

#[cfg(feature = "ssr")]
mod on_the_server {
    use super::PageError;
    use axum::{
        Json,
        http::{StatusCode, header::RETRY_AFTER},
        response::{IntoResponse, Response},
    };
    use desk::DeskError;

    impl PageError {
        pub fn status(&self) -> StatusCode {
            match self {
                Self::StaffOnly => StatusCode::FORBIDDEN,
                Self::NotFound(_) => StatusCode::NOT_FOUND,
                Self::Invalid(_) => StatusCode::BAD_REQUEST,
                Self::TooFast { .. } => StatusCode::TOO_MANY_REQUESTS,
                Self::Unreachable | Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            }
        }

        fn logged(cause: impl std::error::Error) -> Self {
            tracing::error!("a request failed: {cause}");
            Self::Internal
        }
    }

    impl IntoResponse for PageError {
        fn into_response(self) -> Response {
            let retry_after = if let Self::TooFast { seconds } = self { Some([(RETRY_AFTER, seconds)]) } else { None };
            (self.status(), retry_after, Json(self)).into_response()
        }
    }

    impl From<DeskError> for PageError {
        fn from(error: DeskError) -> Self {
            match error {
                DeskError::Invalid(words) => Self::Invalid(words),
                DeskError::NotFound(words) => Self::NotFound(words),
                DeskError::TooFast { retry_after } => Self::TooFast { seconds: retry_after.seconds },
                cause => Self::logged(cause),
            }
        }
    }

    impl From<tower_sessions::session::Error> for PageError {
        fn from(cause: tower_sessions::session::Error) -> Self {
            Self::logged(cause)
        }
    }
}
