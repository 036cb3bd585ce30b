use super::{Dialect, Remote, Standing, TAG};
use domain::{money::Currency, refund::Refund};
use serde_json::{Value, json};

/// The most refunds that one answer lists.
const PAGE: usize = 100;

pub(super) struct Razorpay;

impl Dialect for Razorpay {
    fn base_url(&self) -> &'static str {
        "https://api.razorpay.com"
    }

    fn key_variables(&self) -> &'static [&'static str] {
        &["CARTWISE_RAZORPAY_KEY_ID", "CARTWISE_RAZORPAY_KEY_SECRET"]
    }

    fn payment_prefixes(&self) -> &'static [&'static str] {
        &["pay_"]
    }

    fn units_in_major(&self, currency: Currency) -> i64 {
        currency.major(1).minor()
    }

    fn smallest_refund(&self, currency: Currency) -> i64 {
        self.units_in_major(currency)
    }

    fn body(&self, _: &str, amount: i64, refund: &Refund) -> String {
        let notes = json!({ TAG: refund.id, "order": refund.order, "reason": refund.reason });
        json!({ "amount": amount, "speed": "normal", "notes": notes }).to_string()
    }

    fn content_type(&self) -> &'static str {
        "application/json"
    }

    fn key_header(&self) -> &'static str {
        "X-Refund-Idempotency"
    }

    fn send_path(&self, payment: &str) -> String {
        format!("/v1/payments/{payment}/refund")
    }

    fn list_path(&self, payment: &str) -> String {
        format!("/v1/payments/{payment}/refunds?count={PAGE}")
    }

    fn payment_path(&self, payment: &str) -> String {
        format!("/v1/payments/{payment}")
    }

    fn listed<'a>(&self, answer: &'a Value) -> Option<&'a [Value]> {
        answer["items"].as_array().filter(|items| items.len() < PAGE).map(Vec::as_slice)
    }

    fn remote(&self, refund: &Value) -> Option<Remote> {
        let standing = match refund["status"].as_str()? {
            "processed" => Standing::Paid,
            status @ ("failed" | "reversed") => Standing::Failed(format!("its status is {status}")),
            "pending" => Standing::Pending(None),
            status => Standing::Pending(Some(format!("its status is {status}"))),
        };
        Remote::read(refund, "notes", standing)
    }

    fn complaint<'a>(&self, answer: &'a Value) -> Option<&'a str> {
        answer["error"]["description"].as_str()
    }
}
