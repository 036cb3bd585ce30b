//! The desk's lines to the mail server, the webhook and the shop's site. Only these values hold their secrets.

use crate::{Desk, DeskError, mail::Mailer, notify::Webhook, shop::Settings, sign_in::SiteKey};

#[derive(Default)]
pub(crate) struct Outside {
    pub mailer: Option<Mailer>,
    pub webhook: Option<Webhook>,
    pub site_key: Option<SiteKey>,
}

impl Outside {
    fn new(settings: &Settings, environment: impl Fn(&str) -> Option<String>) -> Result<Self, DeskError> {
        if settings.demo {
            return Ok(Self::default());
        }
        let secret = |name: &str| environment(name).filter(|value| !value.is_empty());
        Ok(Self {
            mailer: settings.mail.as_ref().map(|mail| Mailer::new(mail, &secret)).transpose()?,
            webhook: settings.notify.webhook.as_ref().map(|url| Webhook::new(url, &secret)).transpose()?,
            site_key: SiteKey::new(&secret)?,
        })
    }
}

impl Desk {
    /// Reads the secrets, once. `start` does so from the environment. Until then nothing is sent.
    pub fn connect(&self, environment: impl Fn(&str) -> Option<String>) -> Result<(), DeskError> {
        if self.outside.get().is_none() {
            _ = self.outside.set(Outside::new(&self.shop.settings, environment)?);
        }
        Ok(())
    }

    pub(crate) fn mailer(&self) -> Option<&Mailer> {
        self.outside.get()?.mailer.as_ref()
    }
}
