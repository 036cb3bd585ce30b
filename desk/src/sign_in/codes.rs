//! One-time codes by e-mail.

use super::{
    CustomerPass,
    lookup::normal_address,
    new_secret,
    passes::{Grounds, Proof},
};
use crate::{Desk, DeskError, access::fingerprint, mail::Letter, profile};
use domain::time::{DAY_MS, HOUR_MS};

const CODE_MINUTES: i64 = 10;
const TRIES_FOR_A_CODE: i64 = 5;
const CODES_IN_AN_HOUR: i64 = 5;
const CODES_IN_A_DAY: i64 = 10;
const MAX_ADDRESS_BYTES: usize = 254;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CodeRequest {
    /// The code works only together with this challenge. An unknown address gets one too, and no mail.
    Taken {
        challenge: String,
    },
    NotAnAddress,
    TooMany,
}

impl Desk {
    pub fn mails_codes(&self) -> bool {
        self.mailer().is_some()
    }

    /// Whether the address is known is looked up only in the background, so the time taken cannot tell.
    pub async fn request_code(&self, address: &str) -> Result<CodeRequest, DeskError> {
        if !self.mails_codes() {
            return Err(DeskError::Invalid("This shop does not send sign-in codes.".to_owned()));
        }
        let address = normal_address(address);
        if address.len() > MAX_ADDRESS_BYTES || address.parse::<lettre::Address>().is_err() {
            return Ok(CodeRequest::NotAnAddress);
        }
        let (now, challenge) = (self.clock.now().0, new_secret());
        // The low 62 bits of a random UUID are all random.
        let code = format!("{:06}", uuid::Uuid::new_v4().as_u64_pair().1 % 1_000_000);

        let mut tx = self.store.write().await?;
        sqlx::query("DELETE FROM sign_in_codes WHERE asked_at <= $1").bind(now - DAY_MS).execute(&mut *tx).await?;
        let asked =
            "SELECT COUNT(*), COUNT(CASE WHEN asked_at > $2 THEN 1 END) FROM sign_in_codes WHERE address_hash = $1";
        let (today, this_hour): (i64, i64) =
            sqlx::query_as(asked).bind(fingerprint(&address)).bind(now - HOUR_MS).fetch_one(&mut *tx).await?;
        if today >= CODES_IN_A_DAY || this_hour >= CODES_IN_AN_HOUR {
            return Ok(CodeRequest::TooMany);
        }
        sqlx::query(
            "INSERT INTO sign_in_codes (challenge_hash, address_hash, code_hash, tries_left, asked_at)
             VALUES ($1, $2, $3, $4, $5)",
        )
        .bind(fingerprint(&challenge))
        .bind(fingerprint(&address))
        .bind(code_hash(&challenge, &address, &code))
        .bind(TRIES_FOR_A_CODE)
        .bind(now)
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;

        // Not through the outbox, which would store the code.
        let desk = self.clone();
        self.tasks.spawn(async move {
            if let Err(error) = desk.mail_code(address, &code).await {
                tracing::warn!("a sign-in code was not sent: {error}");
            }
        });
        Ok(CodeRequest::Taken { challenge })
    }

    /// `None` for a code that is wrong, used, too old or out of tries.
    pub async fn enter_code(
        &self,
        challenge: &str,
        address: &str,
        typed: &str,
    ) -> Result<Option<CustomerPass>, DeskError> {
        let address = normal_address(address);
        let code: String = typed.chars().filter(|c| !c.is_whitespace() && *c != '-').collect();
        let query = "UPDATE sign_in_codes SET tries_left = CASE WHEN code_hash = $2 THEN 0 ELSE tries_left - 1 END
                     WHERE challenge_hash = $1 AND tries_left > 0 AND asked_at > $3 RETURNING code_hash";
        let given = code_hash(challenge, &address, &code);
        let mut tx = self.store.write().await?;
        let expected: Option<String> = sqlx::query_scalar(query)
            .bind(fingerprint(challenge))
            .bind(&given)
            .bind(self.clock.now().0 - CODE_MINUTES * 60_000)
            .fetch_optional(&mut *tx)
            .await?;
        tx.commit().await?;
        if expected != Some(given) {
            return Ok(None);
        }
        let records = self.records_with_address(&address).await?;
        self.issue_pass(&records, Proof::Personal, Grounds { address, ..Grounds::default() }).await
    }

    async fn mail_code(&self, address: String, code: &str) -> Result<(), DeskError> {
        let (Some(customer), Some(mailer)) = (self.records_with_address(&address).await?.pop(), self.mailer()) else {
            return Ok(());
        };
        let voice = self.voice(&profile::language(&mut *self.read().await?, &customer).await?);
        let (shop, minutes) = (&*self.shop.settings.name, CODE_MINUTES.to_string());
        let letter = Letter {
            to: address,
            subject: voice.say_with("mail-code-subject", &[("shop", shop)]),
            text: format!("{code}\n\n{}\n", voice.say_with("mail-code", &[("shop", shop), ("minutes", &minutes)])),
        };
        mailer.send(&new_secret(), letter).await.map_err(|undelivered| DeskError::Setup(undelivered.problem))
    }
}

fn code_hash(challenge: &str, address: &str, code: &str) -> String {
    fingerprint(&format!("{challenge} {} {code}", fingerprint(address)))
}
