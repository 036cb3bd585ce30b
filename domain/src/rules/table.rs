//! The decision table, in its order. Each stage passes its result on, or stops with the verdict.

use super::{
    Balance, Doubt, Offer, Question, Records, Referral, Refusal, Rules, Verdict, balance::fill, limits, window::Window,
};
use crate::{
    money::Money,
    order::{Order, OrderState, Payment},
    refund::{AskedAmount, Line, Origin, Pick, Reason, Refund, Request, Selection, Status},
    time::Date,
};

type Stage<T> = Result<T, Verdict>;

pub fn judge(request: &Request, records: &Records, rules: &Rules) -> Verdict {
    offer(request, records.today, records, rules).map_or_else(|verdict| verdict, Verdict::Offer)
}

/// Runs the table again for a standing refund, on current records, without the refund itself and with the date of its
/// request. Gives its present doubts, or the verdict that no longer allows it.
pub fn judge_again(refund: &Refund, records: &Records, rules: &Rules) -> Result<Vec<Doubt>, Verdict> {
    let others: Vec<Refund> = records.refunds.iter().filter(|other| other.id != refund.id).cloned().collect();
    let picks = refund.lines.iter().map(|line| Pick { item: line.item, units: Some(line.units) }).collect();
    let items = if refund.lines.is_empty() { Selection::Everything } else { Selection::Items(picks) };
    let request = Request { reason: Some(refund.reason), items, amount: AskedAmount::Exactly(refund.amount) };
    let offer = offer(&request, refund.requested_on, &Records { refunds: &others, ..*records }, rules)?;
    match offer.left_out.first() {
        // A refund of fees alone names no item, so it loses nothing by one being left out.
        _ if refund.lines.is_empty() => Ok(offer.doubts),
        Some(&(_, refusal)) => Err(Verdict::Refuse(refusal)),
        None if offer.lines != refund.lines => Err(Verdict::Ask(Question::Items)),
        None => Ok(offer.doubts),
    }
}

fn offer(request: &Request, requested_on: Date, records: &Records, rules: &Rules) -> Stage<Offer> {
    let order = records.order.ok_or(Verdict::Refuse(Refusal::NotFound))?;
    let balance = Balance::of(order, records.refunds);
    check_state(order, &balance, records, rules)?;
    let reason = check_reason(request, order, requested_on)?;
    let chosen = choose_lines(&request.items, reason, order, &balance)?;

    let (chosen, mut left_out) = leave_out(chosen, |line| {
        // A free gift has nothing left either, but it was never refunded.
        let refunded = balance.left_on(line.item).is_zero() && !balance.counted_on(line.item).is_zero();
        refunded.then(|| Refusal::ItemRefunded {
            item: line.item,
            amount: balance.counted_on(line.item),
            at: balance.last_refunded_at(),
        })
    });
    let up_to = most_for(&chosen, order, &balance);
    let ask_amount = || Verdict::Ask(Question::Amount { up_to });
    let asked = match request.amount {
        AskedAmount::Unstated => None,
        AskedAmount::Exactly(amount) if !amount.is_zero() && amount <= order.paid => Some(amount),
        _ if up_to.is_zero() => None,
        _ => return Err(ask_amount()),
    };
    if up_to.is_zero() {
        return Err(Verdict::Refuse(left_out.first().map_or(Refusal::NothingPaid, |&(_, refusal)| refusal)));
    }
    if asked.is_some_and(|amount| amount > up_to) {
        return Err(ask_amount());
    }

    let window = |line: &Line| rules.window(order, &order.items[line.item], requested_on);
    let (lines, too_late) = leave_out(chosen, |line| match window(line) {
        Window::Outside { days_ago, window_days } => Some(Refusal::WindowClosed { days_ago, window_days }),
        Window::Inside | Window::Unsure(_) => None,
    });
    if let Some(&(_, refusal)) = too_late.first() {
        match order.delivered_on {
            Some(delivered_on) if reason == Reason::NotDelivered => {
                return Err(Verdict::HandOver(Referral::LateNonDelivery { delivered_on }));
            }
            _ if lines.iter().all(|line| line.amount.is_zero()) => return Err(Verdict::Refuse(refusal)),
            _ if !balance.has_item_prices() => return Err(Verdict::HandOver(Referral::NoItemPrices)),
            _ => left_out.extend(too_late),
        }
    }
    let up_to = most_for(&lines, order, &balance);
    let amount = asked.unwrap_or(up_to);
    if amount > up_to {
        return Err(Verdict::Ask(Question::Amount { up_to }));
    }

    let mut doubts = Vec::from_iter((reason == Reason::NotDelivered).then_some(Doubt::NotDelivered));
    for line in &lines {
        let unsure = if let Window::Unsure(doubt) = window(line) { Some(doubt) } else { None };
        for doubt in unsure.into_iter().chain(order.items[line.item].final_sale.then_some(Doubt::FinalSale)) {
            if !doubts.contains(&doubt) {
                doubts.push(doubt);
            }
        }
    }
    // With no item there is no window to go by.
    if lines.is_empty() {
        doubts.push(Doubt::NoCategory);
    }
    doubts.extend(limits::doubts(amount, order, &balance, records, rules));
    Ok(Offer { amount, lines: fill(lines, amount), reason, doubts, left_out })
}

