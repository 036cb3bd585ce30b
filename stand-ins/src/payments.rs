//! A payment provider on loopback that speaks as Stripe or as Razorpay, and goes wrong on request.

use axum::{
    Json, Router,
    body::Body,
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use desk::payouts::Provider;
use serde_json::{Value, json};
use std::{
    collections::{HashMap, VecDeque},
    io,
    sync::{Arc, Mutex, MutexGuard},
};
use tokio::{net::TcpListener, sync::Notify, task::JoinSet};

pub const SECRET: &str = "sk_test_standin";

/// What happens to the next refund request.
#[derive(Debug, Clone, Copy)]
pub enum Fault {
    RecordThenDrop,
    RecordThenHang,
    RecordThenRefuse,
    RecordAsPending,
    /// The answer, with nothing recorded.
    Answer(u16),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Pending,
    Paid,
    Failed,
}

#[derive(Debug, Clone)]
pub struct Recorded {
    pub payment: String,
    pub amount: i64,
    /// The desk's id for it.
    pub tag: Option<String>,
    pub fate: Fate,
}

#[derive(Default)]
pub struct Books {
    pub refunds: Vec<Recorded>,
    /// The key and body of every refund request.
    pub requests: Vec<(String, String)>,
    pub faults: VecDeque<Fault>,
    /// Answers every request with this status.
    pub outage: Option<u16>,
    pub currency: Option<&'static str>,
    /// Each key's body and refund. Clearing it is the keys' expiry.
    pub keys: HashMap<String, (String, usize)>,
}

#[derive(Clone)]
struct Shared {
    provider: Provider,
    books: Arc<Mutex<Books>>,
    hanging: Arc<Notify>,
}

pub struct PaymentStandIn {
    pub url: String,
    shared: Shared,
    _server: JoinSet<io::Result<()>>,
}

impl PaymentStandIn {
    pub async fn start(provider: Provider) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let shared = Shared { provider, books: Arc::default(), hanging: Arc::default() };
        let mut server = JoinSet::new();
        server.spawn(axum::serve(listener, Router::new().fallback(answer).with_state(shared.clone())).into_future());
        Self { url, shared, _server: server }
    }

    pub fn books(&self) -> MutexGuard<'_, Books> {
        self.shared.books.lock().unwrap()
    }

    pub fn will(&self, fault: Fault) {
        self.books().faults.push_back(fault);
    }

    pub async fn is_hanging(&self) {
        self.shared.hanging.notified().await;
    }

    pub fn amounts(&self) -> Vec<i64> {
        self.books().refunds.iter().map(|refund| refund.amount).collect()
    }
}

async fn answer(State(it): State<Shared>, method: Method, uri: Uri, headers: HeaderMap, body: String) -> Response {
    let (basic, key_header) = match it.provider {
        Provider::Stripe => ("Basic c2tfdGVzdF9zdGFuZGluOg==", "idempotency-key"),
        Provider::Razorpay => ("Basic cnpwX3Rlc3Q6c2tfdGVzdF9zdGFuZGlu", "x-refund-idempotency"),
    };
    if headers["authorization"] != basic {
        return it.error(401);
    }
    if let Some(status) = it.books.lock().unwrap().outage {
        return it.error(status);
    }
    let query: HashMap<_, _> = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).collect();
    let path: Vec<&str> = uri.path().split('/').skip(1).collect();
    let (payment, amount, tag) = match (it.provider, method.as_str(), &path[..]) {
        (Provider::Stripe, "GET", ["v1", "refunds"]) => {
            let payment = query.get("charge").or(query.get("payment_intent")).unwrap();
            return Json(json!({ "data": it.list(payment), "has_more": false })).into_response();
        }
        (Provider::Razorpay, "GET", ["v1", "payments", payment, "refunds"]) => {
            return Json(json!({ "items": it.list(payment) })).into_response();
        }
        (Provider::Stripe, "GET", ["v1", "charges" | "payment_intents", _])
        | (Provider::Razorpay, "GET", ["v1", "payments", _]) => {
            return Json(json!({ "currency": it.books.lock().unwrap().currency.unwrap_or("inr") })).into_response();
        }
        (Provider::Stripe, "POST", ["v1", "refunds"]) => {
            let form: HashMap<_, _> = form_urlencoded::parse(body.as_bytes()).collect();
            let payment = form.get("charge").or(form.get("payment_intent")).unwrap();
            (payment.to_string(), form["amount"].parse().unwrap(), form["metadata[cartwise_refund]"].to_string())
        }
        (Provider::Razorpay, "POST", ["v1", "payments", payment, "refund"]) => {
            let sent: Value = serde_json::from_str(&body).unwrap();
            let tag = sent["notes"]["cartwise_refund"].as_str().unwrap();
            (payment.to_string(), sent["amount"].as_i64().unwrap(), tag.to_owned())
        }
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    let key = headers[key_header].to_str().unwrap();
    assert!(key.len() >= 10 && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)), "{key}");
    match it.record(key, body, Recorded { payment, amount, tag: Some(tag), fate: Fate::Paid }) {
        Some(response) => response,
        None => {
            it.hanging.notify_one();
            std::future::pending().await
        }
    }
}

impl Shared {
    /// It refunds past the payment without complaint, so that only the desk stands in the way of that.
    fn record(&self, key: &str, body: String, mut refund: Recorded) -> Option<Response> {
        let mut books = self.books.lock().unwrap();
        books.requests.push((key.to_owned(), body.clone()));
        let fault = books.faults.pop_front();
        match fault {
            Some(Fault::Answer(status)) => return Some(self.error(status)),
            Some(Fault::RecordAsPending) => refund.fate = Fate::Pending,
            _ => {}
        }
        let next = books.refunds.len();
        let (first_body, position) = books.keys.entry(key.to_owned()).or_insert((body.clone(), next)).clone();
        assert_eq!(first_body, body, "a key came again with another body");
        if position == next {
            books.refunds.push(refund);
        }
        match fault {
            Some(Fault::RecordThenHang) => None,
            Some(Fault::RecordThenRefuse) => Some(self.error(400)),
            Some(Fault::RecordThenDrop) => {
                let broken = futures::stream::iter([Err::<String, _>(io::Error::other("dropped"))]);
                Some(Body::from_stream(broken).into_response())
            }
            _ => Some(Json(self.shown(position, &books.refunds[position])).into_response()),
        }
    }

    fn list(&self, payment: &str) -> Vec<Value> {
        let books = self.books.lock().unwrap();
        let of_payment = books.refunds.iter().enumerate().filter(|(_, refund)| refund.payment == payment);
        of_payment.map(|(position, refund)| self.shown(position, refund)).collect()
    }

    fn shown(&self, position: usize, refund: &Recorded) -> Value {
        let (paid, notes, no_notes) = match self.provider {
            Provider::Stripe => ("succeeded", "metadata", json!({})),
            Provider::Razorpay => ("processed", "notes", json!([])),
        };
        let status = match refund.fate {
            Fate::Pending => "pending",
            Fate::Paid => paid,
            Fate::Failed => "failed",
        };
        let tagged = refund.tag.as_ref().map_or(no_notes, |tag| json!({ "cartwise_refund": tag }));
        json!({ "id": format!("re_{position}"), "amount": refund.amount, "status": status, notes: tagged })
    }

    /// Every error quotes the key, as a careless server's might.
    fn error(&self, status: u16) -> Response {
        let field = if self.provider == Provider::Stripe { "message" } else { "description" };
        let error = json!({ "error": { field: format!("Not done for {SECRET}.") } });
        (StatusCode::from_u16(status).unwrap(), Json(error)).into_response()
    }
}
