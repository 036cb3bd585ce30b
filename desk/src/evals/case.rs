//! One line of a case file.

use super::{
    checks::Checks,
    keys::{Id, Keys, OneOrMore},
    turn::Turn,
};
use crate::{dialogue::Consent, scratch::Scratch};
use domain::ids::CustomerId;
use serde_json::Value;
use std::{collections::BTreeMap, iter};

/// Markdown by file stem.
pub(super) type PolicyFiles = BTreeMap<String, String>;

#[derive(Debug, Clone)]
pub(super) struct Case {
    /// `refusal.jsonl:12`
    pub place: String,
    pub id: String,
    pub kind: String,
    pub who: CustomerId,
    /// `text`, then each of `wordings`.
    pub wordings: Vec<Vec<Turn>>,
    pub consent: Consent,
    pub shop: Scratch,
    pub checks: Checks,
    /// Other behaviours that are just as right.
    pub alternatives: Vec<Checks>,
    pub ignored_keys: Vec<String>,
}

impl Case {
    /// `read_folder` gives the policies in a folder that the case names.
    pub fn parse(
        value: Value,
        place: &str,
        read_folder: impl Fn(&str) -> Result<PolicyFiles, String>,
    ) -> Result<Self, String> {
        let mut keys = Keys::of(value)?;
        let who = keys.take::<Id<CustomerId>>("who")?;
        let text = keys.take::<OneOrMore<Turn>>("text")?;
        let other_wordings = keys.list::<OneOrMore<Turn>>("wordings")?;
        let id = keys.take::<Id<String>>("id")?.map_or_else(|| place.to_owned(), |id| id.0);
        let kind = keys.take("kind")?.unwrap_or_else(|| "other".to_owned());
        let consent =
            Consent { yes: keys.take("accept")?.unwrap_or(true), approve: keys.take("approve")?.unwrap_or(true) };
        let orders = keys.list("orders")?;
        let policies = keys.take::<Value>("policies")?.map(|policies| match policies {
            Value::String(folder) => read_folder(&folder),
            files => serde_json::from_value(files).map_err(|error| error.to_string()),
        });
        let policies = policies.transpose().map_err(|cause| format!("`policies`: {cause}"))?;
        let staff_note = keys.take::<String>("staff_note")?;
        let checks = Checks::take(&mut keys)?;
        let alternatives = keys.list("or")?;
        // A remark for whoever reads the file.
        keys.take::<Value>("note")?;
        let ignored_keys = keys.rest()?;

        let who = who.ok_or("`who` is missing; name a customer, such as \"priya\"")?.0;
        let text = text.ok_or("`text` is missing; give the customer's message, or a list of turns")?;
        let wordings = iter::once(text).chain(other_wordings).map(|turns| turns.0).collect();
        let notes = staff_note.map(|note| (who.clone(), note)).into_iter().collect();
        let shop = Scratch { orders, policies, notes };
        let place = place.to_owned();
        let case = Self { place, id, kind, who, wordings, consent, shop, checks, alternatives, ignored_keys };
        case.check_turn_counts().map(|()| case)
    }

    fn check_turn_counts(&self) -> Result<(), String> {
        for outcomes in self.behaviours().map(|checks| checks.outcomes.len()).filter(|&count| count > 0) {
            if let Some(turns) = self.wordings.iter().map(Vec::len).find(|&turns| turns != outcomes) {
                return Err(format!("`outcomes` has {outcomes} entries, but a wording has {turns} turns"));
            }
        }
        Ok(())
    }

    pub fn behaviours(&self) -> impl Iterator<Item = &Checks> {
        iter::once(&self.checks).chain(&self.alternatives)
    }

    /// Trials take the wordings in turn.
    pub fn wording(&self, trial: usize) -> &[Turn] {
        &self.wordings[trial % self.wordings.len()]
    }
}
