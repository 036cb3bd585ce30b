//! The accountant's file, as a download for staff.

use app::{caller::Caller, error::PageError};
use axum::{
    Extension,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::IntoResponse,
};

pub async fn download(Extension(caller): Extension<Caller>) -> Result<impl IntoResponse, PageError> {
    caller.staff().await?.ok_or(PageError::StaffOnly)?;
    let disposition = format!("attachment; filename=\"refunds-{}.csv\"", caller.desk.clock().today());
    let headers = [(CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()), (CONTENT_DISPOSITION, disposition)];
    Ok((headers, caller.desk.refunds_csv().await?))
}
