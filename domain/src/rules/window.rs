//! Whether an item is still inside its return window.

use super::{Doubt, Rules};
use crate::{
    order::{Item, Order},
    time::{Date, days_between},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Window {
    Inside,
    Outside { days_ago: i64, window_days: u32 },
    Unsure(Doubt),
}

impl Rules {
    /// The shortest and the longest window that could apply. They differ only for an item with no category.
    fn window_range(&self, item: &Item) -> (u32, u32) {
        match item.category.as_deref().map(|category| category.trim().to_lowercase()).filter(|name| !name.is_empty()) {
            Some(category) => {
                let days = self.category_window_days.get(&category).copied().unwrap_or(self.window_days);
                (days, days)
            }
            None => {
                let widen = |(shortest, longest): (u32, u32), &days: &u32| (shortest.min(days), longest.max(days));
                self.category_window_days.values().fold((self.window_days, self.window_days), widen)
            }
        }
    }

    pub(super) fn window(&self, order: &Order, item: &Item, requested_on: Date) -> Window {
        let (shortest, longest) = self.window_range(item);
        let age = |date| days_between(date, requested_on);
        if [order.delivered_on, order.dispatched_on].into_iter().flatten().any(|date| age(date) < 0) {
            return Window::Unsure(Doubt::FutureDate);
        }
        match (order.delivered_on.map(age), order.dispatched_on.map(age)) {
            (Some(days), _) if days <= i64::from(shortest) => Window::Inside,
            (Some(days_ago), _) if days_ago > i64::from(longest) => Window::Outside { days_ago, window_days: longest },
            (Some(_), _) => Window::Unsure(Doubt::NoCategory),
            // Delivery cannot precede dispatch, so inside the window counted from dispatch is inside.
            (None, Some(days)) if days <= i64::from(shortest) => Window::Inside,
            (None, _) => Window::Unsure(Doubt::NoDeliveryDate),
        }
    }
}
