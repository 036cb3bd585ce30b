//! What the to-pay page shows.

use super::{
    holds,
    outbox::{self, Payout, State},
};
use crate::{
    Desk, DeskError, Staff, customers, orders,
    refunds::{ledger, payment},
    store::{
        Connection, Query,
        columns::{Columns, word},
    },
    switches::{self, Switch},
};
use domain::{
    inbox::CustomerName,
    order::Order,
    payouts::{PayoutAction, PayoutBoard, PayoutEntry},
    refund::{Refund, Status},
};

/// The longest that each list gets. The count goes on past it.
const MAX_LISTED: i64 = 100;
const MAX_LISTED_PAID: i64 = 20;

/// The refunds on the page's open lists, each with its list's name. `$1` is the shop's provider.
macro_rules! open_refunds {
    () => {
        "(SELECT r.*, CASE WHEN p.refund_id IS NULL THEN 'by_hand'
                           WHEN p.problem IS NOT NULL OR p.provider <> $1 THEN 'troubled' ELSE 'under_way' END AS list
          FROM refunds r LEFT JOIN payouts p ON p.refund_id = r.id
          WHERE r.status IN ('approved', 'failed') AND (r.status = 'approved' OR (p.state = 'failed' AND p.handled_by IS NULL))
         ) AS open_refunds"
    };
}

/// Payouts that wait for a person. A pause counts as one.
pub(crate) async fn count_needing_staff(desk: &Desk, db: &mut Connection) -> Result<u32, DeskError> {
    let query = sqlx::query(concat!("SELECT COUNT(*) AS total FROM ", open_refunds!(), " WHERE list <> 'under_way'"));
    let waiting: u32 = query.bind(desk.provider_word()).fetch_one(&mut *db).await?.number("total")?;
    Ok(waiting + u32::from(switches::is_on(db, Switch::PayoutsPaused).await?))
}

impl Desk {
    pub async fn payouts(&self, _: &Staff) -> Result<PayoutBoard, DeskError> {
        let mut db = self.read().await?;
        let open = |list: &'static str| {
            let query = concat!("SELECT * FROM ", open_refunds!(), " WHERE list = $2 ORDER BY updated_at, id LIMIT $3");
            sqlx::query(query).bind(self.provider_word()).bind(list).bind(MAX_LISTED)
        };
        let paid = "SELECT r.* FROM payouts p JOIN refunds r ON r.id = p.refund_id WHERE p.state = 'paid'
                    ORDER BY p.paid_at DESC LIMIT $1";
        // One snapshot, so that a refund whose state is changing shows on one list.
        let mut db = sqlx::Connection::begin(&mut *db).await?;
        Ok(PayoutBoard {
            pause: self.pause(&mut db).await?,
            troubled: self.entries(&mut db, open("troubled")).await?,
            by_hand: self.entries(&mut db, open("by_hand")).await?,
            under_way: self.entries(&mut db, open("under_way")).await?,
            paid: self.entries(&mut db, sqlx::query(paid).bind(MAX_LISTED_PAID)).await?,
        })
    }

    fn provider_word(&self) -> String {
        word(&self.shop.settings.payouts.provider).unwrap_or_default()
    }

    async fn entries(&self, db: &mut Connection, query: Query<'_>) -> Result<Vec<PayoutEntry>, DeskError> {
        let mut entries = Vec::new();
        for refund in ledger::fetch(db, query).await? {
            let order = orders::require(db, &refund.customer, &refund.order).await?;
            let (how, problem, actions) = match outbox::find(db, &refund.id).await? {
                Some(payout) => (how_it_stands(&payout), self.problem_with(&payout), actions_on(&payout)),
                None => {
                    let objection = objection(payment::status_if_reconsidered(self, db, &refund).await?);
                    let apply = objection.is_some().then_some(PayoutAction::ApplyRules);
                    let problem = objection.or(holds::seems_paid(db, &order.id).await?);
                    (how_to_pay(&refund, &order), problem, apply.into_iter().chain([PayoutAction::CannotPay]).collect())
                }
            };
            entries.push(PayoutEntry {
                customer: CustomerName::from(customers::find(db, &refund.customer).await?).name,
                amount: order.currency.format(refund.amount),
                when: self.clock.moment(refund.updated_at),
                refund: refund.id,
                order: refund.order,
                conversation: refund.conversation,
                how,
                problem,
                actions,
            });
        }
        Ok(entries)
    }

    fn problem_with(&self, payout: &Payout) -> Option<String> {
        let provider = payout.call.as_ref()?.provider;
        match payout.state {
            State::Paid => None,
            State::Failed => payout.problem.clone(),
            _ if Some(provider) == self.shop.settings.payouts.provider => payout.problem.clone(),
            _ => Some(format!("This refund waits for {provider}, which the shop's settings no longer name.")),
        }
    }
}

fn objection(status: Status) -> Option<String> {
    match status {
        Status::Withdrawn => {
            Some("Do not pay this: the order has changed, and the rules no longer allow it.".to_owned())
        }
        Status::AwaitingApproval => {
            Some("Do not pay this yet: the rules now ask for a supervisor's approval.".to_owned())
        }
        _ => None,
    }
}

fn how_to_pay(refund: &Refund, order: &Order) -> String {
    match (&refund.upi_id, &order.payment_id) {
        (Some(upi_id), _) => format!("Paid in cash. Send it to the UPI id {}", upi_id.as_str()),
        _ if refund.takes_upi_id(order) => "Paid in cash. The customer has not given a UPI id yet.".to_owned(),
        _ if order.cash_on_delivery => "Paid in cash. Ask the customer where to send it.".to_owned(),
        (None, Some(payment)) => format!("The order's payment is {payment}"),
        (None, None) => "Send it back the way that the order was paid.".to_owned(),
    }
}

fn how_it_stands(payout: &Payout) -> String {
    let reference = payout.reference.as_deref().unwrap_or_default();
    let Some(call) = &payout.call else {
        return format!("By hand, recorded by {}: {reference}", payout.handled_by.as_deref().unwrap_or_default());
    };
    let provider = call.provider;
    match payout.state {
        State::Queued => format!("{provider} does not have it yet. The payment is {}", call.payment_id),
        State::Unchecked => format!("{provider} must first say whether it paid this after the backup was made."),
        State::Sent => format!("Sent to {provider}, and the outcome is not known yet. Do not pay it by hand."),
        State::Pending => format!("{provider} is paying it: {reference}"),
        State::Paid => format!("{provider}: {reference}"),
        State::Failed => {
            format!("It failed at {provider}. To pay the customer, make a new refund in their conversation.")
        }
    }
}

fn actions_on(payout: &Payout) -> Vec<PayoutAction> {
    match payout.state {
        State::Queued => vec![PayoutAction::TryNow, PayoutAction::PayByHand],
        State::Unchecked | State::Sent | State::Pending => vec![PayoutAction::TryNow],
        State::Paid => Vec::new(),
        State::Failed => vec![PayoutAction::Dismiss],
    }
}
