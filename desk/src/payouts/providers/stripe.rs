use super::{Dialect, Remote, Standing, TAG};
use domain::{money::Currency, refund::Refund};
use serde_json::Value;

/// Stripe's own lists, which are not ISO 4217's: ISK and UGX have no fractions, yet are sent times 100.
const NO_DECIMALS: [&str; 15] =
    ["BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"];
const THREE_DECIMALS: [&str; 5] = ["BHD", "JOD", "KWD", "OMR", "TND"];

pub(super) struct Stripe;

fn kind_of(payment: &str) -> &'static str {
    if payment.starts_with("pi_") { "payment_intent" } else { "charge" }
}

impl Dialect for Stripe {
    fn base_url(&self) -> &'static str {
        "https://api.stripe.com"
    }

    fn key_variables(&self) -> &'static [&'static str] {
        &["CARTWISE_STRIPE_KEY"]
    }

    fn payment_prefixes(&self) -> &'static [&'static str] {
        &["ch_", "py_", "pi_"]
    }

    fn units_in_major(&self, currency: Currency) -> i64 {
        match currency.code() {
            code if NO_DECIMALS.contains(&code) => 1,
            code if THREE_DECIMALS.contains(&code) => 1_000,
            _ => 100,
        }
    }

    fn body(&self, payment: &str, amount: i64, refund: &Refund) -> String {
        form_urlencoded::Serializer::new(String::new())
            .append_pair(kind_of(payment), payment)
            .append_pair("amount", &amount.to_string())
            // Of Stripe's other reasons, one puts the customer's card on a block list.
            .append_pair("reason", "requested_by_customer")
            .append_pair(&format!("metadata[{TAG}]"), refund.id.as_str())
            .append_pair("metadata[order]", refund.order.as_str())
            .append_pair("metadata[reason]", refund.reason.as_str())
            .finish()
    }

    fn content_type(&self) -> &'static str {
        "application/x-www-form-urlencoded"
    }

    fn key_header(&self) -> &'static str {
        "Idempotency-Key"
    }

    fn send_path(&self, _: &str) -> String {
        "/v1/refunds".to_owned()
    }

    fn list_path(&self, payment: &str) -> String {
        format!("/v1/refunds?{}={payment}&limit=100", kind_of(payment))
    }

    fn payment_path(&self, payment: &str) -> String {
        format!("/v1/{}s/{payment}", kind_of(payment))
    }

    fn listed<'a>(&self, answer: &'a Value) -> Option<&'a [Value]> {
        answer["data"].as_array().filter(|_| answer["has_more"] != true).map(Vec::as_slice)
    }

    fn remote(&self, refund: &Value) -> Option<Remote> {
        let standing = match refund["status"].as_str()? {
            "succeeded" => Standing::Paid,
            status @ ("failed" | "canceled") => {
                Standing::Failed(refund["failure_reason"].as_str().unwrap_or(status).replace('_', " "))
            }
            "pending" if refund["pending_reason"] == "insufficient_funds" => {
                Standing::Pending(Some("the shop's balance is too low".to_owned()))
            }
            "pending" => Standing::Pending(None),
            status => Standing::Pending(Some(status.replace('_', " "))),
        };
        Remote::read(refund, "metadata", standing)
    }

    fn complaint<'a>(&self, answer: &'a Value) -> Option<&'a str> {
        answer["error"]["message"].as_str().or(answer["error"]["code"].as_str())
    }
}
