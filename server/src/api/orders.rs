use super::{
    extract::{Body, Caller, Idempotency},
    problem::Problem,
};
use axum::Json;
use desk::api::{OrderBatch, OrdersPut};

/// Add or update orders
///
/// They are merged as an imported file's are, all or none. A demo shop refuses them.
#[utoipa::path(
    put, path = "/orders", tag = "Orders", security(("key" = ["orders:write"])),
    params(Idempotency),
    request_body = OrderBatch,
    responses((status = 200, description = "What changed.", body = OrdersPut))
)]
pub async fn put_orders(
    Caller { desk, key }: Caller,
    Idempotency(token): Idempotency,
    Body(batch): Body<OrderBatch>,
) -> Result<Json<OrdersPut>, Problem> {
    Ok(Json(desk.put_orders(&key, token.as_ref(), batch).await?))
}
