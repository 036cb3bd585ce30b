//! What is left to refund, on an order and on each of its items.

use crate::{
    money::Money,
    order::Order,
    refund::{Line, Refund},
    time::UnixMs,
};

pub struct Balance<'a> {
    order: &'a Order,
    counted: Vec<&'a Refund>,
    shares: Option<Vec<Money>>,
}

impl<'a> Balance<'a> {
    /// `refunds` may include other orders' and uncounted ones.
    pub fn of(order: &'a Order, refunds: &'a [Refund]) -> Self {
        let counted = refunds.iter().filter(|refund| refund.order == order.id && refund.status.is_counted()).collect();
        Self { order, counted, shares: order.shares() }
    }

    pub fn counted(&self) -> Money {
        self.counted.iter().map(|refund| refund.amount).sum()
    }

    pub fn left(&self) -> Money {
        self.order.paid.less(self.counted())
    }

    pub fn has_item_prices(&self) -> bool {
        self.shares.is_some()
    }

    pub(super) fn last_refunded_at(&self) -> UnixMs {
        self.counted.iter().map(|refund| refund.updated_at).max().unwrap_or_default()
    }

    fn lines_on(&self, item: usize) -> impl Iterator<Item = &Line> {
        self.counted.iter().flat_map(|refund| &refund.lines).filter(move |line| line.item == item)
    }

    pub fn counted_on(&self, item: usize) -> Money {
        self.lines_on(item).map(|line| line.amount).sum()
    }

    /// Without item prices, any item may hold all that is left.
    pub fn left_on(&self, item: usize) -> Money {
        match &self.shares {
            Some(shares) => shares[item].less(self.counted_on(item)).min(self.left()),
            None => self.left(),
        }
    }

    /// The most that `units` of an item can be refunded for.
    pub(super) fn left_on_units(&self, item: usize, units: u32) -> Money {
        let left = self.left_on(item);
        let Some(shares) = &self.shares else { return left };
        let quantity = i64::from(self.order.items[item].quantity);
        let worth = shares[item].portion(i64::from(units), quantity).min(left);
        // The odd paise of a share that does not divide go with its last unit.
        if left.less(worth).minor() < quantity { left } else { worth }
    }

    /// Lays a sum that names no item on the items in turn, so that none can be refunded again.
    pub fn spread(&self, amount: Money) -> Vec<Line> {
        let whole = |(item, quantity)| Line { item, units: quantity, amount: self.left_on(item) };
        let lines = self.order.items.iter().map(|item| item.quantity).enumerate().map(whole);
        fill(lines, amount).into_iter().filter(|line| !line.amount.is_zero()).collect()
    }
}

/// Cuts the lines' amounts, last first, until they add up to no more than `amount`.
pub(super) fn fill(lines: impl IntoIterator<Item = Line>, amount: Money) -> Vec<Line> {
    let mut unplaced = amount;
    let place = |line: Line| {
        let amount = line.amount.min(unplaced);
        unplaced = unplaced.less(amount);
        Line { amount, ..line }
    };
    lines.into_iter().map(place).collect()
}
