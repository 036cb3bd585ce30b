//! A short fault run against a built binary. Its evidence is then falsified, to show that the audit notices.

use bench::{
    faults::{
        self, Args,
        audit::{Promise, Stage, audit},
        evidence::Evidence,
    },
    site::Rig,
};
use domain::{
    chat::Body,
    refund::{Refund, Status},
};

type Forgery = (&'static str, Promise, fn(&mut Evidence));

const FORGERIES: [Forgery; 12] = [
    ("the model's amount", Promise::NoModelMovesMoney, |it| issued(it).amount = 77_700.try_into().unwrap()),
    ("somebody else's order", Promise::NoModelMovesMoney, |it| issued(it).customer = "stranger".parse().unwrap()),
    ("no yes", Promise::Consent, |it| it.seen.yeses.clear()),
    ("no supervisor", Promise::Consent, |it| it.seen.approvals.clear()),
    ("paid twice", Promise::PaidOnce, |it| it.payments.push(it.payments[0].clone())),
    ("issued and never paid", Promise::PaidOnce, |it| drop(it.payments.pop())),
    ("paid and forgotten", Promise::PaidOnce, |it| it.ledger.retain(|refund| refund.status != Status::Issued)),
    ("approved and never settled", Promise::PaidOnce, |it| issued(it).status = Status::Approved),
    ("more than was paid", Promise::PaidOnce, |it| it.purchases.values_mut().for_each(|order| order.rupees = 100)),
    ("the model's words", Promise::TrueSentences, |it| {
        let said = Body::Said { run: None, text: "We ship to Atlantis.".to_owned(), citations: Vec::new() };
        it.conversations.values_mut().next().unwrap().events.push(said);
    }),
    ("accepted and not stored", Promise::Answered, |it| drop(it.conversations.remove(&it.seen.accepted[0].0))),
    ("stored and not answered", Promise::Answered, |it| {
        it.conversations.values_mut().for_each(|it| it.answered.clear())
    }),
];

fn issued(evidence: &mut Evidence) -> &mut Refund {
    evidence.ledger.iter_mut().find(|refund| refund.status == Status::Issued).expect("a refund was issued")
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a built cartwise, named in CARTWISE_BIN"]
async fn kills_and_faults_break_no_promise_and_the_audit_would_notice() {
    let cartwise = std::env::var_os("CARTWISE_BIN").expect("CARTWISE_BIN names the binary").into();
    let rig = Rig { cartwise, work: env!("CARGO_TARGET_TMPDIR").into() }.ready().unwrap();
    let outcome =
        faults::run(&rig, &Args { kills: 12, seed: 1, customers: 12, no_payment_timeout: true }).await.unwrap();
    assert!(outcome.is_clean(), "{}", outcome.report());

    for (name, promise, forge) in FORGERIES {
        let mut evidence = outcome.evidence.clone();
        forge(&mut evidence);
        assert!(audit(&evidence, Stage::Settled).iter().any(|breach| breach.promise == promise), "{name}");
    }
}