/// Rows 2 to 6.
fn check_state(order: &Order, balance: &Balance, records: &Records, rules: &Rules) -> Stage<()> {
    let mut on_order = records.refunds.iter().filter(|refund| refund.order == order.id);
    if let Some(pending) = on_order.clone().find(|refund| refund.status.is_pending()) {
        return Err(Verdict::Refuse(Refusal::Pending { amount: pending.amount, status: pending.status }));
    }
    if !balance.counted().is_zero() && balance.left().is_zero() {
        return Err(Verdict::Refuse(Refusal::Refunded { amount: balance.counted(), at: balance.last_refunded_at() }));
    }
    let was_refused = |refund: &Refund| {
        refund.origin != Origin::Elsewhere && matches!(refund.status, Status::Declined | Status::Failed)
    };
    let referral = match order.payment {
        _ if on_order.any(was_refused) => Referral::EarlierRefundRefused,
        _ if order.disputed => Referral::Disputed,
        _ if order.currency != rules.currency => Referral::OtherCurrency,
        Payment::Unknown => Referral::PaymentUnclear,
        Payment::Unpaid if order.is_delivered() => Referral::PaymentUnclear,
        Payment::Unpaid => return Err(Verdict::Refuse(Refusal::NothingPaid)),
        Payment::Paid if order.paid.is_zero() => return Err(Verdict::Refuse(Refusal::NothingPaid)),
        Payment::Paid => match order.state {
            OrderState::Cancelled | OrderState::ReturnedToSender => Referral::Undeliverable(order.state),
            OrderState::Placed | OrderState::Dispatched | OrderState::Delivered => return Ok(()),
        },
    };
    Err(Verdict::HandOver(referral))
}

/// Rows 7 to 9.
fn check_reason(request: &Request, order: &Order, requested_on: Date) -> Stage<Reason> {
    match (request.reason, order.due_on) {
        (None, _) => Err(Verdict::Ask(Question::Reason)),
        (Some(Reason::Other), _) => Err(Verdict::HandOver(Referral::OtherReason)),
        (Some(Reason::NotDelivered), Some(due_on)) if !order.is_delivered() && requested_on <= due_on => {
            Err(Verdict::Refuse(Refusal::NotDue { due_on }))
        }
        (Some(reason), _) => Ok(reason),
    }
}

/// Row 10. Each line holds the most that it can be refunded for.
fn choose_lines(selection: &Selection, reason: Reason, order: &Order, balance: &Balance) -> Stage<Vec<Line>> {
    let nothing_arrived = reason == Reason::NotDelivered && !order.is_delivered();
    let everything = || order.items.iter().enumerate().map(|(item, it)| Pick { item, units: Some(it.quantity) });
    let mut picks: Vec<Pick> = match selection {
        Selection::Everything => everything().collect(),
        Selection::Unstated if order.units() <= 1 || nothing_arrived => everything().collect(),
        Selection::Unstated if order.items.len() == 1 => vec![Pick { item: 0, units: None }],
        Selection::Items(picks) if !picks.is_empty() => picks.clone(),
        Selection::Unstated | Selection::Items(_) => return Err(Verdict::Ask(Question::Items)),
    };
    picks.sort_by_key(|pick| pick.item);
    picks.dedup_by_key(|pick| pick.item);

    let line = |&Pick { item, units }: &Pick| {
        let quantity = order.items.get(item).ok_or(Verdict::Ask(Question::Items))?.quantity;
        let units = match units {
            Some(units) if (1..=quantity).contains(&units) => units,
            None if quantity == 1 || nothing_arrived => quantity,
            _ => return Err(Verdict::Ask(Question::Units { item })),
        };
        Ok(Line { item, units, amount: balance.left_on_units(item, units) })
    };
    let lines: Vec<Line> = picks.iter().map(line).collect::<Stage<_>>()?;
    let is_part = lines.iter().map(|line| u64::from(line.units)).sum::<u64>() < order.units();
    if is_part && !balance.has_item_prices() {
        return Err(Verdict::HandOver(Referral::NoItemPrices));
    }
    Ok(lines)
}

fn leave_out(lines: Vec<Line>, refusal: impl Fn(&Line) -> Option<Refusal>) -> (Vec<Line>, Vec<(usize, Refusal)>) {
    let left_out = lines.iter().filter_map(|line| Some((line.item, refusal(line)?))).collect();
    (lines.into_iter().filter(|line| refusal(line).is_none()).collect(), left_out)
}

/// What is left on the lines, with the fees when they complete the order.
fn most_for(lines: &[Line], order: &Order, balance: &Balance) -> Money {
    let on_lines: Money = lines.iter().map(|line| line.amount).sum();
    let on_all_items: Money = (0..order.items.len()).map(|item| balance.left_on(item)).sum();
    if on_lines >= on_all_items { balance.left() } else { on_lines.min(balance.left()) }
}
