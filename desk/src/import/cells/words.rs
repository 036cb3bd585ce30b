//! The words in status columns.

use domain::order::OrderState;

/// In lower case, with one space between words.
fn phrase(cell: &str) -> String {
    let cell = super::plain(cell).to_lowercase();
    let words = cell.trim_start_matches("wc-").split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn flag(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "✓" | "✔" => Some(true),
        "no" | "n" | "false" | "0" => Some(false),
        _ => None,
    }
}

pub fn is_free(cell: &str) -> bool {
    ["free", "free shipping", "free delivery", "nil"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub fn is_cash_on_delivery(cell: &str) -> bool {
    let phrase = phrase(cell);
    phrase.contains("on delivery") || phrase == "c o d" || phrase.split(' ').any(|word| word == "cod")
}

/// The label of a row that sums the others.
pub fn is_total_label(cell: &str) -> bool {
    cell.len() < 20 && matches!(phrase(cell).as_str(), "total" | "totals" | "grand total" | "subtotal" | "sum")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PaymentWord {
    Paid,
    Unpaid,
    PartlyPaid,
    OnDelivery,
    Refunded,
    PartlyRefunded,
    Disputed,
}

pub fn payment(cell: &str) -> Option<PaymentWord> {
    Some(match phrase(cell).as_str() {
        "paid" | "fully paid" | "paid in full" | "prepaid" | "captured" | "success" | "successful" | "succeeded"
        | "complete" | "completed" | "received" | "payment received" | "settled" | "collected" | "done"
        | "cod paid" | "cod collected" | "paid online" => PaymentWord::Paid,
        "unpaid" | "not paid" | "pending" | "pending payment" | "payment pending" | "awaiting payment" | "due"
        | "overdue" | "authorized" | "authorised" | "voided" | "void" | "expired" | "failed" | "payment failed"
        | "declined" | "cancelled" | "canceled" | "cod pending" => PaymentWord::Unpaid,
        "partially paid" | "partly paid" | "part paid" | "partial" | "advance" => PaymentWord::PartlyPaid,
        "cod" | "cash on delivery" | "pay on delivery" => PaymentWord::OnDelivery,
        "refunded" | "fully refunded" => PaymentWord::Refunded,
        "partially refunded" | "partly refunded" | "partial refund" => PaymentWord::PartlyRefunded,
        "disputed" | "chargeback" | "charged back" => PaymentWord::Disputed,
        _ => return flag(cell).map(|paid| if paid { PaymentWord::Paid } else { PaymentWord::Unpaid }),
    })
}

/// How far an order has come. Where cells disagree, the later variant wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The shop has not taken it on, often for want of payment.
    Waiting,
    Accepted,
    Dispatched,
    /// WooCommerce's last status: sent and paid for, with no word on delivery.
    Completed,
    Delivered,
    Returned,
    Cancelled,
}

impl Stage {
    pub fn state(self) -> OrderState {
        match self {
            Self::Waiting | Self::Accepted => OrderState::Placed,
            Self::Dispatched | Self::Completed => OrderState::Dispatched,
            Self::Delivered => OrderState::Delivered,
            Self::Returned => OrderState::ReturnedToSender,
            Self::Cancelled => OrderState::Cancelled,
        }
    }
}

pub fn stage(cell: &str) -> Option<Stage> {
    let phrase = phrase(cell);
    let phrase = phrase.strip_prefix("order ").unwrap_or(&phrase);
    Some(match phrase {
        "pending" | "on hold" | "hold" | "draft" | "checkout draft" | "new" | "open" | "created" => Stage::Waiting,
        "processing"
        | "processed"
        | "confirmed"
        | "accepted"
        | "placed"
        | "ordered"
        | "packed"
        | "ready to ship"
        | "unfulfilled"
        | "unshipped"
        | "not shipped"
        | "scheduled"
        | "awaiting shipment"
        | "awaiting fulfillment"
        | "in progress"
        | "pickup scheduled" => Stage::Accepted,
        "fulfilled"
        | "partial"
        | "partially fulfilled"
        | "shipped"
        | "partially shipped"
        | "dispatched"
        | "despatched"
        | "sent"
        | "in transit"
        | "on the way"
        | "out for delivery"
        | "picked up"
        | "undelivered"
        | "not delivered"
        | "delivery failed"
        | "delayed" => Stage::Dispatched,
        "completed" | "complete" => Stage::Completed,
        "delivered" | "shipped delivered to buyer" | "successfully delivered" => Stage::Delivered,
        "cancelled" | "canceled" | "failed" | "restocked" | "trash" | "rejected" | "void" | "voided" => {
            Stage::Cancelled
        }
        _ if phrase.starts_with("cancel") => Stage::Cancelled,
        _ if phrase.split(' ').any(|word| ["rto", "rts", "return", "returned", "returning"].contains(&word)) => {
            Stage::Returned
        }
        _ if phrase.starts_with("delivered to ") && !phrase.contains("seller") => Stage::Delivered,
        _ => return None,
    })
}
