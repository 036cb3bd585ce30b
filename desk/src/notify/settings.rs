//! `[notify]` in `cartwise.toml`.

use crate::{mail::MailAddress, shop::is_loopback};
use reqwest::Url;
use serde::Deserialize;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NotifySettings {
    pub emails: Vec<MailAddress>,
    pub webhook: Option<WebhookUrl>,
}

impl NotifySettings {
    pub(crate) const INITIAL_TEXT: &str = r#"
# Who hears of a refund that awaits approval, a hand-over or a failed payment.
[notify]
# emails = ["owner@example.com"]
# Calls are signed with CARTWISE_WEBHOOK_SECRET.
# webhook = "https://example.com/hooks/cartwise"
"#;

    pub(crate) fn checked(self, has_mail: bool) -> Result<Self, &'static str> {
        if self.emails.is_empty() || has_mail { Ok(self) } else { Err("notify.emails needs a [mail] section") }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct WebhookUrl(pub(super) Url);

impl WebhookUrl {
    pub(super) fn is_loopback(&self) -> bool {
        self.0.host_str().is_some_and(is_loopback)
    }
}

impl TryFrom<String> for WebhookUrl {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        let url = Self(Url::parse(&typed).map_err(|cause| format!("webhook is not an address: {cause}"))?);
        match url.0.scheme() {
            "https" => Ok(url),
            "http" if url.is_loopback() => Ok(url),
            _ => Err("webhook must begin with https://; plain http is only for this machine".to_owned()),
        }
    }
}
