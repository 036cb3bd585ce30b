//! The records around one order, read under the write lock, and the one way to write a refund back.

use super::{ledger, notices};
use crate::{
    DeskError, clock::Clock, conversations::Change, customers, notify, orders, payouts, store::Connection, traces,
};
use domain::{
    ids::{CustomerId, OrderId},
    money::Money,
    order::Order,
    refund::{Refund, Status, Transition},
    rules::{Holds, Records},
    time::{Date, UnixMs},
};

pub(super) struct Account {
    pub order: Order,
    /// All of the customer's.
    pub refunds: Vec<Refund>,
    automatic_today: Money,
    holds: Holds,
    now: UnixMs,
    pub today: Date,
}

impl Account {
    pub async fn load(change: &mut Change<'_>, customer: &CustomerId, order: &OrderId) -> Result<Self, DeskError> {
        let (clock, now) = (&change.desk.clock, change.now);
        Self::read(change.db(), clock, now, customer, order).await
    }

    /// Without the lock, for showing only.
    pub async fn read(
        db: &mut Connection,
        clock: &Clock,
        now: UnixMs,
        customer: &CustomerId,
        order: &OrderId,
    ) -> Result<Self, DeskError> {
        let today = clock.date_of(now);
        Ok(Self {
            order: orders::require(db, customer, order).await?,
            refunds: ledger::of_customer(db, customer).await?,
            automatic_today: ledger::automatic_since(db, clock.start_of(today)).await?,
            holds: customers::holds(db, customer).await?,
            now,
            today,
        })
    }

    pub fn records(&self) -> Records<'_> {
        let Self { automatic_today, holds, now, today, .. } = *self;
        Records { order: Some(&self.order), refunds: &self.refunds, automatic_today, holds, now, today }
    }

    /// For judging an approved refund again, which must not count against the day's limit twice.
    pub fn records_beside(&self, refund: &Refund, clock: &Clock) -> Records<'_> {
        let is_todays = refund.is_automatic() && refund.accepted_at >= Some(clock.start_of(self.today));
        let own = if is_todays { refund.amount } else { Money::ZERO };
        Records { automatic_today: self.automatic_today.less(own), ..self.records() }
    }

    pub fn open_refund(&self) -> Option<&Refund> {
        self.refunds.iter().find(|refund| refund.order == self.order.id && refund.status.is_open())
    }

    /// Stores the refund's new status, and updates its card wherever that is shown.
    pub async fn record(&self, change: &mut Change<'_>, refund: &mut Refund) -> Result<(), DeskError> {
        ledger::save(change.db(), refund).await?;
        // The demo pays at once, and with no money. Elsewhere `approved` waits for its payment.
        if change.desk.shop.settings.demo && refund.status == Status::Approved {
            refund.apply(Transition::Pay, change.now);
            ledger::save(change.db(), refund).await?;
        }
        payouts::follow_status(change, refund, &self.order).await?;
        notify::refund_moved(change, refund, &self.order).await?;
        if let Some(conversation) = &refund.conversation {
            traces::review_ending(change.db(), conversation).await?;
        }
        notices::update_cards(change, refund, &self.order).await
    }

    /// An order has one open refund at most, so a new one takes the place of an offer.
    pub async fn withdraw_offer(&self, change: &mut Change<'_>) -> Result<(), DeskError> {
        let Some(mut offer) = self.open_refund().filter(|open| open.status == Status::Offered).cloned() else {
            return Ok(());
        };
        offer.reject(change.now);
        self.record(change, &mut offer).await
    }
}
