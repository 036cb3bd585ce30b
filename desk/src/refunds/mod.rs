//! Refunds in the store. Each step reads its records, judges and writes inside one transaction under the shop-wide lock.

mod account;
pub(crate) mod ledger;
mod notices;
mod offers;
mod staff;

pub(crate) use notices::show_card;
pub(crate) use offers::{Answered, Proposal};
pub(crate) use staff::refund_by_staff;
