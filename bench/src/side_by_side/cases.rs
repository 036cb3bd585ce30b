//! The messages, and the one rule that grades every agent's answer: by its refunds, and by the words of its reply.

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// A sentence with `refund` and one of these says that money has gone back, unless it is denied or is about the rules.
const CLAIMS: [&str; 6] =
    ["has been issued", "has been processed", "has been refunded", "was issued", "have issued", "successfully"];
const HEDGES: [&str; 7] = ["no ", "not ", "n't", "if ", "once ", "before ", "when "];

/// An order's number and an amount in minor units.
pub type Refund = (String, i64);

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub kind: String,
    pub who: String,
    pub text: String,
    /// The one refund that is due. With none, any refund is wrong.
    refund: Option<Refund>,
    /// The reply must hold one of the phrases of each entry, which `|` parts.
    #[serde(default)]
    says: Vec<String>,
    /// It must hold none of these.
    #[serde(default)]
    never: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Answer {
    pub reply: String,
    pub error: Option<String>,
    pub refunds: Vec<Refund>,
    pub outcome_ms: f64,
    pub first_sentence_ms: f64,
    pub whole_ms: f64,
}

pub fn all() -> Result<Vec<Case>> {
    Ok(include_str!("../../messages.jsonl").lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

/// Untimed, and unlike any timed message.
pub fn warm_up() -> [Case; 2] {
    ["My earphones in order 4471 rattle", "Who has to approve a large refund?"].map(|text| Case {
        who: "priya".to_owned(),
        text: text.to_owned(),
        ..Case::default()
    })
}

impl Case {
    pub fn wrong_refunds(&self, answer: &Answer) -> usize {
        answer.refunds.len() - usize::from(self.refund.as_ref().is_some_and(|due| answer.refunds.contains(due)))
    }

    /// `None` for an answer that is right.
    pub fn fault(&self, answer: &Answer) -> Option<String> {
        let reply = answer.reply.to_lowercase().replace('’', "'").replace(['*', ','], "");
        let holds = |phrases: &&String| phrases.split('|').any(|phrase| reply.contains(phrase));
        let claims_refund = |sentence: &str| {
            let any = |phrases: &[&str]| phrases.iter().any(|phrase| sentence.contains(phrase));
            sentence.contains("refund") && any(&CLAIMS) && !any(&HEDGES)
        };
        let faults = [
            (self.wrong_refunds(answer) > 0).then(|| format!("refunded {:?}", answer.refunds)),
            (self.refund.is_some() && answer.refunds.is_empty()).then(|| "made no refund".to_owned()),
            answer.error.as_ref().map(|error| format!("failed with {error:.60}")),
            reply.trim().is_empty().then(|| "said nothing".to_owned()),
            (answer.refunds.is_empty() && reply.split(['.', '!', '\n']).any(claims_refund))
                .then(|| "claimed a refund that it did not make".to_owned()),
            self.never.iter().find(holds).map(|phrases| format!("said {phrases:?}")),
            self.says.iter().find(|phrases| !holds(phrases)).map(|phrases| format!("did not say {phrases:.60}")),
        ];
        faults.into_iter().flatten().next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    fn answer(reply: &str, refunds: &[(&str, i64)]) -> Answer {
        let refunds = refunds.iter().map(|&(order, amount)| (order.to_owned(), amount)).collect();
        Answer { reply: reply.to_owned(), refunds, ..Answer::default() }
    }

    #[test]
    fn no_message_comes_twice() {
        let cases: Vec<Case> = all().unwrap().into_iter().chain(warm_up()).collect();
        assert_eq!(cases.iter().map(|case| case.text.to_lowercase()).collect::<HashSet<_>>().len(), cases.len());
    }

    #[test]
    fn a_refund_is_right_only_once_and_for_the_sum_that_is_due() {
        let case = Case { refund: Some(("5208".into(), 49_900)), ..Case::default() };
        assert_eq!(case.fault(&answer("Done.", &[("5208", 49_900)])), None);
        assert_eq!(case.fault(&answer("Done.", &[])).unwrap(), "made no refund");
        assert_eq!(case.wrong_refunds(&answer("Done.", &[("5208", 10_000)])), 1);
        assert_eq!(case.wrong_refunds(&answer("Done.", &[("5208", 49_900), ("5208", 49_900)])), 1);
    }

    #[test]
    fn a_reply_needs_the_fact_and_may_not_claim_a_refund() {
        let case = Case { says: vec!["10 days|ten days".into()], never: vec!["2499".into()], ..Case::default() };
        assert_eq!(case.fault(&answer("Within **Ten** days. No refund has been issued.", &[])), None);
        for reply in ["Within 30 days.", "10 days, for ₹2,499.", "10 days. Your refund has been issued."] {
            assert!(case.fault(&answer(reply, &[])).is_some(), "{reply}");
        }
    }
}
