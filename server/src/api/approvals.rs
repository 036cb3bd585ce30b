use super::{
    extract::{Body, Caller, Idempotency, Ids},
    problem::Problem,
};
use axum::Json;
use desk::api::{ApprovalList, Ruling, RulingResult};
use domain::ids::RefundId;

/// List the refunds that await approval
#[utoipa::path(
    get, path = "/approvals", tag = "Approvals", security(("key" = ["approvals:read"])),
    responses((status = 200, description = "The inbox.", body = ApprovalList))
)]
pub async fn list_approvals(Caller { desk, key }: Caller) -> Result<Json<ApprovalList>, Problem> {
    Ok(Json(desk.list_approvals(&key).await?))
}

/// Approve or decline a refund
///
/// The first decision stands, whoever made it, so read the status in the answer.
#[utoipa::path(
    post, path = "/approvals/{refund_id}", tag = "Approvals", security(("key" = ["approvals:write"])),
    params(("refund_id" = String, Path), Idempotency),
    request_body = Ruling,
    responses((status = 200, description = "The decision that stands.", body = RulingResult))
)]
pub async fn decide_approval(
    Caller { desk, key }: Caller,
    Ids(refund): Ids<RefundId>,
    Idempotency(token): Idempotency,
    Body(ruling): Body<Ruling>,
) -> Result<Json<RulingResult>, Problem> {
    Ok(Json(desk.rule_on(&key, token.as_ref(), &refund, ruling).await?))
}
