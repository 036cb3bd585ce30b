//! The list of orders that staff search.

use super::{alerts, from_row};
use crate::{
    Desk, DeskError, Staff,
    store::{Connection, Row, columns::Columns},
    switches::{self, Switch},
};
use domain::{
    order::{Order, Payment},
    order_pages::{OrderList, OrderRow},
};
use sqlx::AssertSqlSafe;

const PAGE_ROWS: usize = 50;
const MAX_SEARCH_CHARS: usize = 200;
const MIN_PHONE_DIGITS: usize = 6;

/// In a condition, `$1` is the search as typed, `$2` its digits if it looks like a phone number, `$3` the search as a
/// pattern in lower case, and `$4` those digits as one.
const BY_INDEX: &str = "o.id IN ($1, '#' || $1, LTRIM($1, '#')) OR o.email = LOWER($1) OR o.customer_id IN
    (SELECT id FROM customers WHERE id = $1 OR email = LOWER($1) OR phone = $2 OR phone = '+' || $2)";
const BY_SCAN: &str = r"o.id IN (
    SELECT id FROM orders
    WHERE LOWER(id || ' ' || COALESCE(tracking, '') || ' ' || COALESCE(payment_id, '')) LIKE $3 ESCAPE '\'
    UNION ALL
    SELECT id FROM orders WHERE customer_id IN (SELECT id FROM customers
        WHERE LOWER(COALESCE(name, '') || ' ' || COALESCE(email, '')) LIKE $3 ESCAPE '\' OR phone LIKE $4))";

impl Desk {
    /// Newest first, from page 0. A whole order number, e-mail, phone or customer id is found by index. Only if there
    /// is none is the search taken as a part of one, or of a name, a tracking number or a payment id.
    pub async fn search_orders(&self, _: &Staff, search: &str, page: u32) -> Result<OrderList, DeskError> {
        let search: String = search.trim().chars().filter(|it| !it.is_control()).take(MAX_SEARCH_CHARS).collect();
        let mut db = self.read().await?;
        let condition = match search.as_str() {
            "" => "1 = 1",
            _ if matching(&mut db, BY_INDEX, &search, 0).await?.is_empty() => BY_SCAN,
            _ => BY_INDEX,
        };
        let rows = matching(&mut db, condition, &search, page).await?;
        let row = |row: &Row| Ok(self.order_row(&from_row(row)?, row.word("customer_name")?));
        Ok(OrderList {
            rows: rows.iter().take(PAGE_ROWS).map(row).collect::<Result<_, DeskError>>()?,
            has_more: rows.len() > PAGE_ROWS,
            alerts: alerts::latest(&mut db).await?,
            automatic_refunds_paused: switches::is_on(&mut db, Switch::AutomaticRefundsPaused).await?,
            about_imports: self.about_imports(&mut db).await?,
        })
    }

    pub async fn pause_automatic_refunds(&self, _: &Staff, paused: bool) -> Result<(), DeskError> {
        let mut tx = self.store.write().await?;
        if !paused && switches::is_on(&mut tx, Switch::PayoutsPaused).await? {
            let cause = "The shop was restored from a backup. Reconcile it on the To pay page first.";
            return Err(DeskError::Invalid(cause.to_owned()));
        }
        switches::set(&mut tx, Switch::AutomaticRefundsPaused, paused).await?;
        Ok(tx.commit().await?)
    }

    pub(crate) fn order_row(&self, order: &Order, customer_name: Option<String>) -> OrderRow {
        let voice = self.staff_voice();
        OrderRow {
            id: order.id.clone(),
            customer: customer_name.unwrap_or_else(|| order.customer.to_string()),
            items: voice.all_items(order),
            status: voice.order_state(order),
            paid: match order.payment {
                Payment::Paid => order.currency.format(order.paid),
                Payment::Unpaid => "Unpaid".to_owned(),
                Payment::Unknown => "Unknown".to_owned(),
            },
        }
    }

    async fn about_imports(&self, db: &mut Connection) -> Result<String, DeskError> {
        if let Err(refusal) = self.check_imports_allowed() {
            return Ok(refusal.to_string());
        }
        let query = "SELECT file_name, started_at FROM imports WHERE accepted = 1 ORDER BY started_at DESC LIMIT 1";
        let Some(row) = sqlx::query(query).fetch_optional(db).await? else {
            return Ok("No orders have been imported yet.".to_owned());
        };
        let (file, when) = (row.word::<String>("file_name")?, self.clock.moment(row.number("started_at")?));
        Ok(format!("Last import: {file}, on {} at {}.", when.day, when.time))
    }
}

/// One row more than a page, which tells that there is another.
async fn matching(
    db: &mut Connection,
    condition: &'static str,
    search: &str,
    page: u32,
) -> Result<Vec<Row>, DeskError> {
    let digits: String = search.chars().filter(char::is_ascii_digit).collect();
    let is_phone = digits.len() >= MIN_PHONE_DIGITS && !search.contains(char::is_alphabetic);
    let phone = is_phone.then_some(digits);
    let literal = search.to_ascii_lowercase().replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_");
    let query = format!(
        "SELECT o.*, (SELECT name FROM customers WHERE id = o.customer_id) AS customer_name FROM orders o
         WHERE {condition} ORDER BY o.placed_on DESC NULLS LAST, o.id DESC LIMIT $5 OFFSET $6"
    );
    let query = sqlx::query(AssertSqlSafe(query)).bind(search).bind(&phone).bind(format!("%{literal}%"));
    let query =
        query.bind(phone.as_ref().map(|digits| format!("%{}", digits.trim_start_matches('0'))).filter(|it| it != "%"));
    Ok(query.bind(PAGE_ROWS as i64 + 1).bind(i64::from(page) * PAGE_ROWS as i64).fetch_all(db).await?)
}
