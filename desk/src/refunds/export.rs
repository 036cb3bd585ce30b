//! The refunds as CSV, for the accountant.

use crate::{
    Desk, DeskError,
    store::{Row, columns::Columns},
};
use domain::{money::Currency, time::UnixMs};
use futures::TryStreamExt;

/// Without it, Excel does not read the file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const HEADINGS: [&str; 16] = [
    "refund_id",
    "order_id",
    "customer_id",
    "customer_name",
    "amount",
    "currency",
    "status",
    "reason",
    "origin",
    "requested_on",
    "approved_by",
    "paid_on",
    "failed_on",
    "method",
    "reference",
    "handled_by",
];

impl Desk {
    /// Every refund that is owed, was paid or failed, oldest first.
    pub async fn refunds_csv(&self) -> Result<Vec<u8>, DeskError> {
        let query = "SELECT r.*, o.currency, c.name, p.provider, p.reference, p.failed_at, p.handled_by,
                            (SELECT at FROM refund_steps WHERE refund_id = r.id AND status = 'issued') AS paid_at,
                            CASE WHEN p.refund_id IS NOT NULL THEN 'by_hand' END AS method
                     FROM refunds r JOIN orders o ON o.id = r.order_id JOIN customers c ON c.id = r.customer_id
                     LEFT JOIN payouts p ON p.refund_id = r.id
                     WHERE r.status IN ('approved', 'issued', 'failed') ORDER BY r.created_at, r.id";
        let mut csv =
            csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
        csv.write_record(HEADINGS).expect("memory takes any record");
        let mut rows = sqlx::query(query).fetch(self.store.reader());
        while let Some(row) = rows.try_next().await? {
            csv.write_record(self.cells(&row)?.map(|cell| inert(&cell))).expect("memory takes any record");
        }
        Ok(csv.into_inner().expect("memory takes any record"))
    }

    fn cells(&self, row: &Row) -> Result<[String; HEADINGS.len()], DeskError> {
        let text = |column| row.word::<Option<String>>(column).map(Option::unwrap_or_default);
        let day = |column| {
            let at = row.number::<Option<UnixMs>>(column);
            at.map(|at| at.map(|at| self.clock.date_of(at).to_string()).unwrap_or_default())
        };
        let currency: Currency = row.word("currency")?;
        Ok([
            text("id")?,
            text("order_id")?,
            text("customer_id")?,
            text("name")?,
            currency.decimal(row.number("amount_minor")?),
            currency.to_string(),
            text("status")?,
            text("reason")?,
            text("origin")?,
            text("requested_on")?,
            text("reviewed_by")?,
            day("paid_at")?,
            day("failed_at")?,
            row.word::<Option<String>>("provider")?.unwrap_or(text("method")?),
            text("reference")?,
            text("handled_by")?,
        ])
    }
}

/// Puts an apostrophe before whatever a spreadsheet would run as a formula. Where spreadsheets split at `;`, a cell
/// also begins after each of those.
fn inert(cell: &str) -> String {
    let guarded = |part: &str| {
        let is_formula = part
            .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    cell.replace(char::is_control, " ").split(';').map(guarded).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_can_begin_a_formula() {
        for (cell, written) in [
            ("=1+1", "'=1+1"),
            ("+910000000000", "'+910000000000"),
            ("-2", "'-2"),
            ("@SUM(A1)", "'@SUM(A1)"),
            ("\t=1", "' =1"),
            ("＝1", "'＝1"),
            ("a\r\n=1", "a  =1"),
            ("a;=1", "a;'=1"),
            ("CW-1001; मीरा", "CW-1001; मीरा"),
        ] {
            assert_eq!(inert(cell), written);
        }
    }
}
