use super::ModelError;
use reqwest::Url;
use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    str::FromStr,
};

/// The value of `OLLAMA_HOST`: one address, or several with commas between them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OllamaHost(Vec<Address>);

/// Where one Ollama answers. It parses every spelling that Ollama does, to the same address.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Address(Url);

impl OllamaHost {
    pub fn from_env() -> Result<Self, ModelError> {
        std::env::var_os("OLLAMA_HOST").unwrap_or_default().to_string_lossy().parse()
    }

    /// Whether Ollama shares this machine, and so its memory.
    pub fn is_local(&self) -> bool {
        self.0.iter().all(Address::is_local)
    }

    pub fn each(&self) -> impl ExactSizeIterator<Item = Self> {
        self.0.iter().map(|address| Self(vec![address.clone()]))
    }

    pub fn is_several(&self) -> bool {
        self.0.len() > 1
    }

    /// Never empty.
    pub(super) fn addresses(&self) -> &[Address] {
        &self.0
    }
}

impl FromStr for OllamaHost {
    type Err = ModelError;

    fn from_str(spelling: &str) -> Result<Self, ModelError> {
        let mut addresses = Vec::new();
        for spelling in unquoted(spelling).split(',').filter(|spelling| !spelling.trim().is_empty()) {
            let address = spelling.parse()?;
            if !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        Ok(Self(if addresses.is_empty() { vec!["".parse()?] } else { addresses }))
    }
}

impl fmt::Display for OllamaHost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Address::to_string).collect::<Vec<_>>().join(","))
    }
}

impl Address {
    pub fn is_local(&self) -> bool {
        self.0.host_str() == Some("localhost") || ip_of(&self.0).is_some_and(|ip| ip.is_loopback())
    }

    /// Ends in `/`, so that a path can be appended.
    pub fn url(&self) -> &Url {
        &self.0
    }
}

impl FromStr for Address {
    type Err = ModelError;

    fn from_str(spelling: &str) -> Result<Self, ModelError> {
        let invalid = |cause: String| ModelError::BadHost { spelling: spelling.to_owned(), cause };
        let bare = unquoted(spelling);
        let (scheme, rest, default_port) = match bare.split_once("://") {
            None => ("http", bare, 11434),
            Some(("http", rest)) => ("http", rest, 80),
            Some(("https", rest)) => ("https", rest, 443),
            Some((scheme, _)) => return Err(invalid(format!("{scheme} is neither http nor https"))),
        };
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (host, port) = match authority.rsplit_once(':') {
            _ if authority.parse::<Ipv6Addr>().is_ok() => (format!("[{authority}]"), ""),
            Some((host, port)) if !authority.ends_with(']') => (host.to_owned(), port),
            _ => (authority.to_owned(), ""),
        };
        let port = match port {
            "" => default_port,
            typed => typed.parse::<u16>().map_err(|_| invalid(format!("{typed:?} is not a port")))?,
        };
        let host = match host.as_str() {
            // These are addresses to listen on, which cannot be dialled everywhere.
            "" | "0.0.0.0" => Ipv4Addr::LOCALHOST.to_string(),
            "[::]" => format!("[{}]", Ipv6Addr::LOCALHOST),
            _ => host,
        };
        let base = format!("{scheme}://{host}:{port}/{path}");
        let url = Url::parse(&format!("{}/", base.trim_end_matches('/')));
        url.map(Self).map_err(|error| invalid(error.to_string()))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.0.origin().ascii_serialization(), self.0.path().trim_end_matches('/'))
    }
}

fn unquoted(spelling: &str) -> &str {
    spelling.trim().trim_matches(['"', '\'']).trim()
}

fn ip_of(url: &Url) -> Option<IpAddr> {
    url.host_str()?.trim_matches(['[', ']']).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_that_ollama_accepts_means_the_same_address() {
        for (spelling, address) in [
            ("", "http://127.0.0.1:11434/"),
            ("models.example", "http://models.example:11434/"),
            ("models.example:8080", "http://models.example:8080/"),
            (":8080", "http://127.0.0.1:8080/"),
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            ("http://0.0.0.0:8080", "http://127.0.0.1:8080/"),
            ("::", "http://[::1]:11434/"),
            ("::1", "http://[::1]:11434/"),
            ("[::1]", "http://[::1]:11434/"),
            ("[::]:8080", "http://[::1]:8080/"),
            ("http://models.example", "http://models.example/"),
            ("https://models.example", "https://models.example/"),
            ("https://models.example:8443/ollama", "https://models.example:8443/ollama/"),
            ("models.example/ollama/", "http://models.example:11434/ollama/"),
            (" \"127.0.0.1:8080\" ", "http://127.0.0.1:8080/"),
            ("' localhost '", "http://localhost:11434/"),
        ] {
            assert_eq!(spelling.parse::<OllamaHost>().unwrap().0[0].url().as_str(), address, "{spelling:?}");
        }
    }

    #[test]
    fn what_is_no_address_is_refused_by_the_variables_name() {
        for spelling in ["localhost:eleven", "localhost:70000", "ftp://models.example", "two words", "gpu-1,gpu-2:x"] {
            let error = spelling.parse::<OllamaHost>().unwrap_err().to_string();
            assert!(error.contains("OLLAMA_HOST"), "{error}");
        }
    }

    #[test]
    fn a_list_keeps_its_order_and_names_each_host_once() {
        let hosts: OllamaHost = "'gpu-2, :8080,,http://gpu-2:11434,'".parse().unwrap();
        assert_eq!(hosts.to_string(), "http://gpu-2:11434,http://127.0.0.1:8080");
    }

    #[test]
    fn only_loopback_is_local() {
        let is_local = |spelling: &str| spelling.parse::<OllamaHost>().unwrap().is_local();
        assert_eq!(["", "localhost", "::", "models.example"].map(is_local), [true, true, true, false]);
    }
}
