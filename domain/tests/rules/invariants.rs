//! What holds for any order and any sequence of steps.

use crate::fixtures::*;
use domain::{
    money::Money,
    order::{Item, Order},
    refund::{AskedAmount, Origin, Pick, Reason, Refund, Request, Review, Selection, Status, Transition},
    rules::{Balance, Moved, Records, Rules, Verdict, judge},
    time::{HOUR_MS, UnixMs},
};
use proptest::{collection::vec, option, prelude::*, sample::select, test_runner::RngSeed};
use std::collections::BTreeSet;

fn any_item() -> impl Strategy<Value = Item> {
    let price = option::weighted(0.95, prop_oneof![9 => 0..90_000_i64, 1 => Just(Money::MAX.minor())]);
    (select(&["electronics", "home", "home", ""][..]), 1..4_u32, price).prop_map(|(category, quantity, price)| Item {
        quantity,
        price: price.map(paise),
        ..item(category, 0)
    })
}

fn any_order() -> impl Strategy<Value = Order> {
    let age = || option::weighted(0.85, prop_oneof![4 => 0..8_i64, 1 => -2..40_i64].prop_map(days_ago));
    (vec(any_item(), 1..4), 1..160_000_i64, 0..9_000_i64, age(), age()).prop_map(
        |(items, paid, fees, delivered_on, dispatched_on)| Order {
            paid: paise(paid),
            fees: paise(fees),
            delivered_on,
            dispatched_on,
            ..order_of(items)
        },
    )
}

fn any_request() -> impl Strategy<Value = Request> {
    let pick = (0..3_usize, option::weighted(0.8, 0..4_u32)).prop_map(|(item, units)| Pick { item, units });
    let items = prop_oneof![1 => Just(Selection::Unstated), 4 => Just(Selection::Everything), 4 => vec(pick, 0..3).prop_map(Selection::Items)];
    let amount =
        prop_oneof![Just(AskedAmount::Unstated), (0..70_000_i64).prop_map(|minor| AskedAmount::Exactly(paise(minor)))];
    let reason = prop_oneof![5 => Just(Some(Reason::Damaged)), 1 => option::of(select(&Reason::ALL[..]))];
    (reason, items, amount).prop_map(|(reason, items, amount)| Request { reason, items, amount })
}

/// An index counts back from the newest refund, so that steps often meet one that can still move.
#[derive(Debug, Clone)]
enum Step {
    Request(usize, Request),
    Yes(usize),
    No(usize),
    Approve(usize),
    Decline(usize),
    Pay(usize),
    RefundElsewhere(usize, i64),
    Wait(i64),
}

fn any_step() -> impl Strategy<Value = Step> {
    let recent = || prop_oneof![3 => Just(0), 1 => 0..6_usize];
    prop_oneof![
        8 => (0..ORDERS, any_request()).prop_map(|(order, request)| Step::Request(order, request)),
        8 => recent().prop_map(Step::Yes),
        1 => recent().prop_map(Step::No),
        4 => recent().prop_map(Step::Approve),
        1 => recent().prop_map(Step::Decline),
        8 => recent().prop_map(Step::Pay),
        1 => (0..ORDERS, 1..50_000_i64).prop_map(|(order, minor)| Step::RefundElsewhere(order, minor)),
        1 => (1..60_i64).prop_map(Step::Wait),
    ]
}

const ORDERS: usize = 4;

/// One customer's ledger, moved only by the domain's own steps.
struct Simulation {
    orders: Vec<Order>,
    refunds: Vec<Refund>,
    rules: Rules,
    hours: i64,
    consented: BTreeSet<usize>,
}

impl Simulation {
    fn now(&self) -> UnixMs {
        UnixMs(NOW.0 + self.hours * HOUR_MS)
    }

    fn automatic_today(&self) -> Money {
        let midnight = UnixMs(NOW.0 + self.hours / 24 * 24 * HOUR_MS);
        self.refunds.iter().filter(|it| it.is_automatic() && it.accepted_at >= Some(midnight)).map(|it| it.amount).sum()
    }

    fn records<'a>(&'a self, order: &'a Order) -> Records<'a> {
        Records {
            automatic_today: self.automatic_today(),
            now: self.now(),
            today: days_ago(-self.hours / 24),
            ..records(order, &self.refunds)
        }
    }

    fn order_of(&self, refund: &Refund) -> &Order {
        self.orders.iter().find(|order| order.id == refund.order).unwrap()
    }

