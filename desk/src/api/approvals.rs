//! The approval inbox, for a program that stands in for a supervisor.

use super::{ApiError, IdempotencyKey, Key, Scope, attempts::Attempt, events::Refund};
use crate::{Desk, DeskError, refunds};
use domain::{
    ids::{ConversationId, CustomerId, RefundId},
    inbox::{self, Decision},
    message::MessageText,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ApprovalList {
    /// The hundred that have waited longest, oldest first.
    pub approvals: Vec<Approval>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Approval {
    pub refund: Refund,
    pub customer_id: CustomerId,
    pub customer_name: String,
    pub conversation_id: Option<ConversationId>,
    /// Unix milliseconds.
    pub waiting_since: i64,
    /// The customer's latest messages on this case, oldest first.
    pub customer_words: Vec<String>,
    /// A sentence for each rule that asks for review.
    pub rules_matched: Vec<String>,
    pub earlier_refunds: Vec<Refund>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Ruling {
    #[schema(inline)]
    decision: Verdict,
    /// Needed to decline, and only then. The customer reads it.
    #[schema(value_type = Option<String>, min_length = 1, max_length = 8000)]
    note: Option<MessageText>,
}

#[derive(Debug, Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Approve,
    Decline,
}

/// The decision that stands, which is somebody else's when this one came too late.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct RulingResult {
    pub refund: Refund,
    /// Null when nobody decided: the refund needed no approval, or the desk withdrew it because its order had changed.
    pub decided_by: Option<String>,
}

impl Desk {
    pub async fn list_approvals(&self, key: &Key) -> Result<ApprovalList, ApiError> {
        let approvals = self.approvals(&key.as_staff(Scope::ApprovalsRead)?).await?;
        Ok(ApprovalList { approvals: approvals.into_iter().map(Approval::from).collect() })
    }

    pub async fn rule_on(
        &self,
        key: &Key,
        token: Option<&IdempotencyKey>,
        refund: &RefundId,
        ruling: Ruling,
    ) -> Result<RulingResult, ApiError> {
        let (staff, decision) = (key.as_staff(Scope::ApprovalsWrite)?, Decision::try_from(ruling)?);
        let (attempt, mut change) = (Attempt::new(key, token, &("ruling", refund, &decision))?, self.change().await?);
        if let Some(first) = attempt.claim(&mut change).await? {
            return Ok(attempt.commit(change, first).await?);
        }
        let decided = refunds::decide(&mut change, &staff, refund, decision).await?;
        Ok(attempt.commit(change, RulingResult { refund: decided.refund.into(), decided_by: decided.by }).await?)
    }
}

impl TryFrom<Ruling> for Decision {
    type Error = DeskError;

    fn try_from(ruling: Ruling) -> Result<Self, DeskError> {
        match (ruling.decision, ruling.note) {
            (Verdict::Approve, None) => Ok(Self::Approve),
            (Verdict::Decline, Some(note)) => Ok(Self::Decline { note }),
            _ => Err(DeskError::Invalid("`decline` needs a `note` for the customer, and `approve` takes none.".into())),
        }
    }
}

impl From<inbox::Approval> for Approval {
    fn from(approval: inbox::Approval) -> Self {
        Self {
            refund: approval.refund.into(),
            customer_id: approval.customer.id,
            customer_name: approval.customer.name,
            conversation_id: approval.conversation,
            waiting_since: approval.waiting_since.at.0,
            customer_words: approval.customer_words,
            rules_matched: approval.rules_matched,
            earlier_refunds: approval.earlier_refunds.into_iter().map(Refund::from).collect(),
        }
    }
}
