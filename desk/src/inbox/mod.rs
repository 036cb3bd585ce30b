//! What waits for staff: approvals and hand-overs.

mod approvals;
mod cases;

use crate::{Desk, DeskError, Staff, payouts, store::columns::Columns};
use domain::inbox::InboxCounts;
use futures::stream::BoxStream;
use std::time::Duration;

/// A busy shop emits many events a second, and the console need not redraw for each.
const MIN_UPDATE_GAP: Duration = Duration::from_millis(200);
/// A payout can get stuck with no event to tell of it.
const RECOUNT_EVERY: Duration = Duration::from_secs(3);
/// The longest list that the console is given. The counts go on past it.
const MAX_LISTED: i64 = 100;

impl Desk {
    pub async fn inbox_counts(&self, _: &Staff) -> Result<InboxCounts, DeskError> {
        let query = "SELECT (SELECT COUNT(*) FROM refunds WHERE status = 'awaiting_approval') AS approvals,
                            (SELECT COUNT(*) FROM hand_overs WHERE ended_at IS NULL) AS hand_overs,
                            (SELECT COALESCE(MAX(id), 0) FROM events) AS version";
        let row = sqlx::query(query).fetch_one(self.store.reader()).await?;
        Ok(InboxCounts {
            approvals: row.number("approvals")?,
            hand_overs: row.number("hand_overs")?,
            payouts: payouts::count_needing_staff(self, &mut *self.read().await?).await?,
            version: row.number("version")?,
        })
    }

    /// The counts now, and again whenever anything happens, until the desk stops.
    pub fn follow_inbox(&self, staff: &Staff) -> BoxStream<'static, InboxCounts> {
        let (desk, staff, mut newest) = (self.clone(), staff.clone(), self.live.watch_shop());
        Box::pin(async_stream::stream! {
            let mut last = None;
            while let Ok(counts) = desk.inbox_counts(&staff).await {
                if last.replace(counts) != Some(counts) {
                    yield counts;
                }
                tokio::time::sleep(MIN_UPDATE_GAP).await;
                let news = tokio::time::timeout(RECOUNT_EVERY, newest.changed());
                if desk.stopping.run_until_cancelled(news).await.is_none() {
                    break;
                }
            }
        })
    }
}
