//! The decision table, row by row.

use crate::fixtures::*;
use domain::{
    money::Money,
    order::{Item, Order, OrderState, Payment},
    refund::{AskedAmount, Origin, Reason, Refund, Request, Selection, Status},
    rules::{Doubt, Moved, Offer, Question, Records, Referral, Refusal, Verdict, Withdrawal, judge},
    time::{DAY_MS, HOUR_MS, UnixMs},
};
use std::slice::from_ref;

fn offer(request: &Request, order: &Order, refunds: &[Refund]) -> Offer {
    match verdict(request, order, refunds) {
        Verdict::Offer(offer) => offer,
        other => panic!("no offer but {other:?}"),
    }
}

fn issued(request: &Request, order: &Order, refunds: &[Refund]) -> Refund {
    let id = format!("refund-{}", refunds.len()).parse().unwrap();
    Refund { status: Status::Issued, ..offer(request, order, refunds).into_refund(id, order, &records(order, refunds)) }
}

fn in_transit(order: Order) -> Order {
    Order { state: OrderState::Dispatched, delivered_on: None, ..order }
}

#[test]
fn rows_1_to_3_refuse_a_missing_a_pending_and_a_refunded_order() {
    let bag = order(499);
    assert_eq!(
        judge(&damaged(), &Records { order: None, ..records(&bag, &[]) }, &rules()),
        Verdict::Refuse(Refusal::NotFound)
    );
    for status in [Status::AwaitingApproval, Status::Approved] {
        let pending = [earlier(&bag, rupees(100), status)];
        assert_eq!(
            verdict(&damaged(), &bag, &pending),
            Verdict::Refuse(Refusal::Pending { amount: rupees(100), status })
        );
    }
    let refunded = [earlier(&bag, rupees(499), Status::Issued)];
    assert_eq!(
        verdict(&Request::default(), &bag, &refunded),
        Verdict::Refuse(Refusal::Refunded { amount: rupees(499), at: NOW })
    );
}

#[test]
fn rows_4_to_6_go_by_the_orders_state_before_any_reason_is_asked_for() {
    let bag = || order(499);
    let cases = [
        (Order { disputed: true, ..bag() }, Verdict::HandOver(Referral::Disputed)),
        (Order { currency: "USD".parse().unwrap(), ..bag() }, Verdict::HandOver(Referral::OtherCurrency)),
        (Order { payment: Payment::Unknown, ..bag() }, Verdict::HandOver(Referral::PaymentUnclear)),
        (Order { payment: Payment::Unpaid, ..bag() }, Verdict::HandOver(Referral::PaymentUnclear)),
        (Order { payment: Payment::Unpaid, ..in_transit(bag()) }, Verdict::Refuse(Refusal::NothingPaid)),
        (Order { paid: Money::ZERO, ..bag() }, Verdict::Refuse(Refusal::NothingPaid)),
        (
            Order { state: OrderState::Cancelled, ..bag() },
            Verdict::HandOver(Referral::Undeliverable(OrderState::Cancelled)),
        ),
    ];
    for (order, expected) in cases {
        assert_eq!(verdict(&Request::default(), &order, &[]), expected);
    }
    for status in [Status::Declined, Status::Failed] {
        let refused = [earlier(&bag(), rupees(499), status)];
        assert_eq!(verdict(&damaged(), &bag(), &refused), Verdict::HandOver(Referral::EarlierRefundRefused));
    }
}

#[test]
fn rows_7_to_9_go_by_the_reason() {
    assert_eq!(verdict(&Request::default(), &order(499), &[]), Verdict::Ask(Question::Reason));
    assert_eq!(verdict(&because(Reason::Other), &order(499), &[]), Verdict::HandOver(Referral::OtherReason));
    let due = |days| Order { due_on: Some(days_ago(days)), dispatched_on: Some(days_ago(4)), ..in_transit(order(499)) };
    assert_eq!(
        verdict(&because(Reason::NotDelivered), &due(0), &[]),
        Verdict::Refuse(Refusal::NotDue { due_on: TODAY })
    );
    assert_eq!(offer(&because(Reason::NotDelivered), &due(1), &[]).doubts, [Doubt::NotDelivered]);
}

