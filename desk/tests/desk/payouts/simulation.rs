//! Seeded runs of accepting, approving, paying, failing and restarting. After each step, the provider's books and the
//! payments by hand are audited: no refund is paid twice, and no order is refunded past what was paid.

use super::{
    PROVIDERS, PayingShop, pay_due,
    provider::{Fate, Fault},
};
use crate::shop::{Talk, fresh_id, rupees};
use desk::{dialogue::Routing, payouts::Provider};
use domain::{
    ids::RefundId,
    inbox::{CaseAction, Decision},
    payouts::PayoutAction,
    refund::{Refund, Status},
    time::{DAY_MS, HOUR_MS},
};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

const SEEDS: u64 = 3;
const STEPS: usize = 120;
const ORDERS: [(&str, &str, i64); 3] =
    [("arjun", "5208", 49_900), ("priya", "4471", 249_900), ("priya", "3918", 199_900)];
const FAULTS: [Fault; 7] = [
    Fault::RecordThenDrop,
    Fault::RecordThenDrop,
    Fault::RecordThenRefuse,
    Fault::RecordAsPending,
    Fault::Answer(500),
    Fault::Answer(409),
    Fault::Answer(400),
];

struct Simulation {
    shop: PayingShop,
    rng: Rng,
    paid_by_hand: BTreeSet<RefundId>,
}

impl Simulation {
    async fn refunds(&self) -> Vec<Refund> {
        let mut refunds = self.shop.desk().ledger().await.unwrap();
        refunds.retain(|refund| ORDERS.iter().any(|(_, order, _)| refund.order.as_str() == *order));
        refunds
    }

    /// Staff's clicks may come too early or too late, so their refusals are no failure.
    async fn step(&mut self) {
        let (who, order, _) = self.rng.choice(ORDERS).unwrap();
        let amount = self.rng.u32(1..=8) * 50;
        let mut pending = self.refunds().await;
        pending.retain(|refund| refund.status.is_pending());
        let pending = self.rng.choice(pending).map(|refund| refund.id);
        let shop = &mut self.shop;
        match (self.rng.u8(0..16), pending) {
            (0..=2, _) => {
                let mut talk = Talk::start(shop.desk(), who, Routing::Router).await;
                talk.request(order, Some(rupees(amount))).await;
                talk.accept_offers().await;
            }
            (3, _) => {
                let refund = CaseAction::Refund { order: order.parse().unwrap(), amount: amount.to_string() };
                let chat = shop.shop.open_chat(who).await;
                _ = shop.desk().act(&shop.staff, &chat.conversation, fresh_id(), refund).await;
            }
            (4 | 5, Some(id)) => _ = shop.desk().decide(&shop.staff, &id, Decision::Approve).await.unwrap(),
            (6, Some(id)) => {
                _ = shop.act(&id, PayoutAction::PayByHand).await;
                if shop.record(&id, "UTR").await.is_ok() {
                    self.paid_by_hand.insert(id);
                }
            }
            (7, _) => shop.restart().await,
            (8, _) => {
                shop.wait(DAY_MS / 2);
                shop.provider.books().keys.clear();
            }
            (9, _) => {
                let mut books = shop.provider.books();
                if let Some(refund) = self.rng.choice(&mut books.refunds).filter(|refund| refund.fate != Fate::Failed) {
                    refund.fate = if self.rng.u8(0..4) == 0 { Fate::Failed } else { Fate::Paid };
                }
            }
            (10, _) => {
                shop.wait(HOUR_MS);
                let other = shop.another_process().await;
                tokio::join!(pay_due(shop.desk()), pay_due(&other));
            }
            (kind, _) => {
                shop.provider.books().faults = self.rng.choice(FAULTS).filter(|_| kind != 11).into_iter().collect();
                shop.provider.books().outage = (kind == 12).then_some(503);
                shop.pay().await;
            }
        }
    }

    /// Gives the refunds whose money has gone out, or is on its way.
    async fn audit(&self, run: &str) -> BTreeMap<RefundId, Fate> {
        let refunds = self.refunds().await;
        let mut moved: BTreeMap<_, _> = self.paid_by_hand.iter().map(|id| (id.clone(), Fate::Paid)).collect();
        for recorded in &self.shop.provider.books().refunds {
            let refund = refunds.iter().find(|refund| Some(refund.id.as_str()) == recorded.tag.as_deref()).unwrap();
            assert_eq!(
                (recorded.amount, true),
                (refund.amount.minor(), recorded.payment.ends_with(refund.order.as_str()))
            );
            assert!(moved.insert(refund.id.clone(), recorded.fate).is_none(), "{run}: paid twice: {refund:?}");
        }
        moved.retain(|_, fate| *fate != Fate::Failed);
        for (_, order, paid) in ORDERS {
            let counted = refunds.iter().filter(|refund| refund.order.as_str() == order && refund.status.is_counted());
            assert!(
                counted.map(|refund| refund.amount.minor()).sum::<i64>() <= paid,
                "{run}: {order} is over-refunded"
            );
        }
        for refund in refunds.iter().filter(|refund| moved.contains_key(&refund.id)) {
            assert!(matches!(refund.status, Status::Approved | Status::Issued), "{run}: paid, not counted: {refund:?}");
        }
        moved
    }
}

/// Gives how many refunds the provider recorded.
async fn run(provider: Provider, seed: u64) -> usize {
    let shop = PayingShop::start(Some(provider)).await;
    let mut simulation = Simulation { shop, rng: Rng::with_seed(seed), paid_by_hand: BTreeSet::new() };
    for step in 0..STEPS {
        simulation.step().await;
        simulation.audit(&format!("{provider}, seed {seed}, step {step}")).await;
    }
    // Once the provider behaves, the ledger comes to say exactly what happened.
    let shop = &mut simulation.shop;
    shop.provider.books().outage = None;
    shop.provider.books().faults.clear();
    shop.wait(DAY_MS);
    shop.pay().await;
    let moved = simulation.audit(&format!("{provider}, seed {seed}, at the end")).await;
    for refund in simulation.refunds().await {
        let is_paid = moved.get(&refund.id) == Some(&Fate::Paid);
        assert_eq!(refund.status == Status::Issued, is_paid, "{provider}, seed {seed}: {refund:?}");
    }
    simulation.shop.provider.amounts().len()
}

#[tokio::test]
async fn no_sequence_of_retries_races_and_restarts_pays_twice_or_too_much() {
    for (provider, first_seed) in PROVIDERS.into_iter().zip([0, SEEDS]) {
        let mut recorded = 0;
        for seed in first_seed..first_seed + SEEDS {
            recorded += run(provider, seed).await;
        }
        assert!(recorded >= 10, "{provider} recorded {recorded} refunds, too few to prove anything");
    }
}
