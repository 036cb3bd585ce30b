//! On Postgres, pgvector compares the query with the passages. This is the one search that the two databases do not share.

use crate::{
    DeskError,
    store::{Connection, ROWS_PER_STATEMENT, Store, among, built},
};
use futures::TryStreamExt;
use sqlx::QueryBuilder;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// The cosine of each stored passage, by its digest. The ranking weighs keywords against every paragraph's closeness,
/// so a cut-off or an approximate index would change its results.
pub(super) async fn cosines(store: &Store, query: &[f32]) -> Result<HashMap<String, f32>, DeskError> {
    let sql =
        "SELECT digest, -(embedding <#> CAST($1 AS vector)) FROM policy_embeddings WHERE vector_dims(embedding) = $2";
    let rows = sqlx::query_as(sql).bind(literal(query)).bind(query.len() as i64).fetch(store.reader());
    Ok(rows.map_ok(|(digest, cosine): (String, f64)| (digest, cosine as f32)).try_collect().await?)
}

/// Adds those that are not there yet, as after an edit, a move or a restore.
pub(super) async fn add(store: &Store, vectors: &HashMap<String, Arc<[f32]>>) -> Result<(), DeskError> {
    let stored = sqlx::query_scalar("SELECT digest FROM policy_embeddings").fetch(store.reader());
    let stored: HashSet<String> = stored.try_collect().await?;
    let missing: Vec<_> = vectors.iter().filter(|(digest, _)| !stored.contains(*digest)).collect();
    for chunk in missing.chunks(ROWS_PER_STATEMENT) {
        let mut insert = QueryBuilder::new("INSERT INTO policy_embeddings (digest, embedding) ");
        insert.push_values(chunk, |mut row, (digest, vector)| {
            row.push_bind(*digest).push_bind(literal(vector)).push_unseparated("::vector");
        });
        insert.push(" ON CONFLICT DO NOTHING");
        let mut tx = store.write().await?;
        built(insert, &tx).execute(&mut *tx).await?;
        tx.commit().await?;
    }
    Ok(())
}

pub(super) async fn remove(db: &mut Connection, digests: &[String]) -> Result<(), DeskError> {
    for delete in among("DELETE FROM policy_embeddings WHERE digest", digests, db) {
        delete.execute(&mut *db).await?;
    }
    Ok(())
}

/// `[0.1, -0.2]`, with every digit that an `f32` needs.
fn literal(vector: &[f32]) -> String {
    format!("{vector:?}")
}