#[test]
fn row_10_asks_which_items_and_hands_over_a_part_without_prices() {
    let set = order_of(vec![item("home", 300), Item { quantity: 2, ..item("home", 400) }]);
    assert_eq!(verdict(&damaged(), &set, &[]), Verdict::Ask(Question::Items));
    assert_eq!(verdict(&damaged_items(&[(1, None)]), &set, &[]), Verdict::Ask(Question::Units { item: 1 }));
    assert_eq!(offer(&damaged_items(&[(1, Some(1))]), &set, &[]).amount, rupees(200));

    let unpriced = Order { items: vec![Item { price: None, ..item("home", 0) }; 2], ..set };
    assert_eq!(verdict(&damaged_items(&[(0, None)]), &unpriced, &[]), Verdict::HandOver(Referral::NoItemPrices));
    assert_eq!(offer(&Request { items: Selection::Everything, ..damaged() }, &unpriced, &[]).amount, rupees(700));
}

#[test]
fn rows_11_and_13_say_how_much_is_left() {
    let bag = order(499);
    let part = [issued(&damaged_for(rupees(100)), &bag, &[])];
    let unreadable = Request { amount: AskedAmount::Unreadable, ..damaged() };
    for request in [unreadable, damaged_for(Money::ZERO), damaged_for(rupees(500)), damaged_for(paise(39_901))] {
        assert_eq!(verdict(&request, &bag, &part), Verdict::Ask(Question::Amount { up_to: rupees(399) }));
    }
    assert_eq!(offer(&damaged(), &bag, &part).amount, rupees(399));
}

#[test]
fn a_coupon_is_shared_by_price_and_the_fees_go_back_with_the_last_item() {
    let set = Order { paid: rupees(249), fees: rupees(49), ..order_of(vec![item("home", 100); 3]) };
    assert_eq!(set.shares().unwrap(), [6_668, 6_666, 6_666].map(paise));
    let mut refunds = vec![issued(&damaged_items(&[(0, None)]), &set, &[])];
    let refunded = Refusal::ItemRefunded { item: 0, amount: paise(6_668), at: NOW };
    assert_eq!(verdict(&damaged_items(&[(0, None)]), &set, &refunds), Verdict::Refuse(refunded));

    let second = offer(&damaged_items(&[(0, None), (1, None)]), &set, &refunds);
    assert_eq!((second.amount, second.left_out), (paise(6_666), vec![(0, refunded)]));
    refunds.push(issued(&damaged_items(&[(1, None)]), &set, &refunds));
    assert_eq!(offer(&damaged_items(&[(2, None)]), &set, &refunds).amount, paise(6_666) + rupees(49));
}

#[test]
fn a_free_gift_is_not_said_to_be_refunded_and_fees_alone_can_be_refunded() {
    let set = Order { paid: rupees(149), ..order_of(vec![item("home", 100), item("home", 0)]) };
    let everything = Request { items: Selection::Everything, ..damaged() };
    assert_eq!(offer(&everything, &set, &[]).left_out, []);

    let goods = issued(&Request { amount: AskedAmount::Exactly(rupees(100)), ..everything }, &set, &[]);
    let mut fees = Refund { status: Status::Offered, ..issued(&damaged_items(&[(0, None)]), &set, from_ref(&goods)) };
    assert_eq!(fees.amount, rupees(49));
    assert_eq!(fees.accept(&records(&set, &[goods]), &rules()), Moved::Yes);
}

#[test]
fn rows_14_and_15_count_the_last_day_in_and_the_next_out() {
    for (category, window_days) in [("ELECTRONICS", 10), ("home", 30)] {
        let aged = |days| Order { delivered_on: Some(days_ago(days)), ..order_of(vec![item(category, 499)]) };
        let (last, late) = (i64::from(window_days), i64::from(window_days) + 1);
        assert_eq!(offer(&damaged(), &aged(last), &[]).doubts, []);
        assert_eq!(
            verdict(&damaged(), &aged(late), &[]),
            Verdict::Refuse(Refusal::WindowClosed { days_ago: late, window_days })
        );
        let referral = Referral::LateNonDelivery { delivered_on: days_ago(late) };
        assert_eq!(verdict(&because(Reason::NotDelivered), &aged(late), &[]), Verdict::HandOver(referral));
    }
}

