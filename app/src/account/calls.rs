//! The server functions for signing a customer in and out.

use crate::error::PageError;
use domain::{chat::Labels, ids::OrderId};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Account {
    Guest,
    /// With an order from each other record that has the same address.
    SignedIn(Vec<OrderId>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entrance {
    pub shop_name: String,
    pub labels: Labels,
    pub mails_codes: bool,
}

/// `None` in a demo shop, which has no sign-in.
#[cfg(feature = "ssr")]
pub async fn account_of(caller: &crate::caller::Caller) -> Result<Option<Account>, PageError> {
    Ok(match caller.customer_pass().await? {
        Some(pass) => Some(Account::SignedIn(caller.desk.other_records(&pass).await?)),
        None => (!caller.desk.shop().settings.demo).then_some(Account::Guest),
    })
}

#[cfg(feature = "ssr")]
async fn labels_of(caller: &crate::caller::Caller) -> Result<Labels, PageError> {
    Ok(match caller.customer().await? {
        Some(customer) => caller.desk.labels(&customer).await?,
        None => caller.desk.default_labels(),
    })
}

/// Says why not, in the visitor's language.
#[cfg(feature = "ssr")]
async fn refuse<T>(caller: &crate::caller::Caller, word: &str) -> Result<T, PageError> {
    Err(PageError::Invalid(labels_of(caller).await?.words.remove(word).unwrap_or_default()))
}

#[server(prefix = "/api/visitor", endpoint = "entrance", input = Json)]
pub async fn load_entrance() -> Result<Entrance, PageError> {
    let caller = crate::caller::Caller::current()?;
    let shop_name = caller.desk.shop().settings.name.clone();
    Ok(Entrance { shop_name, labels: labels_of(&caller).await?, mails_codes: caller.desk.mails_codes() })
}

/// Gives the challenge that the code goes with.
#[server(prefix = "/api/visitor", endpoint = "request-code", input = Json)]
pub async fn request_code(email: String) -> Result<String, PageError> {
    use desk::sign_in::CodeRequest;
    let caller = crate::caller::Caller::current()?;
    match caller.desk.request_code(&email).await? {
        CodeRequest::Taken { challenge } => Ok(challenge),
        CodeRequest::NotAnAddress => refuse(&caller, "not-an-address").await,
        CodeRequest::TooMany => refuse(&caller, "too-many-codes").await,
    }
}

#[server(prefix = "/api/visitor", endpoint = "enter-code", input = Json)]
pub async fn enter_code(challenge: String, email: String, code: String) -> Result<(), PageError> {
    let caller = crate::caller::Caller::current()?;
    match caller.desk.enter_code(&challenge, &email, &code).await? {
        Some(pass) => caller.admit_customer(pass).await,
        None => refuse(&caller, "code-wrong").await,
    }
}

#[server(prefix = "/api/visitor", endpoint = "enter-link", input = Json)]
pub async fn enter_link(secret: String) -> Result<(), PageError> {
    let caller = crate::caller::Caller::current()?;
    match caller.desk.enter_link(&secret).await? {
        Some(pass) => caller.admit_customer(pass).await,
        None => refuse(&caller, "link-spent").await,
    }
}

/// The site's word replaces its earlier one: an empty or refused token signs out whom it vouched for before.
#[server(prefix = "/api/visitor", endpoint = "enter-token", input = Json)]
pub async fn enter_token(token: String) -> Result<(), PageError> {
    let caller = crate::caller::Caller::current()?;
    if caller.customer_pass().await?.is_some_and(|pass| pass.is_from_site()) {
        caller.sign_customer_out().await?;
    }
    if !token.is_empty()
        && let Some(pass) = caller.desk.enter_token(&token).await?
    {
        caller.admit_customer(pass).await?;
    }
    Ok(())
}

#[server(prefix = "/api/visitor", endpoint = "switch-record", input = Json)]
pub async fn switch_record(order: OrderId) -> Result<(), PageError> {
    let caller = crate::caller::Caller::current()?;
    let pass = caller.customer_pass().await?.ok_or_else(|| PageError::no_such("sign-in"))?;
    Ok(caller.desk.switch_record(&pass, &order).await?)
}

#[server(prefix = "/api/visitor", endpoint = "sign-out", input = Json)]
pub async fn sign_out() -> Result<(), PageError> {
    crate::caller::Caller::current()?.sign_customer_out().await
}
