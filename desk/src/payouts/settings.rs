//! `[payouts]` in `cartwise.toml`. Keys are never there: they come from the environment.

use super::Provider;
use reqwest::Url;
use serde::Deserialize;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PayoutSettings {
    /// With none, staff pay every refund by hand.
    pub provider: Option<Provider>,
    /// In place of the provider's own address.
    pub base_url: Option<BaseUrl>,
}

impl PayoutSettings {
    pub(crate) const INITIAL_TEXT: &str = r#"
# Staff pay approved refunds by hand, from the console's "To pay" page, unless a provider is named here.
[payouts]
# "stripe" reads CARTWISE_STRIPE_KEY; "razorpay" reads CARTWISE_RAZORPAY_KEY_ID and CARTWISE_RAZORPAY_KEY_SECRET.
# provider = "stripe"
"#;

    pub(crate) fn checked(self, demo: bool) -> Result<Self, &'static str> {
        match (self.provider, &self.base_url) {
            (Some(_), _) if demo => {
                Err("payouts.provider: a demo shop pays nobody; make a real one with `cartwise init`")
            }
            (None, Some(_)) => Err("payouts.base_url needs payouts.provider"),
            _ => Ok(self),
        }
    }
}

/// An address that a key may be sent to.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(Url);

impl BaseUrl {
    pub(super) fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    pub(super) fn is_loopback(&self) -> bool {
        self.0.host_str().is_some_and(crate::shop::is_loopback)
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        let base = Self(Url::parse(&typed).map_err(|cause| format!("base_url is not an address: {cause}"))?);
        let url = &base.0;
        if url.scheme() != "https" && !(url.scheme() == "http" && base.is_loopback()) {
            return Err("base_url must begin with https://; plain http is only for this machine".to_owned());
        }
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
            return Err("base_url takes no user name, password, query or fragment".to_owned());
        }
        Ok(base)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_travels_unencrypted_only_within_this_machine() {
        let allowed = |url: &str| BaseUrl::try_from(url.to_owned()).is_ok();
        for url in ["https://pay.example/api/", "http://127.0.0.1:8000", "http://[::1]:8000", "http://localhost"] {
            assert!(allowed(url), "{url}");
        }
        for url in ["http://pay.example", "http://127.0.0.1.example", "https://key@pay.example", "pay.example"] {
            assert!(!allowed(url), "{url}");
        }
    }

    #[test]
    fn a_demo_shop_takes_no_provider() {
        let stripe = PayoutSettings { provider: Some(Provider::Stripe), base_url: None };
        assert!(stripe.clone().checked(true).unwrap_err().contains("demo shop"));
        assert_eq!(stripe.clone().checked(false), Ok(stripe));
    }
}
