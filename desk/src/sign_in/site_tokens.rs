//! The shop's own site vouches for its signed-in customer with a JSON Web Token. Only HS256 is ever computed.

use super::{
    CustomerPass,
    lookup::normal_address,
    passes::{Grounds, Proof},
};
use crate::{Desk, DeskError, store::columns::storable};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ring::hmac;
use serde::{Deserialize, de::DeserializeOwned};

const SECRET: &str = "CARTWISE_SITE_SECRET";
const MIN_SECRET_BYTES: usize = 32;
const AUDIENCE: &str = "cartwise-desk";
const MAX_LIFE_SECONDS: f64 = 300.0;
/// How far the site's clock may be from ours.
const LEEWAY_SECONDS: f64 = 30.0;

pub(crate) struct SiteKey(hmac::Key);

#[derive(Deserialize)]
struct Header {
    alg: String,
}

#[derive(Deserialize)]
struct Claims {
    aud: String,
    iat: f64,
    exp: f64,
    nbf: Option<f64>,
    /// The customer's id, as in the imported orders.
    sub: Option<String>,
    email: Option<String>,
}

impl SiteKey {
    pub fn new(secret: &impl Fn(&str) -> Option<String>) -> Result<Option<Self>, DeskError> {
        match secret(SECRET) {
            Some(secret) if secret.len() < MIN_SECRET_BYTES => Err(DeskError::Setup(format!(
                "{SECRET} needs {MIN_SECRET_BYTES} characters or more, as from `openssl rand -hex 32`"
            ))),
            secret => Ok(secret.map(|secret| Self(hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes())))),
        }
    }

    fn claims(&self, token: &str, now_seconds: f64) -> Result<Claims, &'static str> {
        let (signed, signature) = token.rsplit_once('.').ok_or("it is not a JWT")?;
        let (header, claims) = signed.split_once('.').ok_or("it is not a JWT")?;
        if part::<Header>(header).is_none_or(|header| header.alg != "HS256") {
            return Err("its algorithm is not HS256");
        }
        let signature = BASE64_URL_SAFE_NO_PAD.decode(signature).unwrap_or_default();
        hmac::verify(&self.0, signed.as_bytes(), &signature).map_err(|_| "its signature is wrong")?;
        let claims: Claims = part(claims).ok_or("it needs `iat` and `exp` as numbers, and `aud` and `sub` as text")?;
        let faults = [
            (claims.aud != AUDIENCE, "its `aud` is not cartwise-desk"),
            (claims.exp - claims.iat > MAX_LIFE_SECONDS, "it lasts longer than 5 minutes"),
            (claims.iat.max(claims.nbf.unwrap_or(0.0)) > now_seconds + LEEWAY_SECONDS, "it is not valid yet"),
            (claims.exp < now_seconds - LEEWAY_SECONDS, "it has expired"),
        ];
        faults.into_iter().find(|(found, _)| *found).map_or(Ok(claims), |(_, fault)| Err(fault))
    }
}

fn part<T: DeserializeOwned>(encoded: &str) -> Option<T> {
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(encoded).ok()?).ok()
}

impl Desk {
    /// `None` for a good token whose customer has no orders here. A bad one is an error that names its fault.
    pub async fn enter_token(&self, token: &str) -> Result<Option<CustomerPass>, DeskError> {
        let key = self.outside.get().and_then(|outside| outside.site_key.as_ref());
        let claims = key
            .ok_or("this desk takes none")
            .and_then(|key| key.claims(token, self.clock.now().0 as f64 / 1000.0))
            .map_err(|fault| DeskError::Invalid(format!("The site's sign-in token was refused: {fault}.")))?;
        let mut records = match &claims.email {
            Some(address) => self.records_with_address(address).await?,
            None => Vec::new(),
        };
        let account = sqlx::query("SELECT id FROM customers WHERE id = $1").bind(claims.sub.as_deref().map(storable));
        records.extend(self.customer_ids(account).await?);
        let address = claims.email.as_deref().map(normal_address).unwrap_or_default();
        self.issue_pass(&records, Proof::Site, Grounds { address, named: storable(&claims.sub.unwrap_or_default()) })
            .await
    }
}
