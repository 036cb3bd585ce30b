use crate::{
    ids::{CustomerId, OrderId},
    money::{Currency, Money},
    time::{Date, UnixMs},
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub id: OrderId,
    pub customer: CustomerId,
    pub currency: Currency,
    /// Money actually collected, fees included.
    pub paid: Money,
    /// Shipping and other fees, which go back with the refund that completes the order.
    pub fees: Money,
    pub payment: Payment,
    pub cash_on_delivery: bool,
    pub disputed: bool,
    pub state: OrderState,
    pub items: Vec<Item>,
    pub placed_on: Option<Date>,
    pub dispatched_on: Option<Date>,
    /// The promised delivery date.
    pub due_on: Option<Date>,
    pub delivered_on: Option<Date>,
    pub tracking: Option<String>,
    /// The payment provider's name for the payment, such as `ch_…`, `pi_…` or `pay_…`.
    pub payment_id: Option<String>,
    /// When an imported order was last refreshed.
    pub imported_at: Option<UnixMs>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub sku: Option<String>,
    pub category: Option<String>,
    pub quantity: u32,
    /// For all its units, with tax and before any coupon.
    pub price: Option<Money>,
    pub final_sale: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema, utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Payment {
    #[default]
    Paid,
    Unpaid,
    Unknown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema, utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum OrderState {
    Placed,
    Dispatched,
    #[default]
    Delivered,
    Cancelled,
    ReturnedToSender,
}

impl Order {
    pub fn is_delivered(&self) -> bool {
        self.state == OrderState::Delivered || self.delivered_on.is_some()
    }

    pub fn units(&self) -> u64 {
        self.items.iter().map(|item| u64::from(item.quantity)).sum()
    }

    /// Each item's part of what was paid, or `None` when prices are missing. With `fees_beside_shares`, they add up to
    /// what was paid.
    pub fn shares(&self) -> Option<Vec<Money>> {
        let goods = self.paid.less(self.fees_beside_shares());
        if self.items.len() == 1 {
            return Some(vec![goods]);
        }
        let prices: Vec<Money> = self.items.iter().map(|item| item.price).collect::<Option<_>>()?;
        let list_price: Money = prices.iter().copied().sum();
        if list_price.is_zero() {
            return None;
        }
        let mut shares: Vec<Money> =
            prices.iter().map(|price| goods.portion(price.minor(), list_price.minor())).collect();
        shares[0] = shares[0] + goods.less(shares.iter().copied().sum());
        Some(shares)
    }

    /// A sole item's share is all that was paid, so it leaves no fees.
    pub fn fees_beside_shares(&self) -> Money {
        if self.units() == 1 {
            return Money::ZERO;
        }
        // Whatever was paid above the items' prices is a fee, named or not: no share may pass its item's price.
        let list_price: Option<Money> = self.items.iter().map(|item| item.price).sum();
        let above_prices = list_price.map_or(Money::ZERO, |list_price| self.paid.less(list_price));
        self.fees.max(above_prices).min(self.paid)
    }
}
