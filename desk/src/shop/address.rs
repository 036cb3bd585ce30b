//! Web addresses in the settings.

use reqwest::Url;
use serde::Deserialize;
use std::{fmt, net::IpAddr};

/// A scheme, a host and a port, spelt as a browser does. It is safe inside a header.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Origin(String);

impl Origin {
    pub fn is_https(&self) -> bool {
        self.0.starts_with("https:")
    }
}

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        let is_plain = |host: &str| host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:[]".contains(c));
        let is_origin = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.host_str().is_some_and(is_plain)
                && url.as_str() == format!("{}/", url.origin().ascii_serialization())
        };
        let url = Url::parse(&typed).ok().filter(is_origin);
        let url = url.ok_or("write a scheme and a host, with no path or wildcard, such as https://shop.example")?;
        Ok(Self(url.origin().ascii_serialization()))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Whether a host is this machine, the only one that is spoken to unencrypted.
pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_spelt_as_a_browser_does_and_holds_nothing_else() {
        let spelt = |typed: &str| Origin::try_from(typed.to_owned()).ok().map(|origin| origin.to_string());
        assert_eq!(spelt("HTTPS://Shop.Example:443/").as_deref(), Some("https://shop.example"));
        assert_eq!(spelt("http://localhost:8080").as_deref(), Some("http://localhost:8080"));
        for typed in ["*", "shop.example", "https://*.example", "https://a.example/help", "https://a;b", "https://u@a"]
        {
            assert_eq!(spelt(typed), None, "{typed}");
        }
    }
}
