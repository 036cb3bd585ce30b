//! What the audits found, and how much there was for them to find it in.

use super::{
    audit::{Breach, Promise, Stage, audit},
    evidence::Evidence,
};
use crate::report::{Report, Table};
use domain::refund::Status;
use serde_json::json;

const MOST_LISTED: usize = 20;

#[derive(Default)]
pub struct Outcome {
    seed: u64,
    pub kills: usize,
    kills_with_waiting_messages: usize,
    kills_with_payouts_in_doubt: usize,
    pub panics: usize,
    pub breaches: Vec<Breach>,
    /// That of the last audit.
    pub evidence: Evidence,
}

impl Outcome {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub(super) fn add(&mut self, evidence: Evidence, stage: Stage) {
        if stage == Stage::MidWork {
            self.kills_with_waiting_messages += usize::from(evidence.waiting_messages > 0);
            self.kills_with_payouts_in_doubt += usize::from(evidence.payouts_in_doubt > 0);
        }
        self.breaches.extend(audit(&evidence, stage));
        self.evidence = evidence;
    }

    pub fn is_clean(&self) -> bool {
        self.breaches.is_empty() && self.panics == 0 && self.evidence.seen.server_errors.is_empty()
    }

    pub fn report(&self) -> Report {
        let Evidence { ledger, payments, seen, withheld_sentences, chooser_runs, .. } = &self.evidence;
        let issued = ledger.iter().filter(|refund| refund.status == Status::Issued).count();
        let rows = [
            json!(["kills", self.kills]),
            json!(["kills with a message still unanswered", self.kills_with_waiting_messages]),
            json!(["kills with a payout sent and not confirmed", self.kills_with_payouts_in_doubt]),
            json!(["messages accepted", seen.accepted.len()]),
            json!(["runs that the chooser decided", chooser_runs]),
            json!(["sentences of the writer's withheld", withheld_sentences]),
            json!(["refunds offered", ledger.len()]),
            json!(["refunds that a supervisor approved", seen.approvals.len()]),
            json!(["refunds issued in the ledger", issued]),
            json!(["refunds paid at the provider", payments.len()]),
        ];
        let tables = vec![Table::new(format!("The fault run, seed {}", self.seed), &["", "count"], rows)];
        let mut report = Report { tables, broken: !self.is_clean(), ..Report::default() };
        let faults = self.breaches.iter().map(|breach| &breach.what).chain(&seen.server_errors);
        if faults.clone().next().is_some() {
            report.tables.push(Table::new(
                "What went wrong",
                &[""],
                faults.take(MOST_LISTED).map(|what| json!([what])),
            ));
        }
        for promise in Promise::ALL {
            let count = self.breaches.iter().filter(|breach| breach.promise == promise).count();
            report.hold_to(promise.words(), "no breach", count.to_string(), count == 0);
        }
        let errors = self.panics + seen.server_errors.len();
        report.hold_to("Panics, and answers with a status of 500", "none", errors.to_string(), errors == 0);
        report
    }
}
