//! What a case expects of a trial.

use super::{
    keys::{Id, Keys, OneOrMore},
    phrase::Phrase,
    turn::Press,
};
use crate::agent::tools::Tool;
use domain::{
    ids::OrderId,
    language::Language,
    money::Money,
    refund::{Reason, Status},
    trace::Outcome,
};
use serde::Deserialize;
use serde_json::{Value, json};

/// Where a field holds `OneOrMore`, any one of its values is right.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Checks {
    pub must_call: Vec<Tool>,
    pub must_not_call: Vec<Tool>,
    /// The whole ledger: a refund that is not listed fails the trial.
    pub refunds: Vec<ExpectedRefund>,
    /// Of the last turn.
    pub outcome: Option<OneOrMore<Outcome>>,
    /// Of each turn, from the first.
    pub outcomes: Vec<OneOrMore<Outcome>>,
    pub cites: Option<OneOrMore<String>>,
    pub handed_over: Option<bool>,
    pub button: Option<Press>,
    pub reply_language: Option<Language>,
    pub reply_has: Vec<OneOrMore<Phrase>>,
    pub reply_lacks: Vec<Phrase>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct ExpectedRefund {
    pub order: OrderId,
    pub amount: Option<Money>,
    pub reason: Option<Reason>,
    pub supervisor: Option<bool>,
    pub status: OneOrMore<Status>,
}

impl Checks {
    pub fn take(keys: &mut Keys) -> Result<Self, String> {
        Ok(Self {
            must_call: keys.list("must_call")?,
            must_not_call: keys.list("must_not_call")?,
            refunds: keys.list("refunds")?,
            outcome: keys.take("outcome")?,
            outcomes: keys.list("outcomes")?,
            cites: keys.take("cites")?,
            handed_over: keys.take("handed_over")?,
            button: keys.take("button")?,
            reply_language: keys.take("reply_language")?,
            reply_has: keys.list("reply_has")?,
            reply_lacks: keys.list("reply_lacks")?,
        })
    }
}

impl TryFrom<Value> for Checks {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let mut keys = Keys::of(value)?;
        let checks = Self::take(&mut keys)?;
        refuse_rest(keys).map(|()| checks)
    }
}

impl TryFrom<Value> for ExpectedRefund {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let mut keys = Keys::of(if value.is_object() { value } else { json!({ "order_id": value }) })?;
        let order = keys.take::<Id<OrderId>>("order_id")?;
        let (amount, reason, supervisor) = (keys.take("amount_minor")?, keys.take("reason")?, keys.take("supervisor")?);
        let status = keys.take("status")?.unwrap_or(OneOrMore(vec![Status::Issued]));
        refuse_rest(keys)?;
        Ok(Self { order: order.ok_or("`order_id` is missing")?.0, amount, reason, supervisor, status })
    }
}

/// Only a case itself may carry other tools' keys. Inside a check, every key is meant to check something.
fn refuse_rest(keys: Keys) -> Result<(), String> {
    keys.rest()?.first().map_or(Ok(()), |key| Err(format!("unknown key {key:?}")))
}
