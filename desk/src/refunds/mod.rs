//! Refunds in the store. Each step reads its records, judges and writes inside one transaction under the shop-wide lock.

mod account;
pub(crate) mod elsewhere;
mod export;
pub(crate) mod ledger;
mod notices;
mod offers;
pub(crate) mod payment;
mod staff;

pub(crate) use notices::{show_card, update_cards};
pub(crate) use offers::{Answered, Proposal};
pub(crate) use staff::{decide, refund_by_staff};
