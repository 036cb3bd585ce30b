//! An orders file from the upload page. The browser sends it again with each answer, so the server keeps no copy.

use app::{caller::Caller, error::PageError};
use axum::{Extension, Json, body::Body, extract::Query};
use desk::{
    DeskError,
    import::{Answers, MAX_FILE_BYTES, too_large},
};
use domain::order_pages::ImportView;
use futures::StreamExt;
use tokio::io::AsyncWriteExt;

pub async fn receive(
    Extension(caller): Extension<Caller>,
    Query(answers): Query<Answers>,
    body: Body,
) -> Result<Json<ImportView>, PageError> {
    let staff = caller.staff().await?.ok_or(PageError::StaffOnly)?;
    let desk = caller.desk;
    desk.check_imports_allowed()?;
    let refusal = || PageError::Invalid(too_large().to_string());
    if axum::body::HttpBody::size_hint(&body).lower() > MAX_FILE_BYTES {
        return Err(refusal());
    }
    // Beside the database, because the system's temporary folder may be memory.
    let dir = &desk.shop().dir;
    let (file, path) =
        tempfile::NamedTempFile::with_prefix_in(".upload-", dir).map_err(DeskError::io(dir))?.into_parts();
    let (mut file, mut pieces, mut length) = (tokio::fs::File::from_std(file), body.into_data_stream(), 0);
    while let Some(piece) = pieces.next().await {
        let piece = piece.map_err(|_| PageError::Invalid("The upload was cut short. Please try again.".to_owned()))?;
        length += piece.len() as u64;
        if length > MAX_FILE_BYTES {
            return Err(refusal());
        }
        file.write_all(&piece).await.map_err(DeskError::io(&path))?;
    }
    file.flush().await.map_err(DeskError::io(&path))?;
    // A task of its own, so that closing the tab does not stop an import part way.
    let import = tokio::spawn(async move { desk.import_upload(&staff, &path, &answers).await });
    Ok(Json(import.await.map_err(|_| PageError::Internal)??))
}
