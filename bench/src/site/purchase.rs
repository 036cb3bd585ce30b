//! The orders that a benchmark's customers write about.

use jiff::{Span, Timestamp, tz::TimeZone};

const GOODS: [(&str, &str, i64); 4] = [
    ("Steel bottle", "home", 499),
    ("Travel speaker", "electronics", 1_899),
    ("Wool shawl", "clothing", 799),
    ("Desk lamp", "home", 1_299),
];
/// Above the numbers of any made-up export.
const FIRST_NUMBER: usize = 2_000_001;

#[derive(Debug, Clone)]
pub struct Purchase {
    pub order: String,
    pub customer: String,
    pub item: &'static str,
    pub category: &'static str,
    pub rupees: i64,
    pub delivered_days_ago: i64,
}

impl Purchase {
    /// The orders of a numbered customer. All are inside their window, and half are above the approval limit.
    pub fn of_customer(number: usize) -> Vec<Self> {
        let purchase = |(order, (item, category, rupees)): (usize, _)| Self {
            order: order.to_string(),
            customer: format!("customer-{number}"),
            item,
            category,
            rupees,
            delivered_days_ago: 3,
        };
        std::iter::zip(FIRST_NUMBER + number * GOODS.len().., GOODS).map(purchase).collect()
    }

    pub fn status_question(&self) -> String {
        format!("Where has my order {} got to?", self.order)
    }

    pub fn complaint(&self) -> String {
        format!("The {} in order {} arrived broken and I would like a refund", self.item.to_lowercase(), self.order)
    }

    pub fn refund_question(&self) -> String {
        format!("What is the status of the refund for order {}?", self.order)
    }

    pub fn payment(&self) -> String {
        format!("ch_{}", self.order)
    }
}

pub(super) fn sheet(purchases: &[Purchase]) -> String {
    let today = TimeZone::system().to_datetime(Timestamp::now()).date();
    let row = |it: &Purchase| {
        let Purchase { order, customer, item, category, rupees, delivered_days_ago } = it;
        let delivered = today.saturating_sub(Span::new().days(*delivered_days_ago));
        format!("{order},{customer},{customer},\"{item}\",{category},{rupees},paid,{},{delivered}\n", it.payment())
    };
    let headings = "Order,Customer id,Customer name,Item,Category,Total,Payment status,Payment id,Delivered on\n";
    [headings.to_owned()].into_iter().chain(purchases.iter().map(row)).collect()
}
