//! The UPI id of a customer who paid cash. It comes from a form, so no model or trace sees it.

use crate::{
    Customer, Desk, DeskError, orders, profile,
    refunds::{ledger, update_cards},
};
use domain::{ids::RefundId, payouts::UpiId};

impl Desk {
    /// It can be corrected until the refund is paid.
    pub async fn give_upi_id(&self, customer: &Customer, id: &RefundId, typed: &str) -> Result<(), DeskError> {
        let mut change = self.change().await?;
        let mut refund = ledger::find(change.db(), id).await?;
        if refund.customer != customer.id {
            return Err(ledger::not_found());
        }
        let order = orders::require(change.db(), &refund.customer, &refund.order).await?;
        let voice = self.voice(&profile::language(change.db(), &customer.id).await?);
        let upi_id: UpiId = typed.parse().map_err(|_| DeskError::Invalid(voice.say("upi-invalid")))?;
        if refund.upi_id.as_ref() == Some(&upi_id) {
            return change.commit().await;
        }
        if !refund.takes_upi_id(&order) {
            return Err(DeskError::Invalid(voice.say("upi-not-needed")));
        }
        let query = sqlx::query("UPDATE refunds SET upi_id = $2 WHERE id = $1");
        query.bind(id.as_str()).bind(upi_id.as_str()).execute(change.db()).await?;
        refund.upi_id = Some(upi_id);
        update_cards(&mut change, &refund, &order).await?;
        change.commit().await
    }
}