    fn take(&mut self, step: &Step) {
        let (now, id) = (self.now(), format!("refund-{}", self.refunds.len()).parse().unwrap());
        match *step {
            Step::Wait(hours) => self.hours += hours,
            Step::RefundElsewhere(order, minor) => {
                let refund = earlier(&self.orders[order], paise(minor), Status::Issued);
                self.refunds.push(Refund { id, origin: Origin::Elsewhere, ..refund });
            }
            Step::Request(order, ref request) => {
                let (order, records) = (&self.orders[order], self.records(&self.orders[order]));
                let Verdict::Offer(offer) = judge(request, &records, &self.rules) else { return };
                let refund = offer.into_refund(id, order, &records);
                self.refunds.iter_mut().filter(|old| old.order == refund.order).for_each(|old| drop(old.reject(now)));
                self.refunds.push(refund);
            }
            Step::Yes(back) | Step::No(back) | Step::Approve(back) | Step::Decline(back) | Step::Pay(back) => {
                let Some(at) = self.refunds.len().checked_sub(back + 1) else { return };
                let before = self.refunds[at].clone();
                self.refunds[at] = self.moved(&before, step);
                if matches!(step, Step::Yes(_)) {
                    self.consented.insert(at);
                }
                assert_eq!(self.moved(&self.refunds[at], step), self.refunds[at], "a repeat changed something");
                self.audit_move(&before, at);
            }
        }
        for order in &self.orders {
            assert!(
                self.refunds.iter().filter(|refund| refund.order == order.id && refund.status.is_open()).count() <= 1
            );
        }
    }

    fn moved(&self, refund: &Refund, step: &Step) -> Refund {
        let (mut refund, records) = (refund.clone(), self.records(self.order_of(refund)));
        let review = Review { by: "Supervisor".into(), at: self.now(), note: None };
        let _: Moved = match step {
            Step::Yes(_) => refund.accept(&records, &self.rules),
            Step::No(_) => refund.reject(self.now()),
            Step::Approve(_) => refund.approve(review, &records, &self.rules),
            Step::Decline(_) => refund.decline(review),
            _ if refund.apply(Transition::Pay, self.now()) => Moved::Yes,
            _ => Moved::No,
        };
        refund
    }

    fn audit_move(&self, before: &Refund, at: usize) {
        let (refund, order) = (&self.refunds[at], self.order_of(before));
        assert_eq!((refund.amount, &refund.lines), (before.amount, &before.lines));
        assert!(!refund.amount.is_zero());
        if refund.status == before.status {
            return;
        }
        assert!(before.status.is_open(), "{:?} is final", before.status);
        if !refund.status.is_pending() {
            return;
        }
        assert!(self.consented.contains(&at));
        let balance = Balance::of(order, &self.refunds);
        assert!(balance.counted() <= order.paid);
        for (item, share) in order.shares().into_iter().flatten().enumerate() {
            assert!(balance.counted_on(item) <= share);
        }
        if refund.is_automatic() {
            let counted = || self.refunds.iter().filter(|it| it.status.is_counted());
            assert!(balance.counted() <= self.rules.approval_limit && self.automatic_today() <= self.rules.daily_limit);
            assert!(counted().map(|it| it.amount).sum::<Money>() <= self.rules.customer_limit);
            assert!(counted().map(|it| &it.order).collect::<BTreeSet<_>>().len() <= 2);
            assert!(refund.reason != Reason::NotDelivered && order.delivered_on.or(order.dispatched_on).is_some());
            assert!(!self.refunds.iter().any(|it| it.order == order.id && it.status == Status::Declined));
        }
    }
}

fn is_automatic(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Offer(offer) if offer.doubts.is_empty())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn shares_and_fees_add_up_to_what_was_paid(order in any_order()) {
        if let Some(shares) = order.shares() {
            prop_assert_eq!(shares.into_iter().sum::<Money>() + order.fees_beside_shares(), order.paid);
        }
    }

    #[test]
    fn no_sequence_of_steps_passes_what_was_paid_or_a_limit(orders in vec(any_order(), ORDERS), steps in vec(any_step(), 1..70)) {
        let numbered = |(number, order): (usize, Order)| Order { id: number.to_string().parse().unwrap(), ..order };
        let mut simulation = Simulation {
            orders: orders.into_iter().enumerate().map(numbered).collect(),
            refunds: Vec::new(),
            rules: Rules { daily_limit: rupees(900), customer_limit: rupees(1_200), customer_period_days: 900, ..rules() },
            hours: 0,
            consented: BTreeSet::new(),
        };
        steps.iter().for_each(|step| simulation.take(step));
    }

    #[test]
    fn an_offer_stands_when_nothing_has_changed(order in any_order(), request in any_request()) {
        if let Verdict::Offer(offer) = verdict(&request, &order, &[]) {
            let mut refund = offer.into_refund("offer".parse().unwrap(), &order, &records(&order, &[]));
            prop_assert_eq!(refund.accept(&records(&order, &[refund.clone()]), &rules()), Moved::Yes);
        }
    }

    #[test]
    fn another_refund_or_a_lower_limit_never_makes_a_sum_automatic(
        order in any_order(), request in any_request(), sum in 1..150_000_i64, other in 1..150_000_i64, same_order: bool, cut in 0..100_000_i64,
    ) {
        let request = Request { amount: AskedAmount::Exactly(paise(sum)), ..request };
        let on = if same_order { order.id.clone() } else { "other".parse().unwrap() };
        let more = [Refund { order: on, ..earlier(&order, paise(other), Status::Issued) }];
        let lower = Rules { approval_limit: rules().approval_limit.less(paise(cut)), ..rules() };
        let stricter = [verdict(&request, &order, &more), judge(&request, &records(&order, &[]), &lower)];
        prop_assert!(is_automatic(&verdict(&request, &order, &[])) || !stricter.iter().any(is_automatic));
    }
}