#[test]
fn rows_16_to_18_leave_doubt_to_a_supervisor() {
    let bag = || order(499);
    let dispatched = |days| Order { delivered_on: None, dispatched_on: Some(days_ago(days)), ..bag() };
    let uncategorised = |days| Order { delivered_on: Some(days_ago(days)), ..order_of(vec![item("", 499)]) };
    let imported = |hours| Order { imported_at: Some(UnixMs(NOW.0 - hours * HOUR_MS)), ..bag() };
    let cases = [
        (dispatched(30), None),
        (dispatched(31), Some(Doubt::NoDeliveryDate)),
        (Order { delivered_on: None, ..bag() }, Some(Doubt::NoDeliveryDate)),
        (Order { delivered_on: Some(days_ago(-1)), ..bag() }, Some(Doubt::FutureDate)),
        (uncategorised(10), None),
        (uncategorised(11), Some(Doubt::NoCategory)),
        (order_of(vec![Item { final_sale: true, ..item("home", 499) }]), Some(Doubt::FinalSale)),
        (imported(48), None),
        (imported(49), Some(Doubt::StaleImport)),
    ];
    for (order, doubt) in cases {
        assert_eq!(offer(&damaged(), &order, &[]).doubts, Vec::from_iter(doubt), "{order:?}");
    }
    let elsewhere = [Refund { origin: Origin::Elsewhere, ..earlier(&bag(), rupees(99), Status::Issued) }];
    let rest = offer(&damaged(), &bag(), &elsewhere);
    assert_eq!((rest.amount, rest.doubts), (rupees(400), vec![Doubt::RefundedElsewhere]));
}

#[test]
fn rows_19_to_22_allow_each_limit_and_not_a_paisa_more() {
    let big = order(1_500);
    assert_eq!(offer(&damaged_for(rupees(1_000)), &big, &[]).doubts, []);
    assert_eq!(offer(&damaged_for(paise(100_001)), &big, &[]).doubts, [Doubt::OrderLimit]);

    let on = |id: &str, amount, days: i64| Refund {
        order: id.parse().unwrap(),
        accepted_at: Some(UnixMs(NOW.0 - days * DAY_MS)),
        ..earlier(&big, amount, Status::Issued)
    };
    let doubts = |refunds: &[Refund]| offer(&damaged(), &order(500), refunds).doubts;
    assert_eq!(doubts(&[on("2", rupees(1_500), 90)]), []);
    assert_eq!(doubts(&[on("2", paise(150_001), 90)]), [Doubt::CustomerLimit]);
    assert_eq!(doubts(&[on("2", rupees(9_000), 91)]), []);
    assert_eq!(doubts(&[on("2", rupees(1), 0), on("3", rupees(1), 0)]), [Doubt::CustomerOrders]);

    let with_today =
        |automatic_today| judge(&damaged(), &Records { automatic_today, ..records(&order(500), &[]) }, &rules());
    assert!(matches!(with_today(rupees(4_500)), Verdict::Offer(offer) if offer.doubts.is_empty()));
    assert!(matches!(with_today(paise(450_001)), Verdict::Offer(offer) if offer.doubts == [Doubt::DailyLimit]));
}

#[test]
fn the_amount_never_changes_under_a_yes() {
    let bag = order(499);
    let mut refund = Refund { status: Status::Offered, ..issued(&damaged(), &bag, &[]) };
    let meanwhile = [Refund { origin: Origin::Elsewhere, ..earlier(&bag, rupees(1), Status::Issued) }, refund.clone()];
    let overruled = Withdrawal::Overruled(Verdict::Ask(Question::Amount { up_to: rupees(498) }));
    assert_eq!(refund.accept(&records(&bag, &meanwhile), &rules()), Moved::Withdrawn(overruled));
    assert_eq!((refund.status, refund.amount), (Status::Withdrawn, rupees(499)));
}
