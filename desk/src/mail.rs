//! Plain-text e-mail over SMTP.

use crate::{DeskError, shop::is_loopback};
use lettre::{
    AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor,
    message::{
        Mailbox,
        header::{ContentType, HeaderName, HeaderValue},
    },
    transport::smtp::authentication::Credentials,
};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const USER: &str = "CARTWISE_SMTP_USER";
const PASSWORD: &str = "CARTWISE_SMTP_PASSWORD";
const IMPLICIT_TLS_PORT: u16 = 465;
pub(crate) const SEND_TIMEOUT: Duration = Duration::from_secs(30);

/// `[mail]` in `cartwise.toml`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MailSettings {
    host: String,
    port: u16,
    from: MailAddress,
}

impl MailSettings {
    pub(crate) const INITIAL_TEXT: &str = r#"
# The SMTP server for sign-in codes and notices. Its login is CARTWISE_SMTP_USER and CARTWISE_SMTP_PASSWORD.
# [mail]
# host = "smtp.example.com"
# port = 587
# from = "My shop <help@example.com>"
"#;
}

/// An address, with or without a name.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct MailAddress(Mailbox);

impl MailAddress {
    pub(crate) fn bare(&self) -> String {
        self.0.email.to_string()
    }
}

impl TryFrom<String> for MailAddress {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse().map(Self).map_err(|_| "not an e-mail address; write one such as help@example.com".to_owned())
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Letter {
    pub to: String,
    pub subject: String,
    pub text: String,
}

/// Why a mail or a webhook did not arrive. It holds no secret.
pub(crate) struct Undelivered {
    pub problem: String,
    pub worth_retrying: bool,
}

impl Undelivered {
    pub fn for_now(problem: impl ToString) -> Self {
        Self { problem: problem.to_string(), worth_retrying: true }
    }

    pub fn for_good(problem: impl ToString) -> Self {
        Self { problem: problem.to_string(), worth_retrying: false }
    }
}

pub(crate) struct Mailer {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
}

impl Mailer {
    pub fn new(settings: &MailSettings, secret: &impl Fn(&str) -> Option<String>) -> Result<Self, DeskError> {
        type Transport = AsyncSmtpTransport<Tokio1Executor>;
        let MailSettings { host, port, from } = settings;
        let transport = match *port {
            IMPLICIT_TLS_PORT => Transport::relay(host),
            _ if is_loopback(host) => Ok(Transport::builder_dangerous(host)),
            _ => Transport::starttls_relay(host),
        };
        let transport = transport.map_err(|cause| DeskError::Setup(format!("mail.host: {cause}")))?.port(*port);
        let transport = match (secret(USER), secret(PASSWORD)) {
            (Some(user), Some(password)) => transport.credentials(Credentials::new(user, password)),
            (None, None) => transport,
            _ => return Err(DeskError::Setup(format!("set both {USER} and {PASSWORD}, or neither"))),
        };
        Ok(Self { transport: transport.build(), from: from.0.clone() })
    }

    /// A mail that is sent again keeps its `id`, so that a mailbox can drop the repeat.
    pub async fn send(&self, id: &str, letter: Letter) -> Result<(), Undelivered> {
        let to = letter.to.parse().map_err(|_| Undelivered::for_good("the recipient is not an e-mail address"))?;
        let message = Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, to))
            .subject(letter.subject.replace(char::is_control, " "))
            .message_id(Some(format!("<{id}@{}>", self.from.email.domain())))
            .raw_header(HeaderValue::new(HeaderName::new_from_ascii_str("Auto-Submitted"), "auto-generated".into()))
            .header(ContentType::TEXT_PLAIN)
            .body(letter.text)
            .map_err(Undelivered::for_good)?;
        // A permanent refusal is retried too: a wrong password gives one, and the owner can mend that.
        match tokio::time::timeout(SEND_TIMEOUT, self.transport.send(message)).await {
            Ok(sent) => sent.map(drop).map_err(|cause| Undelivered::for_now(format!("the mail server: {cause}"))),
            Err(_) => Err(Undelivered::for_now("the mail server did not answer in time")),
        }
    }
}
