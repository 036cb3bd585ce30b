use ipnet::IpNet;
use serde::Deserialize;
use std::{net::IpAddr, str::FromStr};

/// The `[rate_limits]` table of `cartwise.toml`. Zero turns a limit off.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct RateLimitSettings {
    /// For each customer or guest.
    pub messages_per_minute: u32,
    /// For each client address.
    pub requests_per_minute: u32,
    pub trusted_proxies: Proxies,
}

/// The addresses and networks whose `X-Forwarded-For` is believed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Proxies(Vec<IpNet>);

impl Default for RateLimitSettings {
    fn default() -> Self {
        Self { messages_per_minute: 30, requests_per_minute: 600, trusted_proxies: Proxies::default() }
    }
}

impl RateLimitSettings {
    pub(crate) fn initial_text() -> String {
        let Self { messages_per_minute, requests_per_minute, .. } = Self::default();
        format!(
            r#"
# For each customer, and for each client address. 0 turns a limit off.
[rate_limits]
messages_per_minute = {messages_per_minute}
requests_per_minute = {requests_per_minute}
# Name the proxy in front of the desk, so that its X-Forwarded-For tells visitors apart.
# trusted_proxies = ["127.0.0.1"]
"#
        )
    }

    /// The environment wins, since it may differ between the nodes that share one file.
    pub(crate) fn overridden(self, variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        Ok(Self {
            messages_per_minute: parsed(&variable, "CARTWISE_MESSAGES_PER_MINUTE", self.messages_per_minute)?,
            requests_per_minute: parsed(&variable, "CARTWISE_REQUESTS_PER_MINUTE", self.requests_per_minute)?,
            trusted_proxies: parsed(&variable, "CARTWISE_TRUSTED_PROXIES", self.trusted_proxies)?,
        })
    }
}

fn parsed<T>(variable: impl Fn(&str) -> Option<String>, name: &str, otherwise: T) -> Result<T, String>
where
    T: FromStr<Err: std::fmt::Display>,
{
    match variable(name).filter(|typed| !typed.trim().is_empty()) {
        Some(typed) => typed.trim().parse().map_err(|cause| format!("the variable {name} is {typed:?}: {cause}")),
        None => Ok(otherwise),
    }
}

impl Proxies {
    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address))
    }
}

impl TryFrom<Vec<String>> for Proxies {
    type Error = String;

    fn try_from(entries: Vec<String>) -> Result<Self, String> {
        let network = |entry: &str| {
            let network = entry.parse().or_else(|_| entry.parse::<IpAddr>().map(IpNet::from));
            network.map_err(|_| format!("{entry:?} is neither an address nor a network, such as \"10.0.0.0/8\""))
        };
        entries.iter().map(|entry| network(entry.trim())).collect::<Result<_, _>>().map(Self)
    }
}

impl FromStr for Proxies {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        list.split(',').map(String::from).collect::<Vec<_>>().try_into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(table: &str, variable: &str, value: &str) -> Result<RateLimitSettings, String> {
        let file: RateLimitSettings = toml::from_str(table).map_err(|error| error.to_string())?;
        file.overridden(|name| (name == variable).then(|| value.to_owned()))
    }

    #[test]
    fn the_environment_wins_over_the_file_and_the_file_over_the_default() {
        let limits = read("messages_per_minute = 5", "CARTWISE_TRUSTED_PROXIES", "::1, 10.0.0.0/8").unwrap();
        assert_eq!((limits.messages_per_minute, limits.requests_per_minute), (5, 600));
        let trusted = ["::1", "10.9.8.7", "127.0.0.1"].map(|ip| limits.trusted_proxies.contains(ip.parse().unwrap()));
        assert_eq!(trusted, [true, true, false]);
        let limits = read("messages_per_minute = 5", "CARTWISE_MESSAGES_PER_MINUTE", "0").unwrap();
        assert_eq!(limits.messages_per_minute, 0);
    }

    #[test]
    fn a_mistake_is_named() {
        for (table, value, words) in [
            ("trusted_proxies = ['proxy.example']", "", "neither an address nor a network"),
            ("messages_per_hour = 5", "", "unknown field"),
            ("", "many", "CARTWISE_REQUESTS_PER_MINUTE is \"many\""),
        ] {
            let error = read(table, "CARTWISE_REQUESTS_PER_MINUTE", value).unwrap_err();
            assert!(error.contains(words), "{error}");
        }
    }
}
