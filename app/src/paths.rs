//! The addresses that both the pages and the server's own routes need.

use domain::ids::{ConversationId, OrderId, RunId};
use leptos_router::location::Url;

/// Server functions under this prefix are open to visitors. All others are refused to anyone but staff.
pub const VISITOR_FUNCTIONS: &str = "/api/visitor/";

pub const APPROVALS: &str = "/staff/approvals";
pub const IMPORT: &str = "/staff/orders/import";
pub const ORDERS: &str = "/staff/orders";
pub const UPLOAD: &str = "/staff/orders-file";
pub const REFUNDS_CSV: &str = "/staff/refunds.csv";
pub const SIGN_IN: &str = "/staff/sign-in";
pub const SIGN_IN_FORM: &str = "/session/sign-in";
pub const SIGN_OUT_FORM: &str = "/session/sign-out";
pub const PICK_CUSTOMER_FORM: &str = "/session/demo-customer";
pub const PICK_SUPERVISOR_FORM: &str = "/session/demo-supervisor";

pub const CUSTOMER_SIGN_IN: &str = "/sign-in";
pub const WIDGET: &str = "/widget";
pub const WIDGET_ENTRANCE: &str = "/widget/enter";

pub const CHAT_STREAM: &str = "/events/chat";
pub const CASE_STREAM: &str = "/events/case";
pub const INBOX_STREAM: &str = "/events/inbox";

/// Makes any text one segment of a path, or one value of a query.
pub fn escaped(text: impl ToString) -> String {
    // The server's encoder, unlike the browser's, also escapes the hyphens of an id.
    Url::escape(&text.to_string()).replace("%2D", "-")
}

/// The sign-in page, which then leads on to `next`.
pub fn sign_in(next: &str) -> String {
    format!("{SIGN_IN}?next={}", escaped(next))
}

pub fn case(conversation: &ConversationId) -> String {
    format!("/staff/hand-overs/{}", escaped(conversation))
}

pub fn chat(conversation: &ConversationId) -> String {
    format!("/?c={}", escaped(conversation))
}

/// A shop's own numbers can be anything, even `import` or `..`, so one is never a segment of this path.
pub fn order_record(order: &OrderId) -> String {
    format!("{ORDERS}/view?id={}", escaped(order))
}

pub fn run(run: &RunId) -> String {
    format!("/staff/traces/{}", escaped(run))
}
