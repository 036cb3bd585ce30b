//! The address of a Postgres database. It may hold a password, so it is only ever shown without one.

use crate::DeskError;
use reqwest::Url;
use std::{env, fmt, str::FromStr};

pub const DATABASE_URL: &str = "CARTWISE_DATABASE_URL";

#[derive(Clone, PartialEq, Eq)]
pub struct DatabaseUrl(Url);

impl DatabaseUrl {
    /// `None` when the variable is unset or empty.
    pub fn from_env() -> Result<Option<Self>, DeskError> {
        let value = env::var_os(DATABASE_URL).unwrap_or_default();
        let text = value.to_str().ok_or_else(malformed)?.trim();
        (!text.is_empty()).then(|| text.parse()).transpose()
    }

    pub(super) fn with_password(&self) -> &str {
        self.0.as_str()
    }
}

impl FromStr for DatabaseUrl {
    type Err = DeskError;

    fn from_str(text: &str) -> Result<Self, DeskError> {
        let url = Url::parse(text).map_err(|_| malformed())?;
        // A bare `/`, `?` or `#` in a password ends the host early, and leaves the password in the parts that are shown.
        let is_split = [Some(url.path()), url.query(), url.fragment()].into_iter().flatten().any(|it| it.contains('@'));
        let is_postgres = matches!(url.scheme(), "postgres" | "postgresql") && url.has_authority();
        if is_postgres && !is_split { Ok(Self(url)) } else { Err(malformed()) }
    }
}

fn malformed() -> DeskError {
    DeskError::Setup(format!(
        "{DATABASE_URL} must look like postgres://USER:PASSWORD@HOST/DATABASE, with any @, /, ? or # in the password \
         percent-encoded"
    ))
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let port = self.0.port().map(|port| format!(":{port}")).unwrap_or_default();
        write!(f, "postgres://{}{port}{}", self.0.host_str().unwrap_or_default(), self.0.path())
    }
}

impl fmt::Debug for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_shown_neither_in_an_address_nor_in_a_refusal() {
        for text in ["postgres://desk:hunter2@db:5433/shop", "postgresql://db:5433/shop?password=hunter2"] {
            let url: DatabaseUrl = text.parse().unwrap();
            assert_eq!(format!("{url} {url:?}"), "postgres://db:5433/shop postgres://db:5433/shop");
        }
        for text in [
            "postgres://desk:12/hunter2@db/shop",
            "postgres://desk:hunter2#@db/shop",
            "postgres:desk:hunter2",
            "mysql://desk:hunter2@db/shop",
            "host=db password=hunter2",
        ] {
            let refusal = text.parse::<DatabaseUrl>().unwrap_err().to_string();
            assert!(refusal.contains(DATABASE_URL) && !refusal.contains("hunter2"), "{refusal}");
        }
    }
}
