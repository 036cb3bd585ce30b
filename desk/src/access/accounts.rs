use super::{passwords, tries};
use crate::{
    Desk, DeskError, Staff,
    store::{Query, columns::storable},
};
use domain::time::{DAY_MS, UnixMs};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use unicode_normalization::UnicodeNormalization;

const NAME_CHARS: RangeInclusive<usize> = 1..=64;
const PASSWORD_CHARS: RangeInclusive<usize> = 8..=1024;
const PASS_LASTS_MS: i64 = DAY_MS;

/// Proof of a sign-in, kept in the server-side session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StaffPass {
    login: String,
    stamp: String,
    until: UnixMs,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Admission {
    Granted(StaffPass),
    /// The name or the password. Neither the answer nor the time that it takes tells which.
    Wrong,
    TooManyTries,
}

pub(crate) fn checked_name(typed: &str) -> Result<&str, DeskError> {
    let name = typed.trim();
    if !NAME_CHARS.contains(&name.chars().count()) || name.contains(char::is_control) {
        let most = NAME_CHARS.end();
        return Err(DeskError::Invalid(format!("a name must have 1 to {most} characters, and no control characters")));
    }
    Ok(name)
}

impl Desk {
    pub async fn add_staff(&self, name: &str, password: &str) -> Result<(), DeskError> {
        let name = checked_name(name)?;
        let hash = checked_hash(password).await?;
        let mut tx = self.store().write().await?;
        let added = sqlx::query(
            "INSERT INTO staff (login, name, password_hash, stamp) VALUES ($1, $2, $3, $4) ON CONFLICT (login) DO NOTHING",
        )
        .bind(login(name))
        .bind(name)
        .bind(hash)
        .bind(uuid::Uuid::new_v4().to_string())
        .execute(&mut *tx)
        .await?;
        if added.rows_affected() == 0 {
            return Err(DeskError::Invalid(format!("there is already a staff account named `{name}`")));
        }
        Ok(tx.commit().await?)
    }

    /// Ends the account's sessions, and forgets the wrong guesses that may have locked it.
    pub async fn set_staff_password(&self, name: &str, password: &str) -> Result<(), DeskError> {
        let query = sqlx::query("UPDATE staff SET password_hash = $2, stamp = $3 WHERE login = $1").bind(login(name));
        let query = query.bind(checked_hash(password).await?).bind(uuid::Uuid::new_v4().to_string());
        self.change_account(name, query).await?;
        tries::forget(self.store(), &login(name)).await
    }

    /// Ends the account's sessions. Its decisions and replies keep its name.
    pub async fn remove_staff(&self, name: &str) -> Result<(), DeskError> {
        self.change_account(name, sqlx::query("DELETE FROM staff WHERE login = $1").bind(login(name))).await
    }

    pub async fn staff_names(&self) -> Result<Vec<String>, DeskError> {
        Ok(sqlx::query_scalar("SELECT name FROM staff ORDER BY login").fetch_all(&mut *self.read().await?).await?)
    }

    async fn change_account(&self, name: &str, query: Query<'_>) -> Result<(), DeskError> {
        let mut tx = self.store().write().await?;
        if query.execute(&mut *tx).await?.rows_affected() == 0 {
            let words = format!("there is no staff account named `{name}`; see `cartwise staff list`");
            return Err(DeskError::NotFound(words));
        }
        Ok(tx.commit().await?)
    }

    pub async fn sign_in(&self, name: &str, password: &str) -> Result<Admission, DeskError> {
        let (login, now) = (login(name), self.clock().now());
        let Some(turn) = passwords::Turn::join() else { return Ok(Admission::TooManyTries) };
        if !tries::take(self.store(), &login, now).await? {
            return Ok(Admission::TooManyTries);
        }
        let account: Option<(String, String)> =
            sqlx::query_as("SELECT password_hash, stamp FROM staff WHERE login = $1")
                .bind(&login)
                .fetch_optional(self.store().reader())
                .await?;
        let (hash, stamp) = account.unzip();
        let matches = turn.verify(password, hash).await?;
        let Some(stamp) = stamp.filter(|_| matches) else { return Ok(Admission::Wrong) };
        tries::forget(self.store(), &login).await?;
        Ok(Admission::Granted(StaffPass { login, stamp, until: UnixMs(now.0 + PASS_LASTS_MS) }))
    }

    /// `None` once the pass has run out, or its account has gone or has a new password.
    pub async fn staff(&self, pass: &StaffPass) -> Result<Option<Staff>, DeskError> {
        if self.clock().now() >= pass.until {
            return Ok(None);
        }
        let name: Option<String> = sqlx::query_scalar("SELECT name FROM staff WHERE login = $1 AND stamp = $2")
            .bind(&pass.login)
            .bind(&pass.stamp)
            .fetch_optional(self.store().reader())
            .await?;
        Ok(name.map(Staff::new))
    }
}

async fn checked_hash(password: &str) -> Result<String, DeskError> {
    if !PASSWORD_CHARS.contains(&password.chars().count()) {
        let (least, most) = PASSWORD_CHARS.into_inner();
        return Err(DeskError::Invalid(format!("a password must have {least} to {most} characters")));
    }
    passwords::hash(password).await
}

fn login(name: &str) -> String {
    storable(name).trim().nfkc().collect::<String>().to_lowercase()
}
