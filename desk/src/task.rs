//! Work that goes on by itself, even if its caller stops waiting.

/// The task's result. Its panic becomes the caller's.
pub(crate) async fn finished<T>(task: tokio::task::JoinHandle<T>) -> T {
    match task.await.map_err(|error| error.try_into_panic()) {
        Ok(done) => done,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // Only a runtime that is shutting down cancels a task, and it is about to drop this one too.
        Err(Err(_)) => std::future::pending().await,
    }
}
