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

/// Runs work that would hold up the runtime on a thread of its own.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    finished(tokio::task::spawn_blocking(work)).await
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    #[test]
    fn work_that_a_stopping_runtime_cancels_is_no_panic() {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let handle = runtime.handle().clone();
        runtime.shutdown_background();
        let _entered = handle.enter();
        assert_eq!(super::blocking(|| 1).now_or_never(), None);
    }
}
